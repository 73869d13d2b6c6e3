package league_test

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
)

func TestAFeedReadPassesOverNoRowsThatAnOldSnapshotKeeps(t *testing.T) {
	t.Parallel()
	url := apitest.MigratedDatabase(t)
	dump, db := apitest.OpenSQL(t, url), apitest.OpenSQL(t, url)
	apitest.RunSQL(t, db, `INSERT INTO feed (kind) SELECT 'PLAYER_CHANGED' FROM generate_series(1, 20000)`, `ANALYZE feed`)
	apitest.RunSQL(t, dump, `BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM feed`)
	apitest.RunSQL(t, db, `DELETE FROM feed WHERE id < 19000`, `BEGIN`)
	blocks := func() (n int) {
		expect.NoError(t, db.QueryRow(t.Context(), `SELECT pg_stat_get_xact_blocks_fetched('feed'::regclass)`).Scan(&n))
		return n
	}

	before, q := blocks(), queries.New(db)
	end := must(q.NewestInFeed(t.Context()))
	items := must(q.FeedItems(t.Context(), queries.FeedItemsParams{Kinds: []string{"PLAYER_CHANGED"}, After: end.ID - 5, Through: end.ID, MaxRows: 10}))
	found := must(q.FindCursors(t.Context(), queries.FindCursorsParams{AfterID: end.ID - 5, ThroughID: end.ID, ThroughStamp: end.Stamp}))
	if read := blocks() - before; len(items) != 5 || !found.ReachesBack || read > 30 {
		t.Errorf("got %d items and %+v from %d blocks, want 5 from a few", len(items), found, read)
	}
}

func TestAFeedReadThatWasPlannedInAnEmptyLeagueDoesNotGrow(t *testing.T) {
	t.Parallel()
	db := apitest.OpenSQL(t, apitest.MigratedDatabase(t))
	apitest.RunSQL(t, db, `SET plan_cache_mode = force_generic_plan`, `SET enable_seqscan = off`, `BEGIN`)
	read := func() (rows int) {
		must(queries.New(db).FindCursors(t.Context(), queries.FindCursorsParams{AfterID: 900, ThroughID: 1000}))
		expect.NoError(t, db.QueryRow(t.Context(), `SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid)) FROM pg_index WHERE indrelid = 'feed'::regclass`).Scan(&rows))
		return rows
	}
	before := read()
	apitest.RunSQL(t, db, `INSERT INTO feed (kind) SELECT 'PLAYER_CHANGED' FROM generate_series(1, 1000)`)
	if rows := read() - before; rows > 10 {
		t.Errorf("it read %d rows, want a few", rows)
	}
}
