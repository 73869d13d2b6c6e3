package release_test

import (
	"context"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// mayChange names the tables and columns that a node is meant to change when it starts or is read.
// The rows of stale_seasons move to season_marks, where they bring about the trophies that the answers hold.
// A league that is upgraded with no node running takes a new id, and a deleted player's races get a stand-in.
var mayChange = []string{"league.id", "races.race", "stale_seasons", "outbox", "projector", "players.guest_seen_at"}

// Some stored values show in no answer until a later write depends on them, so this compares the rows themselves.
func TestMigratingAndReadingLeaveAReleasesRowsAsTheyWere(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string, node *apitest.Node) {
		exchanges := exchangesOf(t, release)
		for _, read := range exchanges[:slices.IndexFunc(exchanges, exchange.writes)] {
			node.As(read.Token).Do(read.Query, read.Variables)
		}

		url := apitest.NewDatabase(t)
		apitest.Restore(t, url, apitest.Dump(t, release))
		released, err := pgx.Connect(t.Context(), url)
		check(t, err)
		defer released.Close(context.Background())

		upgraded := node.SQL()
		for _, query := range texts(t, released, `
			SELECT format('SELECT %L || ROW(%s)::text FROM %I', table_name, string_agg(quote_ident(column_name), ', ' ORDER BY ordinal_position), table_name)
			FROM information_schema.columns
			WHERE table_schema = current_schema() AND NOT ARRAY[table_name::text, table_name || '.' || column_name] && $1
			GROUP BY table_name`, mayChange) {
			kept := texts(t, upgraded, query)
			if lost := slices.DeleteFunc(texts(t, released, query), func(row string) bool { return slices.Contains(kept, row) }); len(lost) > 0 {
				t.Errorf("%d rows of the release are changed or gone, such as %.200s", len(lost), lost[0])
			}
		}
	})
}

// texts returns the single column of a query's rows.
func texts(t *testing.T, conn *pgx.Conn, query string, args ...any) []string {
	t.Helper()
	rows, _ := conn.Query(t.Context(), query, args...) // CollectRows reports the error.
	column, err := pgx.CollectRows(rows, pgx.RowTo[string])
	check(t, err)
	return column
}
