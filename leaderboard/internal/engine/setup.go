package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

// errSetup marks a fault in how Redis is set up, which waiting will not cure.
var errSetup = errors.New("the boards cannot use this Redis")

// A permission is a command that the boards send, and the ACL rules that allow it.
type permission struct {
	rules   string
	example command
}

// permissions lists every command that the boards send. The ACL in
// docs/operating.md must allow them all.
func (k keyspace) permissions() []permission {
	all := []permission{
		{"+publish &pitboard:*", command{"PUBLISH", k.notices(), ""}},
		{"+subscribe &pitboard:*", command{"SUBSCRIBE", k.notices()}},
	}
	key := k.in(1, rowsKey)
	for _, c := range []command{
		{"EVAL", "", 0}, {"EVALSHA", "", 0}, {"INFO"}, {"PING"}, {"SCAN", 0}, {"UNLINK", key},
		{"HDEL", key, ""}, {"HGET", key, ""}, {"HGETALL", key}, {"HLEN", key}, {"HMGET", key, ""}, {"HSCAN", key, 0}, {"HSET", key, "", ""},
		{"ZADD", key, 0, ""}, {"ZCARD", key}, {"ZCOUNT", key, 0, 0}, {"ZMSCORE", key, ""}, {"ZRANGE", key, 0, 0}, {"ZRANGEBYSCORE", key, 0, 0},
		{"ZREM", key, ""}, {"ZREVRANGE", key, 0, 0}, {"ZREVRANK", key, ""}, {"ZSCAN", key, 0}, {"ZSCORE", key, ""},
	} {
		all = append(all, permission{"+" + strings.ToLower(fmt.Sprint(c[0])), c})
	}
	return all
}

// checkSetup returns nil if Redis answers, allows all that the boards need, and
// will not evict their keys.
func (e *Engine) checkSetup(ctx context.Context) error {
	needed := e.keys.permissions()
	examples := make([]command, len(needed))
	for i, p := range needed {
		examples[i] = p.example
	}
	r, err := e.eval(ctx, setupScript, appendCommands(nil, examples))
	switch {
	case redis.IsAuthError(err):
		return fmt.Errorf("%w: %w", errSetup, err)
	case redis.IsPermissionError(err):
		return fmt.Errorf("%w: its user cannot run a script on the boards' keys, which takes +eval +evalsha ~pitboard:* (%w)", errSetup, err)
	case err != nil:
		return err
	}

	if denied := r.at(0); denied.len() > 0 {
		lacking := make([]string, denied.len())
		for i := range lacking {
			lacking[i] = needed[denied.at(i).int()].rules
		}
		return fmt.Errorf("%w: its user's ACL must allow %s", errSetup, strings.Join(lacking, ", "))
	}
	// The policy is read from INFO, since hosted servers often disable CONFIG. The
	// volatile ones evict only keys with a TTL, and no key of ours has one.
	if policy := infoField(r.at(1), "maxmemory_policy"); policy != "noeviction" && !strings.HasPrefix(policy, "volatile-") {
		return fmt.Errorf("%w: its maxmemory-policy is %q, which may silently drop a board; use noeviction or one of volatile-*", errSetup, policy)
	}
	return nil
}

// infoField returns one value from the reply to INFO.
func infoField(info reply, name string) string {
	_, rest, _ := strings.Cut(info.text(), "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}
