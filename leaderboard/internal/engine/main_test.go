package engine

import (
	"flag"
	"log"
	"testing"
)

// TestMain makes the property tests repeatable. The command line still overrides the seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
