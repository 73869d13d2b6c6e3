package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/client"
)

// urlFlag says where a running server is.
type urlFlag struct {
	URL string `env:"PITBOARD_URL" default:"http://127.0.0.1:8080" help:"The server's address."`
}

// serviceFlags say how to call a running server with its service key.
type serviceFlags struct {
	urlFlag

	ServiceKey string `env:"PITBOARD_SERVICE_KEY" placeholder:"KEY" help:"The server's service key. Default, for a server on this machine: that in the data folder."`
	DataDir    string `env:"PITBOARD_DATA_DIR" placeholder:"DIR" help:"The server's data folder. Default: pitboard in the user's data folder."`
}

func (f serviceFlags) client() (*client.Client, error) {
	key, err := f.key()
	if err != nil {
		return nil, fmt.Errorf("read the service key (or set PITBOARD_SERVICE_KEY): %w", err)
	}
	return client.New(client.Options{URL: f.URL, Key: key})
}

// key returns the first key of the setting, or else one that a server on this
// machine has left in the data folder. A key from the folder is never sent to another machine.
func (f serviceFlags) key() (string, error) {
	for key := range strings.SplitSeq(f.ServiceKey, ",") {
		if strings.TrimSpace(key) != "" {
			return key, nil
		}
	}
	file, local := demoKeyFile(f.DataDir, f.URL)
	if !local {
		return "", nil
	}
	if !locked(file) {
		file = server.ServiceKeyFile(f.DataDir)
	}
	key, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil // If a server answers, the client's error will ask for the key.
	}
	return string(key), err
}

// demoKeyFile returns where a demo at an address leaves its key, and whether the address is a loopback one.
func demoKeyFile(dataDir, address string) (file string, local bool) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return "", false
	}
	return filepath.Join(server.DataDir(dataDir), "demo-key-"+u.Port()), true
}

// offerDemoKey writes a demo's key to a file for the other commands, and locks it. They use
// the file only while it is locked, so they ignore one that a killed demo left behind.
func offerDemoKey(dataDir string, demo *server.Server) (withdraw func(), err error) {
	file, local := demoKeyFile(dataDir, demo.URL())
	if !local {
		return nil, errors.New("the demo is not on a loopback address")
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(file, []byte(demo.ServiceKey()), 0o600); err != nil {
		return nil, err
	}
	lock := flock.New(file)
	if ok, err := lock.TryLock(); !ok {
		return nil, errors.Join(fmt.Errorf("cannot lock %s", file), err)
	}
	return func() { _, _ = os.Remove(file), lock.Close() }, nil
}

// locked reports whether a file exists, and another process holds its lock.
func locked(file string) bool {
	lock := flock.New(file, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
