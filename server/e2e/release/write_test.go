package release_test

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

var write = flag.String("write", "", "on the commit of a release, write its dump and its answers under this name, and replace the snapshots of the contract")

// mayBeEmpty names the tables that only an upgrade, half a million races or a moment's backlog would fill.
var mayBeEmpty = []string{
	"checkpoint_licenses", "checkpoint_creatures", "assumed_difficulties",
	"contest_marks", "entrant_changes", "highlight_returns", "unfinished_upgrade", "unindexed_creatures", "unindexed_players", "untallied_rounds",
}

// TestTheLeagueToDumpFillsEveryTable keeps the next release's dump complete, and with -write saves it.
func TestTheLeagueToDumpFillsEveryTable(t *testing.T) {
	t.Parallel()
	l := writeLeague(t)
	conn := l.SQL()
	for _, table := range texts(t, conn, `SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()`) {
		var filled bool
		expect.NoError(t, conn.QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM "+table+")").Scan(&filled))
		if !filled && !slices.Contains(mayBeEmpty, table) {
			t.Errorf("the table %s is empty; have writeLeague put something in it", table)
		}
	}
	if *write != "" && !t.Failed() {
		l.save(*write)
		saveContract(t)
	}
}

// unportable matches pg_dump's comments and blank lines, its commands to psql, and a setting that PostgreSQL 14 to 16 lack.
var unportable = regexp.MustCompile(`(?m)^(--.*|\\.*|SET transaction_timeout.*|)\n`)

func (l *league) save(release string) {
	t := l.t
	dump := output(t, apitest.PostgresTool("pg_dump"), "--no-owner", "--no-privileges", "--rows-per-insert=1000", l.Config.DatabaseURL)
	dump = unportable.ReplaceAllString(dump, "")
	expect.NoError(t, os.WriteFile(root+"/server/internal/apitest/dumps/"+release+".sql", []byte(dump), 0o600))

	var lines []byte
	l.Node = apitest.StartRestored(t, dump)
	restored := replay{Node: l.Node, t: t}
	for _, e := range l.requests() {
		var codes []string
		if e.Data, codes = restored.send(e); !slices.Equal(codes, e.Codes) {
			t.Errorf("%s gave the errors %v, want %v", e.Name, codes, e.Codes)
		}
		line, err := json.Marshal(e)
		expect.NoError(t, err)
		lines = append(append(lines, line...), '\n')
	}
	expect.NoError(t, os.WriteFile("testdata/"+release+".jsonl", lines, 0o600))
}
