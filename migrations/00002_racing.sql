-- Races, seasons, creatures and the Race Record.
-- +goose Up

-- A race is only ever read whole and by its id, so it is one document.
CREATE TABLE races (
    id   text COLLATE "C" PRIMARY KEY,
    race jsonb NOT NULL
);

-- A license as a pilot's last race of a season left it. The row is written by
-- their first race in a later season; until then the license in players serves.
CREATE TABLE season_licenses (
    season       integer NOT NULL,
    player       bigint NOT NULL,
    rating       float8 NOT NULL,
    deviation    float8 NOT NULL,
    races        integer NOT NULL,
    grade        smallint NOT NULL,
    last_race_at timestamptz NOT NULL,
    PRIMARY KEY (season, player)
);

CREATE INDEX season_licenses_by_player ON season_licenses (player);

-- A row says "write this season's trophies once it has ended". Writers only
-- add rows, so they never wait for each other or for the job that deletes them.
CREATE TABLE stale_seasons (
    id     bigserial PRIMARY KEY,
    season integer NOT NULL
);

CREATE INDEX stale_seasons_by_season ON stale_seasons (season);

CREATE TABLE trophies (
    season integer NOT NULL,
    -- From 1, best first. Unlike rank it is never shared.
    line   integer NOT NULL,
    player bigint NOT NULL,
    rating float8 NOT NULL,
    rank   integer NOT NULL,
    grade  smallint NOT NULL,
    PRIMARY KEY (season, line)
);

CREATE INDEX trophies_by_player ON trophies (player, season);

CREATE TABLE creatures (
    id         text COLLATE "C" PRIMARY KEY,
    name       text NOT NULL,
    owner      bigint,
    genome     jsonb,
    morphology jsonb,
    career     jsonb NOT NULL DEFAULT '{}',
    record     jsonb NOT NULL DEFAULT '{}'
) WITH (fillfactor = 70);

CREATE INDEX creatures_by_owner ON creatures (owner, id) WHERE owner IS NOT NULL;

-- Every key that has signed, so that its entries verify for ever.
CREATE TABLE record_keys (
    id         text COLLATE "C" PRIMARY KEY,
    public_key bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE record_entries (
    sequence  integer NOT NULL,
    creature  text COLLATE "C" NOT NULL,
    -- The very text that was signed.
    payload   text NOT NULL,
    signature bytea NOT NULL,
    key_id    text NOT NULL,
    PRIMARY KEY (creature, sequence)
);

CREATE TABLE best_times (
    creature text COLLATE "C" NOT NULL,
    track    text COLLATE "C" NOT NULL,
    time_ms  integer NOT NULL,
    sequence integer NOT NULL,
    PRIMARY KEY (creature, track)
);

-- A season's count is spread over shards, so that races seldom wait for a row.
CREATE TABLE mount_advantage (
    season integer NOT NULL,
    shard  integer NOT NULL,
    duels  bigint NOT NULL,
    wins   bigint NOT NULL,
    PRIMARY KEY (season, shard)
);
