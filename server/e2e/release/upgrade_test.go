package release_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/e2e/internal/program"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

// An exchange is a request, and the answer that a release gave it on its own dump.
type exchange struct {
	Name      string    `json:"name"`
	At        time.Time `json:"at"`
	Token     string    `json:"token,omitempty"`
	Query     string    `json:"query"`
	Variables vars      `json:"variables,omitempty"`

	Data any `json:"data"`
	// Codes are those of the errors. Their messages are free to change.
	Codes []string `json:"codes,omitempty"`
}

func (e exchange) writes() bool { return strings.HasPrefix(e.Query, "mutation") }

func exchangesOf(t *testing.T, release string) (all []exchange) {
	file, err := os.Open("testdata/" + release + ".jsonl")
	check(t, err)
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var e exchange
		check(t, lines.Decode(&e))
		all = append(all, e)
	}
	return all
}

func TestAReleasesDatabaseGivesTheSameAnswersAfterTheUpgrade(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string, node *apitest.Node) {
		upgraded := replay{Node: node, t: t}
		for _, want := range exchangesOf(t, release) {
			data, codes := upgraded.send(want)
			if !slices.Equal(codes, want.Codes) {
				t.Errorf("%s: the errors are %v, and the release gave %v", want.Name, codes, want.Codes)
			} else if d := difference("data", data, want.Data); d != "" {
				t.Errorf("%s: %s", want.Name, d)
			}
		}
	})
}

func TestEntriesThatAReleaseSignedVerifyAndTakeNewOnes(t *testing.T) {
	forEachRelease(t, func(t *testing.T, _ string, node *apitest.Node) {
		env := program.Env{"PITBOARD_URL=" + node.URL}
		for _, creature := range mounts {
			before := node.Must(`query($id: ID!) { creature(id: $id) { owner { id } record { head raceCount } } }`, vars{"id": creature}).Get("creature")
			node.Record(vars{"id": "new-" + creature, "entries": []vars{{"player": before.Get("owner.id").String(), "creature": creature, "position": 1}, {"position": 2}}})

			args := []string{"verify", creature, "--anchor", before.Get("record.head").String()}
			entries := fmt.Sprintf("Entries: %d.", before.Get("record.raceCount").Int()+1)
			env.Run(t, args...).Want(t, 0, entries)
			env.LaunchReleased(t, args...).Wait(t).Want(t, 0, entries)
		}
	})
}

func forEachRelease(t *testing.T, test func(t *testing.T, release string, node *apitest.Node)) {
	t.Parallel()
	files, err := filepath.Glob("testdata/*.jsonl")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no answers of a release: %v", err)
	}
	for _, file := range files {
		release := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		t.Run(release, func(t *testing.T) { test(t, release, apitest.StartRestored(t, apitest.Dump(t, release))) })
	}
}

// replay sends requests to a node one by one, and a query only when the boards show all that came before it.
type replay struct {
	*apitest.Node
	t        *testing.T
	caughtUp bool
}

func (r *replay) send(e exchange) (data any, codes []string) {
	if !r.Clock.Now().Equal(e.At) {
		r.Clock.Set(e.At)
		r.caughtUp = false
	}
	if e.writes() {
		r.caughtUp = false
	} else if !r.caughtUp {
		// A node may answer from a result that it made a moment ago. One that has just started has none.
		r.awaitBoards()
		r.Node, r.caughtUp = r.Restart(), true
	}

	var response apitest.Response
	apitest.Eventually(r.t, e.Name+" is answered", func() bool {
		response = r.As(e.Token).Do(e.Query, e.Variables)
		return response.Code() != "UNAVAILABLE"
	})
	for _, failure := range response.Errors {
		codes = append(codes, failure.Extensions.Code)
	}
	check(r.t, json.Unmarshal([]byte(response.Data.String()), &data))
	return data, codes
}

func (r *replay) awaitBoards() {
	conn := r.SQL()
	defer conn.Close(r.t.Context())
	apitest.Eventually(r.t, "the boards have caught up", func() bool {
		var waiting bool
		check(r.t, conn.QueryRow(r.t.Context(), `SELECT EXISTS (SELECT FROM outboxes)`).Scan(&waiting))
		response := r.Do(`{ checkBoards { differences } }`, nil)
		return !waiting && response.OK() && len(response.Data.Get("checkBoards.differences").List()) == 0
	})
}

// difference describes the first place at which two JSON values differ, or returns "".
// Numbers may differ in their last digits, as they do between processors.
func difference(path string, got, want any) string {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for _, field := range slices.Sorted(maps.Keys(want)) {
				if d := difference(path+"."+field, got[field], want[field]); d != "" {
					return d
				}
			}
			return ""
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				if d := difference(fmt.Sprint(path, ".", i), got[i], want[i]); d != "" {
					return d
				}
			}
			return ""
		}
	case float64:
		if got, ok := got.(float64); ok && math.Abs(got-want) < 1e-8 {
			return ""
		}
	default:
		if got == want {
			return ""
		}
	}
	return fmt.Sprintf("%s is %v, and the release gave %v", path, got, want)
}
