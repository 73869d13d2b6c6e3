package transport

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/pitboard/pitboard/domain"
)

// maxMessageLength keeps an error from sending a huge input back.
const maxMessageLength = 2000

var (
	errInternal    = &domain.Error{Code: domain.CodeInternal, Message: "something went wrong on the server, and its log has the cause"}
	errInterrupted = &domain.Error{Code: domain.CodeUnavailable, Message: "the request was cut short before it finished; send it again"}
)

// present gives an error the one shape that clients see. Only a [domain.Error]
// speaks for itself; any other is logged, and shown as INTERNAL.
func (h *Handler) present(ctx context.Context, err error) *gqlerror.Error {
	safe, ok := errors.AsType[*domain.Error](err)
	switch {
	case ok && safe.Code == domain.CodeUnavailable:
		// An outage fails every request alike. Metrics count them, and the store's owner logs it.
		h.log(ctx, slog.LevelDebug, "store unavailable", safe.Cause)
	case ok && safe.Code != domain.CodeInternal:
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		safe = errInterrupted
	default:
		h.log(ctx, slog.LevelError, "request failed", err)
		safe = errInternal
	}
	extensions := map[string]any{"code": string(safe.Code)}
	if safe.Field != "" {
		extensions["field"] = shorten(safe.Field, maxMessageLength)
	}
	if len(safe.Refusals) > 0 {
		extensions["refusals"] = safe.Refusals
	}
	return &gqlerror.Error{Message: shorten(safe.Error(), maxMessageLength), Extensions: extensions}
}

// presentFieldError is gqlgen's presenter, for the errors of a running operation.
func (h *Handler) presentFieldError(ctx context.Context, err error) *gqlerror.Error {
	if executionOf(ctx).overrun() {
		return nil // the whole result is replaced
	}
	located := gqlerror.WrapIfUnwrapped(err)
	path := located.Path
	// gqlgen reports an argument that it cannot read at the field's path followed by the argument's.
	if field := graphql.GetFieldContext(ctx).Path(); len(field) > 0 && len(path) > len(field) {
		err = badArgument(path[len(field):].String(), located)
		path = field
	}
	presented := h.present(ctx, err)
	presented.Path, presented.Locations = path, located.Locations
	return presented
}

func badArgument(field string, err *gqlerror.Error) error {
	if e, ok := errors.AsType[*domain.Error](err); ok {
		return domain.Errorf(e.Code, field, "%s", e.Message)
	}
	return domain.Invalid(field, "%s", err.Message)
}

// documentErrors gives the parser's or the validator's errors their code.
func documentErrors(code string, list ...*gqlerror.Error) gqlerror.List {
	for _, e := range list {
		e.Message = shorten(e.Message, maxMessageLength)
		e.Extensions = map[string]any{"code": code}
	}
	return list
}

func codeOf(e *gqlerror.Error) string {
	code, _ := e.Extensions["code"].(string)
	return code
}

// recovered turns a panic into an internal error, so that it costs one request.
func recovered(_ context.Context, p any) error {
	return fmt.Errorf("panic: %v\n%s", p, debug.Stack())
}

func (h *Handler) log(ctx context.Context, level slog.Level, message string, err error) {
	if err == nil || !h.cfg.Log.Enabled(ctx, level) {
		return
	}
	if e := executionOf(ctx); e == nil || !e.logged.Swap(true) {
		h.cfg.Log.Log(ctx, level, message, "error", err)
	}
}

// shorten cuts text to a number of bytes, at the end of a character.
func shorten(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes-len("…")], "") + "…"
}
