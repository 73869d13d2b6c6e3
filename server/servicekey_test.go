package server

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func TestNodesThatStartAtOnceGenerateOnePrivateKey(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not made yet")
	keys := make([]string, 8)
	var nodes sync.WaitGroup
	for i := range keys {
		nodes.Go(func() {
			var err error
			if keys[i], err = generatedKey(dir); err != nil {
				t.Error(err)
			}
		})
	}
	nodes.Wait()
	if distinct := slices.Compact(keys); len(distinct) != 1 || len(distinct[0]) < 26 {
		t.Errorf("got the keys %q, want one of 128 bits", distinct)
	}
	if info, err := os.Stat(ServiceKeyFile(dir)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v, want a file that its owner alone can read", info, err)
	}
}
