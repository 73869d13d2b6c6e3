package quiz_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

func TestNothingMovesUntilTheRoundCloses(t *testing.T) {
	l := start(t)
	l.stock("q", 2, "marque", "Lotus")
	ada := l.player("Ada")
	const standing = `{ openRound { id } quiz { rating answerCount roundCount provisional tier peak monthlyGain daysPlayed } }`

	round := ada.answer(ada.start("PRACTICE"), "right", 1500*time.Millisecond)
	me := ada.me(standing)
	expect.Same(t, "the open round", me.Get("openRound.id"), round.Get("id"))
	expect.Same(t, "meanwhile", me.Get("quiz"),
		`{"answerCount":0,"daysPlayed":[],"monthlyGain":null,"peak":null,"provisional":true,"rating":1500,"roundCount":0,"tier":null}`)
	expect.Same(t, "its delta and expiry", []value{round.Get("ratingDelta"), round.Get("expiresAt")}, "[null 2026-01-06T12:30:01.5Z]")

	round = ada.answer(round, "wrong", time.Second)
	expect.Same(t, "results", round.Get("answers").Strings("correct"), "[true false]")
	expect.Same(t, "times", round.Get("answers").Strings("elapsedMs"), "[1500 1000]")
	miss := round.Get("answers.1")
	expect.Same(t, "the option revealed", miss.Get("question.options").List()[miss.Get("correctOption").Int()], "right")
	expect.Same(t, "the option chosen", miss.Get("question.options").List()[miss.Get("chosenOption").Int()], "wrong")

	// 1500 + 65.145, then − 173.72/1.1 · (0.25 + 0.75/(1 + e^−0.375)).
	const want = 1455.4645170
	me = ada.me(standing)
	near(t, "the rating", me.Get("quiz.rating").Float(), want)
	near(t, "the delta", round.Get("ratingDelta").Float(), want-1500)
	expect.Same(t, "afterwards", []value{me.Get("openRound"), me.Get("quiz.roundCount"), me.Get("quiz.daysPlayed")}, `[null 1 ["2026-01-06"]]`)
	marque := ada.me(`{ quiz { marques { nodes { marque { name } rating answerCount tier rank } } } }`).Get("quiz.marques.nodes.0")
	near(t, "the marque's rating", marque.Get("rating").Float(), want)
	expect.Same(t, "the marque", []value{marque.Get("marque.name"), marque.Get("answerCount"), marque.Get("tier"), marque.Get("rank")}, "[Lotus 2 null null]")
}

func TestEveryCallCanBeRepeatedEvenAtOnce(t *testing.T) {
	l := start(t)
	l.stock("q", 2)
	ada := l.player("Ada")
	repeat := func(operation, path string, variables vars) value {
		t.Helper()
		var replies [4]apitest.Response
		var phones sync.WaitGroup
		for i := range replies {
			phones.Go(func() { replies[i] = ada.Do(operation, variables) })
		}
		phones.Wait()
		l.Clock.Advance(time.Second)
		last := ada.Must(operation, variables)
		for _, reply := range replies {
			expect.Same(t, "a repeat of "+path, reply.Data, last)
		}
		return last.Get(path + ".round")
	}

	request := vars{"input": vars{"mode": "PRACTICE", "requestId": "tap-1"}}
	round := repeat(startRound, "startRound", request)
	byID := vars{"round": round.Get("id").String()}
	for range 2 {
		round = repeat(answerQuestion, "answerQuestion", choice(repeat(nextQuestion, "nextQuestion", byID), "right"))
	}
	expect.Same(t, "closing a closed round", repeat(closeRound, "closeRound", byID), round)
	expect.Same(t, "a next question after the last", ada.next(round), round)
	expect.Same(t, "the request, much later", ada.Must(startRound, request).Get("startRound.round"), round)
	expect.Same(t, "what counted", ada.me(`{ quiz { answerCount roundCount } }`), `{"quiz":{"answerCount":2,"roundCount":1}}`)

	ada.Refused("CONFLICT", "input.requestId", startRound, vars{"input": vars{"mode": "RELAXED", "requestId": "tap-1"}})
	expect.Same(t, "another player's use of the id", l.player("Bob").start("RELAXED", "requestId", "tap-1").Get("mode"), "RELAXED")
}

func TestAStartWhoseReplyIsLostCostsNothingWithoutARequestID(t *testing.T) {
	l := start(t)
	l.stock("q", 3)
	ada := l.player("Ada")
	ada.start("PRACTICE")
	ada.finish(ada.start("PRACTICE"))
	expect.Same(t, "what counted", ada.me(`{ quiz { answerCount roundCount } ratingHistory(discipline: QUIZ) { nodes { before } } }`),
		`{"quiz":{"answerCount":3,"roundCount":1},"ratingHistory":{"nodes":[{"before":1500}]}}`)
}

func TestOnlyTheOpenQuestionOfOnesOwnRoundTakesAnAnswer(t *testing.T) {
	l := start(t)
	l.stock("q", 3)
	ada, bob := l.player("Ada"), l.player("Bob")
	round := ada.start("PRACTICE")
	id := round.Get("id").String()
	input := func(number, option int) vars {
		return vars{"input": vars{"round": id, "number": number, "option": option}}
	}

	ada.Refused("CONFLICT", "input.number", answerQuestion, input(1, 0))
	ada.next(round)
	ada.Refused("CONFLICT", "input.number", answerQuestion, input(2, 0))
	ada.Refused("BAD_USER_INPUT", "input.number", answerQuestion, input(0, 0))
	ada.Refused("BAD_USER_INPUT", "input.number", answerQuestion, input(4, 0))
	ada.Refused("BAD_USER_INPUT", "input.option", answerQuestion, input(1, 4))
	ada.Refused("BAD_USER_INPUT", "round", nextQuestion, vars{"round": "\x00"})
	bob.Refused("NOT_FOUND", "input.round", answerQuestion, input(1, 0))
	bob.Refused("NOT_FOUND", "round", nextQuestion, vars{"round": id})
	bob.Refused("NOT_FOUND", "round", closeRound, vars{"round": id})
	expect.Same(t, "another's round", bob.Must(`query($id: ID!) { round(id: $id) { id } }`, vars{"id": id}), `{"round":null}`)

	ada.Must(answerQuestion, input(1, 0))
	ada.Refused("CONFLICT", "input.option", answerQuestion, input(1, 1))
	ada.close(ada.next(round))
	ada.Refused("CONFLICT", "input.round", answerQuestion, input(2, 0))
}

func TestWalkingAwayCostsOnlyTheQuestionOnShow(t *testing.T) {
	l := start(t)
	l.stock("q", 10)
	for name, leave := range map[string]func(p player, round value){
		"closing":  func(p player, round value) { p.close(round) },
		"starting": func(p player, _ value) { p.start("RELAXED") },
		"idling":   func(player, value) { l.Clock.Advance(30 * time.Minute) },
	} {
		p := l.player(name)
		round := p.next(p.answer(p.start("PRACTICE"), "right", time.Second))
		leave(p, round)
		expect.Same(t, name, p.me(`{ quiz { answerCount unseenFacts } }`), `{"quiz":{"answerCount":2,"unseenFacts":8}}`)

		round = p.Must(`query($id: ID!) { round(id: $id) `+roundFields+` }`, vars{"id": round.Get("id").String()}).Get("round")
		left := round.Get("answers.1")
		expect.Same(t, name, []value{round.Get("closed"), round.Get("length"), round.Get("openQuestion"), round.Get("expiresAt")}, "[true 10 null null]")
		expect.Same(t, name, []value{left.Get("correct"), left.Get("chosenOption"), left.Get("elapsedMs"), left.Get("notCounted")}, "[false null null null]")
	}
}

func TestIdleRoundClosesByItselfAcrossARestart(t *testing.T) {
	l := start(t)
	l.stock("q", 10)
	ada := l.player("Ada")
	ada.next(ada.start("PRACTICE"))
	l.Clock.Advance(30*time.Minute - time.Microsecond)
	expect.Same(t, "just before the limit", ada.me(`{ openRound { closed } }`), `{"openRound":{"closed":false}}`)

	l.Stop()
	l.Clock.Advance(day)
	changes := l.Restart().As(ada.Token).Subscribe(`subscription { myRatingChanged(after: 0) { at after } }`, nil)
	change := changes.Next().Get("myRatingChanged")
	expect.Same(t, "closed at", change.Get("at"), "2026-01-06T12:30:00Z")
	near(t, "the rating", change.Get("after").Float(), 1500-173.72*0.625)
}

func TestEditingTheBankDoesNotChangeAQuestionOnShow(t *testing.T) {
	l := start(t)
	l.stock("q", 3)
	ada := l.player("Ada")
	round := ada.next(ada.start("PRACTICE"))
	l.stock("q", 3, "options", []string{"yes", "no"}, "retired", true, "earlierAnswers", "KEEP")
	l.Clock.Advance(time.Second)
	expect.Same(t, "the answer", ada.Must(answerQuestion, choice(round, "right")).Get("answerQuestion.answer"), `{"correct":true,"notCounted":null}`)

	round = ada.next(round)
	expect.Same(t, "with the rest retired", []value{round.Get("closed"), round.Get("length")}, "[true 1]")
	near(t, "the delta", round.Get("ratingDelta").Float(), rightAnswer)
}

// allFields selects all that a player can reach from a type, as deep as is allowed.
func allFields(types map[string]value, name string, depth int) string {
	var fields []string
	for _, field := range types[name].Get("fields").List() {
		if slices.Contains(field.Get("args").Strings("type.kind"), "NON_NULL") {
			continue
		}
		of := field.Get("type")
		for of.Get("name").IsNull() {
			of = of.Get("ofType")
		}
		switch inner := of.Get("name").String(); {
		case len(types[inner].Get("fields").List()) == 0:
			fields = append(fields, field.Get("name").String())
		case depth > 0:
			fields = append(fields, field.Get("name").String()+allFields(types, inner, depth-1))
		}
	}
	return "{ __typename " + strings.Join(fields, " ") + " }"
}

// Whatever a player can read must be the same whichever option is right. The
// fields come from the schema, so that one added later is covered.
func TestNothingGivesAwayAnOpenQuestionsAnswer(t *testing.T) {
	l := start(t)
	types := map[string]value{}
	for _, typ := range l.Must(`{ __schema { types { name fields { name args { type { kind } }
		type { name ofType { name ofType { name ofType { name } } } } } } } }`, nil).Get("__schema.types").List() {
		types[typ.Get("name").String()] = typ
	}
	options := []string{"<0>", "<1>", "<2>", "<3>"}
	l.upsert(question("q", "options", options, "marque", "Lotus"))
	ada := l.player("Ada")
	ada.Refused("FORBIDDEN", "", `{ question(id: "q") { correctOption } }`, nil)

	var first string
	for right := range options {
		l.upsert(question("q", "options", options, "correctOption", right, "marque", "Lotus", "explanation", "It is "+options[right]))
		p := l.player(fmt.Sprint("Player", right))
		round := p.next(p.start("DAILY"))
		id := round.Get("id").String()
		view := fmt.Sprint(
			p.me(allFields(types, "Account", 3)),
			p.Must(`query($id: ID!) { round(id: $id) `+allFields(types, "Round", 3)+` }`, vars{"id": id}),
			p.Must(`mutation($id: ID!) { nextQuestion(round: $id) `+allFields(types, "RoundPayload", 3)+` }`, vars{"id": id}),
			p.Do(answerQuestion, vars{"input": vars{"round": id, "number": 1, "option": 9}}),
			p.Do(startRound, vars{"input": vars{"mode": "DUEL", "source": id}}),
		)
		view = strings.NewReplacer(id, "ROUND", p.id, "ID", fmt.Sprint("Player", right), "NAME", round.Get("openQuestion.options").String(), "OPTIONS").Replace(view)
		view = regexp.MustCompile(`ursor":"[^"]+"`).ReplaceAllString(view, "")
		if right == 0 {
			first = view
		}
		if !strings.Contains(view, "OPTIONS") || view != first {
			t.Errorf("with option %d right, a player reads\n%s\nand with option 0\n%s", right, view, first)
		}
	}
}

func TestOrderOfOptionsTellsNothing(t *testing.T) {
	l := start(t, apitest.Rules(func(r *domain.Rules) { r.Quiz.FairPlay.ReactionTime, r.Quiz.FairPlay.TimePerWord = 0, 0 }))
	l.stock("q", 120)
	ada := l.player("Ada")
	id := ada.start("CUSTOM", "length", 120).Get("id").String()
	var places [4]int
	for n := range 120 {
		places[ada.Must(`mutation($id: ID!, $n: Int!) { nextQuestion(round: $id) { __typename }
			answerQuestion(input: {round: $id, number: $n, option: 0}) { answer { correctOption } } }`,
			vars{"id": id, "n": n + 1}).Get("answerQuestion.answer.correctOption").Int()]++
	}
	// A fair shuffle fails this less than once in a million runs.
	if slices.Min(places[:]) < 6 || slices.Max(places[:]) > 60 {
		t.Errorf("the right option stood in each place %v times, want about 30", places)
	}
}
