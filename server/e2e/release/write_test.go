package release_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

var write = flag.String("write", "", "on the commit of a release, write its dump and its answers under this name")

// mayBeEmpty names the tables that only an upgrade, half a million races or a moment's backlog would fill.
var mayBeEmpty = []string{
	"checkpoint_licenses", "checkpoint_creatures", "assumed_difficulties",
	"unforgotten", "unread_pseudonyms", "unindexed_players", "untallied_rounds", "river_leader", "river_notification",
}

// TestTheLeagueToDumpFillsEveryTable keeps the next release's dump complete, and with -write saves it.
func TestTheLeagueToDumpFillsEveryTable(t *testing.T) {
	t.Parallel()
	l := writeLeague(t)
	l.Stop()
	conn := l.SQL()
	for _, table := range texts(t, conn, `SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()`) {
		var filled bool
		check(t, conn.QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM "+table+")").Scan(&filled))
		if !filled && !slices.Contains(mayBeEmpty, table) {
			t.Errorf("the table %s is empty; have writeLeague put something in it", table)
		}
	}
	if *write != "" && !t.Failed() {
		l.save(*write)
	}
}

// unportable matches pg_dump's comments and blank lines, its commands to psql, and a setting that PostgreSQL 14 to 16 lack.
var unportable = regexp.MustCompile(`(?m)^(--.*|\\.*|SET transaction_timeout.*|)\n`)

func (l *league) save(release string) {
	t := l.t
	dump := output(t, apitest.PostgresTool("pg_dump"), "--no-owner", "--no-privileges", "--rows-per-insert=1000", l.Config.DatabaseURL)
	dump = unportable.ReplaceAllString(dump, "")
	check(t, os.WriteFile(root+"/server/internal/apitest/dumps/"+release+".sql", []byte(dump), 0o600))

	var lines []byte
	restored := replay{Node: apitest.StartRestored(t, dump), t: t}
	for _, e := range l.requests() {
		var codes []string
		if e.Data, codes = restored.send(e); !slices.Equal(codes, e.Codes) {
			t.Fatalf("%s gave the errors %v, want %v", e.Name, codes, e.Codes)
		}
		line, err := json.Marshal(e)
		check(t, err)
		lines = append(append(lines, line...), '\n')
	}
	check(t, os.WriteFile("testdata/"+release+".jsonl", lines, 0o600))
}

const (
	pilotFields   = `{ rating deviation raceCount placementRacesLeft underEvaluation grade earnedGrade designation division rank lastRaceAt trophies { nodes { seasonNumber rank rating grade } } }`
	marqueFields  = `marques { nodes { marque { id } rating answerCount tier rank } }`
	historyFields = `{ nodes { sequence before after at gradeBefore gradeAfter tierBefore tierAfter marque { id } race { id } } }`
	roundFields   = `{ id mode closed length flagged ratingDelta expiresAt openQuestion { number prompt options marque { id } } answers { question { number prompt options } chosenOption correctOption correct elapsedMs notCounted } }`
	statFields    = `{ spd acc stm stb agi trc jmp eff }`
	accountFields = `{ id externalId pseudonym country club guest hidden excluded pilot ` + pilotFields +
		` license { volatility highWater effectiveRating promotedTo paidEntryOpen paidFloor } creatures { nodes { id } } openRound { id } dailyRound { id }` +
		` quiz { rating answerCount provisional tier peak monthlyGain roundCount rank daysPlayed unseenFacts aster: unseenFacts(marque: "aster") ` + marqueFields + ` } }`
	creatureFields = `{ name owner { id } class highestClass specimen { genome { len fib met sta tor jnt gir ten mas legs foot }` +
		` morphology { mass force powerToWeight footGrip legSpeed legAccel legStability legAgility legEfficiency } raw ` + statFields + ` card ` + statFields + ` archetype { kind } }` +
		` record { raceCount winCount podiumCount divisionsRaced head bestTimes { nodes { sequence track timeMs } } entries(first: 100) { nodes { race { id } division status position pilotGrade keyId } } } }`
)

// script collects requests, each with the time at which it is sent.
type script struct {
	*league
	now      time.Time
	requests []exchange
}

func (s *script) add(name, token, query string, variables vars, codes ...string) {
	s.requests = append(s.requests, exchange{Name: name, At: s.now, Token: token, Query: query, Variables: variables, Codes: codes})
}

// requests reads all of the league, sends old writes again, goes on with what was left open, and lets the season end.
func (l *league) requests() []exchange {
	s := &script{league: l, now: apitest.DumpedAt}
	s.readPlayers()
	s.readRacing()
	s.readQuiz()
	s.readStandings("as restored")

	const service = apitest.ServiceKey
	s.add("the races again", service, apitest.RecordRaces, vars{"races": l.races})
	s.add("the rounds again", service, recordRounds, vars{"rounds": l.rounds})
	s.add("a race's id with other content", service, apitest.RecordRaces, vars{"races": []vars{{"id": "last", "entries": l.entries("Cy", "Hal")}}}, "CONFLICT")
	s.add("registering again", service, registerPlayers, vars{"players": []vars{{"externalId": "studio-ada"}, {"externalId": "studio-dee"}, {"externalId": "studio-gus"}}})
	s.add("starting the open round again", l.tokens["Bo"], startRound, vars{"input": vars{"mode": "PRACTICE", "requestId": "left-open"}})
	s.add("starting the daily again", l.tokens["Jo"], startRound, vars{"input": vars{"mode": "DAILY"}})
	s.add("answering the open question", l.tokens["Bo"], answerQuestion, vars{"input": vars{"round": l.played["Bo"][0], "number": 3, "option": 0}})
	s.add("closing the open round", l.tokens["Bo"], closeRound, vars{"round": l.played["Bo"][0]})
	s.add("finishing the open race", service, finishRace, vars{"id": "open"})
	s.add("unhiding", l.tokens["Eli"], setHidden, vars{"hidden": false})
	s.readStandings("after more writes")

	s.now = time.Date(2026, time.May, 2, 12, 0, 0, 0, time.UTC)
	s.readStandings("in season 3")
	return s.requests
}

func (s *script) readPlayers() {
	for _, name := range slices.Sorted(maps.Keys(s.ids)) {
		id := vars{"id": s.ids[name]}
		if name == "Dee" {
			s.add("Dee's token", s.tokens[name], `{ me { id } }`, nil, "UNAUTHENTICATED")
		} else {
			s.add(name+"'s account", s.tokens[name], `{ me `+accountFields+` }`, nil)
			s.add(name+"'s history", s.tokens[name], `{ me { racing: ratingHistory(discipline: RACING, first: 100) `+historyFields+
				` quiz: ratingHistory(discipline: QUIZ) `+historyFields+` aster: ratingHistory(discipline: QUIZ, marque: "aster") `+historyFields+` } }`, nil)
		}
		s.add(name+" in public", "", `query($id: ID!) { player(id: $id) { pseudonym country club pilot { rating rank } quiz { rating tier peak roundCount monthlyGain rank daysPlayed `+
			marqueFields+` } ratingHistory(discipline: QUIZ) { nodes { sequence } } } }`, id)
	}
	s.add("finding accounts", apitest.ServiceKey, `query($former: ID!) { former: account(id: $former) { id } gus: account(externalId: "studio-gus") { id }`+
		` dee: account(externalId: "studio-dee") { id } eli: account(pseudonym: "ELI RACER") { id } playerByPseudonym(pseudonym: "ada racer") { id } }`, vars{"former": s.formerGus})
}

func (s *script) readRacing() {
	races := []string{"open", "cancelled", "paid"}
	for _, race := range s.races {
		races = append(races, race["id"].(string))
	}
	for _, id := range races {
		s.add("race "+id, apitest.ServiceKey, `query($id: ID!) { race(id: $id) { status division paid beginnersOnly track replay finishedAt`+
			` entries { player { id } creature { id } status position timeMs ratingDelta } } raceAccounts(race: $id) { id } }`, vars{"id": id})
	}
	for _, id := range []string{"comet", "dart", "ember", "fern"} {
		s.add("creature "+id, apitest.ServiceKey, `query($id: ID!) { creature(id: $id) `+creatureFields+` creatureOwner(creature: $id) { id } }`, vars{"id": id})
	}
	s.add("the keys", "", `{ recordKeys { id publicKey } }`, nil)
	for _, entry := range s.riders("Ada", "Fay", "Hal") {
		entry["paid"] = true
		s.add("the gates", apitest.ServiceKey, `query($entry: CheckEntryInput!) { checkEntry(input: $entry) { activeDivision allowed refusals { reason } } }`, vars{"entry": entry})
	}
}

func (s *script) readQuiz() {
	for _, id := range []string{"a0", "a1", "a101", "a149", "twin-1", "twin-2", "chaptered", "unverified", "retired"} {
		s.add("question "+id, apitest.ServiceKey, `query($id: ID!) { question(id: $id) { prompt options correctOption fact marque { id } chapter verified retired estimate difficulty } }`, vars{"id": id})
	}
	s.add("the marques", "", `{ marques { nodes { id name verifiedQuestions board { open size } } } }`, nil)
	s.add("the review queue", apitest.ServiceKey, `{ reviewQueue { nodes { account { id } flaggedAt earlierFlags verdict note round `+roundFields+` } } }`, nil)
	rounds := maps.Clone(s.played)
	rounds["Ada"], rounds["Ivy"] = slices.Concat(rounds["Ada"], []string{"Ada-2", "Ada-3"}), []string{"cleared"}
	for _, name := range slices.Sorted(maps.Keys(rounds)) {
		for _, id := range rounds[name] {
			s.add("a round of "+name, s.tokens[name], `query($id: ID!) { round(id: $id) `+roundFields+` }`, vars{"id": id})
		}
	}
}

func (s *script) readStandings(when string) {
	for _, board := range []string{
		`kind: PILOTS`, `kind: PILOTS, division: II`, `kind: PILOTS, country: "FI"`, `kind: PILOTS, club: "Night Owls"`,
		`kind: QUIZ`, `kind: QUIZ, marque: "aster"`, `kind: QUIZ_MONTHLY_GAIN`,
	} {
		s.add(fmt.Sprintf("the board {%s} %s", board, when), "",
			`{ board(board: {`+board+`}) { open size entries(first: 20) { nodes { rank score percentile playerId pseudonym country club grade tier } } } }`, nil)
	}
	for season := 1; season <= 2; season++ {
		s.add(fmt.Sprint("season ", season, " ", when), "", `query($n: Int!) { season(number: $n) { startsAt endsAt trophies { nodes { rank rating grade player { id } } } }`+
			` mountAdvantage(season: $n) { duels winRate } }`, vars{"n": season})
	}
	s.add("Bo "+when, apitest.ServiceKey, `{ account(externalId: "studio-bo") `+accountFields+` creature(id: "dart") { class record { raceCount } } grades { grade share } }`, nil)
}
