-- Queues the names that were stored before migration 17. It is apart from that
-- one, whose lock on players would hold races up meanwhile.
-- +goose Up

INSERT INTO unindexed_players SELECT id FROM players WHERE NOT deleted ORDER BY id ON CONFLICT DO NOTHING;
INSERT INTO unread_pseudonyms SELECT id FROM players WHERE NOT deleted ORDER BY id ON CONFLICT DO NOTHING;
