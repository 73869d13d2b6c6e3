package programs

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/importer"
)

const twoQuestions = "id,prompt,correct,wrong_1,wrong_2,difficulty,marque\n" +
	"ds,Who built the DS?,Citroën,Fiat,Saab,easy,Citroën\n" +
	"v8,A V8 has eight cylinders.,True,False,,hard,\n"

func questionOf(node *apitest.Node, id, selection string) apitest.Value {
	return node.Must(`query($id: ID!) { question(id: $id) { `+selection+` } }`, apitest.Vars{"id": id}).Get("question")
}

func TestARepeatedImportOfQuestionsKeepsAModeratorsWork(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	mentions(t, imported(t, node, importer.Questions, twoQuestions, importer.Options{}, "imported 2 questions"), "--verified")
	shows(t, questionOf(node, "ds", "options correctOption estimate verified marque { id }"),
		`{"correctOption":0,"estimate":"EASY","marque":{"id":"citroen"},"options":["Citroën","Fiat","Saab"],"verified":false}`)

	node.Must(`mutation { upsertQuestions(questions: [{id: "v8", prompt: "A V8 has 8.", options: ["True", "False"], correctOption: 0,
		estimate: HARD, chapter: "Engines", verified: true, retired: true}]) { questions { id } } }`, nil)
	imported(t, node, importer.Questions, twoQuestions, importer.Options{}, "imported 0 questions; 2 already on the server")
	shows(t, questionOf(node, "v8", "prompt chapter verified retired"),
		`{"chapter":"Engines","prompt":"A V8 has 8.","retired":true,"verified":true}`)
}

func TestImportingABankAgainKeepsAnEditorsRepairs(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	imported(t, node, importer.Questions, twoQuestions, importer.Options{}, "imported 2 questions")
	node.Must(`mutation { editQuestions(edits: [{id: "ds", correctOption: 1}, {id: "v8", prompt: "How many in a V8?", options: ["6", "8"], correctOption: 1}]) { __typename } }`, nil)
	mentions(t, imported(t, node, importer.Questions, twoQuestions, importer.Options{}, "imported 0 questions; 2 already on the server"), "an editor's changes")

	explained := strings.NewReplacer("marque\n", "marque,explanation\n", "easy,Citroën\n", "easy,Citroën,In 1955.\n", "hard,\n", "hard,,\n").Replace(twoQuestions)
	imported(t, node, importer.Questions, explained, importer.Options{Verified: true}, "imported 2 questions; 0 new and 2 edited")
	shows(t, questionOf(node, "ds", "correctOption explanation verified"), `{"correctOption":1,"explanation":"In 1955.","verified":true}`)
	shows(t, questionOf(node, "v8", "prompt options correctOption"), `{"correctOption":1,"options":["6","8"],"prompt":"How many in a V8?"}`)
}

func TestUnknownQuestionsAreFaultsOrPlaceholders(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	const answers = "player,question,correct,options\nada,ds,1,3\nada,v8,0,\nben,ds,0,3\n"
	lines, message := refusedFile(t, node, importer.Answers, answers, importer.Options{})
	wantLines(t, lines, 2, 3)
	mentions(t, message, `question "ds" is not on the server`, "--create-questions")

	create := importer.Options{CreateQuestions: true}
	lines, _ = refusedFile(t, node, importer.Answers, answers+"cyd,ds,1,4\n", create)
	wantLines(t, lines, 5)
	shows(t, questionOf(node, "ds", "id"), "null")

	imported(t, node, importer.Answers, answers, create, "imported 2 rounds")
	shows(t, questionOf(node, "ds", "options estimate verified retired"),
		`{"estimate":"MEDIUM","options":["Option 1","Option 2","Option 3"],"retired":true,"verified":true}`)
	shows(t, accountOf(node, "ada", "quiz { answerCount }"), `{"quiz":{"answerCount":2}}`)

	imported(t, node, importer.Questions, twoQuestions, importer.Options{Verified: true}, "imported 2 questions")
	shows(t, questionOf(node, "ds", "prompt retired"), `{"prompt":"Who built the DS?","retired":false}`)
	shows(t, node.Must(`{ corrections { nodes { id } } }`, nil).Get("corrections.nodes"), "[]")
}

func TestAnImportThatRewordsARightAnswerMustSayWhetherItsKeyWasWrong(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	const bank = "id,prompt,correct,wrong_1,difficulty\n" +
		"lusaka,Where is Lusaka?,Gambia,Kenya,easy\nelan,Who built the Elan?,Lotos,Fiat,easy\nunasked,Who built the 99?,Sab,Fiat,easy\n"
	imported(t, node, importer.Questions, bank, importer.Options{Verified: true}, "imported 3 questions")
	imported(t, node, importer.Answers, "player,question,correct\nada,lusaka,0\nada,elan,1\n", importer.Options{}, "imported 1 round")

	mended := strings.NewReplacer("Gambia", "Zambia", "Lotos", "Lotus", "Sab", "Saab").Replace(bank)
	lines, message := refusedFile(t, node, importer.Questions, mended, importer.Options{})
	wantLines(t, lines, 2, 3)
	mentions(t, message, `from "Gambia" to "Zambia"`, "--keep-answers 'lusaka'", "--void-answers 'lusaka'")
	shows(t, questionOf(node, "unasked", "options"), `{"options":["Sab","Fiat"]}`)

	for id, want := range map[string]string{"lusak": `--void-answers names "lusak", and no question`, "*": `both name "*"`} {
		mistaken := importer.Options{VoidAnswers: []string{id}, KeepAnswers: []string{"*"}}
		_, err := importer.Questions(t.Context(), dial(t, node.URL, node.Token), fileOf(mended), mistaken)
		mentions(t, fmt.Sprint(err), want)
	}

	said := importer.Options{VoidAnswers: []string{"lusaka"}, KeepAnswers: []string{"*"}}
	imported(t, node, importer.Questions, mended, said, "imported 3 questions; 0 new and 3 edited")
	imported(t, node, importer.Questions, mended, said, "imported 0 questions; 3 already on the server")
	shows(t, node.Must(`{ corrections { nodes { kind questionId } } }`, nil).Get("corrections.nodes"), `[{"kind":"VOID_OLD_KEY","questionId":"lusaka"}]`)
}

func TestAnswersOfDeletedPlayersAreLeftOutAndOldOnesWarnedOf(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	const columns = "player,question,correct,closed_at\n"
	answers, o := columns+"ada,a,1,2026-01-02\nada,b,1,2026-01-04\nben,a,0,2026-01-04\n", importer.Options{CreateQuestions: true}
	imported(t, node, importer.Answers, answers, o, "imported 3 rounds")
	erase(node, "ben")

	said := imported(t, node, importer.Answers, answers, o, "imported 0 rounds; 2 already on the server; 1 left out")
	mentions(t, said, `1 player deleted their account, so their rounds are left out: "ben"`)
	if strings.Contains(said, "older") {
		t.Errorf("a repeat warned: %s", said)
	}
	shows(t, accountOf(node, "ben", "id"), "null")
	shows(t, accountOf(node, "ada", "quiz { answerCount roundCount }"), `{"quiz":{"answerCount":2,"roundCount":2}}`)

	said = imported(t, node, importer.Answers, columns+"ada,c,1,2026-01-03\n", o, "imported 1 round")
	mentions(t, said, "for 1 player, the file has rounds older than their last result")
}

func TestAnswersAreNotSpentOnAnUnverifiedBank(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	const answers = "player,question,correct\nada,ds,1\nada,v8,0\n"
	imported(t, node, importer.Questions, twoQuestions, importer.Options{}, "imported 2 questions")
	_, message := refusedFile(t, node, importer.Answers, answers, importer.Options{})
	mentions(t, message, `question "ds" is not verified`, "--verified")

	imported(t, node, importer.Questions, twoQuestions, importer.Options{Verified: true}, "imported 2 questions; 0 new and 2 edited")
	imported(t, node, importer.Answers, answers, importer.Options{}, "imported 1 round")
	shows(t, accountOf(node, "ada", "quiz { answerCount }"), `{"quiz":{"answerCount":2}}`)
}

func TestARoundThatTheServerHoldsWithOtherContentRefusesTheImport(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	const columns = "player,question,correct,round_id\n"
	imported(t, node, importer.Answers, columns+"ada,a,1,r1\nada,b,1,r2\nada,c,1,r3\n", importer.Options{CreateQuestions: true}, "imported 3 rounds")

	const answers = columns + "ben,d,1,new\nada,a,0,r1\nada,b,1,r2\ncyd,c,1,r3\n"
	for _, dryRun := range []bool{false, true} {
		lines, message := refusedFile(t, node, importer.Answers, answers, importer.Options{CreateQuestions: true, DryRun: dryRun})
		wantLines(t, lines, 3, 5)
		mentions(t, message, `round "r1" is already on the server with other content`)
	}
	shows(t, accountOf(node, "ben", "id"), "null")
	shows(t, questionOf(node, "d", "id"), "null")

	imported(t, node, importer.Answers, answers, importer.Options{CreateQuestions: true, SkipInvalid: true}, "imported 1 round; 1 already on the server; 2 left out")
	shows(t, accountOf(node, "cyd", "id"), "null")
}

func TestFlaggedRoundsAreWarnedOf(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	const answers = "player,question,correct,round_id,elapsed_ms\nada,a,1,hasty,90\nada,b,1,hasty,80\nben,a,1,calm,4000\nben,b,1,calm,5000\n"
	said := imported(t, node, importer.Answers, answers, importer.Options{CreateQuestions: true}, "imported 2 rounds")
	mentions(t, said, "nothing counts in 1 round flagged", `reviewQueue: "hasty"`)
}

func TestExamRatingsFollowRawScores(t *testing.T) {
	t.Parallel()
	file := dataFile(t, "exam-answers.csv")
	node := apitest.Start(t)
	imported(t, node, importer.Answers, file, importer.Options{CreateQuestions: true, IDsAsPseudonyms: true}, "imported 10200 rounds")
	apitest.Eventually(t, "the boards have caught up", func() bool {
		return node.Must(`{ board(board: {kind: QUIZ}) { size } }`, nil).Get("board.size").Int() == 600
	})

	right := map[string]float64{}
	for line := range strings.Lines(file) {
		if cells := strings.Split(line, ","); cells[2] == "1" {
			right[cells[0]]++
		}
	}
	var scores, ratings []float64
	for person, score := range right {
		scores, ratings = append(scores, score), append(ratings, accountOf(node, person, "quiz { rating }").Get("quiz.rating").Float())
	}
	correlation := rankCorrelation(scores, ratings)
	t.Logf("rank correlation of %d people: %.4f", len(scores), correlation)
	if !(correlation >= 0.98) {
		t.Errorf("rank correlation %.4f, want 0.98 or more", correlation)
	}
}

// rankCorrelation is Spearman's, in which equal values share their mean rank.
func rankCorrelation(xs, ys []float64) float64 {
	centered := func(v float64, all []float64) (rank float64) {
		for _, other := range all {
			if other != v {
				rank += math.Copysign(1, v-other)
			}
		}
		return rank
	}
	var xy, xx, yy float64
	for i := range xs {
		x, y := centered(xs[i], xs), centered(ys[i], ys)
		xy, xx, yy = xy+x*y, xx+x*x, yy+y*y
	}
	return xy / math.Sqrt(xx*yy)
}

// playRound answers every question of a new round, and returns them as they were shown.
func playRound(node *apitest.Node, player *apitest.Client, input apitest.Vars) (shown []apitest.Value) {
	round := player.Must(`mutation($input: StartRoundInput!) { startRound(input: $input) { round { id length } } }`,
		apitest.Vars{"input": input}).Get("startRound.round")
	for number := range round.Get("length").Int() {
		vars := apitest.Vars{"round": round.Get("id").String()}
		shown = append(shown, player.Must(`mutation($round: ID!) { nextQuestion(round: $round) { round { openQuestion { prompt options } } } }`,
			vars).Get("nextQuestion.round.openQuestion"))
		node.Clock.Advance(5 * time.Second)
		vars["number"] = number + 1
		player.Must(`mutation($round: ID!, $number: Int!) { answerQuestion(input: {round: $round, number: $number, option: 0}) { answer { correct } } }`, vars)
	}
	return shown
}

func TestOpenTriviaQuestionsReadProperlyAndCanBePlayed(t *testing.T) {
	t.Parallel()
	file := dataFile(t, "opentdb-vehicles.json")
	node := apitest.Start(t)
	imported(t, node, importer.Questions, file, importer.Options{Verified: true}, "imported 78 questions")
	imported(t, node, importer.Questions, file, importer.Options{}, "imported 0 questions; 78 already on the server")

	player := node.SignIn(node.Register("ada")[0])
	untidy, prompts := regexp.MustCompile(`&#?\w+;|^\s|\s$`), map[string]bool{}
	for range 4 {
		for _, q := range playRound(node, player, apitest.Vars{"mode": "EXTENDED"}) {
			prompts[q.Get("prompt").String()] = true
			for _, text := range append(q.Get("options").List(), q.Get("prompt")) {
				if untidy.MatchString(text.String()) {
					t.Errorf("a player is shown %q", text)
				}
			}
		}
	}
	counted := accountOf(node, "ada", "quiz { answerCount }").Get("quiz.answerCount")
	mentions(t, fmt.Sprintf("%d shown, %s counted", len(prompts), counted), "78 shown, 78 counted")
}
