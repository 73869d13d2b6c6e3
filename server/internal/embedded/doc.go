// Package embedded runs a private PostgreSQL and Redis from the installed binaries, for users
// who have no servers of their own.
//
// Each server keeps its files in a subfolder of the folder that it is given, so
// both can be given the same one. It listens only on a Unix socket there, which
// no other user can reach, and it ends with this process however that ends.
package embedded

import "log/slog"

// An Option changes how a server runs.
type Option func(*options)

type options struct {
	throwaway bool
	restarts  *slog.Logger
}

// Throwaway trades durability for speed, in tests and demos. PostgreSQL's data
// then survives a restart but not a power cut, and Redis saves nothing.
func Throwaway() Option {
	return func(o *options) { o.throwaway = true }
}

// Supervised starts a server again whenever it ends before Stop, and logs why.
func Supervised(log *slog.Logger) Option {
	return func(o *options) { o.restarts = log }
}

func collect(opts []Option) options {
	var o options
	for _, apply := range opts {
		apply(&o)
	}
	return o
}
