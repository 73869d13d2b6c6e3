-- Gives each family of boards an outbox of its own. They are partitions, so that one
-- set of statements serves them all, and the first release still finds the players' alone.
-- +goose Up

SET LOCAL lock_timeout = '5s';
ALTER TABLE outbox ADD family text NOT NULL DEFAULT 'players';

CREATE TABLE outboxes (LIKE outbox INCLUDING DEFAULTS) PARTITION BY LIST (family);
ALTER TABLE outboxes ATTACH PARTITION outbox FOR VALUES IN ('players');

CREATE TABLE creature_outbox PARTITION OF outboxes (PRIMARY KEY (id)) FOR VALUES IN ('creatures') WITH (vacuum_truncate = false);
CREATE INDEX urgent_creature_outbox ON creature_outbox (id) WHERE urgent;

-- One row for each family.
ALTER TABLE outbox_start ADD family text NOT NULL DEFAULT 'players', DROP CONSTRAINT outbox_start_pkey, ADD PRIMARY KEY (family, id);
INSERT INTO outbox_start (family, id) VALUES ('creatures', 0);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION touch_creatures(ids text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR start IN 1 .. cardinality(ids) BY 250 LOOP
        INSERT INTO creature_outbox (family, players, creatures, urgent) VALUES ('creatures', '{}', ids[start : start + 249], false);
    END LOOP;
END
$$;
-- +goose StatementEnd
