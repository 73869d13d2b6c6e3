package engine

import "testing"

func TestACopyIsJudgedByItsBatchNumber(t *testing.T) {
	const committed, rules = 100, "ours"
	kinds := []string{"JUMPS", "LAPS"}
	for name, c := range map[string]struct {
		found state
		want  rebuildReason
	}{
		"intact":                  {state{batch: 100, live: 7, rules: rules, kinds: kinds}, ""},
		"emptied":                 {state{}, reasonLost},
		"one batch behind":        {state{batch: 99, live: 7, rules: rules, kinds: kinds}, reasonLost},
		"one batch ahead":         {state{batch: 101, live: 7, rules: rules, kinds: kinds}, reasonInterrupted},
		"ahead of a restore":      {state{batch: 102, live: 7, rules: rules, kinds: kinds}, reasonLost},
		"half rebuilt":            {state{batch: 100, live: 7, building: 90, rules: rules, kinds: kinds}, reasonInterrupted},
		"half built after a loss": {state{batch: 100, building: 90, rules: rules, kinds: kinds}, reasonLost},
		"under other rules":       {state{batch: 100, live: 7, rules: "theirs", kinds: kinds}, reasonRules},
		"without a kind of board": {state{batch: 100, live: 7, rules: rules, kinds: kinds[1:]}, reasonRules},
	} {
		if got := judge(c.found, committed, rules, kinds); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
