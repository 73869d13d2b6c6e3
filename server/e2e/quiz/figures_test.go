package quiz_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

const editQuestions = `mutation($edits: [EditQuestionInput!]!) { editQuestions(edits: $edits, reason: "a slip") { questions {
	prompt options correctOption fact marque { name } chapter verified retired voided estimate } } }`

func (l league) edit(id string, changes ...any) value {
	l.t.Helper()
	return l.Must(editQuestions, vars{"edits": []vars{with(vars{"id": id}, changes...)}}).Get("editQuestions.questions.0")
}

// figures returns a question's count, correct rate, shares and suspected option.
func (l league) figures(id string) string {
	l.t.Helper()
	q := l.Must(`query($id: ID!) { question(id: $id) { answerCount correctRate optionShares suspectedOption } }`, vars{"id": id}).Get("question")
	return fmt.Sprint(q.Get("answerCount"), q.Get("correctRate"), q.Get("optionShares"), q.Get("suspectedOption"))
}

// listed returns the ids of the questions that some arguments admit.
func (l league) listed(arguments string) []string {
	l.t.Helper()
	return l.Must(`{ questions(`+arguments+`) { nodes { id } } }`, nil).Get("questions.nodes").Strings("id")
}

func (l league) awaitTallies() {
	l.t.Helper()
	conn := l.SQL()
	apitest.Eventually(l.t, "every round is tallied", func() bool {
		var queued bool
		return conn.QueryRow(l.t.Context(), `SELECT EXISTS (SELECT FROM untallied_rounds)`).Scan(&queued) == nil && !queued
	})
}

// chose returns a new practice round of one answer, which names its option.
func chose(player, question string, option int) vars {
	round := report(player, option == 1, question)
	round["answers"].([]vars)[0]["option"] = option
	return round
}

func TestFiguresFollowTheAnswersThatCountThroughEditsVoidingAndDeletion(t *testing.T) {
	l := start(t)
	l.upsert(question("q"), question("old", "retired", true))
	expect.Same(t, "at first", l.figures("q"), "0 null [0,0,0,0] null")

	ada, bob, cam, dee := l.player("Ada"), l.player("Bob"), l.player("Cam"), l.player("Dee")
	ada.answer(ada.start("PRACTICE"), "right", time.Second)
	bob.answer(bob.start("DAILY"), "mistaken", time.Second)
	cam.close(cam.next(cam.start("PRACTICE")))
	l.record(report(dee.id, false, "q"))
	const want = "4 0.25 [0,0.5,0,0.5] null"
	expect.Same(t, "after two choices, a question left open and a studio's answer", l.figures("q"), want)

	others := l.Register("Eli", "Fay", "Gus")
	ada.answer(ada.start("PRACTICE"), "wrong", time.Second)
	l.record(with(chose(others[0], "q", 0), "mode", "RELAXED"), timed(report(others[1], true, "q", "old"), 1))
	l.awaitTallies()
	expect.Same(t, "after a second showing, an unrated round and a flagged one", l.figures("q"), want)

	l.Refused("BAD_USER_INPUT", "rounds[0].answers[0].option", recordRounds, vars{"rounds": []vars{chose(others[2], "q", 4)}})
	contradiction := chose(others[2], "q", 1)
	contradiction["answers"].([]vars)[0]["correct"] = false
	l.Refused("BAD_USER_INPUT", "rounds[0].answers[0].option", recordRounds, vars{"rounds": []vars{contradiction}})

	bob.Must(`mutation { deleteAccount { __typename } }`, nil)
	l.Correct(apitest.VoidQuestion, apitest.Correction("void", vars{"question": "q"}))
	expect.Same(t, "after a deletion and voiding", l.figures("q"), want)

	l.edit("q", "prompt", "Reworded", "options", []string{"mistaken", "new", "right"})
	expect.Same(t, "after the options moved", l.figures("q"), "4 0.25 [0.5,0,0.5] null")
	l.edit("q", "options", []string{"right", "new"})
	expect.Same(t, "after a chosen option went", l.figures("q"), "4 0.25 [1,0] null")
	l.edit("q", "correctOption", 1)
	expect.Same(t, "under another key", l.figures("q"), "0 null [0,0] null")
	l.upsert(question("q", "earlierAnswers", "VOID"))
	expect.Same(t, "as it first was", l.figures("q"), want)
}

func TestAQuestionIsSuspectFromFiveStrongPlayersUntilItIsRewordedOrVoided(t *testing.T) {
	l := start(t, apitest.Rules(func(r *domain.Rules) { r.Quiz.ProvisionalAnswers = 10 }))
	easy := l.stock("easy", 10)
	l.upsert(question("bad"))
	players := l.Register("Weak", "Barred", "Ada", "Bob", "Cam", "Dee", "Eli")
	for i, id := range players {
		l.record(report(id, i > 0, easy...))
	}
	l.Must(`mutation($id: ID!) { setExcluded(player: $id, excluded: true) { __typename } }`, vars{"id": players[1]})
	for _, id := range players[:6] {
		l.record(chose(id, "bad", 2))
	}
	expect.Same(t, "after four", l.listed("suspect: true"), "[]")
	l.record(chose(players[6], "bad", 2))
	expect.Same(t, "after five", l.listed("suspect: true"), "[bad]")
	l.awaitTallies()
	expect.Same(t, "its figures", l.figures("bad"), "7 0 [0,0,1,0] 2")
	expect.Same(t, "the others", l.listed("suspect: false"), easy)

	l.edit("bad", "prompt", "Which is not?")
	expect.Same(t, "reworded", l.listed("suspect: true"), "[]")
	l.edit("bad", "prompt", "bad", "options", []string{"false", "right", "wrong", "mistaken"})
	expect.Same(t, "with the options in another order", l.figures("bad"), "7 0 [1,0,0,0] 0")
	l.Correct(apitest.VoidQuestion, apitest.Correction("void", vars{"question": "bad"}))
	expect.Same(t, "voided", l.listed("suspect: true"), "[]")

	l.Refused("CONFLICT", "edits[0].retired", editQuestions, vars{"edits": []vars{{"id": "bad", "retired": false}}})
	expect.Same(t, "voided after another edit", l.edit("bad", "chapter", "One").Get("voided"), true)
	repaired := l.edit("bad", "correctOption", 0, "retired", false)
	expect.Same(t, "voided and retired, once repaired", []value{repaired.Get("voided"), repaired.Get("retired")}, "[false false]")
}

func TestAnEditChangesOnlyTheFieldsThatItGives(t *testing.T) {
	l := start(t)
	l.upsert(question("q", "fact", "f", "marque", "Škoda", "chapter", "One", "estimate", "HARD", "retired", true))
	expect.Same(t, "a new prompt", l.edit("q", "prompt", "Who?", "verified", nil), `{"chapter":"One","correctOption":1,"estimate":"HARD","fact":"f",`+
		`"marque":{"name":"Škoda"},"options":["wrong","right","false","mistaken"],"prompt":"Who?","retired":true,"verified":true,"voided":false}`)
	expect.Same(t, "its entry in the log", l.lastAudit(), `editQuestions q a slip {"prompt": "q"} {"prompt": "Who?"}`)
	expect.Same(t, "nulls, and new options", l.edit("q", "fact", nil, "marque", nil, "chapter", nil, "retired", false, "options", []string{"right", "no"}),
		`{"chapter":null,"correctOption":0,"estimate":"HARD","fact":"q","marque":null,"options":["right","no"],"prompt":"Who?","retired":false,"verified":true,"voided":false}`)

	l.upsert(question("other"))
	for _, c := range []struct {
		code, field string
		edit        vars
	}{
		{"NOT_FOUND", "id", vars{"id": "none"}},
		{"BAD_USER_INPUT", "id", vars{"id": "\x00"}},
		{"BAD_USER_INPUT", "id", vars{"id": "other"}},
		{"BAD_USER_INPUT", "prompt", vars{"id": "q", "prompt": " "}},
		{"BAD_USER_INPUT", "correctOption", vars{"id": "q", "correctOption": 2}},
		{"BAD_USER_INPUT", "correctOption", vars{"id": "q", "options": []string{"a", "b"}}},
		{"BAD_USER_INPUT", "options", vars{"id": "q", "options": []string{}, "correctOption": 0}},
	} {
		l.Refused(c.code, "edits[1]."+c.field, editQuestions, vars{"edits": []vars{{"id": "other", "prompt": "Lost"}, c.edit}})
	}
	expect.Same(t, "what the refused batches stored", l.listed(`search: "Lost"`), "[]")
}

// lastAudit returns the action, subject, reason and facts of the newest entry in the audit log.
func (l league) lastAudit() (entry string) {
	l.t.Helper()
	const newest = `SELECT concat_ws(' ', action, subject, reason, before, after) FROM audit_log ORDER BY number DESC LIMIT 1`
	expect.NoError(l.t, l.SQL().QueryRow(l.t.Context(), newest).Scan(&entry))
	return entry
}

func TestQuestionsAreFoundByAnyPartAndAnEmptiedMarqueIsNotListed(t *testing.T) {
	l := start(t)
	l.upsert(question("a", "prompt", "Où roule la CITROËN?", "marque", "Citroën"), question("b", "prompt", "100% citroen_", "marque", "Saab"),
		question("z", "prompt", "Which?", "options", []string{"Straße", "Citroën"}, "marque", "Tatra", "verified", false))
	// These lie between b and z, and are more than a search reads at once.
	l.stock("m", 500)
	l.stock("n", 500)
	for arguments, want := range map[string]string{
		`search: "troën"`: "[a b z]", `search: "OU ROULE"`: "[a]", `search: "strass"`: "[z]", `search: "%"`: "[b]", `search: "n499"`: "[n499]",
		`search: "troen", marque: "SAAB"`: "[b]", `marque: "none"`: "[]", `search: "", first: 3`: "[a b m0]",
	} {
		expect.Same(t, arguments, l.listed(arguments), want)
	}
	const page = `query($search: String, $after: String) { questions(search: $search, first: 2, after: $after) { nodes { id } pageInfo { endCursor hasNextPage } } }`
	first := l.Must(page, vars{"search": "troen"}).Get("questions.pageInfo")
	second := l.Must(page, vars{"search": "troen", "after": first.Get("endCursor").String()}).Get("questions")
	expect.Same(t, "the second page", []any{first.Get("hasNextPage"), second.Get("nodes"), second.Get("pageInfo.hasNextPage")}, `[true [{"id":"z"}] false]`)
	l.Refused("BAD_USER_INPUT", "search", page, vars{"search": "\x00"})

	l.edit("a", "marque", "Lotus")
	l.edit("b", "retired", true)
	expect.Same(t, "the marques", l.Must(`{ marques { nodes { id } } }`, nil).Get("marques.nodes").Strings("id"), "[lotus tatra]")
}
