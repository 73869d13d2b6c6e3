package transport

import (
	"bytes"
	"context"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/domain"
)

// serveRequest answers by the GraphQL over HTTP specification.
func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	x := exchange{h: h, w: w, r: r, media: negotiate(r.Header.Get("Accept"))}
	defer func() {
		if p := recover(); p != nil {
			x.refuse(http.StatusInternalServerError, recovered(r.Context(), p))
		}
	}()
	if r.ContentLength != 0 {
		// Set before any refusal, after which net/http still waits for the body.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(h.timing.readBody)) // not every writer has deadlines
	}
	if status, err := x.checkHeaders(); err != nil {
		x.refuse(status, err)
		return
	}
	ctx, c, err := h.admit(r.Context(), h.addresses.of(r), bearerToken(r.Header.Get("Authorization")))
	if err != nil {
		x.fail(err)
		return
	}

	buffer := takeBuffer()
	defer returnBuffer(buffer)
	if status, err := x.read(buffer, c.maxBody()); err != nil {
		x.refuse(status, err)
		return
	}
	request := buffer.Bytes()
	if cached := h.answers.find(request); cached != nil && x.media != mediaEventStream {
		h.metrics.cacheHits.Inc()
		x.sendShared(cached)
		return
	}

	sent := request[len(r.Method):]
	if err := h.weigh(c, sent); err != nil {
		x.refuse(http.StatusRequestEntityTooLarge, err)
		return
	}
	var p *params
	if r.Method == http.MethodGet {
		p, err = paramsFromURL(r.URL.RawQuery)
	} else {
		p, err = paramsFromJSON(sent)
	}
	if err != nil {
		x.refuse(http.StatusBadRequest, err)
		return
	}
	op, err := h.prepare(c, p)
	if err != nil {
		x.fail(err)
		return
	}
	x.run(ctx, op, request)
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

// read puts the method and the parameters, as they were sent, in buffer.
// Together they are the key of a cached answer.
func (x *exchange) read(buffer *bytes.Buffer, limit int) (status int, _ error) {
	buffer.WriteString(x.r.Method)
	switch {
	case x.r.Method == http.MethodGet:
		buffer.WriteString(x.r.URL.RawQuery)
	case x.r.ContentLength <= int64(limit):
		if _, err := buffer.ReadFrom(io.LimitReader(x.r.Body, int64(limit)+1)); err != nil {
			return http.StatusBadRequest, domain.Invalid("", "the request's body did not arrive whole")
		}
	}
	if x.r.ContentLength > int64(limit) || buffer.Len()-len(x.r.Method) > limit {
		return http.StatusRequestEntityTooLarge, exceeded("the request's body is past the limit of %d MiB", limit>>20)
	}
	return http.StatusOK, nil
}

func (x *exchange) run(ctx context.Context, op *operation, request []byte) {
	switch {
	case op.is(ast.Mutation) && x.r.Method == http.MethodGet:
		x.w.Header().Set("Allow", "POST")
		x.refuse(http.StatusMethodNotAllowed, domain.Invalid("", "send a mutation by POST"))
	case x.media == mediaEventStream, op.is(ast.Subscription) && strings.Contains(x.r.Header.Get("Accept"), mediaEventStream):
		x.stream(ctx, op)
	case op.is(ast.Subscription):
		x.fail(domain.Invalid("", "a subscription needs a websocket, or the header Accept: %s", mediaEventStream))
	case op.shared():
		// Others may come to wait for this execution, so it outlives its own request.
		x.sendShared(x.h.answers.fill(request, func() result { return x.h.settle(op, x.h.executeShared(context.Background(), op)) }))
	default:
		r := x.h.settle(op, x.h.execute(ctx, op))
		x.send(x.status(r), r.encode())
	}
}

// buffers hold requests, and messages on their way out.
var buffers sync.Pool

func takeBuffer() *bytes.Buffer {
	if b, ok := buffers.Get().(*bytes.Buffer); ok {
		return b
	}
	return new(bytes.Buffer)
}

func returnBuffer(b *bytes.Buffer) {
	const largestKept = 256 << 10
	if b.Cap() <= largestKept {
		b.Reset()
		buffers.Put(b)
	}
}
