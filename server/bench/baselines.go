package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/centrifugal/centrifuge"
	"github.com/gorilla/websocket"
)

// serve announces a free port, and serves on it until ctx ends.
func serve(ctx context.Context, routes http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	go http.Serve(listener, routes) //nolint:errcheck // It runs until the process ends.
	<-ctx.Done()
	return nil
}

// bareCommand answers every request with the same bytes.
type bareCommand struct {
	Reply string `arg:""`
}

func (c bareCommand) Run(ctx context.Context) error {
	reply := []byte(c.Reply)
	media, length := []string{"application/json; charset=utf-8"}, []string{strconv.Itoa(len(reply))}
	return serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header()["Content-Type"], w.Header()["Content-Length"] = media, length
		_, _ = w.Write(reply)
	}))
}

// relay serves websockets, and passes the body of each POST to publish.
func relay(ctx context.Context, sockets http.Handler, publish func([]byte) error) error {
	routes := http.NewServeMux()
	routes.Handle("GET /", sockets)
	routes.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		message, err := io.ReadAll(r.Body)
		if err == nil {
			err = publish(message)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	return serve(ctx, routes)
}

// broadcastCommand is the least that gorilla can do for a broadcast: a loop on
// each processor over a prepared frame, with no queue and no deadline.
type broadcastCommand struct{}

func (broadcastCommand) Run(ctx context.Context) error {
	var mu sync.Mutex
	var conns []*websocket.Conn
	join := func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return // Upgrade has already sent the error.
		}
		mu.Lock()
		defer mu.Unlock()
		if conn.WriteMessage(websocket.TextMessage, []byte("joined")) == nil {
			conns = append(conns, conn)
		}
	}
	return relay(ctx, http.HandlerFunc(join), func(message []byte) error {
		frame, err := websocket.NewPreparedMessage(websocket.TextMessage, message)
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		return each(ctx, runtime.GOMAXPROCS(0), len(conns), func(_, i int) error { return conns[i].WritePreparedMessage(frame) })
	})
}

// centrifugeCommand puts every client in one channel of Centrifuge's memory broker.
type centrifugeCommand struct{}

func (centrifugeCommand) Run(ctx context.Context) error {
	const channel = "board"
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return err
	}
	node.OnConnecting(func(context.Context, centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		return centrifuge.ConnectReply{
			Credentials:   &centrifuge.Credentials{},
			Subscriptions: map[string]centrifuge.SubscribeOptions{channel: {}},
		}, nil
	})
	if err := node.Run(); err != nil {
		return err
	}
	sockets := centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{
		UseWriteBufferPool: true,
		PingPongConfig:     centrifuge.PingPongConfig{PingInterval: time.Hour}, // The bench's clients do not answer pings.
	})
	return relay(ctx, sockets, func(message []byte) error {
		_, err := node.Publish(channel, message)
		return err
	})
}
