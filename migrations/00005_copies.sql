-- What it takes to tell a copy of the database from its original.
-- +goose Up

ALTER TABLE league
    -- Where a node last found the database. Empty until one has said so.
    ADD COLUMN address       text NOT NULL DEFAULT '',
    -- Earlier values of id, whose keys may still be in Redis.
    ADD COLUMN former_ids    text[] NOT NULL DEFAULT '{}',
    ADD COLUMN id_changed_at timestamptz;
