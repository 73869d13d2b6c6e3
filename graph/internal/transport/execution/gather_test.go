package execution

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/slice"
)

// shelf is a store that doubles its keys. A call waits while the shelf is shut,
// unless its first key names a fault.
type shelf struct {
	*Gatherer[string, string, string]
	open chan struct{}

	mu    sync.Mutex
	calls []string
}

func newShelf() *shelf {
	s := &shelf{open: make(chan struct{})}
	s.Gatherer = NewGatherer(func(ctx context.Context, topic string, keys []string) ([]string, error) {
		s.mu.Lock()
		s.calls = append(s.calls, topic+":"+strings.Join(keys, ""))
		s.mu.Unlock()
		switch keys[0] {
		case "panic":
			panic("broken")
		case "bad":
			return nil, errors.New("unreadable")
		case "down":
			return nil, domain.Unavailable("the shelf", nil)
		case "stuck":
			<-ctx.Done()
			return nil, ctx.Err()
		}
		<-s.open
		return slice.Map(keys, func(key string) string { return key + key }), ctx.Err()
	})
	return s
}

// ask starts a caller, and returns a function that waits for its answer.
func (s *shelf) ask(ctx context.Context, topic string, keys ...string) func() string {
	answer := make(chan string, 1)
	go func() { answer <- fmt.Sprint(s.Get(ctx, topic, keys...)) }()
	synctest.Wait()
	return func() string { return <-answer }
}

func same(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

func TestCallersWhoComeDuringACallShareTheNextOneOfTheirTopic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		first := s.ask(t.Context(), "x", "a")
		second, third := s.ask(t.Context(), "x", "a", "b"), s.ask(t.Context(), "x", "c")
		other := s.ask(t.Context(), "y", "d")
		close(s.open)
		same(t, "the answers", []string{first(), second(), third(), other()}, "[[aa] <nil> [aa bb] <nil> [cc] <nil> [dd] <nil>]")
		same(t, "the calls", s.calls, "[x:a y:d x:abc]")
		synctest.Wait()
		same(t, "the topics that are kept", len(s.newest), "0")
	})
}

func TestACrowdBeginsBesideOneCallButNotBesideTwo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		s.ask(t.Context(), "x", "a")
		for range 2*crowd + 1 {
			s.ask(t.Context(), "x", "b")
		}
		second := "x:" + strings.Repeat("b", crowd)
		same(t, "the calls under way", s.calls, "[x:a "+second+"]")
		close(s.open)
		synctest.Wait()
		same(t, "the calls", s.calls, "[x:a "+second+" "+second+"b]")
	})
}

func TestACallTakesNoMoreKeysThanItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		s.ask(t.Context(), "x", "a")
		s.ask(t.Context(), "x", make([]string, maxGathered)...)
		last := s.ask(t.Context(), "x", "b")
		close(s.open)
		last()
		same(t, "the calls", s.calls, "[x:a x: x:b]")
	})
}

func TestASilentCallHoldsUpOnlyItsOwnCallersAndEndsWithTheLastOfThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		close(s.open)
		ctx, leave := context.WithCancel(t.Context())
		stuck, began := s.ask(ctx, "x", "stuck"), time.Now()
		same(t, "the next answer", s.ask(t.Context(), "x", "a")(), "[aa] <nil>")
		same(t, "its wait", time.Since(began), gatherPatience.String())
		leave()
		same(t, "the answer to one who left", stuck(), "[] context canceled")
	}) // The bubble fails if the silent call is still running.
}

func TestACallerWhoLeavesTakesNobodyElsesAnswerAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		s.ask(t.Context(), "x", "a")
		ctx, leave := context.WithCancel(t.Context())
		s.ask(ctx, "x", "b")
		stays := s.ask(t.Context(), "x", "c")
		leave()
		synctest.Wait()
		close(s.open)
		same(t, "the answer", stays(), "[cc] <nil>")
	})
}

func TestAPanicInACallIsAnErrorForItsCallers(t *testing.T) {
	_, err := newShelf().Get(t.Context(), "x", "panic")
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v, want the panic", err)
	}
}

func TestAnotherCallersBadKeyFailsOnlyThatCallerAndAnOutageIsNotAskedAgain(t *testing.T) {
	for fault, want := range map[string]bool{"bad": true, "down": false} {
		synctest.Test(t, func(t *testing.T) {
			s := newShelf()
			s.ask(t.Context(), "x", "a")
			guilty, innocent := s.ask(t.Context(), "x", fault), s.ask(t.Context(), "x", "b")
			close(s.open)
			same(t, "the caller with the key "+fault+" is served", strings.HasSuffix(guilty(), "<nil>"), "false")
			same(t, "the one beside it is served", innocent() == "[bb] <nil>", fmt.Sprint(want))
		})
	}
}
