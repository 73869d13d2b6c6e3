// Package racing_test plays the racing game through the API.
package racing_test

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }
