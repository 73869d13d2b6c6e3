package transport

import (
	"context"
	"net/http"
	"testing"
	"time"
)

func shortDeadlines(_ *Config, t *timing) {
	t.authenticate, t.execute, t.studio, t.retry = 20*time.Millisecond, 20*time.Millisecond, 20*time.Millisecond, time.Millisecond
}

func TestRequestPastItsDeadlineIsUnavailableWhoeverSentIt(t *testing.T) {
	f := start(t, shortDeadlines)
	for _, token := range []string{"", "player", "service"} {
		equal(t, "as "+token, f.query(`{fail(how:"slow")}`, "Authorization", token).code(), "UNAVAILABLE")
		f.connect(token).subscribe("1", `{fail(how:"slow")}`).expect("UNAVAILABLE")
	}
}

func TestAuthenticationHasADeadlineOnEveryProtocol(t *testing.T) {
	f := start(t, shortDeadlines)
	equal(t, "HTTP", f.query("{whoami}", "Authorization", "stuck").code(), "UNAVAILABLE")
	equal(t, "an event stream", f.query(boardSubscription, "Authorization", "stuck", "Accept", mediaEventStream).status, http.StatusServiceUnavailable)
	c := f.dial(modern.name)
	c.send(`{"type":"connection_init","payload":{"Authorization":"stuck"}}`)
	equal(t, "a websocket", c.closeCode(), 1013)
}

func TestSubscriptionEndsWhenItsStartOrAnEventIsStuckAndNotWhileItWaits(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.execute = 200 * time.Millisecond })
	idle := f.connect("").subscribe("1", "subscription{count(to:-1)}")
	idle.expectNothing()

	f.connect("service").subscribe("1", "subscription{count(to:3 stuckAt:0)}").expect(`"type":"error"`, "UNAVAILABLE")
	c := f.connect("").subscribe("1", "subscription{count(to:3 stuckAt:2)}")
	c.expect(`"count":1`)
	c.expect(`"type":"error"`, "UNAVAILABLE")
	idle.expectNothing()
}

func TestStuckRefreshOfALiveQueryIsGivenUpAndTriedAgain(t *testing.T) {
	f := start(t, shortDeadlines)
	f.resolveBoardWith(func(ctx context.Context, _ string) (string, error) {
		if f.boardRuns.Load() < 3 {
			<-ctx.Done()
			return "", ctx.Err()
		}
		return "back", nil
	})
	f.connect("service").subscribe("1", boardSubscription).expect("back")
}

func TestStudioHasMoreTimeForALargerRequest(t *testing.T) {
	f := start(t)
	f.resolveBoardWith(func(ctx context.Context, _ string) (string, error) {
		deadline, _ := ctx.Deadline()
		return time.Until(deadline).Round(30 * time.Second).String(), nil
	})
	for body, want := range map[string]string{
		queryBody("{board whoami}"):                  "30s",
		padded(queryBody("{board whoami}"), 960<<10): "2m30s",
		padded(queryBody("{board whoami}"), 8<<20):   "10m0s",
		queryBody("{board checkBoards}"):             "1h0m0s",
	} {
		equal(t, "the time left", f.post(body, "Authorization", "service").Data["board"], any(want))
	}
}
