package racing_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

const licenseQuery = `query($id: ID!) { account(id: $id) {
	pilot { rating deviation earnedGrade raceCount lastRaceAt } license { volatility highWater }
} }`

func licenseOf(n *apitest.Node, id string) apitest.Value {
	return n.Must(licenseQuery, apitest.Vars{"id": id}).Get("account")
}

func withFields(race, fields apitest.Vars) apitest.Vars {
	changed := maps.Clone(race)
	maps.Copy(changed, fields)
	return changed
}

func TestWorkedLicenseExamplesHoldThroughTheAPI(t *testing.T) {
	t.Parallel()
	type example struct {
		FinishedAt time.Time
		Entries    []struct {
			Pilot                                    string
			Position                                 *int
			Grade                                    *string
			Rating, Deviation, Volatility, HighWater float64
		}
	}
	examples := workedExamples[example](t, "license")

	n, ids := apitest.Start(t), map[string]string{}
	for i, race := range examples {
		var entries []apitest.Vars
		for _, e := range race.Entries {
			if ids[e.Pilot] == "" {
				ids[e.Pilot] = n.Register("pilot " + e.Pilot)[0]
			}
			entry := apitest.Vars{"player": ids[e.Pilot], "position": e.Position}
			if e.Position == nil {
				entry["status"] = "DNF"
			}
			entries = append(entries, entry)
		}
		n.Clock.Set(race.FinishedAt)
		accounts := n.Must(`mutation($race: RecordRaceInput!) { recordRaces(races: [$race]) { races { entries { player {
			pilot { rating deviation earnedGrade }
		} } } } }`, apitest.Vars{"race": apitest.Vars{"id": fmt.Sprint(i), "entries": entries}}).Get("recordRaces.races.0.entries").List()

		for j, want := range race.Entries {
			got := accounts[j].Get("player.pilot")
			if math.Abs(got.Get("rating").Float()-want.Rating) > 1e-6 || math.Abs(got.Get("deviation").Float()-want.Deviation) > 1e-6 ||
				got.Get("earnedGrade").IsNull() != (want.Grade == nil) || want.Grade != nil && got.Get("earnedGrade").String() != *want.Grade {
				t.Fatalf("race %d: got %v, want %+v", i, got, want)
			}
		}
	}
	for _, want := range examples[len(examples)-1].Entries {
		got := licenseOf(n, ids[want.Pilot]).Get("license")
		if math.Abs(got.Get("highWater").Float()-want.HighWater) > 1e-6 || math.Abs(got.Get("volatility").Float()-want.Volatility) > 1e-6 {
			t.Errorf("got %v, want %+v", got, want)
		}
	}
}

func TestSendingARaceAgainChangesNothing(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	p := n.Register("Ada", "Bea")
	undated := apitest.Race(p...)
	ahead := withFields(apitest.Race(p...), apitest.Vars{"finishedAt": apitest.Epoch.Add(4 * time.Minute)})
	n.Record(undated, undated, ahead)
	before := licenseOf(n, p[0])
	if got := before.Get("pilot"); got.Get("raceCount").Int() != 2 || got.Get("lastRaceAt").String() != "2026-01-06T12:00:00Z" {
		t.Fatalf("got %v, want two races, the one dated ahead read as now", got)
	}

	n.Clock.Advance(time.Hour)
	n.Record(ahead, undated, withFields(ahead, apitest.Vars{"finishedAt": "2026-01-06T14:04:00+02:00"}))
	if after := licenseOf(n, p[0]); after.String() != before.String() {
		t.Errorf("the repeat changed %v to %v", before, after)
	}

	for name, fields := range map[string]apitest.Vars{
		"order":    {"entries": apitest.Race(p[1], p[0])["entries"]},
		"results":  {"entries": []apitest.Vars{{"player": p[0], "position": 2}, {"player": p[1], "position": 1}}},
		"bot":      {"entries": []apitest.Vars{{"player": p[0], "position": 1}, {"position": 2}}},
		"date":     {"finishedAt": apitest.Epoch},
		"track":    {"track": "Dunes"},
		"replay":   {"replay": "abc"},
		"division": {"division": "T0"},
		"terms":    {"beginnersOnly": true},
	} {
		t.Run(name, func(t *testing.T) {
			n.In(t).Refused("CONFLICT", "races[0].id", apitest.RecordRaces, apitest.Vars{"races": withFields(undated, fields)})
		})
	}
}

func TestARefusedBatchLeavesNoTrace(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	p := n.Register("Ada", "Bea")
	guest := n.Anonymous().Must(`mutation { signInAsGuest { account { id } } }`, nil).Get("signInAsGuest.account.id").String()
	second := func(entry apitest.Vars) apitest.Vars {
		return apitest.Vars{"entries": []apitest.Vars{{"player": p[0], "position": 1}, entry}}
	}

	for _, c := range []struct {
		code, field string
		fields      apitest.Vars
	}{
		{"BAD_USER_INPUT", "id", apitest.Vars{"id": " "}},
		{"LIMIT_EXCEEDED", "id", apitest.Vars{"id": strings.Repeat("é", 129)}},
		{"BAD_USER_INPUT", "entries", apitest.Vars{"entries": apitest.Race(p[0])["entries"]}},
		{"BAD_USER_INPUT", "finishedAt", apitest.Vars{"finishedAt": apitest.Epoch.Add(5*time.Minute + time.Second)}},
		{"BAD_USER_INPUT", "finishedAt", apitest.Vars{"finishedAt": time.Time{}}},
		{"BAD_USER_INPUT", "finishedAt", apitest.Vars{"finishedAt": ""}},
		{"BAD_USER_INPUT", "division", apitest.Vars{"division": "T0", "paid": true}},
		{"ENTRY_REFUSED", "entries[0]", apitest.Vars{"division": "II"}},
		{"BAD_USER_INPUT", "entries[1].position", second(apitest.Vars{"player": p[1]})},
		{"BAD_USER_INPUT", "entries[1].position", second(apitest.Vars{"player": p[1], "position": -1})},
		{"BAD_USER_INPUT", "entries[1].position", second(apitest.Vars{"player": p[1], "position": 1 << 32})},
		{"BAD_USER_INPUT", "entries[1].position", second(apitest.Vars{"player": p[1], "position": 2, "status": "DNF"})},
		{"BAD_USER_INPUT", "entries[1].timeMs", second(apitest.Vars{"player": p[1], "position": 2, "timeMs": -1})},
		{"BAD_USER_INPUT", "entries[1].player", second(apitest.Vars{"player": p[0], "position": 2})},
		{"BAD_USER_INPUT", "entries[1].player", second(apitest.Vars{"player": guest, "position": 2})},
		{"NOT_FOUND", "entries[1].player", second(apitest.Vars{"player": "Bea", "position": 2})},
		{"NOT_FOUND", "entries[1].player", second(apitest.Vars{"player": "0123456789abcdef", "position": 2})},
	} {
		good := apitest.Race(p...)
		n.Refused(c.code, "races[1]."+c.field, apitest.RecordRaces, apitest.Vars{"races": []apitest.Vars{good, withFields(apitest.Race(p...), c.fields)}})
		if race := n.Must(`query($id: ID!) { race(id: $id) { id } }`, apitest.Vars{"id": good["id"]}).Get("race"); !race.IsNull() {
			t.Errorf("%v: the batch's good race was stored", c.fields)
		}
	}
	if pilot := licenseOf(n, p[0]).Get("pilot"); !pilot.IsNull() {
		t.Errorf("got the pilot %v, want none", pilot)
	}
}

func TestRacesAtOnceThatShareAPilotFormOneHistory(t *testing.T) {
	t.Parallel()
	a := apitest.Start(t)
	nodes := []*apitest.Node{a, a.Another()}
	p := a.Register("Ada", "Bea", "Cam", "Dee")

	// Each race is sent twice, beside one that is refused after half of it was rated.
	var callers sync.WaitGroup
	for i := range 50 {
		race := apitest.Race(p[0], p[1+i%3])
		for _, n := range nodes {
			callers.Go(func() {
				if r := n.Do(apitest.RecordRaces, apitest.Vars{"races": race}); !r.OK() {
					t.Errorf("record: %+v", r.Errors)
				}
			})
		}
		callers.Go(func() {
			races := []apitest.Vars{apitest.Race(p[1], p[0]), apitest.Race(p[0], "0123456789abcdef")}
			if r := nodes[i%2].Do(apitest.RecordRaces, apitest.Vars{"races": races}); r.Code() != "NOT_FOUND" {
				t.Errorf("got %+v, want NOT_FOUND", r)
			}
		})
	}
	callers.Wait()

	changes := a.Must(`query($id: ID!) { player(id: $id) { ratingHistory(discipline: RACING, first: 100) { nodes { sequence before after } } } }`,
		apitest.Vars{"id": p[0]}).Get("player.ratingHistory.nodes").List()
	if len(changes) != 50 {
		t.Fatalf("got %d changes, want 50", len(changes))
	}
	slices.Reverse(changes)
	rating := 1500.0
	for i, c := range changes {
		if c.Get("sequence").Int() != i+1 || c.Get("before").Float() != rating {
			t.Fatalf("change %d is %v, after a rating of %v", i+1, c, rating)
		}
		rating = c.Get("after").Float()
	}
}

func TestOneIDSentAtOnceWithOtherFieldsHasOneWinner(t *testing.T) {
	t.Parallel()
	a := apitest.Start(t)
	nodes := []*apitest.Node{a, a.Another()}
	p := a.Register("Ada", "Bea", "Cam", "Dee")

	for round := range 10 {
		codes := make([]string, 2)
		var callers sync.WaitGroup
		for i, n := range nodes {
			race := withFields(apitest.Race(p[2*i], p[2*i+1]), apitest.Vars{"id": fmt.Sprint(round)})
			callers.Go(func() { codes[i] = n.Do(apitest.RecordRaces, apitest.Vars{"races": race}).Code() })
		}
		callers.Wait()
		if slices.Sort(codes); !slices.Equal(codes, []string{"", "CONFLICT"}) {
			t.Fatalf("got %q, want one success and one conflict", codes)
		}
	}
}

func TestBotsAndDeletedPlayersTakeAPlaceAndNoRating(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	p := n.Register("Ada", "Bea", "Cam")
	early := apitest.Race(p[2], p[1])
	n.Record(early)
	n.Must(`mutation($id: ID!) { erasePlayer(player: $id) { deletedId } }`, apitest.Vars{"id": p[2]})

	alone := apitest.Vars{"id": "alone", "entries": []apitest.Vars{{"position": 1}, {"player": p[2], "position": 2}, {"player": p[0], "position": 3}}}
	asBot := withFields(early, apitest.Vars{"entries": []apitest.Vars{{"position": 1}, {"player": p[1], "position": 2}}})
	n.Record(alone, early, asBot)

	got := n.Must(`{ race(id: "alone") { status entries { position ratingDelta player { pseudonym pilot { raceCount } } } } }`, nil).Get("race").String()
	want := `{"entries":[{"player":null,"position":1,"ratingDelta":null},{"player":null,"position":2,"ratingDelta":null},` +
		`{"player":{"pilot":null,"pseudonym":"Ada"},"position":3,"ratingDelta":null}],"status":"FINISHED"}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEachMutationOfARequestReadsTheOneBefore(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	p := n.Register("Ada", "Bea")
	got := n.Must(`mutation($one: RecordRaceInput!, $two: RecordRaceInput!) {
		one: recordRaces(races: [$one]) { ...count }
		two: recordRaces(races: [$two]) { ...count }
	}
	fragment count on RecordRacesPayload { races { entries { player { pilot { raceCount } } } } }`,
		apitest.Vars{"one": apitest.Race(p...), "two": apitest.Race(p...)})
	const count = ".races.0.entries.0.player.pilot.raceCount"
	if got.Get("one"+count).Int() != 1 || got.Get("two"+count).Int() != 2 {
		t.Errorf("got %v, want counts of 1 and 2", got)
	}
}
