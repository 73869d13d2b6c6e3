package quiz_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/expect"
)

func TestRushingTheLastAnswersShedsNoLoss(t *testing.T) {
	l := start(t)
	l.stock("q", 10)
	missEight := func(p player) value {
		round := p.start("PRACTICE")
		for range 8 {
			round = p.answer(round, "wrong", time.Second)
		}
		return round
	}
	honest, hasty := l.player("Honest"), l.player("Hasty")
	cost := honest.close(missEight(honest)).Get("ratingDelta").Float()
	round := hasty.answer(hasty.answer(missEight(hasty), "right", 329*time.Millisecond), "right", 329*time.Millisecond)

	expect.Same(t, "the reasons", reasons(round), append(slices.Repeat([]string{"null"}, 8), "TOO_FAST", "TOO_FAST"))
	expect.Same(t, "the flag, and the queue", []value{round.Get("flagged"), l.reviews()}, "[false []]")
	if got := round.Get("ratingDelta").Float(); cost > -200 || got > cost+1 || got < cost-1 { // The first player has moved the difficulties a little.
		t.Errorf("rushing cost %.1f, and leaving %.1f", got, cost)
	}
	l.WantRatingsToFollow()
}

func TestAPromptWithoutSpacesTakesTimeToRead(t *testing.T) {
	l := start(t)
	l.upsert(question("q", "prompt", strings.Repeat("日本の車", 17)))
	for ms, want := range map[int]string{350: "[TOO_FAST]", 1319: "[TOO_FAST]", 1320: "[null]"} {
		expect.Same(t, fmt.Sprint(ms, " ms"), reasons(l.record(timed(report(l.player(fmt.Sprint("Player", ms)).id, true, "q"), ms)).Get("0")), want)
	}
}

// The league's clock stands still, so only the server's own waiting can make these take time.
func TestAScriptGetsQuestionsNoSoonerThanAReader(t *testing.T) {
	l := start(t)
	l.stock("q", 3)
	for name, rush := range map[string]func(p player, round value) value{
		"answering":        func(p player, round value) value { return p.answer(round, "right", 0) },
		"closing":          func(p player, round value) value { p.close(round); return p.start("CUSTOM") },
		"starting another": func(p player, _ value) value { return p.start("RELAXED") },
	} {
		p := l.player(name)
		round := rush(p, p.next(p.start("CUSTOM", "length", 200)))
		began := time.Now()
		if round = p.next(round); time.Since(began) < 330*time.Millisecond || round.Get("openQuestion").IsNull() {
			t.Errorf("%v after %s, the round is %v", time.Since(began), name, round)
		}
	}
}

func TestNothingTellsAMarqueThatIsTheAnswer(t *testing.T) {
	l := start(t)
	options := []string{"Lotus", "Saab", "Fiat"}
	l.upsert(
		question("golf", "options", []string{"VW", "right"}, "correctOption", 1, "marque", "Volkswagen"),
		question("maker", "options", options, "correctOption", 0, "marque", "Lotus", "fact", "esprit", "explanation", "It came from Hethel."),
		question("twin", "marque", "Lotus", "fact", "esprit"), question("elise", "marque", "Lotus"), question("saab", "marque", "Saab"),
	)
	l.Must(scheduleDaily, vars{"day": "2026-01-06", "questions": "maker"})
	ada := l.player("Ada")
	const unseen = `{ quiz { lotus: unseenFacts(marque: "Lotus") saab: unseenFacts(marque: "Saab") } }`
	before := ada.me(unseen)
	daily := ada.next(ada.start("DAILY"))

	expect.Same(t, "unseen facts", ada.me(unseen), before)
	expect.Same(t, "the open question's marque", daily.Get("openQuestion.marque"), "null")
	export := ada.me(`{ export }`).Get("export").String()
	for _, clue := range []string{"lotus", "esprit", "Hethel", "correctOption"} {
		if strings.Contains(export, clue) {
			t.Errorf("the export holds %q: %s", clue, export)
		}
	}
	for _, mode := range []string{"PRACTICE", "CUSTOM"} {
		bob := l.player(mode)
		expect.Same(t, "the marque's "+mode, asked(bob.finish(bob.start(mode, "marque", "Lotus"))), "[elise]")
	}
	ada.Refused("CONFLICT", "input", startRound, vars{"input": vars{"mode": "PRACTICE", "marque": "Volkswagen"}})
	expect.Same(t, "another round, while the daily waits", slices.Sorted(slices.Values(asked(ada.finish(ada.start("RELAXED"))))), "[elise golf saab]")

	answer := ada.Must(`mutation($input: AnswerQuestionInput!) { answerQuestion(input: $input) { answer { notCounted explanation question { marque { id } } } } }`,
		choice(daily, "Lotus")).Get("answerQuestion.answer")
	expect.Same(t, "the verdict", answer, `{"explanation":"It came from Hethel.","notCounted":null,"question":{"marque":{"id":"lotus"}}}`)
}

func TestAKeyThatCannotReadTheBankLearnsNothingThroughAnAccountOfItsOwn(t *testing.T) {
	l := start(t)
	l.upsert(question("q", "prompt", "Secret prompt", "options", []string{"Secret no", "Secret yes"}, "explanation", "Secret reason"))
	server, _ := l.WithKey("Server", "RESULTS")
	own := l.player("Own")
	round := with(report(own.id, true, "q"), "id", "sealed")
	round["answers"].([]vars)[0]["option"] = 1
	server.Must(`mutation($rounds: [RecordRoundInput!]!) { recordRounds(rounds: $rounds) { __typename } }`, vars{"rounds": round})

	answers := func(fields string) string { return `{ round(id: "sealed") { answers { ` + fields + ` } } }` }
	for _, field := range []string{"correctOption", "question { prompt }", "question { options }"} {
		own.Refused("FORBIDDEN", "", answers(field), nil)
	}
	expect.Same(t, "the rest", own.Must(answers("correct chosenOption explanation"), nil).Get("round.answers"), `[{"chosenOption":null,"correct":true,"explanation":null}]`)
	own.Refused("FORBIDDEN", "input.source", startRound, vars{"input": vars{"mode": "DUEL", "source": "sealed"}})
	own.Refused("FORBIDDEN", "round", createChallenge, vars{"round": "sealed"})
	if export := own.me(`{ export }`).Get("export").String(); strings.Contains(export, "Secret") || strings.Contains(export, "chosen") || !strings.Contains(export, `"correct":true`) {
		t.Errorf("the export is %s", export)
	}
	expect.Same(t, "for staff who may read the bank", l.Must(`query($id: ID) { account(id: $id) { rounds { nodes { answers { correctOption } } } } }`,
		vars{"id": own.id}).Get("account.rounds.nodes.0.answers.0.correctOption"), 1)
}

func TestWhatAGuestHasSeenGoesWithThemToTheAccountOfAKey(t *testing.T) {
	l := start(t)
	l.stock("q", 2)
	guest, ada := l.guest(), l.player("Ada")
	guest.finish(guest.start("DAILY"))
	for _, token := range []string{"pbt_unknown", guest.Token} {
		ada.Must(`mutation($guest: String) { createToken(guestToken: $guest) { token } }`, vars{"guest": token})
	}
	expect.Same(t, "the same daily", reasons(ada.finish(ada.start("DAILY"))), "[SEEN_BEFORE SEEN_BEFORE]")
}

func TestTheRoundThatEndsTheProvisionalTimeSaysSo(t *testing.T) {
	l := start(t)
	ada, ids := l.player("Ada"), l.stock("q", 101)
	l.record(report(ada.id, false, ids[:99]...), report(ada.id, false, ids[99]), report(ada.id, false, ids[100]))
	expect.Same(t, "first tiers", ada.me(`{ rounds { nodes { firstTier } } }`).Get("rounds.nodes").Strings("firstTier"), "[null ROOKIE null]")

	const why = `{ quiz { absent underReview } }`
	expect.Same(t, "at first", ada.me(why).Get("quiz"), `{"absent":false,"underReview":false}`)
	more := l.stock("more", 4)
	l.record(timed(report(ada.id, true, more[:2]...), 1), timed(report(ada.id, true, more[2:]...), 1))
	expect.Same(t, "after two flags", ada.me(why).Get("quiz"), `{"absent":false,"underReview":true}`)
	l.Clock.Advance(90 * day)
	expect.Same(t, "90 days on", l.SignIn(ada.id).Must(`{ me `+why+` }`, nil).Get("me.quiz.absent"), true)
}
