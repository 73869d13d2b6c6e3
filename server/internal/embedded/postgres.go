package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const postgresSocket = ".s.PGSQL.5432"

// Postgres is a running private PostgreSQL. Its URL names a superuser and the database "postgres".
type Postgres struct {
	*server

	bin string
}

// StartPostgres starts a PostgreSQL whose files are in dir/postgres, creating the cluster
// the first time, and returns when it accepts connections. The context bounds only the start.
func StartPostgres(ctx context.Context, dir string, opts ...Option) (*Postgres, error) {
	h, err := claim(ctx, filepath.Join(dir, "postgres"))
	if err != nil {
		return nil, fmt.Errorf("start PostgreSQL: %w", err)
	}
	pg, err := startPostgres(ctx, h, collect(opts))
	if err != nil {
		h.release()
		return nil, fmt.Errorf("start PostgreSQL: %w", err)
	}
	return pg, nil
}

// Tool returns the path of a program that came with the server, such as pg_dump or pgbench.
func (p *Postgres) Tool(name string) string { return filepath.Join(p.bin, name) }

func startPostgres(ctx context.Context, h *home, o options) (*Postgres, error) {
	data := h.path("data")
	postgres, err := postgresBinary(ctx, data)
	if err != nil {
		return nil, err
	}
	bin := filepath.Dir(postgres)
	if _, err := os.Stat(data); errors.Is(err, fs.ErrNotExist) {
		if err := createCluster(ctx, h, filepath.Join(bin, "initdb"), o); err != nil {
			return nil, fmt.Errorf("initdb: %w", err)
		}
	}
	host, err := h.socketDir(data, postgresSocket)
	if err != nil {
		return nil, err
	}

	// libpq does not read "+" as a space.
	host = strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(host))
	s, err := h.serve(ctx, "postgres:///postgres?user=pitboard&port=5432&sslmode=disable&host="+host, o,
		func(ctx context.Context) (*process, error) { return launchPostgres(ctx, h, postgres, o) })
	return &Postgres{s, bin}, err
}

func launchPostgres(ctx context.Context, h *home, postgres string, o options) (*process, error) {
	// We hold the folder's lock, so no server is running here and these files are left over. After
	// a reboot, the process id in them may be someone else's.
	pidFile := h.path("data/postmaster.pid")
	if err := errors.Join(os.RemoveAll(pidFile), os.RemoveAll(h.path("data/"+postgresSocket+".lock"))); err != nil {
		return nil, err
	}
	args := []string{
		postgres,
		"--listen_addresses=", "--port=5432", "--unix_socket_directories=.",
		"--max_connections=500", "--timezone=UTC",
	}
	if o.throwaway {
		args = append(args, "--fsync=off", "--full_page_writes=off")
	}
	p, err := startOnCluster(h, h.path("data"), "INT", args) // SIGINT asks for a fast shutdown
	if err != nil {
		return nil, err
	}
	return p, p.await(ctx, func() bool { return postgresIsReady(pidFile) })
}

// createCluster runs initdb in a temporary folder and then renames that to the data folder, so
// that an interruption never leaves half a cluster in place.
func createCluster(ctx context.Context, h *home, initdb string, o options) error {
	draft := h.path("data.new")
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return err
	}
	args := []string{initdb, "--username=pitboard", "--auth=trust", "--encoding=UTF8", "--locale=C"}
	if o.throwaway {
		args = append(args, "--no-sync")
	}
	p, err := startOnCluster(h, draft, "KILL", args)
	if err != nil {
		return err
	}
	if err := p.wait(ctx); err != nil {
		return err
	}
	return os.Rename(draft, h.path("data"))
}

// postgresIsReady reads the server's status from the last line of its pid file, as pg_ctl does.
func postgresIsReady(pidFile string) bool {
	text, err := os.ReadFile(pidFile)
	return err == nil && strings.HasSuffix(strings.TrimSpace(string(text)), "\nready")
}
