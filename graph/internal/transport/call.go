package transport

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/vektah/gqlparser/v2/ast"
)

const maxIDLength = 128

// call is one operation on a websocket, under the id that its client chose.
type call struct {
	session      *session
	id           string
	quotedID     []byte
	subscription bool
	stop         func()
	ended        atomic.Bool
}

func (s *session) subscribe(m message) {
	if !s.acknowledged.Load() {
		s.reject(closeUnauthorized, "Unauthorized")
		return
	}
	if m.ID == "" || len(m.ID) > maxIDLength {
		s.reject(closeBadRequest, fmt.Sprintf("Invalid message: an operation needs an id of 1 to %d characters", maxIDLength))
		return
	}
	if taken := s.find(m.ID); taken != nil {
		if s.dialect == modern {
			s.reject(closeDuplicateID, "Subscriber for "+m.ID+" already exists")
			return
		}
		taken.end() // a legacy client replaces an operation by using its id again
	}
	c := &call{session: s, id: m.ID, quotedID: mustMarshal(m.ID)}

	// Each operation is authenticated afresh, since a socket may outlive its token.
	ctx, caller, err := s.h.admit(s.ctx, s.caller.address, s.token)
	if err == nil {
		err = s.h.weigh(caller, m.Payload)
	}
	if err != nil {
		c.fail(s.h.failure(s.ctx, err))
		return
	}
	if p, err := paramsFromJSON(m.Payload); err != nil {
		s.reject(closeBadRequest, "Invalid payload: "+err.Error())
	} else if err := s.begin(ctx, c, caller, p); err != nil {
		c.fail(s.h.failure(s.ctx, err))
	}
}

func (s *session) begin(ctx context.Context, c *call, caller caller, p *params) error {
	op, err := s.h.prepare(caller, p)
	if err != nil {
		return err
	}
	c.subscription = op.is(ast.Subscription)

	s.mu.Lock()
	defer s.mu.Unlock()
	alike := 0
	for _, other := range s.calls {
		if other.subscription == c.subscription {
			alike++
		}
	}
	switch {
	case alike < maxSocketOperations:
	case c.subscription:
		return exceeded("this socket is at its limit of %d subscriptions; complete one first", maxSocketOperations)
	default:
		return exceeded("this socket is at its limit of %d queries and mutations under way; wait for one", maxSocketOperations)
	}
	if c.stop, err = s.h.start(ctx, op, c); err != nil {
		return err
	}
	s.calls[c.id] = c
	return nil
}

func (s *session) unsubscribe(id string) {
	switch c := s.find(id); {
	case c == nil: // it may have ended just now
	case s.dialect == legacy:
		c.complete()
	default:
		c.end()
	}
}

func (s *session) find(id string) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[id]
}

// forget stops a call and frees its id, and reports whether it was running. It needs s.mu.
func (s *session) forget(c *call) bool {
	if c.ended.Swap(true) {
		return false
	}
	if s.calls[c.id] == c {
		delete(s.calls, c.id)
		c.stop()
	}
	return true
}

func (c *call) end() bool {
	c.session.mu.Lock()
	defer c.session.mu.Unlock()
	return c.session.forget(c)
}

func (c *call) running() bool { return !c.ended.Load() }

func (c *call) next(payload []byte) {
	c.session.send(c.running, c.session.dialect.next, c.quotedID, payload)
}

// complete, like fail, frees the id before the client hears, so it can be used again at once.
func (c *call) complete() { c.session.send(c.end, "complete", c.quotedID, nil) }

func (c *call) fail(r result) {
	payload := r.encodeErrors()
	if c.session.dialect == legacy {
		payload = mustMarshal(r.errors[0])
	}
	c.session.send(c.end, "error", c.quotedID, payload)
}
