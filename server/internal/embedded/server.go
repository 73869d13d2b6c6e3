package embedded

import "sync"

// A server is what Postgres and Redis have in common once they run.
type server struct {
	url  string
	pid  int
	stop func() error
}

func newServer(url string, h *home, p *process) server {
	return server{url: url, pid: p.pid, stop: sync.OnceValue(func() error {
		defer h.release()
		return p.stop()
	})}
}

// URL returns the address to connect to. It is the same at every start in one folder.
func (s server) URL() string { return s.url }

// PID returns the id of the server's main process.
func (s server) PID() int { return s.pid }

// Stop shuts the server down, closing its clients' connections, and frees its folder.
// Calling it again returns the same result.
func (s server) Stop() error { return s.stop() }
