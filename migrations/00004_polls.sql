-- What keeps the boards' polls cheap while an old snapshot is open, such as a
-- pg_dump's. PostgreSQL must then keep every row that is deleted or replaced,
-- so a poll has to find the live rows without passing over those.
-- +goose Up

CREATE INDEX marques_by_size ON marques (verified_questions);

-- The batch number only rises, so the live version of the one row comes last in an
-- index on it. The old key must go, or each update would check it against every
-- dead version. A running pg_dump blocks this statement, and other nodes' polls
-- would queue behind it, so it gives up instead.
SET LOCAL lock_timeout = '5s';
ALTER TABLE projector DROP COLUMN singleton, ADD PRIMARY KEY (batch);

-- One row: no outbox row has a lower id, and no transaction can still commit one.
-- A projector that does not move it, as the first release's does not, leaves it true.
CREATE TABLE outbox_start (id bigint PRIMARY KEY);

INSERT INTO outbox_start (id) VALUES (0);
