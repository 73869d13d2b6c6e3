package quiz_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

const (
	createChallenge = `mutation($round: ID!) { createChallenge(round: $round) { challenge { code } } }`
	challengeFields = `($code: ID!) { challenge(code: $code) { length day results { pseudonym score marks } } }`
)

func (p player) challenge(round value) (code string) {
	p.league.t.Helper()
	return p.Must(createChallenge, vars{"round": round.Get("id").String()}).Get("createChallenge.challenge.code").String()
}

func (l league) challenge(code string) value {
	l.t.Helper()
	return l.Anonymous().Must("query"+challengeFields, vars{"code": code}).Get("challenge")
}

// standings lists a challenge's results, as in "Ada 2, null 1".
func standings(challenge value) string {
	if challenge.IsNull() {
		return "none"
	}
	var lines []string
	for _, result := range challenge.Get("results").List() {
		lines = append(lines, fmt.Sprint(result.Get("pseudonym"), " ", result.Get("score")))
	}
	return strings.Join(lines, ", ")
}

func TestEachFriendHasOneAttemptAtAChallenge(t *testing.T) {
	l := start(t)
	l.stock("q", 10)
	ada, bob, cam := l.player("Ada"), l.player("Bob"), l.player("Cam")
	round := ada.play(ada.start("PRACTICE"), "101")
	ada.Refused("CONFLICT", "round", createChallenge, vars{"round": round.Get("id").String()})
	round = ada.close(round)
	bob.Refused("NOT_FOUND", "round", createChallenge, vars{"round": round.Get("id").String()})
	cam.Refused("CONFLICT", "round", createChallenge, vars{"round": cam.close(cam.start("RELAXED")).Get("id").String()})
	code := ada.challenge(round)
	expect.Same(t, "asked for again", ada.challenge(round), code)
	expect.Same(t, "the challenge", l.challenge(code), `{"day":null,"length":3,"results":[{"marks":[true,false,true],"pseudonym":"Ada","score":2}]}`)
	expect.Same(t, "the challenger's attempt", ada.start("DUEL", "challenge", code), round)

	attempt := bob.play(bob.start("DUEL", "challenge", code), "1")
	expect.Same(t, "an open attempt", []any{bob.start("SHARED", "challenge", code), standings(l.challenge(code))}, []any{attempt, "Ada 2"})
	attempt = bob.close(attempt)
	expect.Same(t, "a spent one", bob.start("DUEL", "challenge", code), attempt)
	expect.Same(t, "his marks", l.challenge(code).Get("results.1.marks"), "[true,false,false]")

	cam.close(cam.start("DUEL", "challenge", code)) // It showed nothing.
	attempt = cam.finish(cam.start("DUEL", "challenge", code))
	expect.Same(t, "her round", [][]string{asked(attempt), reasons(attempt)}, []any{asked(round), "[UNRATED_MODE UNRATED_MODE UNRATED_MODE]"})
	expect.Same(t, "the standings", standings(l.challenge(code)), "Ada 2, Cam 3, Bob 1")
	cam.challenge(attempt)
	expect.Same(t, "the challenge that her round took", cam.me(fmt.Sprintf(`{ attempt(challenge: %q) { challenge { code } } }`, code)).Get("attempt.challenge.code"), code)
	expect.Same(t, "an unknown code", l.challenge("none"), "null")
}

func TestGuestsInAChallengeAreNumberedAndEachIsToldTheirOwnResult(t *testing.T) {
	l := start(t)
	l.stock("q", 2)
	ada, first, second := l.player("Ada"), l.guest(), l.guest()
	code := ada.challenge(ada.finish(ada.start("PRACTICE")))
	own := func(p player) value {
		return p.me(fmt.Sprintf(`{ challengeResult(challenge: %q) { number score } }`, code)).Get("challengeResult")
	}
	first.play(first.start("DUEL", "challenge", code), "01")
	expect.Same(t, "before playing", own(second), "null")
	second.finish(second.start("DUEL", "challenge", code))
	expect.Same(t, "the results", l.Anonymous().Must(`query($code: ID!) { challenge(code: $code) { results { number } } }`, vars{"code": code}).
		Get("challenge.results").Strings("number"), "[1 3 2]")
	expect.Same(t, "each guest's own", []value{own(first), own(second)}, `[{"number":2,"score":1} {"number":3,"score":2}]`)
}

func TestMarksLineUpWhenAQuestionOfAChallengeIsWithdrawn(t *testing.T) {
	l := start(t)
	l.stock("q", 10)
	ada, bob := l.player("Ada"), l.player("Bob")
	round := ada.close(ada.play(ada.start("PRACTICE"), "101"))
	code := ada.challenge(round)
	apitest.RunSQL(t, l.SQL(), `UPDATE questions SET retired = true WHERE id = (SELECT questions[1] FROM challenges)`)
	bob.finish(bob.start("DUEL", "challenge", code))
	expect.Same(t, "his marks", l.challenge(code).Get("results.1.marks"), "[false,true,true]")
}

func TestAChallengeOnTodaysDailyIsTheFriendsOwnRatedDaily(t *testing.T) {
	l := start(t)
	l.stock("q", 3)
	ada, bob, cam, dee := l.player("Ada"), l.player("Bob"), l.player("Cam"), l.player("Dee")
	code := ada.challenge(ada.close(ada.play(ada.start("DAILY"), "1")))
	expect.Same(t, "the challenge", l.challenge(code), `{"day":"2026-01-06","length":3,"results":[{"marks":[true,false,false],"pseudonym":"Ada","score":1}]}`)

	attempt := bob.play(bob.start("DUEL", "challenge", code), "110")
	expect.Same(t, "his round", []any{attempt.Get("mode"), reasons(attempt), bob.start("DAILY")}, []any{"DAILY", "[null null null]", attempt})
	played := cam.finish(cam.start("DAILY"))

	l.Clock.Advance(day)
	expect.Same(t, "a day later, one who had played it", cam.start("DUEL", "challenge", code), played)
	late := dee.play(dee.start("DUEL", "challenge", code), "000")
	expect.Same(t, "and one who had not", []any{late.Get("mode"), asked(late)}, []any{"DUEL", asked(played)})
	expect.Same(t, "the standings", standings(l.challenge(code)), "Ada 1, Cam 3, Bob 2, Dee 0")
}

func TestAChallengeIsLiveAndNamesOnlyPublicPlayers(t *testing.T) {
	l := start(t)
	l.stock("q", 1)
	ada, bob, cam := l.player("Ada"), l.player("Bob"), l.player("Cam")
	code := ada.challenge(ada.finish(ada.start("RELAXED")))
	s := l.Anonymous().Subscribe("subscription"+challengeFields, vars{"code": code})
	await := func(want string) {
		t.Helper()
		s.Until(func(event value) bool { return standings(event.Get("challenge")) == want })
	}
	await("Ada 1")
	for _, p := range []player{bob, cam, l.guest()} {
		p.finish(p.start("DUEL", "challenge", code))
	}
	await("Ada 1, Bob 1, Cam 1, null 1")
	ada.Must(`mutation { setHidden(hidden: true) { __typename } }`, nil)
	l.Must(`mutation($id: ID!) { setExcluded(player: $id, excluded: true) { __typename } }`, vars{"id": cam.id})
	await("null 1, Bob 1, null 1, null 1")
	bob.Must(`mutation { deleteAccount { __typename } }`, nil)
	await("null 1, null 1, null 1")
	ada.Must(`mutation { deleteAccount { __typename } }`, nil)
	await("none")
}

func TestAChallengeListsTheFirstHundredWhoFinishedIt(t *testing.T) {
	l := start(t)
	l.stock("q", 1)
	ada, bob := l.player("Ada"), l.player("Bob")
	code := ada.challenge(ada.finish(ada.start("RELAXED")))
	apitest.RunSQL(t, l.SQL(), `INSERT INTO attempts SELECT code, i, round, nextval('attempt_finishes'), '{false}' FROM challenges, generate_series(1, 100) AS i`)
	bob.finish(bob.start("DUEL", "challenge", code))
	expect.Same(t, "the standings", standings(l.challenge(code)), "Ada 1"+strings.Repeat(", null 0", 100))
}

func TestNoCopyOfTodaysDailyCanSpoilAFriendsOwn(t *testing.T) {
	l := start(t)
	l.stock("q", 3)
	ada, bob, cam := l.player("Ada"), l.player("Bob"), l.player("Cam")
	daily := ada.finish(ada.start("DAILY"))
	source := daily.Get("id").String()
	expect.Same(t, "her copy", ada.start("SHARED", "source", source), daily)
	his := bob.finish(bob.start("DUEL", "source", source))
	expect.Same(t, "his", []any{his.Get("mode"), reasons(his)}, "[DAILY [null null null]]")
	l.Clock.Advance(day)
	expect.Same(t, "a day later", cam.start("DUEL", "source", source).Get("mode"), "DUEL")
}

func TestAStrikeTakesScoresOutOfDailiesAndChallengesUntilItIsReverted(t *testing.T) {
	l := start(t)
	l.stock("q", 2)
	ada, cheat, cam := l.player("Ada"), l.player("Cheat"), l.player("Cam")
	hers := ada.challenge(ada.play(ada.start("DAILY"), "10"))
	cheat.finish(cheat.start("DUEL", "challenge", hers))
	cam.finish(cam.start("DUEL", "challenge", hers))
	unrated := cheat.finish(cheat.start("RELAXED"))
	his := cheat.challenge(unrated)
	cam.play(cam.start("DUEL", "challenge", his), "00")
	scores := func() []any {
		return []any{
			l.Must(`{ daily { scoreCounts } }`, nil).Get("daily.scoreCounts"), cheat.me(`{ quiz { streak { best } } }`).Get("quiz.streak.best"),
			standings(l.challenge(hers)), standings(l.challenge(his)),
		}
	}
	const before, struck = "[[0,1,2] 1 Ada 1, Cheat 2, Cam 2 Cheat 2, Cam 0]", "[[0,1,1] 0 Ada 1, Cam 2 none]"
	expect.Same(t, "at first", scores(), before)

	l.Correct(apitest.StrikeQuizPlayer, apitest.Correction("first", vars{"player": cheat.id}))
	l.Correct(apitest.StrikeQuizPlayer, apitest.Correction("second", vars{"player": cheat.id}))
	cheat.start("DUEL", "challenge", hers)
	cheat.Refused("CONFLICT", "round", createChallenge, vars{"round": unrated.Get("id").String()})
	ada.Refused("NOT_FOUND", "input.challenge", startRound, vars{"input": vars{"mode": "DUEL", "challenge": his}})
	expect.Same(t, "struck twice", scores(), struck)
	l.Correct(apitest.RevertCorrection, apitest.Correction("appeal", vars{"reverts": "first"}))
	expect.Same(t, "struck once", scores(), struck)
	l.Correct(apitest.RevertCorrection, apitest.Correction("second appeal", vars{"reverts": "second"}))
	expect.Same(t, "cleared", scores(), before)
}
