package racing_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

const listRaces = `query($filter: RaceFilter, $first: Int, $after: String) {
	races(filter: $filter, first: $first, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`

// listed returns the ids of all the races that a filter chooses, read a few at a time.
func listed(c *apitest.Client, filter vars) (ids []string) {
	for request := (vars{"filter": filter, "first": 7}); ; {
		page := c.Must(listRaces, request).Get("races")
		ids = append(ids, page.Get("nodes").Strings("id")...)
		if !page.Get("pageInfo.hasNextPage").Bool() {
			return ids
		}
		request["after"] = page.Get("pageInfo.endCursor").String()
	}
}

// A listedRace is what a test knows of a race that it sent.
type listedRace struct {
	id, status string
	paid       bool
	at         time.Time
	// entered holds the ids of its players and its creatures.
	entered []any
}

func (r listedRace) chosenBy(filter vars) bool {
	for name, value := range filter {
		var holds bool
		switch name {
		case "status":
			holds = value == r.status
		case "paid":
			holds = value == r.paid
		case "since":
			holds = !r.at.Before(value.(time.Time))
		case "until":
			holds = r.at.Before(value.(time.Time))
		default:
			holds = slices.Contains(r.entered, value)
		}
		if !holds {
			return false
		}
	}
	return true
}

// sendAnyRace sends a race of any kind. Half of the finished ones are dated in the past, and many share their time.
func sendAnyRace(n *apitest.Node, random *rand.Rand, riders []rider) listedRace {
	order := random.Perm(len(riders))
	r := listedRace{id: fmt.Sprint("r", random.Int64()), status: "FINISHED", at: n.Clock.Now()}
	var field []rider
	for i, index := range order[:2] {
		entry := riders[index]
		if random.IntN(4) == 0 {
			entry = []rider{{creature: entry.creature}, {player: entry.player}}[i]
		}
		field, r.entered = append(field, entry), append(r.entered, entry.player, entry.creature)
	}
	terms := vars{"id": r.id}
	if r.paid = random.IntN(3) == 0; r.paid {
		// Bots pass no gate, so they can run a paid race at once.
		field, r.entered = []rider{{creature: riders[order[0]].creature}, {}}, []any{riders[order[0]].creature}
		terms["paid"], terms["division"] = true, "I"
	}

	if random.IntN(2) == 0 {
		r.at = r.at.Add(-time.Duration(random.IntN(5)) * time.Minute)
		n.Record(withFields(heat(terms, field...), vars{"finishedAt": r.at}))
		return r
	}
	n.Must(openRace, vars{"input": lineup(terms, field...)})
	n.Clock.Advance(time.Minute)
	switch r.status = []string{"OPEN", "CANCELLED", "FINISHED"}[random.IntN(3)]; r.status {
	case "CANCELLED":
		n.Must(cancelRace, vars{"id": r.id})
	case "FINISHED":
		n.Must(finishRace, results(terms, 1, 2))
		r.at = n.Clock.Now()
	}
	return r
}

func TestRacesAreListedNewestFirstUnderAnyFilter(t *testing.T) {
	t.Parallel()
	n, random := apitest.Start(t), rand.New(rand.NewPCG(1, 1))
	riders := []rider{newRider(n.Client, "Ada"), newRider(n.Client, "Bea"), newRider(n.Client, "Cyd")}
	races := make([]listedRace, 90) // Each rider has more than one stretch of the walk.
	for i := range races {
		races[i] = sendAnyRace(n, random, riders)
	}
	slices.SortFunc(races, func(a, b listedRace) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(b.id, a.id)) })

	matched := map[string]bool{}
	for range 120 {
		two, early := random.Perm(len(riders)), random.IntN(len(races))
		filter := vars{
			"status": races[random.IntN(len(races))].status, "paid": random.IntN(2) == 0,
			"player": riders[two[0]].player, "against": riders[two[1]].player, "creature": riders[random.IntN(len(riders))].creature,
			"since": races[early].at, "until": races[random.IntN(early+1)].at,
		}
		for _, name := range slices.Sorted(maps.Keys(filter)) {
			if random.IntN(3) > 0 {
				delete(filter, name)
			}
		}
		if filter["player"] == nil {
			delete(filter, "against")
		}
		var want []string
		for _, r := range races {
			if r.chosenBy(filter) {
				want = append(want, r.id)
			}
		}
		expect.Same(t, fmt.Sprint("the races of ", filter), listed(n.Client, filter), want)
		for name := range filter {
			matched[name] = matched[name] || want != nil
		}
	}
	expect.Same(t, "the filters that matched a race", matched, "map[against:true creature:true paid:true player:true since:true status:true until:true]")
}

func TestTheListOfRacesFollowsTimeCorrectionsAndDeletion(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	a, b := newRider(n.Client, "Ada"), newRider(n.Client, "Bea")
	n.Record(heat(vars{"id": "run"}, a, b))
	n.Clock.Advance(time.Minute)
	n.Must(openRace, vars{"input": lineup(vars{"id": "left"}, a, b)})
	openedAt := n.Clock.Now().UTC().Format(time.RFC3339)
	n.Clock.Advance(time.Hour)

	const ages = `{ races { nodes { openedAt openSeconds } } }`
	expectFields(t, n.Must(ages, nil).Get("races.nodes"), map[string]string{
		"0.openedAt": openedAt, "0.openSeconds": "3600", "1.openedAt": "null", "1.openSeconds": "null",
	})
	awaitMetrics(t, n, "pitboard_open_races 1", "pitboard_oldest_open_race_seconds 3600")
	n.Must(cancelRace, vars{"id": "left"})
	n.Clock.Advance(time.Minute)
	expectFields(t, n.Must(ages, nil).Get("races.nodes.0"), map[string]string{"openedAt": openedAt, "openSeconds": "null"})
	awaitMetrics(t, n, "pitboard_open_races 0", "pitboard_oldest_open_race_seconds 0")

	n.Correct(apitest.StrikePlayer, apitest.Correction("strike", vars{"player": a.player}))
	struck := n.Must(`query($a: ID) { races(filter: {player: $a, status: FINISHED}) { nodes { entries { struck position } } } }`, vars{"a": a.player})
	expect.Same(t, "the struck race", struck.Get("races.nodes.0.entries"), `[{"position":null,"struck":true},{"position":1,"struck":false}]`)

	// While the history is held, as by a long correction, a deleted player's id stays in their races.
	if _, err := n.SQL().Exec(t.Context(), `SELECT pg_advisory_lock('races'::regclass::bigint)`); err != nil {
		t.Fatal(err)
	}
	n.Must(`mutation($a: ID!) { erasePlayer(player: $a) { deletedId } }`, vars{"a": a.player})
	expect.Same(t, "a deleted player's races", listed(n.Client, vars{"player": a.player}), "[]")
	expect.Same(t, "the races against them", listed(n.Client, vars{"player": b.player, "against": a.player}), "[]")
	expect.Same(t, "their rival's races", listed(n.Client, vars{"player": b.player}), "[left run]")

	n.Refused("BAD_USER_INPUT", "filter.against", listRaces, vars{"filter": vars{"against": b.player}})
	n.Refused("BAD_USER_INPUT", "filter.against", listRaces, vars{"filter": vars{"player": b.player, "against": b.player}})
	n.Refused("BAD_USER_INPUT", "filter.until", listRaces, vars{"filter": vars{"since": n.Clock.Now(), "until": openedAt}})
	n.Refused("BAD_USER_INPUT", "filter.creature", listRaces, vars{"filter": vars{"creature": "a\x00"}})
	n.Refused("NOT_FOUND", "filter.player", listRaces, vars{"filter": vars{"player": "Ada"}})
	n.Refused("BAD_USER_INPUT", "after", listRaces, vars{"after": "run"})
	n.Refused("LIMIT_EXCEEDED", "first", listRaces, vars{"first": 101})
}

func awaitMetrics(t *testing.T, n *apitest.Node, lines ...string) {
	t.Helper()
	apitest.Eventually(t, fmt.Sprint("the metrics have ", lines), func() bool {
		text := n.Metrics().Body
		return !slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(text, "\n"+line+"\n") })
	})
}
