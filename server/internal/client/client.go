// Package client calls a Pitboard server's GraphQL API over HTTP, as any
// outside program would. The command line, the importers and the demo use it.
//
// genqlient writes generated.go from the schema and the files in operations/:
// a function for each operation, which takes a [Client]. Run make generate after changing either.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/pitboard/pitboard/domain"
)

// MaxBatch is the most items that the server takes in one list.
const MaxBatch = domain.MaxBatch

const (
	defaultPatience = time.Minute
	firstPause      = 50 * time.Millisecond
	longestPause    = 2 * time.Second
	maxReplyBytes   = 64 << 20
)

// Options say where a server is and how to call it.
type Options struct {
	// URL is the server's address, with or without the /graphql.
	URL string
	// Key is the service key or a player's token. Public fields need none.
	Key string
	// Patience is how long a request is sent again after temporary failures.
	// The default is a minute.
	Patience time.Duration
}

// A Client calls one server. It is safe for concurrent use.
type Client struct {
	endpoint *url.URL
	key      string
	patience time.Duration
	http     *http.Client
	// reached is set once the server has answered. A connection that fails after
	// that is retried, as the server may be restarting. Before, the address is likely wrong.
	reached atomic.Bool
}

// New returns a client. It checks the options and does not call the server.
func New(o Options) (*Client, error) {
	endpoint, err := url.Parse(strings.TrimSpace(o.URL))
	if err != nil || endpoint.Host == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		return nil, fmt.Errorf("%q is not a server's URL; write it like http://127.0.0.1:8080", o.URL)
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), "/graphql") + "/graphql"
	return &Client{
		endpoint: endpoint,
		key:      strings.TrimSpace(o.Key),
		patience: cmp.Or(o.Patience, defaultPatience),
		http: &http.Client{
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: 30 * time.Second},
			// Following a redirect would turn the POST into a GET.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Close releases the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// MakeRequest is how the generated functions call [Client.Do].
func (c *Client) MakeRequest(ctx context.Context, req *graphql.Request, resp *graphql.Response) error {
	return c.Do(ctx, req.Query, req.Variables, resp.Data)
}

// Do runs an operation and decodes its data into out, unless out is nil. The
// server's refusal is an [*Error].
//
// Every Pitboard mutation is safe to send twice, so Do sends the request again
// after UNAVAILABLE, RATE_LIMITED or a broken connection.
func (c *Client) Do(ctx context.Context, query string, vars, out any) error {
	body, err := json.Marshal(map[string]any{"query": query, "variables": vars})
	if err != nil {
		return fmt.Errorf("encode the request: %w", err)
	}
	var giveUp time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := c.send(ctx, body, out)
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		failure, ok := errors.AsType[*temporaryError](err)
		if !ok {
			return err
		}
		if giveUp.IsZero() {
			giveUp = time.Now().Add(c.patience)
		}
		wait := max(failure.retryAfter, pause/2+rand.N(pause/2))
		if time.Until(giveUp) < wait {
			return fmt.Errorf("gave up after trying for %s: %w", c.patience, failure.error)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

// A temporaryError is a failure after which the same request may succeed.
type temporaryError struct {
	error
	retryAfter time.Duration
}

func (c *Client) send(ctx context.Context, body []byte, out any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("build the request: %w", err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/graphql-response+json, application/json")
	if c.key != "" {
		req.Header.Set("Authorization", "Bearer "+c.key)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return c.connectionError(err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	if err != nil {
		return c.connectionError(err)
	}
	return c.decode(resp, text, out)
}

func (c *Client) connectionError(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	if c.reached.Load() {
		return &temporaryError{error: fmt.Errorf("lost the server at %s: %w", c.endpoint.Redacted(), err)}
	}
	return fmt.Errorf("cannot reach a server at %s; start one with `pitboard serve`, or set PITBOARD_URL: %w", c.endpoint.Redacted(), err)
}

func (c *Client) decode(resp *http.Response, text []byte, out any) error {
	var reply struct {
		Data   json.RawMessage
		Errors []wireError
	}
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
	retryAfter := time.Duration(seconds) * time.Second

	if json.Unmarshal(text, &reply) != nil || (reply.Data == nil && len(reply.Errors) == 0) {
		err := fmt.Errorf("%s answered %q and no GraphQL; check that PITBOARD_URL is a Pitboard server's address", c.endpoint.Redacted(), resp.Status)
		switch resp.StatusCode {
		case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
			return &temporaryError{err, retryAfter} // from a proxy
		}
		return err
	}
	c.reached.Store(true)
	if len(reply.Errors) > 0 {
		return c.explain(reply.Errors[0].asError(), retryAfter)
	}
	if out == nil {
		return nil
	}
	if err := json.Unmarshal(reply.Data, out); err != nil {
		return fmt.Errorf("decode the server's reply: %w", err)
	}
	return nil
}
