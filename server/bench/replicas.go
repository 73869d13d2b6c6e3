package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/pitboard/pitboard/server/internal/embedded"
)

// replicaShare gives the league's Redis two replicas and a Sentinel, and measures how much of the
// processor time that `around` costs Redis is the primary's. What the races alone cost is taken off.
func (l *league) replicaShare(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	port, err := l.listenOnLoopback(ctx)
	if err != nil {
		return err
	}
	pids := []int{l.redis.PID()}
	for range 2 {
		replica, err := l.startRedis(ctx, "save ''\nreplicaof 127.0.0.1 "+port, "master_link_status:up")
		if err != nil {
			return err
		}
		defer replica.stop()
		pids = append(pids, replica.pid())
	}
	sentinel, err := l.startRedis(ctx, "sentinel monitor boards 127.0.0.1 "+port+" 1", "slaves=2", "--sentinel")
	if err != nil {
		return err
	}
	defer sentinel.stop()
	l.sentinel = sentinel.url + "?master_name=boards"
	defer func() { l.sentinel = "" }()

	return l.serving(ctx, "replicas", func() error {
		var idle, busy sample
		_, err := l.amidRaces(ctx, func() (err error) {
			if idle, err = measure(pids, func(*sample) error { return sleep(ctx, l.probeTime()) }); err == nil {
				busy, err = l.readFrom(ctx, l.node.url, pids, reads["around"], l.probeTime())
			}
			return err
		})
		if err != nil {
			return err
		}
		forReads := func(i int) float64 { return float64((busy.cpu[i] - idle.cpu[i]).Microseconds()) / float64(busy.count) }
		headline("Redis CPU for reads, the primary's share of three", forReads(0)/(forReads(0)+forReads(1)+forReads(2)), "×", atMost(0.1))
		detail("for a read", "primary %.1f µs, replicas %.1f and %.1f; %.0f/s", forReads(0), forReads(1), forReads(2), busy.rate())
		return nil
	})
}

// listenOnLoopback has the league's Redis take a TCP port, which replicas and Sentinels need.
func (l *league) listenOnLoopback(ctx context.Context) (port string, err error) {
	options, err := redis.ParseURL(l.redis.URL())
	if err != nil {
		return "", err
	}
	primary := redis.NewClient(options)
	defer primary.Close()
	if port, err = freePort(ctx); err != nil {
		return "", err
	}
	if err := primary.ConfigSet(ctx, "bind", "127.0.0.1").Err(); err != nil {
		return "", err
	}
	return port, primary.ConfigSet(ctx, "port", port).Err()
}

// startRedis starts another Redis on loopback, and waits until its INFO holds a text.
func (l *league) startRedis(ctx context.Context, config, ready string, args ...string) (*process, error) {
	binary, err := embedded.RedisBinary(ctx)
	if err != nil {
		return nil, err
	}
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	dir, address := filepath.Dir(l.rulesFile), net.JoinHostPort("127.0.0.1", port)
	file := filepath.Join(dir, port+".conf")
	if err := os.WriteFile(file, fmt.Appendf(nil, "bind 127.0.0.1\nport %s\ndir %q\ndbfilename %[1]s.rdb\n%[3]s\n", port, dir, config), 0o600); err != nil {
		return nil, err
	}
	p := &process{cmd: exec.CommandContext(ctx, binary, append([]string{file}, args...)...), url: "redis://" + address}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	client := redis.NewClient(&redis.Options{Addr: address})
	defer client.Close()
	for sleep(ctx, time.Second) == nil {
		if strings.Contains(client.Info(ctx).Val(), ready) {
			return p, nil
		}
	}
	p.stop()
	return nil, fmt.Errorf("waiting for Redis to report %s: %w", ready, ctx.Err())
}

func freePort(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address, _ := listener.Addr().(*net.TCPAddr)
	return strconv.Itoa(address.Port), listener.Close()
}
