package program

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

var releaseSource = sync.OnceValues(func() (string, error) {
	unpack := exec.Command("../../../.scripts/release")
	unpack.Stderr = os.Stderr
	folder, err := unpack.Output()
	return strings.TrimSpace(string(folder)), err
})

// buildRelease compiles the latest release, and keeps the binary beside the one from this tree.
var buildRelease = sync.OnceValues(func() (string, error) {
	source, err := releaseSource()
	if err != nil {
		return "", fmt.Errorf("unpack the release: %w", err)
	}
	current, err := build()
	if err != nil {
		return "", err
	}
	path := current + "-released"
	out, err := exec.Command("go", "-C", source, "build", "-buildvcs=false", "-ldflags=-w", "-o", path, "./server/cmd/pitboard").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build the release: %w\n%s", err, out)
	}
	return path, nil
})

// ReleaseSource returns the folder that holds the source of the latest release.
func ReleaseSource(t testing.TB) string {
	t.Helper()
	source, err := releaseSource()
	if err != nil {
		t.Fatalf("unpack the release: %v", err)
	}
	return source
}

// LaunchReleased starts a command of the latest release's pitboard.
func (e Env) LaunchReleased(t testing.TB, args ...string) *Process {
	t.Helper()
	path, err := buildRelease()
	if err != nil {
		t.Fatal(err)
	}
	cmd := e.Command(t, args...)
	cmd.Path, cmd.Args[0] = path, path
	return Launch(t, cmd)
}

// StartReleased is [Env.Start] for the latest release's pitboard.
func (e Env) StartReleased(t testing.TB, args ...string) Server {
	t.Helper()
	return serving(t, e.LaunchReleased(t, args...))
}
