package document

import (
	"fmt"
	"testing"
)

func TestTextCacheStaysWithinItsBytes(t *testing.T) {
	c := newTextCache[int](1600)
	for i := range 17 {
		c.add(fmt.Sprint(i), i, 100)
	}
	c.add("huge", 0, 101)
	for key, want := range map[string]bool{"0": false, "1": true, "16": true, "huge": false} {
		if _, kept := c.get(key); kept != want {
			t.Errorf("%s kept: %t, want %t", key, kept, want)
		}
	}
}
