-- How the questions are answered, what players report of them, and when a review was resolved.
-- Each statement commits alone, so that play goes on, and can safely be run again.
-- +goose NO TRANSACTION
-- +goose Up

-- A row is a line of a quiz.Tally, and names no player. The three columns after
-- the question are fingerprints of texts. A choice of zero is none, or an unknown one.
CREATE TABLE IF NOT EXISTS answer_tallies (
    question     text COLLATE "C" NOT NULL,
    wording      bigint NOT NULL,
    right_answer bigint NOT NULL,
    choice       bigint NOT NULL,
    answers      bigint NOT NULL,
    correct      bigint NOT NULL,
    strong       bigint NOT NULL,
    PRIMARY KEY (question, wording, right_answer, choice)
-- Room on each page lets a count rise without touching the index.
) WITH (fillfactor = 80);

-- Closed rounds whose answers a job has yet to add to answer_tallies. Players
-- only add rows here, so a crowd never waits for the tallies of its questions.
CREATE TABLE IF NOT EXISTS untallied_rounds (
    round text COLLATE "C" PRIMARY KEY
);

-- Triggers, so that the rounds which a node of the first release closes are queued too.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION queue_to_tally() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO untallied_rounds VALUES (NEW.id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE OR REPLACE TRIGGER queue_recorded_round AFTER INSERT ON rounds
FOR EACH ROW WHEN (NEW.active_at IS NULL) EXECUTE FUNCTION queue_to_tally();

CREATE OR REPLACE TRIGGER queue_played_round AFTER UPDATE OF active_at ON rounds
FOR EACH ROW WHEN (NEW.active_at IS NULL AND OLD.active_at IS NOT NULL) EXECUTE FUNCTION queue_to_tally();

INSERT INTO untallied_rounds SELECT id FROM rounds WHERE active_at IS NULL ON CONFLICT DO NOTHING;

CREATE TABLE IF NOT EXISTS question_reports (
    number      bigserial PRIMARY KEY,
    player      bigint NOT NULL,
    reported_at timestamptz NOT NULL,
    -- A dismissed report stays, since a player reports a question only once.
    dismissed   boolean NOT NULL DEFAULT false,
    question    text COLLATE "C" NOT NULL,
    -- Every release erases a player's rounds, and so their reports.
    round       text COLLATE "C" NOT NULL REFERENCES rounds ON DELETE CASCADE,
    note        text NOT NULL,
    UNIQUE (player, question)
);

CREATE INDEX IF NOT EXISTS question_reports_by_round ON question_reports (round);
CREATE INDEX IF NOT EXISTS waiting_question_reports ON question_reports (question, number) WHERE NOT dismissed;

-- Null while the review waits, and where the first release took the verdict.
ALTER TABLE reviews ADD IF NOT EXISTS resolved_at timestamptz;

CREATE INDEX IF NOT EXISTS resolved_reviews ON reviews (coalesce(resolved_at, flagged_at), number) WHERE verdict <> '';
