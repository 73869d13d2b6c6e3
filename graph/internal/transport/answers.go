package transport

import (
	"bytes"
	"net/http"
	"sync"
	"time"
)

const (
	maxCachedAnswers = 4096
	maxCachedBytes   = 32 << 20
	maxCachedRequest = 16 << 10
	maxForms         = 8
)

// answerCache shares the answers to board queries for a moment. Its key is the
// request as it was sent, so a hit parses nothing. The whole cache expires at
// once, which needs no bookkeeping and lets no flood of one-off queries evict
// the popular ones.
type answerCache struct {
	lifetime time.Duration

	mu      sync.Mutex
	answers map[string]*answer
	bytes   int
	expires time.Time
}

// answer is the response to a board query. Its other fields are set once ready is closed.
type answer struct {
	ready   chan struct{}
	outcome result
	body    []byte

	mu    sync.Mutex
	forms map[string]*recording // by Accept-Encoding
}

// find returns the answer to a request, which may still be on its way, or nil.
func (c *answerCache) find(request []byte) *answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Until(c.expires) <= 0 {
		return nil
	}
	return c.answers[string(request)]
}

// fill returns the answer to a request, from execute unless another caller got there first.
func (c *answerCache) fill(request []byte, execute func() result) *answer {
	a, first := c.reserve(request)
	if !first {
		return a
	}
	defer close(a.ready)
	a.outcome = execute()
	a.body = a.outcome.encode()

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answers[string(request)] == a {
		if len(a.outcome.errors) > 0 || c.bytes+len(a.body) > maxCachedBytes {
			delete(c.answers, string(request))
		} else {
			c.bytes += len(a.body)
		}
	}
	return a
}

func (c *answerCache) reserve(request []byte) (_ *answer, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); !now.Before(c.expires) {
		c.answers, c.bytes, c.expires = make(map[string]*answer, len(c.answers)), 0, now.Add(c.lifetime)
	}
	if a := c.answers[string(request)]; a != nil {
		return a, false
	}
	a := &answer{ready: make(chan struct{})}
	if len(c.answers) < maxCachedAnswers && len(request) <= maxCachedRequest {
		c.answers[string(request)] = a
	}
	return a, true
}

// compressed returns the body in the encoding that r prefers, made once for all who ask alike.
func (a *answer) compressed(h *Handler, r *http.Request) *recording {
	accepted := r.Header.Get("Accept-Encoding")
	a.mu.Lock()
	defer a.mu.Unlock()
	form := a.forms[accepted]
	if form == nil {
		form = &recording{header: http.Header{"Content-Type": contentTypeJSON}}
		h.writeCompressed(form, r, http.StatusOK, a.body)
		if a.forms == nil {
			a.forms = map[string]*recording{}
		}
		if len(a.forms) < maxForms {
			a.forms[accepted] = form
		}
	}
	return form
}

// recording is a response written to memory.
type recording struct {
	bytes.Buffer
	header http.Header
}

func (r *recording) Header() http.Header { return r.header }
func (r *recording) WriteHeader(int)     {}
