package transport

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestLargeRequestsTakeTurnsAndSmallOnesPassThem(t *testing.T) {
	const query = `{board(name:"large") whoami}`
	for name, large := range map[string]string{
		"a long request": padded(queryBody(query), 5<<20),
		"a long answer":  queryBody(`{board(name:"large") page{entries(first:60000){nodes{size}}}}`),
	} {
		f := start(t)
		var running, started atomic.Int32
		finish := make(chan struct{})
		f.resolveBoardWith(func(_ context.Context, board string) (string, error) {
			if board == "large" {
				equal(t, name+", running at once", running.Add(1), 1)
				started.Add(1)
				<-finish
				running.Add(-1)
			}
			return "done", nil
		})

		var clients sync.WaitGroup
		for _, length := range []int64{int64(len(large)), -1} {
			r := f.request(http.MethodPost, "", large, "Authorization", "service")
			r.ContentLength = length
			clients.Go(func() { equal(t, name, f.do(r).Data["board"], any("done")) })
		}
		socket := f.connect("service")
		socket.send(`{"type":"subscribe","id":"1","payload":` + strings.Replace(strings.TrimSpace(large), "{", "{"+strings.Repeat(" ", len(large)), 1) + "}")

		for n := range int32(3) {
			eventually(t, "the next one starts", func() bool { return started.Load() > n })
			small := f.request(http.MethodPost, "", queryBody("{board whoami}"), "Authorization", "service")
			small.ContentLength = -1
			equal(t, "a small request", f.do(small).code(), "")
			equal(t, "a player's largest", f.post(padded(queryBody("{whoami}"), 1<<20), "Authorization", "player").code(), "")
			finish <- struct{}{}
		}
		socket.expect("done")
		clients.Wait()
	}
}

func TestLargeRequestThatFailsGivesItsRoomBack(t *testing.T) {
	f := start(t)
	invalid := `{"query":"{nope}"` + strings.Repeat(" ", 5<<20) + "}"
	socket := f.connect("service")
	for range 2 {
		equal(t, "by HTTP", f.post(invalid, "Authorization", "service").code(), "GRAPHQL_VALIDATION_FAILED")
		socket.send(`{"type":"subscribe","id":"1","payload":` + invalid + "}")
		socket.expect("GRAPHQL_VALIDATION_FAILED")
	}
}
