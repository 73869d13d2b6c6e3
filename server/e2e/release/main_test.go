// Package release_test holds this tree to the promises that it makes to users of the latest release.
package release_test

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

type vars = apitest.Vars

// root is the top of this tree.
const root = "../../.."

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
