package programs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pitboard/pitboard/server/e2e/internal/program"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

func TestRestoringADumpRollsTheBoardsBack(t *testing.T) {
	t.Parallel()
	steps := t.TempDir()
	env := sharedStores(t).With("PITBOARD_DATA_DIR="+t.TempDir(), "PITBOARD_RULES="+saveText(t, settleAtOnce))
	before := env.Start(t, "serve")
	env.Run(t, "import", "races", saveText(t, firstRace), "--url", before.URL).Want(t, 0)
	runManualStep(t, steps, env, `pg_dump --format=custom --file=pitboard.dump "`)
	env.Run(t, "import", "races", saveText(t, secondRace), "--url", before.URL).Want(t, 0)
	env.Run(t, "check", "--url", before.URL).Want(t, 0, "Players checked: 4.")
	before.Signal(syscall.SIGTERM)
	before.Wait(t).Want(t, 0)

	// The private Redis still holds the boards with both races.
	env = env.With("DATABASE_URL=" + apitest.NewDatabase(t))
	runManualStep(t, steps, env, "pg_restore")
	wantFirstRaceOnly(t, env)
}

func TestThePrivateServersAreRestoredFromAnArchiveOrADump(t *testing.T) {
	t.Parallel()
	steps := t.TempDir()
	data, err := os.MkdirTemp("", "data") //nolint:usetesting // A socket's path must be short.
	expect.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(data) })
	env := program.Env{"PITBOARD_DATA_DIR=" + filepath.Join(data, "league"), "PITBOARD_RULES=" + saveText(t, settleAtOnce)}
	before := env.Start(t, "serve")
	env.Run(t, "import", "races", saveText(t, firstRace), "--url", before.URL).Want(t, 0)
	created := env.Run(t, "keys", "create", "Leaked", "--scopes", "read", "--url", before.URL).Output
	leaked := regexp.MustCompile(`with the id (\w+)`).FindStringSubmatch(created)[1]
	runManualStep(t, steps, env, "pg_dump --format=custom --file=pitboard.dump --host")
	before.Signal(syscall.SIGTERM)
	before.Wait(t).Want(t, 0)
	runManualStep(t, steps, env, "tar -czf")

	later := env.Start(t, "serve")
	env.Run(t, "import", "races", saveText(t, secondRace), "--url", later.URL).Want(t, 0)
	env.Run(t, "keys", "revoke", leaked, "--url", later.URL).Want(t, 0)
	later.Await(t, "a withdrawal")
	later.Signal(syscall.SIGTERM)
	later.Wait(t).Want(t, 0)

	runManualStep(t, steps, env, "before=")
	if listed := wantFirstRaceOnly(t, env).Run(t, "keys", "list").Output; strings.Contains(listed, "Leaked") {
		t.Errorf("the restore brought a revoked key back:\n%s", listed)
	}

	moved := env.With("PITBOARD_DATA_DIR="+t.TempDir(), "DATABASE_URL="+apitest.NewDatabase(t))
	runManualStep(t, steps, moved, "pg_restore")
	wantFirstRaceOnly(t, moved)
}

// wantFirstRaceOnly starts a server on restored data, which must also take new results and sign them onto the old.
func wantFirstRaceOnly(t *testing.T, env program.Env) (served program.Env) {
	t.Helper()
	env = env.With("PITBOARD_URL=" + env.Start(t, "serve").URL)
	env.Run(t, "check").Want(t, 0, "Players checked: 3.")
	env.Run(t, "import", "races", saveText(t, secondRace)).Want(t, 0)
	env.Run(t, "verify", "comet").Want(t, 0, "Entries: 2.")
	return env
}

// runManualStep runs, in dir, the shell block of the operator's manual that begins with a text.
func runManualStep(t *testing.T, dir string, env program.Env, beginning string) {
	t.Helper()
	block := regexp.MustCompile("(?s)```sh\n(" + regexp.QuoteMeta(beginning) + ".*?)```").FindStringSubmatch(manualPage(t, "operating.md"))
	if block == nil {
		t.Fatalf("the manual has no step that begins with %s", beginning)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", block[1])
	cmd.Dir, cmd.Env = dir, env.With("PATH="+filepath.Dir(apitest.PostgresTool("pg_dump"))+":"+os.Getenv("PATH"))
	program.Launch(t, cmd).Wait(t).Want(t, 0)
}

func TestTheManualListsEverySetting(t *testing.T) {
	t.Parallel()
	const setting = `PITBOARD_[A-Z_]+|[A-Z]+_URL`
	help := program.Env{}.Run(t, "serve", "--help").Output + program.Env{}.Run(t, "check", "--help").Output
	wantSameNames(t, setting, manualPage(t, "configuration.md"), help)
}

func TestTheManualListsEveryMetric(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	node.Do(`{ unknown }`, nil) // a metric with labels shows once it has a value
	metrics := node.Metrics().Body
	declared := regexp.MustCompile(`# TYPE \S+`).FindAllString(metrics, -1)
	manual, program := manualPage(t, "operating.md"), strings.Join(declared, "\n")
	// The manual lists the players' series, and says how the creatures' are named.
	asPlayers := strings.NewReplacer("pitboard_creatures_", "pitboard_").Replace
	wantSameNames(t, `pitboard_[a-z_]+`, asPlayers(manual), asPlayers(program))
	asCreatures := strings.NewReplacer("pitboard_boards_", "pitboard_creatures_boards_", "pitboard_projector_", "pitboard_creatures_projector_").Replace
	wantSameNames(t, `pitboard_creatures_[a-z_]+`, asCreatures(manual), program)
}

func wantSameNames(t *testing.T, pattern, manual, actual string) {
	t.Helper()
	names := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(pattern).FindAllString(text, -1))))
	}
	if got, want := names(manual), names(actual); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the manual has\n%v\nand the program\n%v", got, want)
	}
}

func manualPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../../docs", name))
	expect.NoError(t, err)
	return string(text)
}

func TestTheManualsErgastAndIRacingFilesImportWithItsCommands(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/importing.md")
	expect.NoError(t, err)
	examples := regexp.MustCompile("```csv\n([^`]+)```\n\n```sh\n(pitboard import races (\\S+)[^`]+)```").FindAllStringSubmatch(string(page), -1)
	node, folder := apitest.Start(t, apitest.RealClock()), t.TempDir()
	for _, example := range examples {
		expect.NoError(t, os.WriteFile(filepath.Join(folder, strings.ReplaceAll(example[3], "*", "1")), []byte(example[1]), 0o600))
		pitboard := commandsFor(node).Command(t)
		shell := exec.CommandContext(t.Context(), "sh", "-c", `pitboard() { "$0" "$@"; }; `+example[2], pitboard.Path)
		shell.Dir, shell.Env = folder, pitboard.Env
		program.Launch(t, shell).Wait(t).Want(t, 0, "imported 1 race")
	}
	shows(t, node.Must(`{ races { nodes { id finishedAt track entries { position status timeMs } } } }`, nil).Get("races.nodes"),
		`[{"entries":[{"position":1,"status":"FINISHED","timeMs":null},{"position":2,"status":"FINISHED","timeMs":null},{"position":null,"status":"DNF","timeMs":null}],`+
			`"finishedAt":"2025-05-04T18:00:00Z","id":"eventresult_1","track":"Salt Flats"},`+
			`{"entries":[{"position":1,"status":"FINISHED","timeMs":5690616},{"position":2,"status":"FINISHED","timeMs":null},{"position":null,"status":"DNF","timeMs":null}],`+
			`"finishedAt":"2025-05-04T00:00:00Z","id":"9001","track":null}]`)
}
