-- Gives each family of boards a batch number of its own. A partition's oid is also the key
-- of its projector's lock. Nodes lock this table and the outbox in either order, so one
-- migration must not lock both.
-- +goose Up

SET LOCAL lock_timeout = '5s';
ALTER TABLE projector ADD family text NOT NULL DEFAULT 'players';

CREATE TABLE projectors (batch bigint NOT NULL, family text NOT NULL) PARTITION BY LIST (family);
ALTER TABLE projectors ATTACH PARTITION projector FOR VALUES IN ('players');

CREATE TABLE creature_projector PARTITION OF projectors (PRIMARY KEY (batch)) FOR VALUES IN ('creatures');
INSERT INTO projectors (family, batch) VALUES ('creatures', 0);
