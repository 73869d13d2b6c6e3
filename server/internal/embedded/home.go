package embedded

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// ErrInUse reports that another process runs its servers in the same folder.
var ErrInUse = errors.New("in use by another Pitboard process")

// maxSocketPath is the longest path that a Unix socket may have on macOS. Linux allows four bytes more.
const maxSocketPath = 103

// A home is one server's folder, held by this process alone.
type home struct {
	dir     string
	owner   *os.File // locked by this process
	tenant  *os.File // locked by this process and inherited by the server, so held until both are gone
	shortTo string   // the link that socketDir made, if any
}

// claim creates and locks a server's folder. If the last owner was killed, its
// server may still be shutting down, and claim waits for that.
func claim(ctx context.Context, dir string) (_ *home, err error) {
	h := &home{}
	defer func() {
		if err != nil {
			h.release()
		}
	}()
	if h.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := privateDir(h.dir); err != nil {
		return nil, err
	}
	if h.owner, err = os.Create(h.path("owner.lock")); err != nil {
		return nil, err
	}
	if h.tenant, err = os.Create(h.path("server.lock")); err != nil {
		return nil, err
	}

	if locked, err := tryLock(h.owner); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s is %w: stop that one, or give this one another data folder", h.dir, ErrInUse)
	}
	if err := poll(ctx, func() (bool, error) { return tryLock(h.tenant) }); err != nil {
		return nil, fmt.Errorf("wait for the last server in %s to end: %w", h.dir, err)
	}
	return h, nil
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

// release gives the folder up.
func (h *home) release() {
	if h.shortTo != "" {
		_ = os.Remove(h.shortTo) // a link that is left behind does no harm to the next start
	}
	if h.owner != nil {
		// Unlock before closing. A child process that has forked and not yet called exec shares the
		// descriptor, and would keep the lock held.
		_ = syscall.Flock(int(h.owner.Fd()), syscall.LOCK_UN)
	}
	_ = h.owner.Close()
	_ = h.tenant.Close()
}

// socketDir returns a path by which clients can reach the socket name in dir. That is dir itself,
// unless it is too long or holds a comma, which PostgreSQL's clients read as a list of hosts.
// It is then a link with a short name, the same at every start.
func (h *home) socketDir(dir, name string) (string, error) {
	if len(filepath.Join(dir, name)) <= maxSocketPath && !strings.Contains(dir, ",") {
		return dir, nil
	}
	links := fmt.Sprintf("/tmp/pitboard-%d", os.Geteuid()) // TMPDIR may itself be long
	if err := privateDir(links); err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(dir))
	h.shortTo = fmt.Sprintf("%s/%x", links, sum[:8])
	if err := os.Symlink(dir, h.shortTo); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return h.shortTo, nil
}

// privateDir makes sure that dir is a folder which only this user can enter.
func privateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user (uid %d): run as that user, or use another folder", dir, stat.Uid)
	}
	return os.Chmod(dir, 0o700)
}

func tryLock(f *os.File) (bool, error) {
	switch err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); {
	case errors.Is(err, syscall.EWOULDBLOCK):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("lock %s: %w", f.Name(), err)
	}
	return true, nil
}
