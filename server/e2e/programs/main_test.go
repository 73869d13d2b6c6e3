// Package programs tests the importers, the demo and the command line against the real server.
package programs

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }
