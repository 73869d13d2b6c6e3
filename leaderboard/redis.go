package leaderboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// redisTimeout bounds one call, retries included.
const redisTimeout = 2 * time.Second

var errEviction = errors.New("maxmemory-policy must be noeviction in Redis, or it may silently drop a board")

func newClient(address, mode string) (redis.UniversalClient, error) {
	redirectClientLog()
	switch cmp.Or(mode, "single") {
	case "single":
		options, err := redis.ParseURL(address)
		if err != nil {
			return nil, badURL(err)
		}
		options.ContextTimeoutEnabled = true
		return redis.NewClient(options), nil
	case "sentinel":
		options, err := redis.ParseFailoverURL(address)
		if err != nil {
			return nil, badURL(err)
		}
		if options.MasterName == "" {
			return nil, badURL(errors.New("a Sentinel set needs ?master_name=NAME"))
		}
		options.ContextTimeoutEnabled = true
		return redis.NewFailoverClient(options), nil
	case "cluster":
		options, err := redis.ParseClusterURL(address)
		if err != nil {
			return nil, badURL(err)
		}
		options.ContextTimeoutEnabled = true
		// A primary that has died cannot redirect clients to its successor, so the
		// client must ask for the layout of the cluster regularly.
		options.ClusterStateReloadInterval = time.Second
		return redis.NewClusterClient(options), nil
	default:
		return nil, fmt.Errorf("the Redis mode must be single, sentinel or cluster, not %q", mode)
	}
}

// badURL leaves out the URL itself, which may hold a password.
func badURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	return fmt.Errorf("reading the Redis URL: %w", err)
}

// requireNoEviction asks INFO, since hosted servers often disable CONFIG.
func (b *Boards) requireNoEviction(ctx context.Context) error {
	_, replies, err := b.inspect(ctx, command{"INFO", "memory"})
	if err != nil {
		return err
	}
	if !strings.Contains(replies.at(0).text(), "maxmemory_policy:noeviction") {
		return errEviction
	}
	return nil
}

// redirectClientLog stops go-redis from printing a line for every failed dial.
// The same failures reach us as errors, and are logged once.
var redirectClientLog = sync.OnceFunc(func() { redis.SetLogger(clientLog{}) })

type clientLog struct{}

func (clientLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, "redis client", "detail", fmt.Sprintf(format, args...))
}
