package transport

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
)

// These tests read the whole process's allocations, so none runs in parallel.

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestEachRefusalStaysUnderItsCapOnMemory(t *testing.T) {
	const tooMuch, invalid = "LIMIT_EXCEEDED", "GRAPHQL_VALIDATION_FAILED"
	var (
		repeated   = strings.Repeat(repeat(5, "a%d:size"), 200)
		operations = repeat(199, "query Q%d{...F}") + "fragment F on Query"
		long       = `"` + strings.Repeat("a", 1_000_000) + `"`
	)
	f := start(t)
	for name, c := range map[string]struct {
		body, code string
		mebibytes  uint64
	}{
		"a long body":                    {padded("", 20<<20), tooMuch, 1},
		"many tokens":                    {queryBody("{echo(notes:[" + strings.Repeat("{}", 500_000)), tooMuch, 32},
		"a long name":                    {queryBody("{" + strings.Repeat("a", 1_000_000)), tooMuch, 32},
		"many repeats":                   {queryBody("{" + strings.Repeat("whoami ", 100_000)), tooMuch, 32},
		"many brackets":                  {queryBody("{wide(fields:" + nested(900, "[", long, "]") + ")}"), tooMuch, 32},
		"a deep operation":               {queryBody("{page{" + nested(30, "next{", "size", "}") + "}}"), tooMuch, 1},
		"a high cost":                    {pageOfCost(1 << 30), tooMuch, 1},
		"fragments that double":          {queryBody(doubling(198)), tooMuch, 32},
		"a long subscription":            {queryBody("subscription{board(name:" + long + ")}"), tooMuch, 32},
		"many numbers in a variable":     {withList("query($v:[ID!]!){page{among(players:$v){size}}}", "1", 500_000), tooMuch, 32},
		"many objects in a variable":     {withList("query($v:[Note!]){echo(notes:$v)}", "{}", 340_000), tooMuch, 32},
		"repeats in inline fragments":    {queryBody("{page{" + nested(30, "...{", repeated, "}") + "}}"), tooMuch, 96},
		"repeats in many operations":     {queryBody(operations + "{page{" + repeated + "}}"), tooMuch, 96},
		"values in many operations":      {queryBody(operations + "{echo(notes:[" + strings.Repeat("{}", 1800) + "])}"), tooMuch, 32},
		"a long value of the wrong type": {queryBody(operations + "{wide(fields:" + nested(31, "[", long, "]") + ")}"), invalid, 96},
	} {
		var got reply
		r := f.request(http.MethodPost, "", c.body)
		used := allocatedBy(func() { got = f.do(r) })
		equal(t, name, got.code(), c.code)
		t.Logf("%s: %d KiB", name, used>>10)
		if used > c.mebibytes<<20 {
			t.Errorf("refusing %s took %d KiB, past the cap of %d MiB", name, used>>10, c.mebibytes)
		}
	}
}

func TestSocketRefusesAFrameOfManyValuesWithoutDecodingThem(t *testing.T) {
	c := start(t).connect("")
	frame := `{"type":"subscribe","id":"1","payload":` + withList("{whoami}", "{}", 340_000) + "}"
	used := allocatedBy(func() {
		c.send(frame)
		c.expect(`"error"`, "LIMIT_EXCEEDED")
	})
	if used > 32<<20 {
		t.Errorf("the refusal took %d KiB, past the cap of 32 MiB", used>>10)
	}
}

func TestCachedDocumentKeepsNoMoreOfItsURL(t *testing.T) {
	held := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	f := start(t)
	padding := strings.Repeat("a", 60<<10)
	before := held()
	for i := range 200 {
		target := fmt.Sprintf("?query={a%d:whoami}&padding=%s", i, padding)
		equal(t, "status", f.do(f.request(http.MethodGet, target, "")).status, http.StatusOK)
	}
	if grown := held() - before; grown > 4<<20 {
		t.Errorf("200 short documents hold %d KiB", grown>>10)
	}
}
