-- Sets the bits of migration 6 for what players had seen before it. It commits a
-- few players at a time, so that play goes on, and can safely be run again.
-- +goose NO TRANSACTION
-- +goose Up

-- +goose StatementBegin
DO $$
DECLARE
    batch bigint[] := '{0}';
BEGIN
    LOOP
        batch := ARRAY(SELECT DISTINCT player FROM seen_questions WHERE player > batch[cardinality(batch)] ORDER BY player LIMIT 50);
        EXIT WHEN batch = '{}';
        -- A player who is being erased is then either gone, or erased with their bits.
        PERFORM FROM players WHERE id = ANY(batch) ORDER BY id FOR SHARE;

        INSERT INTO seen_blocks (player, block, bits)
        SELECT seen.player, q.number / 32000, bit_or(set_bit(0::bit(32000), q.number % 32000, 1))
        FROM seen_questions AS seen JOIN questions AS q ON q.id = seen.question WHERE seen.player = ANY(batch)
        GROUP BY 1, 2
        ON CONFLICT (player, block) DO UPDATE SET bits = seen_blocks.bits | excluded.bits;
        COMMIT;
    END LOOP;
END
$$;
-- +goose StatementEnd
