package transport

import (
	"mime"
	"net/http"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
	"github.com/pitboard/pitboard/graph/internal/transport/execution"
)

// serveRequest answers by the GraphQL over HTTP specification.
func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	ctx, observed := h.observer.Begin(r.Context(), r.Header.Get("Traceparent"))
	defer observed.End()
	x := exchange{h: h, ctx: ctx, w: w, r: r, media: negotiate(r.Header.Get("Accept"))}
	defer func() {
		if p := recover(); p != nil {
			x.refuse(http.StatusInternalServerError, execution.Recovered(ctx, p))
		}
	}()
	if r.ContentLength != 0 {
		// Set first, because net/http waits for the body even of a request that is refused.
		x.setReadDeadline()
	}
	if status, err := x.checkHeaders(); err != nil {
		x.refuse(status, err)
		return
	}
	c, err := h.admit(ctx, h.admission.Address(r), x.token())
	if err != nil {
		x.fail(err)
		return
	}

	buffer := takeBuffer()
	defer returnBuffer(buffer)
	defer x.releaseRoom()
	if status, err := x.read(buffer, c); err != nil {
		x.refuse(status, err)
		return
	}
	request := buffer.Bytes()
	if x.media != mediaEventStream {
		if cached := h.answers.Find(request); cached != nil {
			x.sendShared(cached)
			return
		}
	}

	sent := request[len(r.Method):]
	if err := document.Weigh(c, sent); err != nil {
		x.refuse(http.StatusRequestEntityTooLarge, err)
		return
	}
	var p *document.Params
	if r.Method == http.MethodGet {
		p, err = document.ParamsFromURL(r.URL.RawQuery)
	} else {
		p, err = document.ParamsFromJSON(sent)
	}
	if err != nil {
		x.refuse(http.StatusBadRequest, err)
		return
	}
	op, err := h.checker.Check(c, p)
	if err != nil {
		x.fail(err)
		return
	}
	describe(ctx, op)
	x.run(op, request)
}

func (x *exchange) checkHeaders() (status int, _ error) {
	switch {
	case x.r.Method != http.MethodGet && x.r.Method != http.MethodPost:
		x.w.Header().Set("Allow", "GET, POST")
		return http.StatusMethodNotAllowed, domain.Invalid("", "send GraphQL by GET or POST")
	case x.media == "":
		return http.StatusNotAcceptable, domain.Invalid("", "the Accept header must allow %s, %s or %s", mediaGraphQL, mediaJSON, mediaEventStream)
	case x.r.Method == http.MethodPost && !isJSON(x.r.Header.Get("Content-Type")):
		return http.StatusUnsupportedMediaType, domain.Invalid("", "the Content-Type header must be %s, in UTF-8", mediaJSON)
	}
	return http.StatusOK, nil
}

func isJSON(contentType string) bool {
	if contentType == mediaJSON {
		return true
	}
	media, parameters, err := mime.ParseMediaType(contentType)
	charset := parameters["charset"]
	return err == nil && media == mediaJSON && (charset == "" || strings.EqualFold(charset, "utf-8"))
}

func (x *exchange) run(op *document.Operation, request []byte) {
	switch {
	case op.Kind() == ast.Mutation && x.r.Method == http.MethodGet:
		x.w.Header().Set("Allow", "POST")
		x.refuse(http.StatusMethodNotAllowed, domain.Invalid("", "send a mutation by POST"))
	case x.media == mediaEventStream, op.Kind() == ast.Subscription && strings.Contains(x.r.Header.Get("Accept"), mediaEventStream):
		x.stream(op)
	case op.Kind() == ast.Subscription:
		x.fail(domain.Invalid("", "a subscription needs a websocket, or the header Accept: %s", mediaEventStream))
	case op.Shareable() && !op.Personal():
		x.sendShared(x.h.answers.Fill(x.ctx, request, func() execution.Result { return x.h.executor.ExecuteShared(x.ctx, op) }))
	default:
		r := x.h.executor.Execute(x.ctx, op)
		x.send(x.status(r), r.Encode(x.requestID()))
	}
}
