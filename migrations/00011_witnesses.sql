-- Finds who has seen a question, for voiding it. The index is built while play
-- goes on, and is dropped first in case an earlier attempt was cut short.
-- +goose NO TRANSACTION
-- +goose Up

DROP INDEX IF EXISTS seen_questions_by_question;
CREATE INDEX CONCURRENTLY seen_questions_by_question ON seen_questions (question);
