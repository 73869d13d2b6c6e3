package programs

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/e2e/internal/program"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// oneHeat starts a league whose only race is "heat", in which ann beat bob and cyd.
func oneHeat(t *testing.T) (*apitest.Node, program.Env) {
	node := apitest.Start(t, apitest.Rules(apitest.SettleAtOnce))
	race := apitest.Race(node.Register("ann", "bob", "cyd")...)
	race["id"] = "heat"
	node.Record(race)
	return node, commandsFor(node)
}

func wantHeat(t *testing.T, node *apitest.Node, field, want string) {
	t.Helper()
	race := node.Must(`{ race(id: "heat") { voided entries { struck status position timeMs } } }`, nil).Get("race")
	got := race.Get("voided").String()
	if field != "voided" {
		got = strings.Join(race.Get("entries").Strings(field), " ")
	}
	if got != want {
		t.Fatalf("%s is %s, want %s", field, got, want)
	}
}

func TestAStrikeIsPreviewedAppliedOnceAndReverted(t *testing.T) {
	t.Parallel()
	node, env := oneHeat(t)
	env.Run(t, "correct", "list").Want(t, 0, "no corrections")
	strike := func(more ...string) program.Result {
		return env.Run(t, append([]string{"correct", "strike", "--reason", "a cheat"}, more...)...)
	}

	preview := strike("--pseudonym", "ANN", "--preview")
	// A newcomer who beats one other gains 162.31, by Glickman's formulas.
	preview.Want(t, 0, `The player is "ann"`, `"bob"`, "+162.31", "placings change: 0.", "Nothing was applied")
	id := regexp.MustCompile(`id is "(\w+)"`).FindStringSubmatch(preview.Output)[1]
	strike("--external-id", "ann", "--id", id).Want(t, 1, "no terminal", "--yes")
	wantHeat(t, node, "struck", "false false false")

	strike(node.Register("ann")[0], "--id", id, "--yes").Want(t, 0, "Applied correction")
	wantHeat(t, node, "struck", "true false false")
	strike("--pseudonym", "ann", "--id", id, "--yes").Want(t, 0, "was sent before, and is APPLIED")

	env.Run(t, "correct", "revert", id, "--reason", "an appeal", "--id", "appeal", "--yes").Want(t, 0, "-162.31")
	wantHeat(t, node, "struck", "false false false")
	env.Run(t, "correct", "show", id).Want(t, 0, `STRIKE_PLAYER, is APPLIED, reverted by "appeal"`, `"a cheat"`, "+162.31")
	env.Run(t, "correct", "list").Want(t, 0, "an appeal", "a cheat")
	if newest := env.Run(t, "correct", "list", "--limit", "1").Output; strings.Contains(newest, "a cheat") || !strings.Contains(newest, "an appeal") {
		t.Errorf("want the newest alone, got\n%s", newest)
	}
	strike("--pseudonym", "ann", "--since", "2999-01-01T00:00:00Z", "--preview").Want(t, 1, "2999-01-01T00:00:00Z is still to come")
}

func TestAnAmendmentShowsWhoGetsWhichResult(t *testing.T) {
	t.Parallel()
	node, env := oneHeat(t)
	amended := env.Run(t, "correct", "amend", "heat", "dnf", "2@61250", "1", "--reason", "the photo", "--yes")
	amended.Want(t, 0, "Applied correction")
	if !regexp.MustCompile(`"ann" +P1 +DNF\n.*"bob" +P2 +P2 in 61250 ms\n`).MatchString(amended.Output) {
		t.Errorf("the entries are not shown:\n%s", amended.Output)
	}
	wantHeat(t, node, "status", "DNF FINISHED FINISHED")
	wantHeat(t, node, "position", "null 2 1")
	wantHeat(t, node, "timeMs", "null 61250 null")
}

func TestAPreviewListsThePaidRacesWhosePlacingsChange(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t, apitest.Rules(func(r *domain.Rules) {
		apitest.SettleAtOnce(r)
		r.Racing.Divisions.PaidMaxDeviation, r.Racing.Classes.HomologationFinishes = 350, 1
	}))
	pilots := node.Register("ann", "bob")
	node.Must(`mutation { registerCreatures(creatures: [{id: "comet"}, {id: "nova"}]) { __typename } }`, nil)
	entries := []apitest.Vars{{"player": pilots[0], "creature": "comet", "position": 1}, {"player": pilots[1], "creature": "nova", "position": 1}}
	node.Record(apitest.Vars{"id": "free", "entries": entries}, apitest.Vars{"id": "final", "paid": true, "entries": entries})
	commandsFor(node).Run(t, "correct", "void", "free", "final", "--reason", "a test", "--preview").Want(t, 0, "placings change: 1.", `"final"`)
}

func TestAQuestionIsVoided(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t, apitest.RealClock())
	env := commandsFor(node)
	env.Run(t, "import", "questions", saveText(t, "id,prompt,correct,wrong_1,difficulty\nq1,Which is red?,This,That,easy\n"), "--verified").Want(t, 0)
	env.Run(t, "import", "answers", saveText(t, "player,question,correct\nann,q1,0\n")).Want(t, 0)
	env.Run(t, "correct", "void-question", "q1", "--reason", "a wrong key", "--yes").Want(t, 0, "or more: 1.", "Applied correction")
	if !node.Must(`{ question(id: "q1") { retired } }`, nil).Get("question.retired").Bool() {
		t.Error("the question is not retired")
	}
}

func TestACorrectionIsAppliedOnlyIfTheTerminalSaysYes(t *testing.T) {
	t.Parallel()
	node, env := oneHeat(t)
	ask := func(answer string) *program.Process {
		keyboard, terminal, err := pty.Open()
		expect.NoError(t, err)
		t.Cleanup(func() { _, _ = keyboard.Close(), terminal.Close() })
		cmd := env.Command(t, "correct", "void", "heat", "--reason", "a false start", "--id", "void")
		cmd.Stdin = terminal
		asking := program.Launch(t, cmd)
		asking.Await(t, `(Apply this correction)`)
		if _, err := keyboard.WriteString(answer); err != nil {
			t.Fatal(err)
		}
		return asking
	}
	ask("\n").Wait(t).Want(t, 1, "nothing was applied")
	undecided := ask("")
	undecided.Signal(syscall.SIGINT)
	undecided.Wait(t).Want(t, 1, "interrupted", `--id "void"`)
	wantHeat(t, node, "voided", "false")
	ask("y\n").Wait(t).Want(t, 0, "Applied correction")
	wantHeat(t, node, "voided", "true")
}

func TestACorrectionThatIsRefusedOrFailsSaysWhy(t *testing.T) {
	t.Parallel()
	node, env := oneHeat(t)
	for _, c := range []struct {
		args string
		code int
		text string
	}{
		{"void heat lost", 1, `no race has the id "lost"`},
		{"amend lost 1", 1, `no race has the id "lost"`},
		{"amend heat 1 2", 1, "results"},
		{"amend heat 1 2 3@", 80, `"3@" is not a result`},
		{"amend heat 0 1 2", 80, `"0" is not a result`},
		{"strike", 80, "in one way"},
		{"strike --pseudonym nobody", 1, `found no player "nobody"`},
		{"revert lost", 1, `no correction has the id "lost"`},
		{"void heat --preview", 80, "--preview"},
		{"void heat --moves 101", 80, "from 1 to 100"},
	} {
		env.Run(t, strings.Fields("correct "+c.args+" --reason why --yes")...).Want(t, c.code, c.text)
	}
	env.Run(t, "correct", "void", "heat").Want(t, 80, "--reason")
	env.Run(t, "correct", "list").Want(t, 0, "no corrections")

	void := []string{"correct", "void", "heat", "--reason", "why", "--id", "void"}
	env.Run(t, append(void, "--preview")...).Want(t, 0)
	apitest.RunSQL(t, node.SQL(), `UPDATE corrections SET status = 'FAILED', failure = E'the cause\x1b[2J'`)
	env.Run(t, append(void, "--yes")...).Want(t, 1, "failed and changed nothing", "the cause\uFFFD[2J")
	env.Run(t, "correct", "show", "void").Want(t, 1, "the cause")
}

func TestUsersTextCannotControlTheTerminal(t *testing.T) {
	t.Parallel()
	node, env := oneHeat(t)
	env.Run(t, "correct", "void", "heat", "--reason", "why", "--id", "void", "--yes").Want(t, 0)
	// The API refuses most of these characters, and the command does not rely on that.
	apitest.RunSQL(t, node.SQL(), `UPDATE corrections SET reason = E'why\x1b[2J\u009b\u202e\r'`)
	apitest.RunSQL(t, node.SQL(), `UPDATE players SET pseudonym = pseudonym || E'\x1b[2J\u009b\u202e\r'`)
	for _, args := range []string{"list", "show void", "amend heat 1 --reason why", "strike --external-id ann --reason why --preview"} {
		shown := env.Run(t, strings.Fields("correct "+args)...).Output
		if strings.ContainsAny(shown, "\x1b\u009b\u202e\r") || !strings.Contains(shown, `\x1b[2J`) {
			t.Errorf("correct %s printed %q", args, shown)
		}
	}
}

func TestCheckRatingsExitsWith1OnALicenseThatDoesNotFollow(t *testing.T) {
	t.Parallel()
	node, env := oneHeat(t)
	node.WantRatingsToFollow()
	env.Run(t, "check", "--ratings").Want(t, 0, "follows from the results", "Licenses compared: 3.")
	apitest.RunSQL(t, node.SQL(), `UPDATE players SET rating = 1600 WHERE pseudonym = 'ann'`)
	env.Run(t, "check", "--ratings").Want(t, 1, "player "+node.Register("ann")[0], "do not follow")
}
