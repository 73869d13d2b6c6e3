-- The quiz: its bank, its rounds and their reviews. Ratings are in players.quiz.
-- +goose Up

-- Whoever edits the bank locks this row first, and leaves the counts true.
CREATE TABLE bank (
    singleton      boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    -- Here and in marques, a count leaves out retired questions.
    verified_facts integer NOT NULL
);

INSERT INTO bank (verified_facts) VALUES (0);

CREATE TABLE marques (
    id                 text COLLATE "C" PRIMARY KEY,
    name               text NOT NULL,
    verified_questions integer NOT NULL DEFAULT 0,
    verified_facts     integer NOT NULL DEFAULT 0
);

CREATE TABLE questions (
    difficulty     float8 NOT NULL,
    -- The total weight of the answers that difficulty has learned from.
    weight         float8 NOT NULL DEFAULT 0,
    -- A place in a random order. A draw reads a short stretch of that order.
    lot            float8 NOT NULL DEFAULT random(),
    correct_option integer NOT NULL,
    verified       boolean NOT NULL,
    retired        boolean NOT NULL,
    id             text COLLATE "C" PRIMARY KEY,
    fact           text COLLATE "C" NOT NULL,
    marque         text COLLATE "C" NOT NULL,
    chapter        text COLLATE "C" NOT NULL,
    estimate       text NOT NULL,
    prompt         text NOT NULL,
    options        text[] NOT NULL
-- Room on each page lets an answer move a difficulty without touching any index.
) WITH (fillfactor = 80);

CREATE INDEX questions_by_fact ON questions (fact);
CREATE INDEX questions_by_lot ON questions (lot) WHERE NOT retired;
CREATE INDEX questions_by_marque ON questions (marque, lot) WHERE NOT retired;
CREATE INDEX questions_by_chapter ON questions (chapter, lot) WHERE NOT retired;

-- Questions and not facts are noted, so that two which are made twins later are seen together.
CREATE TABLE seen_questions (
    player   bigint NOT NULL,
    question text COLLATE "C" NOT NULL,
    PRIMARY KEY (player, question)
);

-- OFFSET 0 pins the plan to two index probes, however much the player has seen.
-- +goose StatementBegin
CREATE FUNCTION has_seen(player bigint, fact text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM questions AS twin
        WHERE twin.fact = $2 COLLATE "C"
          AND EXISTS (SELECT FROM seen_questions AS seen WHERE seen.player = $1 AND seen.question = twin.id OFFSET 0)
    )
$$;
-- +goose StatementEnd

CREATE TABLE dailies (
    day       timestamptz PRIMARY KEY,
    questions text[] NOT NULL
);

CREATE TABLE rounds (
    player       bigint NOT NULL,
    rating_delta float8 NOT NULL,
    -- Null once the round is closed.
    active_at    timestamptz,
    -- Null for all but the daily rounds that were played here.
    day          timestamptz,
    id           text COLLATE "C" PRIMARY KEY,
    request_id   text COLLATE "C",
    digest       bytea NOT NULL,
    -- quiz.Round.
    round        jsonb NOT NULL
);

CREATE UNIQUE INDEX rounds_by_request ON rounds (player, request_id);
CREATE UNIQUE INDEX one_open_round ON rounds (player) WHERE active_at IS NOT NULL;
CREATE UNIQUE INDEX one_daily_round ON rounds (player, day) WHERE day IS NOT NULL;
CREATE INDEX open_rounds_by_activity ON rounds (active_at) WHERE active_at IS NOT NULL;

CREATE TABLE reviews (
    number     bigserial PRIMARY KEY,
    player     bigint NOT NULL,
    flagged_at timestamptz NOT NULL,
    round      text COLLATE "C" NOT NULL UNIQUE,
    -- Empty while the review waits.
    verdict    text NOT NULL DEFAULT '',
    note       text NOT NULL DEFAULT ''
);

CREATE INDEX reviews_by_player ON reviews (player, number);
CREATE INDEX waiting_reviews ON reviews (number) WHERE verdict = '';
