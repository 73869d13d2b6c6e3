// Package heap spares a serving process most of its garbage collections.
package heap

import (
	"os"
	"runtime"
)

const headroom = 64 << 20

// Reserve lets garbage pile up a little between collections, until release is
// called. A node keeps only a few megabytes alive, so under load the collector,
// which runs when the heap has doubled, would run a hundred times a second.
//
// A higher GOGC would also multiply the heap of a node with many subscribers. This adds a
// fixed amount: a block that counts as alive and is never touched. If the operator has set
// GOGC or GOMEMLIMIT, nothing is reserved.
func Reserve() (release func()) {
	var ballast []byte
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, headroom)
	}
	return func() { runtime.KeepAlive(ballast) }
}
