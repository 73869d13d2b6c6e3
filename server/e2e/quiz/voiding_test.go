package quiz_test

import (
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

const quizFigures = `{ quiz { rating answerCount roundCount peak monthlyGain marques { nodes { rating answerCount } } } }`

func TestVoidingAQuestionRepaysThoseWhoMetItAndARevertTakesThatBack(t *testing.T) {
	l := start(t, apitest.Rules(func(r *domain.Rules) { r.Quiz.ProvisionalAnswers = 2 }))
	l.stock("ada", 4, "marque", "Saab")
	l.stock("bob", 4, "marque", "Saab")
	l.upsert(question("wrong key", "marque", "Saab"))
	ada, bob := l.player("Ada"), l.player("Bob")
	// Each has questions of their own, which are alike. Only Ada meets the wrong one.
	l.record(report(ada.id, true, "ada0", "ada1"), report(ada.id, false, "wrong key"), report(ada.id, true, "ada2", "ada3"))
	l.record(report(bob.id, true, "bob0", "bob1"), report(bob.id, true, "bob2", "bob3"))
	harmed, learned, other := ada.me(quizFigures).String(), l.difficulty("wrong key"), l.difficulty("ada3")

	done := l.Correct(apitest.VoidQuestion, apitest.Correction("void", vars{"question": "wrong key"}))
	expect.Same(t, "Ada", ada.me(quizFigures), bob.me(quizFigures))
	expect.Same(t, "who moved", done.Get("moves.nodes").Strings("account.pseudonym"), "[Ada]")
	expect.Same(t, "her history", ada.me(`{ ratingHistory(discipline: QUIZ) { nodes { correction } } }`).Get("ratingHistory.nodes").Strings("correction"), "[true false false false]")
	l.upsert(question("wrong key", "marque", "Saab")) // The bank is imported again, unchanged.
	expect.Same(t, "the question", l.Must(`{ question(id: "wrong key") { retired difficulty } }`, nil), `{"question":{"difficulty":0,"retired":true}}`)
	near(t, "another question's difficulty", l.difficulty("ada3"), other)
	expect.Same(t, "a late answer", reasons(l.record(report(l.player("Cam").id, false, "wrong key")).Get("0")), "[QUESTION_VOIDED]")
	l.Refused("CONFLICT", "question", apitest.VoidQuestion, apitest.Correction("again", vars{"question": "wrong key"}))
	l.WantRatingsToFollow()

	done = l.Correct(apitest.RevertCorrection, apitest.Correction("appeal", vars{"reverts": "void"}))
	l.WantRatingsToFollow()
	expect.Same(t, "Ada after the revert", ada.me(quizFigures), harmed)
	expect.Same(t, "moves of the revert", done.Get("moveCount"), 2)
	expect.Same(t, "retired", l.Must(`{ question(id: "wrong key") { retired } }`, nil).Get("question.retired"), false)
	near(t, "the difficulty after the revert", l.difficulty("wrong key"), learned)
}

func TestAQuestionThatIsVoidedWhileOnShowDoesNotCount(t *testing.T) {
	l := start(t)
	l.upsert(question("only"))
	ada := l.player("Ada")
	round := ada.next(ada.start("PRACTICE"))
	l.Correct(apitest.VoidQuestion, apitest.Correction("void", vars{"question": "only"}))
	expect.Same(t, "the answer", reasons(ada.answer(round, "wrong", time.Second)), "[QUESTION_VOIDED]")
	expect.Same(t, "her answers", ada.me(`{ quiz { answerCount } }`).Get("quiz.answerCount"), 0)
}

func TestEditingTheRightAnswerResetsTheDifficultyAndShufflingTheOptionsDoesNot(t *testing.T) {
	l := start(t)
	l.stock("q", 2)
	l.record(report(l.player("Ada").id, true, "q0", "q1"))
	learned := l.difficulty("q1")
	l.upsert(question("q1", "options", []string{"right", "wrong"}, "correctOption", 0))
	if got := l.difficulty("q1"); got != learned || got == 0 {
		t.Errorf("the difficulty is %v, and had learned %v", got, learned)
	}
	l.upsert(question("q1", "correctOption", 2, "estimate", "HARD"))
	near(t, "the difficulty under a new key", l.difficulty("q1"), 1)
}

// corrections returns the kinds of all corrections, newest first, once they have ended.
func (l league) corrections() []string {
	l.t.Helper()
	all := l.Must(`{ corrections { nodes { id kind } } }`, nil).Get("corrections.nodes")
	for _, id := range all.Strings("id") {
		expect.Same(l.t, "correction "+id, l.AwaitCorrection(id).Get("status"), "APPLIED")
	}
	return all.Strings("kind")
}

func (p player) lastReasons() []string {
	p.league.t.Helper()
	return reasons(p.me(`{ rounds(first: 1) { nodes { answers { notCounted } } } }`).Get("rounds.nodes.0"))
}

func TestMovingAKeyVoidsOnlyTheAnswersGivenUnderTheOldOne(t *testing.T) {
	l := start(t)
	l.upsert(question("q", "options", []string{"right", "wrnog"}), question("unplayed", "retired", true))
	harmed, spelled, waiting, later := l.player("Harmed"), l.player("Spelled"), l.player("Waiting"), l.player("Later")
	harmed.finish(harmed.start("PRACTICE"))
	l.edit("q", "options", []string{"wrong", "right"}, "correctOption", 0, "earlierAnswers", "KEEP")
	l.edit("unplayed", "correctOption", 0)
	expect.Same(t, "after mending the spelling", []any{l.corrections(), harmed.lastReasons()}, "[[] [null]]")
	spelled.play(spelled.start("PRACTICE"), "0")
	onShow := waiting.next(waiting.start("PRACTICE"))

	// The next player answers before the correction has had its turn, or after: it is all one.
	l.edit("q", "correctOption", 1)
	later.finish(later.start("PRACTICE"))
	expect.Same(t, "the corrections", l.corrections(), "[VOID_OLD_KEY]")
	waiting.finish(onShow)
	for _, p := range []player{harmed, spelled, waiting} {
		expect.Same(t, "under the old key", []any{p.lastReasons(), p.me(`{ quiz { rating } }`).Get("quiz.rating")}, "[[QUESTION_VOIDED] 1500]")
	}
	expect.Same(t, "under the new one", later.lastReasons(), "[null]")
	near(t, "her rating", later.me(`{ quiz { rating } }`).Get("quiz.rating").Float(), 1500+173.72*0.25)
	expect.Same(t, "the question", l.Must(`{ question(id: "q") { retired voided } }`, nil).Get("question"), `{"retired":false,"voided":false}`)
	l.WantRatingsToFollow()
}

func TestAnEditThatRewordsTheRightAnswerMustSayWhetherItsKeyWasWrong(t *testing.T) {
	l := start(t)
	keyed := func(right string, more ...any) vars {
		return question("q", append([]any{"options", []string{"Kenya", right}}, more...)...)
	}
	l.upsert(keyed("Gambai"))
	l.upsert(keyed("Gambia")) // Nobody has been asked it.
	ada, bob := l.player("Ada"), l.player("Bob")
	l.record(report(ada.id, false, "q"))

	const upsert = `mutation($all: [QuestionInput!]!, $keep: Boolean!) { upsertQuestions(questions: $all, keepEdits: $keep) { __typename } }`
	for _, keep := range []bool{false, true} {
		l.Refused("BAD_USER_INPUT", "questions[1].earlierAnswers", upsert, vars{"all": []vars{question("new"), keyed("Zambia")}, "keep": keep})
	}
	l.Refused("BAD_USER_INPUT", "edits[0].earlierAnswers",
		`mutation { editQuestions(edits: [{id: "q", options: ["Kenya", "Zambia"], correctOption: 1}]) { __typename } }`, nil)
	expect.Same(t, "the bank", l.Must(`{ questions { nodes { options shown } } }`, nil).Get("questions.nodes"), `[{"options":["Kenya","Gambia"],"shown":true}]`)

	l.upsert(keyed("Zambia", "earlierAnswers", "VOID"))
	l.record(report(bob.id, true, "q"))
	l.upsert(keyed("Zambia", "earlierAnswers", "VOID"))
	expect.Same(t, "the corrections", l.corrections(), "[VOID_OLD_KEY]")
	expect.Same(t, "Ada", []any{ada.lastReasons(), ada.me(`{ quiz { rating } }`).Get("quiz.rating")}, "[[QUESTION_VOIDED] 1500]")
	expect.Same(t, "Bob", bob.lastReasons(), "[null]")
	l.WantRatingsToFollow()
}

func TestImportingAQuestionAgainKeepsAnEditorsRepairOfEachFieldThatIsNoNews(t *testing.T) {
	l := start(t)
	stored := func() value {
		return l.Must(`{ question(id: "q") { prompt options correctOption explanation estimate imported { prompt } } }`, nil).Get("question")
	}
	bring := func(q vars) {
		l.Must(`mutation($q: QuestionInput!) { upsertQuestions(questions: [$q], keepEdits: true) { __typename } }`, vars{"q": q})
	}
	bring(question("q"))
	l.edit("q", "prompt", "Mended", "correctOption", 2)
	l.edit("q", "explanation", "Because.")
	repaired := stored()
	bring(question("q"))
	expect.Same(t, "sent as before", stored(), repaired)

	bring(question("q", "estimate", "HARD", "options", []string{"false", "right"}))
	expect.Same(t, "with another estimate and fewer options", stored(),
		`{"correctOption":0,"estimate":"HARD","explanation":"Because.","imported":{"prompt":"q"},"options":["false","right"],"prompt":"Mended"}`)
	bring(question("q", "prompt", "New", "correctOption", 0, "explanation", "So."))
	expect.Same(t, "with news in every field", stored(),
		`{"correctOption":0,"estimate":"MEDIUM","explanation":"So.","imported":null,"options":["wrong","right","false","mistaken"],"prompt":"New"}`)
}

func TestAQuizStrikeTakesBackThePlayersRoundsAndLeavesTheirRaces(t *testing.T) {
	l := start(t)
	cheat, rival, ids := l.player("Cheat"), l.player("Rival"), l.stock("q", 4)
	l.Record(apitest.Race(cheat.id, rival.id))
	l.record(report(cheat.id, true, ids[0]))
	const standing = `{ pilot { rating } quiz { rating answerCount roundCount } }`
	honest := cheat.me(standing)
	l.Clock.Advance(day)
	since := l.Clock.Now()
	l.record(report(cheat.id, true, ids[1], ids[2]))
	l.Clock.Advance(time.Hour)

	moderator, _ := l.WithKey("Moderator", "MODERATION")
	for _, strike := range []string{apitest.StrikePlayer, apitest.StrikeQuizPlayer} {
		moderator.Refused("BAD_USER_INPUT", "since", strike, apitest.Correction("strike", vars{"player": cheat.id, "since": l.Clock.Now().Add(time.Second)}))
	}
	done := moderator.Correct(apitest.StrikeQuizPlayer, apitest.Correction("strike", vars{"player": cheat.id, "since": since}))
	expect.Same(t, "the strike", []any{done.Get("moveCount"), cheat.me(standing), cheat.lastReasons()}, []any{1, honest, "[PLAYER_STRUCK PLAYER_STRUCK]"})
	moderator.Refused("CONFLICT", "correction.id", apitest.StrikePlayer, apitest.Correction("strike", vars{"player": cheat.id, "since": since}))
	expect.Same(t, "a round that is reported later", reasons(l.record(with(report(cheat.id, true, ids[3]), "closedAt", since)).Get("0")), "[PLAYER_STRUCK]")
	late := apitest.Race(cheat.id, rival.id)
	late["finishedAt"] = since
	l.Record(late)
	l.AwaitLate()
	expect.Same(t, "the races that it reaches", moderator.Must(`{ correction(id: "strike") { discipline races { nodes { id } } } }`, nil).Get("correction"),
		`{"discipline":"QUIZ","races":{"nodes":[]}}`)

	l.Correct(apitest.VoidQuestion, apitest.Correction("void", vars{"question": ids[1]}))
	l.WantRatingsToFollow()
	moderator.Correct(apitest.RevertCorrection, apitest.Correction("appeal", vars{"reverts": "strike"}))
	expect.Same(t, "after a revert, all but the voided answer", cheat.me(`{ quiz { answerCount } }`).Get("quiz.answerCount"), 3)
	l.WantRatingsToFollow()
}
