package accounts_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// A table that is not in a player's export must be in one of these two lists.
var (
	// impersonal tables name no player.
	impersonal = strings.Fields(`goose_db_version league projectors unfinished_upgrade outbox_start contests contest_state contest_marks table_counts rule_sets early_races
		checkpoints checkpoint_creatures correction_races record_keys record_entries record_corrections best_times corrected_times tracks
		bank_edition marques questions dailies daily_scores assumed_difficulties answer_tallies untallied_rounds
		service_keys webhooks feed_expired clubs club_parts creature_parts unindexed_creatures remains`)
	// derived tables are queues, and other forms of what is exported.
	derived = strings.Fields(`outbox closed_accounts players_to_forget highlight_returns logbook quiz_changes seen_blocks pseudonym_skeletons name_parts unindexed_players
		entrant_changes withdrawals own_sheets laps`)
)

// withheld lists the columns of exported tables that the export leaves out: ids, hashes, bookkeeping, and what is about others.
var withheld = map[string]string{
	"players":             "id external_hash pseudonym_key deleted_at stand_in",
	"tokens":              "hash key_id identity",
	"identities":          "hash linked_by key_id",
	"creatures":           "owner career record win_season season_wins latest_at",
	"checkpoint_licenses": "number",
	"sheets":              "filter line floor_merit floor_player sheet",
	"corrections":         "number id preview reason status digest since results question question_was reverts revision in_quiz key_version key_id actor progress attempts failure move_count",
	"correction_moves":    "correction line",
	"audit_log":           "number key_id actor players reason redacted",
	"reviews":             "note",
	"races":               "number at rated_at late rule_set paid unrated status packed revision contest",
	"rounds":              "digest number",
	"challenges":          "questions",
	"attempts":            "finish",
	"feed":                "id stamp entry first_change last_change season withheld_for",
}

const exportOf = `query($id: ID!) { account(id: $id) { export } }`

// busyPlayer does all that leaves a row, beside a rival whose private data must stay out of the export.
func busyPlayer(t *testing.T, n *apitest.Node) (id, rival string) {
	t.Helper()
	p := n.Register("Busy", "Secret Rival")
	id, rival = p[0], p[1]
	vars, player := apitest.Vars{"id": id, "rival": rival}, n.SignIn(id)
	n.Must(`mutation($id: ID!, $rival: ID!) {
		registerCreatures(creatures: [{id: "mount", owner: $rival}]) { __typename }
		transferCreature(creature: "mount", to: $id, reason: "Secret sale") { __typename }
		moderateProfile(player: $id, input: {pseudonym: "Busier"}, reason: "own reason") { __typename }
		createTournament(input: {id: "cup", name: "Cup", startsAt: "2026-01-01T00:00:00Z", endsAt: "2027-02-01T00:00:00Z", points: [3]}) { __typename }
		upsertQuestions(questions: [
			{id: "q1", prompt: "One?", options: ["a", "b"], correctOption: 0, estimate: EASY, verified: true},
			{id: "q2", prompt: "Two?", options: ["a", "b"], correctOption: 0, estimate: EASY, verified: true}]) { __typename }
		recordRounds(rounds: [{id: "fast", player: $id, mode: PRACTICE, answers: [
			{question: "q1", correct: true, elapsedMs: 5}, {question: "q2", correct: true, elapsedMs: 5}]}]) { __typename }
	}`, vars)
	player.Must(`mutation { reportQuestion(input: {round: "fast", number: 1, note: "own note"}) { __typename } createChallenge(round: "fast") { __typename } }`, nil)
	heat := apitest.Race(id, rival)
	heat["tournament"] = "cup"
	n.Record(heat, apitest.Race(rival, id))
	for _, struck := range []string{rival, id} {
		strike := apitest.Vars{"id": "strike " + strconv.FormatBool(struck == id), "reason": map[string]string{rival: "Secret offense", id: "own offense"}[struck]}
		n.Correct(apitest.StrikePlayer, apitest.Vars{"player": struck, "correction": strike})
		n.Correct(apitest.RevertCorrection, apitest.Correction(fmt.Sprint("revert of ", strike["id"]), apitest.Vars{"reverts": strike["id"]}))
	}
	for season := 1; season <= 2; season++ {
		n.Clock.Advance(56 * apitest.Day)
		apitest.Eventually(t, "the season is archived", func() bool {
			return len(n.Must(fmt.Sprintf(`{ season(number: %d) { trophies { nodes { rank } } } }`, season), nil).Get("season.trophies.nodes").List()) > 0
		})
		n.Record(apitest.Race(id, rival))
		player.Must(`mutation { setHidden(hidden: true) { __typename } }`, nil)
	}
	player.Must(editOwn, profile("club", "Busy Bees")) // The feed has dropped all earlier items by now.
	// Only a long history has checkpoints.
	number, _ := domain.ParsePlayerID(id)
	if _, err := n.SQL().Exec(t.Context(), `INSERT INTO checkpoint_licenses VALUES ($1, 0, $2)`, int64(number), racing.License{Races: 1}.Pack()); err != nil {
		t.Fatal(err)
	}
	if _, err := n.SQL().Exec(t.Context(), `INSERT INTO month_gains VALUES ($1, '2025-01-01', 12, 1)`, int64(number)); err != nil {
		t.Fatal(err)
	}
	if _, err := n.SQL().Exec(t.Context(), `INSERT INTO identities VALUES ('a hash', $1, 'an issuer')`, int64(number)); err != nil {
		t.Fatal(err)
	}
	apitest.RunSQL(t, n.SQL(), fmt.Sprintf(`INSERT INTO ring_dismissals VALUES (%d, 40, 1900)`, number))
	return id, rival
}

// tablesOf returns the columns of each of Pitboard's tables.
func tablesOf(t *testing.T, db *pgx.Conn) map[string][]string {
	t.Helper()
	rows, _ := db.Query(t.Context(), `
		SELECT c.relname, array_agg(a.attname::text) FROM pg_class AS c JOIN pg_attribute AS a ON a.attrelid = c.oid
		WHERE c.relnamespace = 'public'::regnamespace AND c.relkind IN ('r', 'v')
		  AND a.attnum > 0 AND NOT a.attisdropped GROUP BY 1`)
	var name string
	var columns []string
	tables := map[string][]string{}
	if _, err := pgx.ForEachRow(rows, []any{&name, &columns}, func() error { tables[name] = slices.Clone(columns); return nil }); err != nil {
		t.Fatal(err)
	}
	return tables
}

func TestEveryTableAndColumnIsExportedAndErasedOrKnownNotToNeedIt(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t, apitest.Rules(apitest.SettleAtOnce))
	id, rival := busyPlayer(t, n)
	text := n.Must(exportOf, apitest.Vars{"id": id}).Get("account.export").String()
	var export map[string]json.RawMessage
	expect.NoError(t, json.Unmarshal([]byte(text), &export))

	db := n.SQL()
	tables := tablesOf(t, db)
	for table, columns := range tables {
		var rows []map[string]any
		switch {
		case slices.Contains(derived, table):
		case slices.Contains(impersonal, table):
			if slices.ContainsFunc(columns, func(c string) bool { return strings.HasPrefix(c, "player") || c == "owner" }) {
				t.Errorf("%s passes for impersonal, and has the columns %v", table, columns)
			}
		case json.Unmarshal(export[table], &rows) != nil || len(rows) == 0:
			t.Errorf("the export has no row of %s; export the table and give busyPlayer a row in it, or list it in this file", table)
		default:
			for _, column := range columns {
				if _, exported := rows[0][column]; !exported && column != "player" && !slices.Contains(strings.Fields(withheld[table]), column) {
					t.Errorf("%s.%s is neither exported nor listed as withheld", table, column)
				}
			}
		}
	}
	forms := func(id string) []string {
		number, _ := domain.ParsePlayerID(id)
		return []string{id, strconv.FormatInt(int64(number), 10)}
	}
	for _, secret := range append(forms(rival), "Secret", apitest.ServiceKey) {
		if strings.Contains(text, secret) {
			t.Errorf("the export holds %q: %s", secret, text)
		}
	}

	// What stays is the bare id, and the facts that it was deleted and what staff did.
	n.Must(`mutation($id: ID!) { erasePlayer(player: $id) { deletedId } }`, apitest.Vars{"id": id})
	for table := range tables {
		traces := []string{"Busy", "Busier", "own reason", "own note", "own offense"}
		if table == "remains" { // It has the barred name, until the next season ends.
			traces = traces[1:]
		}
		if !slices.Contains([]string{"players", "feed", "audit_log"}, table) {
			traces = append(traces, forms(id)...)
		}
		rows := table
		if table == "withdrawals" {
			rows = `(SELECT * FROM withdrawals WHERE kind <> 'closed')`
		}
		apitest.Eventually(t, table+" has no trace of the player", func() (clean bool) {
			return db.QueryRow(t.Context(), `SELECT NOT EXISTS (SELECT FROM `+rows+` AS t WHERE t::text ~ $1)`, strings.Join(traces, "|")).Scan(&clean) == nil && clean
		})
	}
}

func TestOnlyThePlayerAndTheScopeAccountsReadAnExport(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	id := n.Register("Ada")[0]
	player, who := n.SignIn(id), apitest.Vars{"id": id}
	n.Must(`mutation { upsertQuestions(questions: [{id: "hush", prompt: "Open?", options: ["a", "b"], correctOption: 1, estimate: EASY, verified: true}]) { __typename } }`, nil)
	round := player.Must(`mutation { startRound(input: {mode: CUSTOM, length: 1}) { round { id } } }`, nil).Get("startRound.round.id").String()
	player.Must(`mutation($round: ID!) { nextQuestion(round: $round) { __typename } }`, apitest.Vars{"round": round})

	own := player.Must(`{ me { export } }`, nil).Get("me.export").String()
	if !strings.Contains(own, `"pseudonym":"Ada"`) || !strings.Contains(own, round) || strings.Contains(own, "correctOption") || strings.Contains(own, "hush") {
		t.Errorf("during a round, the player's export is %s", own)
	}
	support, _ := n.WithKey("Support", "ACCOUNTS")
	if got := support.Must(exportOf, who).Get("account.export").String(); got != own {
		t.Errorf("the studio reads %s, and the player %s", got, own)
	}
	others, _ := n.WithKey("Others", "RESULTS", "MODERATION", "QUESTIONS", "READ", "ADMIN")
	others.Refused("FORBIDDEN", "", exportOf, who)

	player.Refused("BAD_USER_INPUT", "page", `{ me { export(page: 0) } }`, nil)
	var many []string
	for i := range 26 {
		many = append(many, fmt.Sprintf("e%d: export", i))
	}
	player.Refused("LIMIT_EXCEEDED", "", "{ me { "+strings.Join(many, " ")+" } }", nil)
}
