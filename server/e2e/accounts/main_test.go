// Package accounts_test follows accounts from sign-up to deletion through the API.
package accounts_test

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }
