package transport

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// repeat joins n copies of a format, which takes the copy's number.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+" ", i)
	}
	return b.String()
}

func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func nested(n int, open, inside, end string) string {
	return strings.Repeat(open, n) + inside + strings.Repeat(end, n)
}

// withList is a request whose variable v is n copies of an item.
func withList(query, item string, n int) string {
	return fmt.Sprintf(`{"query":%q,"variables":{"v":[%s%s]}}`, query, strings.Repeat(item+",", n-1), item)
}

func TestEachLimitHoldsAtItsValueAndRefusesJustPast(t *testing.T) {
	f := start(t)
	for _, c := range []struct {
		named, token string
		limit        int
		body         func(n int) string
	}{
		{"1 MiB", "", 1 << 20, func(n int) string { return padded(queryBody("{whoami}"), n) }},
		{"16 MiB", "service", 16 << 20, func(n int) string { return padded(queryBody("{whoami}"), n) }},
		{"5000 tokens", "", 5000, func(n int) string { return queryBody(`{echo(input:{tags:[` + strings.Repeat(`"a" `, n-13) + `]})}`) }},
		{"128 characters", "", 128, func(n int) string { return queryBody("{" + strings.Repeat("a", n) + ":whoami}") }},
		{"200 times", "", 200, func(n int) string { return queryBody("{" + strings.Repeat("whoami ", n) + "}") }},
		{"32 brackets", "", 32, func(n int) string { return queryBody("{" + nested(n-1, "...{", "whoami", "}") + "}") }},
		{"15000 fields and values", "", 15_000, func(n int) string {
			// These 500 fields count where they stand, and in each of 28 inline fragments.
			return queryBody("{" + nested(28, "...{", repeat(500, "a%d:whoami"), "}") + repeat(n-29*500, "b%d:whoami") + "}")
		}},
		{"20000 JSON", "", 20_000, func(n int) string { return withList("{whoami}", "0", n-10) }},
		{"depth limit of 12", "", 12, func(n int) string {
			return queryBody("{page{...F}} fragment F on Page{" + strings.Repeat("next{", n-2) + "size" + strings.Repeat("}", n-1))
		}},
		{"cost limit of 20000", "", 20_000, pageOfCost},
		{"cost limit of 1000000", "service", 1_000_000, pageOfCost},
		{"far past the cost limit", "", 40_000, func(n int) string { return queryBody(fmt.Sprintf("{wide(fields:%d)}", n)) }},
	} {
		equal(t, "at "+c.named, f.post(c.body(c.limit), "Authorization", c.token).code(), "")
		past := f.post(c.body(c.limit+1), "Authorization", c.token)
		equal(t, "past "+c.named, past.code(), "LIMIT_EXCEEDED")
		contains(t, past.body, c.named)
	}
}

func pageOfCost(cost int) string {
	return queryBody(fmt.Sprintf("{page{entries(first:%d){nodes{size}}}}", cost-27))
}

func TestBodyOfUnknownLengthIsCutOffAtTheLimit(t *testing.T) {
	f := start(t)
	r := f.request(http.MethodPost, "", padded(queryBody("{whoami}"), 1<<20+1))
	r.ContentLength = -1
	equal(t, "status", f.do(r).status, http.StatusRequestEntityTooLarge)
}

// doubling is a document whose fragments expand to 2^levels fields.
func doubling(levels int) string {
	var text strings.Builder
	text.WriteString("{page{...F0}}")
	for i := range levels {
		fmt.Fprintf(&text, " fragment F%d on Page{...F%d ...F%d}", i, i+1, i+1)
	}
	return text.String() + fmt.Sprintf(" fragment F%d on Page{size}", levels)
}

func TestFragmentsThatDoubleAreRefusedWithoutBeingExpanded(t *testing.T) {
	equal(t, "code", start(t).query(doubling(90)).code(), "LIMIT_EXCEEDED")
}

func TestErrorsAreFewAndShort(t *testing.T) {
	f := start(t)
	equal(t, "of validation", len(f.query("{"+repeat(100, "f%d")+"}").Errors), 20)
	equal(t, "of fields", len(f.query("{"+repeat(100, `f%d:fail(how:"")`)+"}").Errors), 20)
	if got := f.query(`{wide(fields:"` + strings.Repeat("é", 100_000) + `")}`); len(got.body) > 4000 {
		t.Errorf("an error of %d bytes", len(got.body))
	}
}

// exhaust sends requests until one is refused, and returns how many passed.
func (f *fixture) exhaust(query string, headers ...string) int {
	f.t.Helper()
	for passed := range 10_000 {
		if got := f.query(query, headers...); got.code() == "RATE_LIMITED" {
			equal(f.t, "status", got.status, http.StatusTooManyRequests)
			equal(f.t, "Retry-After", got.header.Get("Retry-After"), "1")
			return passed
		}
	}
	f.t.Fatal("never refused")
	return 0
}

func TestRateLimitAllowsABurstAndSparesTheServiceKey(t *testing.T) {
	f := start(t, rateLimit(1))
	for range 10 {
		equal(t, "the service key", f.query("{whoami}", "Authorization", "Bearer service").code(), "")
	}
	if passed := f.exhaust("{whoami}", "Authorization", "Bearer made-up"); passed < 2 || f.lookups.Load() != int64(passed) {
		t.Errorf("%d requests passed, with %d look-ups; want at least 2, and none for the refused one", passed, f.lookups.Load())
	}
	equal(t, "the service key, from a spent address", f.query("{whoami}", "Authorization", "Bearer service").code(), "")
}

func TestExpensiveRequestCountsAsSeveralRequests(t *testing.T) {
	for name, body := range map[string]string{
		"a high cost":             pageOfCost(20_000),
		"more work than foreseen": queryBody("{wide(fields:30000)}"),
		"a long body":             padded(queryBody("{whoami}"), 100<<10),
		"a long document":         queryBody("{" + repeat(400, "a%d:__typename") + "}"),
	} {
		f := start(t, rateLimit(5))
		sent := time.Now()
		f.post(body)
		left := float64(f.exhaust("{whoami}"))
		if regained := 5 * time.Since(sent).Seconds(); left > regained {
			t.Errorf("%s leaves %.1f of 10 requests", name, left-regained)
		}
	}
}

func TestSignUpsAreCountedByFieldUnlessLimitsAreOff(t *testing.T) {
	signUps := func(n int) string { return "mutation{signUp ...{" + repeat(n-1, "g%d:signInAsGuest") + "}}" }
	f := start(t, rateLimit(100), func(c *Config, _ *timing) { c.Limits.SignUps = 20 })
	equal(t, "21 at once", f.query(signUps(21)).code(), "RATE_LIMITED")
	equal(t, "20 at once", f.query(signUps(20)).code(), "")
	equal(t, "20 more", f.query(signUps(20)).code(), "RATE_LIMITED")
	equal(t, "with limits off", start(t).query(signUps(21)).code(), "")
}

// BenchmarkCheck measures the documents that are most expensive to check, none of them cached.
func BenchmarkCheck(b *testing.B) {
	f := start(b)
	for name, query := range map[string]string{
		"fields repeated":    "{" + strings.Repeat(repeat(8, "a%d:whoami"), 200) + "}",
		"objects repeated":   "{" + strings.Repeat(repeat(2, "a%d:page{b%[1]d:next{c%[1]d:size}}"), 190) + "}",
		"conflicts":          "{" + repeat(200, `a:board(name:"%d")`) + "}",
		"aliases":            "{" + repeat(1660, "a%d:whoami") + "}",
		"doubling fragments": doubling(198),
		"sibling fragments":  "{" + repeat(199, "...F%d") + "}" + repeat(199, "fragment F%d on Query{"+repeat(5, "a%d:whoami")+"}"),
		"many operations":    repeat(199, "query Q%d{...F}") + "fragment F on Query{" + repeat(1200, "a%d:whoami") + "}",
		"nested lists":       `{echo(notes:` + strings.Repeat("[", 990) + strings.Repeat("{} ", 1400) + strings.Repeat("]", 990) + ")}",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				_, _ = f.checker.Check(admission.Caller{}, &document.Params{Query: fmt.Sprintf("%s # %d", query, i)}) // some are refused
			}
		})
	}
}
