package quiz_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/server/internal/expect"
)

func TestQuizTiersGiveThePublishedPercentages(t *testing.T) {
	l := start(t)
	var got []string
	for _, tier := range l.Anonymous().Must(`{ quizTiers { name minRating easy medium hard } }`, nil).Get("quizTiers").List() {
		percent := func(field string) float64 { return math.Round(100 * tier.Get(field).Float()) }
		got = append(got, fmt.Sprintln(tier.Get("name"), tier.Get("minRating"), percent("easy"), percent("medium"), percent("hard")))
	}
	expect.Same(t, "tiers", strings.Join(got, ""), `Rookie null 49 36 30
Club Driver 1300 60 43 33
Gentleman Driver 1500 80 63 45
Pro 1700 92 82 65
Works Driver 1900 97 93 84
Grand Master 2100 99 98 94
`)
}

func TestQuestionReadsBackAsItWasWritten(t *testing.T) {
	l := start(t)
	l.upsert(question("q", "prompt", `<b>"2CV"</b> {a,b}?`, "options", []string{"NULL", `a\"{,}`, "二"},
		"estimate", "HARD", "marque", " Citroën ", "chapter", "France", "verified", false))
	got := l.Must(`{ question(id: "q") { prompt options correctOption fact marque { id name } chapter verified retired estimate difficulty }
		none: question(id: "r") { id } }`, nil)
	expect.Same(t, "prompt", got.Get("question.prompt"), `<b>"2CV"</b> {a,b}?`)
	expect.Same(t, "options", got.Get("question.options").List(), `[NULL a\"{,} 二]`)
	for field, want := range map[string]any{
		"correctOption": 1, "fact": "q", "marque.id": "citroen", "marque.name": "Citroën", "chapter": "France",
		"verified": false, "retired": false, "estimate": "HARD", "difficulty": 1,
	} {
		expect.Same(t, field, got.Get("question."+field), want)
	}
	expect.Same(t, "an unknown question", got.Get("none"), "null")
}

func TestBadQuestionIsRefusedByFieldWithItsWholeBatch(t *testing.T) {
	l := start(t)
	options := strings.Split("abcdefghi", "")
	for _, c := range []struct {
		code, field string
		question    vars
	}{
		{"BAD_USER_INPUT", "id", question(" ")},
		{"BAD_USER_INPUT", "id", question("good")},
		{"LIMIT_EXCEEDED", "id", question(strings.Repeat("é", 129))},
		{"BAD_USER_INPUT", "prompt", question("q", "prompt", "\n")},
		{"BAD_USER_INPUT", "prompt", question("q", "prompt", "a\x00")},
		{"LIMIT_EXCEEDED", "prompt", question("q", "prompt", strings.Repeat("é", 1001))},
		{"BAD_USER_INPUT", "options", question("q", "options", options[:1])},
		{"LIMIT_EXCEEDED", "options", question("q", "options", options)},
		{"BAD_USER_INPUT", "options[1]", question("q", "options", []string{"a", ""})},
		{"BAD_USER_INPUT", "options[2]", question("q", "options", []string{"a", "b", "a "})},
		{"BAD_USER_INPUT", "correctOption", question("q", "correctOption", 4)},
		{"BAD_USER_INPUT", "correctOption", question("q", "correctOption", -1)},
		{"BAD_USER_INPUT", "marque", question("q", "marque", "?!")},
		{"BAD_USER_INPUT", "fact", question("q", "fact", "\x00")},
		{"BAD_USER_INPUT", "chapter", question("q", "chapter", "\x00")},
	} {
		l.Refused(c.code, "questions[1]."+c.field, upsertQuestions, vars{"questions": []vars{question("good", "marque", "Saab"), c.question}})
	}
	l.Refused("LIMIT_EXCEEDED", "questions", upsertQuestions, vars{"questions": slices.Repeat([]vars{question("q")}, 501)})
	expect.Same(t, "what was stored", l.Must(`{ question(id: "good") { id } marque(id: "saab") { id } }`, nil), `{"marque":null,"question":null}`)

	l.upsert(question(strings.Repeat("é", 128), "prompt", strings.Repeat("é", 1000), "options", options[:8]))
	l.stock("q", 500)
}

func TestEditKeepsALearnedDifficulty(t *testing.T) {
	l := start(t)
	ada, ids := l.player("Ada"), l.stock("q", 102)
	l.record(report(ada.id, true, ids[:100]...), report(ada.id, false, "q100"))
	learned := l.difficulty("q100")
	if learned <= 0 {
		t.Fatalf("a settled player's miss left the difficulty at %v", learned)
	}
	l.upsert(question("q100", "estimate", "EASY"), question("q101", "estimate", "EASY"))
	expect.Same(t, "a learned difficulty", l.difficulty("q100"), learned)
	expect.Same(t, "one that had learned nothing", l.difficulty("q101"), -1)
}

func TestMarquesAreCountedAndFoundByAnySpelling(t *testing.T) {
	l := start(t)
	l.upsert(question("a", "marque", "Škoda"), question("b", "marque", "SKODA"), question("c", "marque", "Alfa Romeo"),
		question("d", "marque", "skoda", "verified", false), question("e", "marque", "skoda", "retired", true))
	const page = `query($after: String) { marques(first: 1, after: $after) { nodes { id name verifiedQuestions } pageInfo { endCursor hasNextPage } } }`
	first := l.Anonymous().Must(page, nil).Get("marques")
	second := l.Anonymous().Must(page, vars{"after": first.Get("pageInfo.endCursor").String()}).Get("marques")
	expect.Same(t, "first page", first.Get("nodes"), `[{"id":"alfa-romeo","name":"Alfa Romeo","verifiedQuestions":1}]`)
	expect.Same(t, "second page", second.Get("nodes"), `[{"id":"skoda","name":"Škoda","verifiedQuestions":2}]`)
	expect.Same(t, "more pages", []value{first.Get("pageInfo.hasNextPage"), second.Get("pageInfo.hasNextPage")}, "[true false]")

	l.upsert(question("a", "marque", "alfa-romeo"))
	expect.Same(t, "after a question changed marque",
		l.Must(`{ a: marque(id: "ALFA  ROMÉO") { verifiedQuestions } s: marque(id: "skoda") { verifiedQuestions } }`, nil),
		`{"a":{"verifiedQuestions":2},"s":{"verifiedQuestions":1}}`)

	l.upsert(question("a", "marque", "alfa-romeo", "retired", true), question("b", "marque", "skoda"), question("d", "marque", "skoda"), question("e", "marque", "skoda"))
	expect.Same(t, "after one retired, one stayed and two came into play",
		l.Must(`{ marques { nodes { verifiedQuestions } } }`, nil).Get("marques.nodes"), `[{"verifiedQuestions":1},{"verifiedQuestions":3}]`)
}

func TestUnseenFactsFollowShowingsAndEdits(t *testing.T) {
	l := start(t)
	ada := l.player("Ada")
	unseen := func(when, want string) {
		t.Helper()
		q := ada.me(`{ quiz { all: unseenFacts lotus: unseenFacts(marque: "Lotus") none: unseenFacts(marque: "Saab") } }`).Get("quiz")
		expect.Same(t, when, fmt.Sprint(q.Get("all"), q.Get("lotus"), q.Get("none")), want)
	}
	l.upsert(question("a", "marque", "Lotus"), question("twin", "fact", "a"), question("b", "marque", "Lotus"), question("c"),
		question("draft", "verified", false), question("old", "retired", true))
	unseen("at first", "3 2 0")
	l.record(report(ada.id, true, "twin", "draft"))
	unseen("after seeing a twin", "2 1 0")
	l.upsert(question("c", "fact", "draft"))
	unseen("after c became the twin of a seen question", "1 1 0")
	expect.Same(t, "an answer to c", reasons(l.record(report(ada.id, true, "c")).Get("0")), "[SEEN_BEFORE]")
	l.upsert(question("b", "marque", "Lotus", "retired", true))
	unseen("after retiring b", "0 0 0")
}

func TestAnOpenQuestionHidesAMarqueThatAnOptionNames(t *testing.T) {
	l := start(t)
	for option, want := range map[string]string{"ALFA ROMÉO": "null", "The Alfa-Romeo 33": "null", "Alfa Romeos": "null", "An AR": "null", "Malfa": "alfa-romeo"} {
		l.upsert(question("q", "options", []string{"Lancia", option}, "marque", "Alfa Romeo", "earlierAnswers", "KEEP"))
		p := l.player(option)
		round := p.next(p.start("PRACTICE"))
		expect.Same(t, "the marque beside "+option, p.me(`{ openRound { openQuestion { marque { id } } } }`).Get("openRound.openQuestion.marque.id"), want)

		closed := p.Must(`mutation($id: ID!) { closeRound(round: $id) { round { answers { question { marque { id } } } } } }`, vars{"id": round.Get("id").String()})
		expect.Same(t, "the marque afterwards", closed.Get("closeRound.round.answers.0.question.marque.id"), "alfa-romeo")
	}
}
