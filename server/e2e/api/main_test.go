// Package api_test holds the whole API to its protocols, its limits and its
// privacy rules. The tests of one protocol's details are beside the transport.
package api_test

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }
