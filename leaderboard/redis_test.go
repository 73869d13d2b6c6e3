package leaderboard

import (
	"strings"
	"testing"
)

func TestABadAddressIsExplainedWithoutItsPassword(t *testing.T) {
	for _, c := range []struct{ url, mode, want string }{
		{"redis://:hunter2@127.0.0.1:port", "", "invalid port"},
		{"http://:hunter2@127.0.0.1", "single", "scheme"},
		{"redis://:hunter2@127.0.0.1", "sentinel", "master_name"},
		{"redis://:hunter2@127.0.0.1?colour=red", "cluster", "colour"},
		{"redis://:hunter2@127.0.0.1", "ring", "single, sentinel or cluster"},
	} {
		_, err := newClient(c.url, c.mode)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s as %q: got %v, want a word on %q", c.url, c.mode, err, c.want)
		}
	}
}
