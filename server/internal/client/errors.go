package client

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// Error is a refusal by the server, with its code, field and gate refusals.
// [domain.CodeOf] reads the code of any error that a client returns.
type Error = domain.Error

type wireError struct {
	Message    string
	Extensions struct {
		Code     domain.Code
		Field    string
		Refusals []domain.EntryRefusal
	}
}

func (w wireError) asError() *Error {
	return &Error{
		Code:     w.Extensions.Code,
		Message:  strings.TrimPrefix(w.Message, w.Extensions.Field+": "),
		Field:    w.Extensions.Field,
		Refusals: w.Extensions.Refusals,
	}
}

// explain marks a temporary refusal for a retry, and adds advice to one that concerns the key.
func (c *Client) explain(e *Error, retryAfter time.Duration) error {
	switch e.Code {
	case domain.CodeUnavailable, domain.CodeRateLimited:
		return &temporaryError{e, retryAfter}
	case domain.CodeUnauthenticated, domain.CodeForbidden:
		if c.key == "" {
			return fmt.Errorf("this needs the server's service key; set PITBOARD_SERVICE_KEY: %w", e)
		}
		if e.Code == domain.CodeForbidden {
			return e // It names the scope that the key lacks.
		}
		return fmt.Errorf("%s did not accept the key; set PITBOARD_SERVICE_KEY to that server's service key: %w", c.endpoint.Redacted(), e)
	default:
		return e
	}
}

// ItemAtFault returns the index of the item that e blames in the named list:
// 3 for "races" and the field races[3].entries[1].position.
func ItemAtFault(e *Error, list string) (index int, ok bool) {
	_, rest, _ := strings.Cut(e.Field, list+"[")
	digits, _, _ := strings.Cut(rest, "]")
	index, err := strconv.Atoi(digits)
	return index, err == nil && index >= 0
}
