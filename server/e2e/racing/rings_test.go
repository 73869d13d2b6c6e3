package racing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

const suspectedRings = `query($first: Int) { suspectedRings(first: $first) { accounts { pseudonym excluded } evidence since raceCount } }`

func TestFiveAccountsThatFeedOneAnotherAreNamedUntilTheyAreStruck(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	five, friends := n.Register("Ada", "Bea", "Cyd", "Dot", "Eve"), n.Register("Fay", "Gus")
	var honest []vars
	for i := range 80 {
		if i%5 == 0 {
			honest = append(honest, apitest.Race(friends[1], friends[0]))
		} else {
			honest = append(honest, apitest.Race(friends...))
		}
	}
	n.Record(append(honest, apitest.Race(friends[0], five[0]))...)
	expect.Same(t, "the rings among friends", n.Must(suspectedRings, nil).Get("suspectedRings"), "[]")

	n.Clock.Advance(time.Hour)
	began := n.Clock.Now().UTC().Format(time.RFC3339)
	for range 2 {
		var traded []vars
		for i := range 40 {
			traded = append(traded, apitest.Race(five[3-i%4], five[4-i%4]))
		}
		n.Record(traded...)
		n.Clock.Advance(time.Hour)
	}
	expect.Same(t, "the grade that it earns", n.Must(`{ account(pseudonym: "Ada") { pilot { earnedGrade } } }`, nil).Get("account.pilot.earnedGrade"), "C6")

	rings := n.Must(suspectedRings, nil).Get("suspectedRings")
	expect.Same(t, "the accounts", rings.Get("0.accounts").Strings("pseudonym"), "[Ada Bea Cyd Dot Eve]")
	expectFields(t, rings, map[string]string{"0.since": began, "0.raceCount": "80", "0.accounts.0.excluded": "false", "1": "null"})
	wantEvidence(t, rings, "These 5 accounts keep to a pecking order", "Between Ada and Bea the score is 20 to 0.")
	expect.Same(t, "no rings", n.Must(suspectedRings, vars{"first": 0}).Get("suspectedRings"), "[]")
	n.Refused("LIMIT_EXCEEDED", "first", suspectedRings, vars{"first": 101})

	// Deleting a feeder hides its name, and not the ring.
	n.Must(`mutation($id: ID!) { erasePlayer(player: $id) { deletedId } }`, vars{"id": five[1]})
	rings = n.Must(suspectedRings, nil).Get("suspectedRings")
	expect.Same(t, "the accounts that are left", rings.Get("0.accounts").Strings("pseudonym"), "[Ada Cyd Dot Eve]")
	wantEvidence(t, rings, "Between Ada and (deleted account 1) the score is 20 to 0.")

	for _, i := range []int{0, 2, 3, 4} {
		n.Correct(apitest.StrikePlayer, apitest.Correction(fmt.Sprint("strike-", i), vars{"player": five[i], "since": began}))
	}
	expect.Same(t, "the rings after the strikes", n.Must(suspectedRings, nil).Get("suspectedRings"), "[]")
}

func TestAClosedGroupIsListedUntilItIsDismissedAndAgainOnNewEvidence(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	six := n.Register("Ada", "Bea", "Cyd", "Dot", "Eve", "Fay")
	climb := func(each int, rated bool) { // Each meets the next, and loses five in six.
		for rung := range 5 {
			races := make([]vars, each)
			for i := range races {
				if races[i] = apitest.Race(six[rung+1], six[rung]); i%6 == 0 {
					races[i] = apitest.Race(six[rung], six[rung+1])
				}
				races[i]["rated"] = rated
			}
			n.Record(races...)
		}
	}
	rings := func() apitest.Value { return n.Must(suspectedRings, nil).Get("suspectedRings") }
	climb(24, true)
	wantEvidence(t, rings(), "Fay is near the top on a rating that outsiders have hardly tested: these 6 accounts",
		"They met in 120 races", "has raced nobody outside the group.")

	const dismiss = `mutation($ids: [ID!]!) { dismissRing(accounts: $ids, reason: "a family") { accounts { pseudonym } } }`
	n.Refused("CONFLICT", "accounts", dismiss, vars{"ids": six[1:]})
	n.Refused("NOT_FOUND", "accounts[0]", dismiss, vars{"ids": "nobody"})
	for range 2 {
		expect.Same(t, "the first of those dismissed", n.Must(dismiss, vars{"ids": six}).Get("dismissRing.accounts.0.pseudonym"), "Fay")
	}
	expect.Same(t, "the log", n.Must(`query($id: ID) { auditLog(player: $id) { nodes { action reason } } }`, vars{"id": six[0]}).Get("auditLog.nodes"),
		`[{"action":"dismissRing","reason":"a family"}]`)
	climb(12, false)
	n.Must(`mutation($id: ID!) { erasePlayer(player: $id) { deletedId } }`, vars{"id": six[0]})
	expect.Same(t, "after unrated races and a deletion", rings(), "[]")
	six[0] = n.Register("Gus")[0]
	climb(12, true)
	expect.Same(t, "with a new member", len(rings().Get("0.accounts").List()), 6)
}

func wantEvidence(t *testing.T, rings apitest.Value, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if evidence := rings.Get("0.evidence").String(); !strings.Contains(evidence, statement) {
			t.Errorf("the evidence lacks %q:\n%s", statement, evidence)
		}
	}
}

func TestALargeLeagueIsSearchedOnceAMinuteAndItsDismissalsAndCorrectionsCountAtOnce(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	friends := n.Register("Fay", "Gus")
	for range 4 {
		friendlies := make([]vars, 500)
		for i := range friendlies {
			friendlies[i] = withFields(apitest.Race(friends...), vars{"rated": false})
		}
		n.Record(friendlies...)
	}
	rings := func() int { return len(n.Must(suspectedRings, nil).Get("suspectedRings").List()) }
	expect.Same(t, "the rings at first", rings(), "0")

	five, traded := n.Register("Ada", "Bea", "Cyd", "Dot", "Eve"), make([]vars, 80)
	var ids []any
	for i := range traded {
		traded[i] = apitest.Race(five[3-i%4], five[4-i%4])
		ids = append(ids, traded[i]["id"])
	}
	n.Record(traded...)
	expect.Same(t, "the rings from the same search", rings(), "0")
	n.Clock.Advance(time.Minute)
	expect.Same(t, "the rings a minute later", rings(), "1")

	other := n.Another()
	other.Correct(apitest.VoidRaces, apitest.Correction("void", vars{"races": ids}))
	expect.Same(t, "the rings once another node has voided their races", rings(), "0")
	other.Correct(apitest.RevertCorrection, apitest.Correction("appeal", vars{"reverts": "void"}))
	expect.Same(t, "the rings after the revert", rings(), "1")
	n.Must(`mutation($five: [ID!]!) { dismissRing(accounts: $five, reason: "They share a sofa.") { __typename } }`, vars{"five": five})
	expect.Same(t, "the rings after the dismissal", rings(), "0")
}
