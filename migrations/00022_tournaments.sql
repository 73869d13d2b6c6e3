-- Tournaments, and each pilot's points in them. A race names its tournament in its document.
-- +goose Up

CREATE TABLE tournaments (
    id        text COLLATE "C" PRIMARY KEY,
    name      text NOT NULL,
    starts_at timestamptz NOT NULL,
    ends_at   timestamptz NOT NULL,
    points    integer[] NOT NULL,
    -- Zero if every result counts.
    best_of   integer NOT NULL,
    -- The feed has told of its end.
    told      boolean NOT NULL DEFAULT false
);

CREATE INDEX tournaments_by_start ON tournaments (starts_at, id);
CREATE INDEX untold_tournaments ON tournaments (ends_at) WHERE NOT told;

-- A row is written under its player's lock, and exists while any of their results counts.
CREATE TABLE scorecards (
    player     bigint NOT NULL,
    tournament text COLLATE "C" NOT NULL,
    -- domain.Scorecard.
    results    jsonb NOT NULL,
    total      bigint NOT NULL,
    PRIMARY KEY (player, tournament)
) WITH (fillfactor = 70);
