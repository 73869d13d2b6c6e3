package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

// A conn is a lean HTTP/1.1 client. The load shares its processors with the
// servers, and net/http's own client would cost more than a bare server does.
type conn struct {
	net.Conn

	// token is sent with each request, unless it is empty.
	token   string
	replies *bufio.Reader
	request []byte
	reply   bytes.Buffer
}

// conns are connections to one server.
type conns []*conn

func dial(ctx context.Context, url, token string, n int) (conns, error) {
	var all conns
	for range n {
		c, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(url, "http://"))
		if err != nil {
			all.close()
			return nil, err
		}
		all = append(all, &conn{Conn: c, token: token, replies: bufio.NewReaderSize(c, 32<<10)})
	}
	return all, nil
}

func (all conns) close() {
	for _, c := range all {
		_ = c.Close()
	}
}

// post sends a body to /graphql. The reply is valid until the next call.
func (c *conn) post(body []byte) ([]byte, error) {
	c.request = append(c.request[:0], "POST /graphql HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\n"...)
	if c.token != "" {
		c.request = fmt.Appendf(c.request, "Authorization: Bearer %s\r\n", c.token)
	}
	c.request = fmt.Appendf(c.request, "Content-Length: %d\r\n\r\n%s", len(body), body)
	if err := c.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	if _, err := c.Write(c.request); err != nil {
		return nil, err
	}

	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	c.reply.Reset()
	if _, err = c.reply.ReadFrom(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %.300s", response.Status, c.reply.Bytes())
	}
	return c.reply.Bytes(), err
}

// ask sends an operation, and requires a reply without errors in which a
// marker occurs from least to most times.
func (c *conn) ask(body []byte, marker string, least, most int) error {
	reply, err := c.post(body)
	if err != nil {
		return err
	}
	if n := bytes.Count(reply, []byte(marker)); !bytes.HasPrefix(reply, []byte(`{"data":`)) || n < least || n > most {
		return fmt.Errorf("expected no error and %d to %d of %s, and found %d in %.300s", least, most, marker, n, reply)
	}
	return nil
}
