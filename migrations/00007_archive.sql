-- What a late result needs: the past as the gates saw it, and an archive of
-- trophies that can be amended.
-- +goose Up

-- racing.License, packed without its form, as it was before a race. Null in the
-- quiz, and in rows that the first release wrote.
ALTER TABLE rating_changes ADD license_before bytea;

-- Every set of rules that a node has been started with.
CREATE TABLE rule_sets (
    id     integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    digest bytea NOT NULL UNIQUE,
    -- domain.Rules.
    rules  jsonb NOT NULL
);

-- A node of the first release knows nothing of the tables below, and must not write
-- trophies. Through this view it still adds marks, but never finds one.
ALTER TABLE stale_seasons RENAME TO season_marks;
CREATE VIEW stale_seasons AS SELECT * FROM season_marks WHERE false;

-- A season's first archive fixes the rules of its trophies, and who cannot win one.
CREATE TABLE archives (
    season   integer PRIMARY KEY,
    -- Null until a node has taken over an archive that the first release wrote, and
    -- -1 if the rules that it found then are not those of the archive.
    rule_set integer
);

INSERT INTO archives (season) SELECT season FROM trophies EXCEPT SELECT season FROM season_marks;

CREATE TABLE forfeits (
    season integer NOT NULL,
    player bigint NOT NULL,
    PRIMARY KEY (season, player)
);

CREATE INDEX forfeits_by_player ON forfeits (player);

-- One more trophy changes the line and rank of all below it. To spare rewriting
-- those, the trophies within one rating point form a band, and a trophy's true
-- line and rank are the stored ones plus its band's shift. The best band sorts first.
CREATE FUNCTION band_of(rating float8) RETURNS integer LANGUAGE sql IMMUTABLE RETURN -floor(rating)::integer;

CREATE TABLE trophy_bands (
    season     integer NOT NULL,
    band       integer NOT NULL,
    first_line integer NOT NULL,
    last_line  integer NOT NULL,
    shift      integer NOT NULL,
    PRIMARY KEY (season, band)
);

INSERT INTO trophy_bands SELECT season, band_of(rating), min(line), max(line), 0 FROM trophies GROUP BY 1, 2;

ALTER TABLE trophies DROP CONSTRAINT trophies_pkey;
CREATE INDEX trophies_in_order ON trophies (season, band_of(rating), line);
