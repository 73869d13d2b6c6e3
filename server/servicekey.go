package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ServiceKeyFile returns where a server with this data folder keeps the service
// key that it generated.
func ServiceKeyFile(dataDir string) string {
	return filepath.Join(DataDir(dataDir), "service-key")
}

// generatedKey returns the key in the data folder, making one the first time.
func generatedKey(dataDir string) (string, error) {
	path := ServiceKeyFile(dataDir)
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createKey(path); err == nil {
			saved, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", fmt.Errorf("keep a service key (set PITBOARD_SERVICE_KEY, or a PITBOARD_DATA_DIR that can be written): %w", err)
	}
	key := strings.TrimSpace(string(saved))
	if key == "" {
		return "", fmt.Errorf("%s is empty; delete it to have a new service key generated", path)
	}
	return key, nil
}

// createKey makes the file appear whole, and leaves one that another process made first.
func createKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".service-key-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())

	_, err = draft.WriteString("pbk_" + rand.Text() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
