package racing_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server"
)

func TestTheDocumentedRulesFileHoldsTheDefaults(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/racing-rules.md")
	block := regexp.MustCompile("(?s)```toml\n(.*?)```").FindSubmatch(page)
	if block == nil {
		t.Fatalf("the page has no rules file (%v)", err)
	}
	file := filepath.Join(t.TempDir(), "rules.toml")
	if err := os.WriteFile(file, block[1], 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := server.LoadRules(file); err != nil || got.Racing != racing.DefaultRules() {
		t.Errorf("the page gives %+v, %v", got.Racing, err)
	}
}
