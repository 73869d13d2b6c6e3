-- What lets a node draw a round and count unseen facts without reading the bank.
-- Triggers keep all of it true, whichever release a writer runs.
-- +goose Up

-- Questions are numbered from 0 without gaps, so that a set of them is a string of bits.
ALTER TABLE questions ADD COLUMN number integer;
UPDATE questions SET number = numbered.number
FROM (SELECT id, row_number() OVER (ORDER BY fact, id) - 1 AS number FROM questions) AS numbered
WHERE questions.id = numbered.id;
ALTER TABLE questions ALTER COLUMN number SET NOT NULL;
CREATE UNIQUE INDEX questions_by_number ON questions (number);

-- A sequence would leave a gap at every edit, since an edit is an INSERT that
-- conflicts. Editors hold the bank's lock, so no two take the same number.
-- +goose StatementBegin
CREATE FUNCTION number_question() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.number := (SELECT coalesce(max(number) + 1, 0) FROM questions);
    RETURN NEW;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER number_question BEFORE INSERT ON questions FOR EACH ROW EXECUTE FUNCTION number_question();

-- The edition changes at every edit of the bank. It is random and not a count,
-- so that a database which is restored never gives an old name to a new state.
CREATE TABLE bank_edition (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    edition   uuid NOT NULL DEFAULT gen_random_uuid()
);

INSERT INTO bank_edition DEFAULT VALUES;

-- +goose StatementBegin
CREATE FUNCTION change_edition() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE bank_edition SET edition = DEFAULT;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER change_edition
AFTER INSERT OR DELETE OR UPDATE OF fact, marque, chapter, estimate, verified, retired ON questions
FOR EACH STATEMENT EXECUTE FUNCTION change_edition();

-- seen_questions again, as one bit for each question: bit i of block b stands
-- for the number 32000 * b + i. No edit of the bank changes a bit.
CREATE TABLE seen_blocks (
    player bigint NOT NULL,
    block  integer NOT NULL,
    bits   bit(32000) NOT NULL,
    PRIMARY KEY (player, block)
);

-- A block is compressed and stays in its row. Even uncompressed, two fit on a page.
ALTER TABLE seen_blocks ALTER COLUMN bits SET STORAGE MAIN;

-- OFFSET 0 pins the plan to one index probe for each row, however many the first call brought.
-- +goose StatementBegin
CREATE FUNCTION set_seen_bits() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO seen_blocks (player, block, bits)
    SELECT added.player, q.number / 32000, bit_or(set_bit(0::bit(32000), q.number % 32000, 1))
    FROM added, LATERAL (SELECT number FROM questions WHERE id = added.question OFFSET 0) AS q
    GROUP BY 1, 2
    ON CONFLICT (player, block) DO UPDATE SET bits = seen_blocks.bits | excluded.bits;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER set_seen_bits AFTER INSERT ON seen_questions REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION set_seen_bits();

-- What a player has seen is only ever deleted whole, when the player is erased.
-- +goose StatementBegin
CREATE FUNCTION erase_seen_bits() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM seen_blocks WHERE player = ANY(ARRAY(SELECT DISTINCT player FROM erased));
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER erase_seen_bits AFTER DELETE ON seen_questions REFERENCING OLD TABLE AS erased
FOR EACH STATEMENT EXECUTE FUNCTION erase_seen_bits();
