package release_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/migrations"
	"github.com/pitboard/pitboard/server/e2e/internal/program"
)

func TestTheSchemaBreaksNoClientOfTheRelease(t *testing.T) {
	t.Parallel()
	const schema = "/schema.graphqls"
	if changes := output(t, "node", "testdata/schema.js", program.ReleaseSource(t)+schema, root+schema); changes != "" {
		t.Errorf("these changes would break clients of the release:\n%s", changes)
	}
}

func TestTheCommandsKeepTheirFlagsVariablesAndDefaults(t *testing.T) {
	t.Parallel()
	released, current := describeCommands(t, program.ReleaseSource(t)), describeCommands(t, root)
	if known := `pitboard serve: --addr reads $PITBOARD_ADDR`; !slices.Contains(released, known) {
		t.Fatalf("the description lacks %q:\n%s", known, strings.Join(released, "\n"))
	}

	const required = " is required"
	for _, line := range released {
		if !strings.HasSuffix(line, required) && !slices.Contains(current, line) {
			t.Errorf("true of the release, and not of this tree: %s", line)
		}
	}
	for _, line := range current {
		command, _, _ := strings.Cut(line, ":")
		if strings.HasSuffix(line, required) && slices.Contains(released, command+": exists") && !slices.Contains(released, line) {
			t.Errorf("true of this tree, and not of the release: %s", line)
		}
	}
}

// describeCommands runs a tree's pitboard with testdata/describe.go compiled into it.
func describeCommands(t *testing.T, tree string) []string {
	t.Helper()
	describe, err := filepath.Abs("testdata/describe.go")
	check(t, err)
	overlay, err := json.Marshal(vars{"Replace": vars{"server/cmd/pitboard/zz_describe.go": describe}})
	check(t, err)
	path := filepath.Join(t.TempDir(), "overlay.json")
	check(t, os.WriteFile(path, overlay, 0o600))
	return strings.Split(output(t, "go", "-C", tree, "run", "-overlay", path, "./server/cmd/pitboard"), "\n")
}

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	t.Parallel()
	release := os.DirFS(filepath.Join(program.ReleaseSource(t), "migrations"))
	names, err := fs.Glob(release, "*.sql")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no released migrations: %v", err)
	}
	for _, name := range names {
		released, err := fs.ReadFile(release, name)
		check(t, err)
		if current, err := fs.ReadFile(migrations.FS, name); err != nil || !bytes.Equal(current, released) {
			t.Errorf("migrations/%s differs from the released file; put it back, and make the change in a new migration", name)
		}
	}
}

// output runs a command that must succeed, and returns what it printed on standard output.
func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stderr = t.Output()
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return string(printed)
}
