-- The league, its players and their history, and the projector's tables.
--
-- There are no foreign keys to players. Every write locks the players that it
-- concerns, which gives the same guarantee without a check for each row.
-- +goose Up

CREATE TABLE league (
    singleton              boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    -- Prefixes the league's keys in Redis.
    id                     text NOT NULL,
    first_season_starts_at timestamptz NOT NULL,
    season_seconds         bigint NOT NULL,
    -- Keys the hashes in players.external_hash.
    external_id_secret     bytea NOT NULL,
    -- The seed of the Race Record's key. Null while a setting supplies one.
    record_seed            bytea
);

-- A deleted player keeps only id, external_hash and deleted.
CREATE TABLE players (
    id             bigint PRIMARY KEY,
    last_race_at   timestamptz,
    -- Null for all but guests.
    guest_seen_at  timestamptz,
    -- The license, as the last rated race left it. All zero before the first.
    rating         float8 NOT NULL DEFAULT 0,
    deviation      float8 NOT NULL DEFAULT 0,
    volatility     float8 NOT NULL DEFAULT 0,
    high_water     float8 NOT NULL DEFAULT 0,
    races          integer NOT NULL DEFAULT 0,
    -- The season of last_race_at.
    license_season integer,
    -- The number of the latest rating change.
    sequence       integer NOT NULL DEFAULT 0,
    grade          smallint NOT NULL DEFAULT 0,
    top_grade      smallint NOT NULL DEFAULT 0,
    promoted_to    smallint NOT NULL DEFAULT 0,
    hidden         boolean NOT NULL DEFAULT false,
    excluded       boolean NOT NULL DEFAULT false,
    deleted        boolean NOT NULL DEFAULT false,
    external_id    text NOT NULL DEFAULT '',
    external_hash  bytea UNIQUE,
    pseudonym      text NOT NULL DEFAULT '',
    -- The pseudonym with its case folded.
    pseudonym_key  text COLLATE "C" UNIQUE,
    country        text NOT NULL DEFAULT '',
    club           text NOT NULL DEFAULT '',
    -- racing.Form, packed.
    form           bytea NOT NULL DEFAULT '',
    -- quiz.Progress. Null before the first round.
    quiz           jsonb
-- Room on each page lets a race update a license without touching any index.
) WITH (fillfactor = 70);

CREATE INDEX players_by_season ON players (license_season) WHERE license_season IS NOT NULL;
CREATE INDEX guests_by_last_visit ON players (guest_seen_at) WHERE guest_seen_at IS NOT NULL;

CREATE TABLE tokens (
    -- SHA-256 of the token.
    hash       bytea PRIMARY KEY,
    player     bigint NOT NULL,
    expires_at timestamptz
);

CREATE INDEX tokens_by_player ON tokens (player);
CREATE INDEX tokens_by_expiry ON tokens (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE rating_changes (
    player       bigint NOT NULL,
    at           timestamptz NOT NULL,
    before       float8 NOT NULL,
    after        float8 NOT NULL,
    sequence     integer NOT NULL,
    -- A grade for a race, and a tier for a round. Zero is none.
    level_before smallint NOT NULL,
    level_after  smallint NOT NULL,
    private      boolean NOT NULL,
    discipline   text NOT NULL,
    race         text NOT NULL,
    marque       text COLLATE "C" NOT NULL
-- A page of one game's history reads nothing of the other's, and a race writes to one index.
) PARTITION BY LIST (discipline);

CREATE TABLE racing_changes PARTITION OF rating_changes (PRIMARY KEY (player, sequence)) FOR VALUES IN ('RACING');
CREATE TABLE quiz_changes PARTITION OF rating_changes (PRIMARY KEY (player, sequence)) FOR VALUES IN ('QUIZ');

CREATE INDEX quiz_changes_by_marque ON quiz_changes (player, marque, sequence);

-- A row says "look at these players again".
CREATE TABLE outbox (
    id         bigserial PRIMARY KEY,
    players    bigint[] NOT NULL,
    -- The change may take a player off a board, so it goes first.
    urgent     boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
-- The table is nearly always empty, and cutting its file short would lock writers out.
) WITH (vacuum_truncate = false);

CREATE INDEX urgent_outbox ON outbox (id) WHERE urgent;

CREATE TABLE projector (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    -- The last batch known to have reached Redis.
    batch     bigint NOT NULL
);

INSERT INTO projector (batch) VALUES (0);
