package programs

import (
	"regexp"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestKeysAreCreatedListedAndRevoked(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	env := commandsFor(node)
	created := env.Run(t, "keys", "create", "Race server", "--scopes", "results,READ", "--expires", "2027-01-01T00:00:00Z")
	created.Want(t, 0, "cannot be read again")
	secret, id := regexp.MustCompile(`pbs_\w+`).FindString(created.Output), node.Must(`{ keys { id } }`, nil).Get("keys.0.id").String()

	env.Run(t, "keys", "list").Want(t, 0, id, `"Race server"`, "results,read", "2027-01-01")
	env.Run(t, "keys", "list", "--service-key", secret).Want(t, 1, "the scope ADMIN")
	env.Run(t, "keys", "create", "Typo", "--scopes", "result").Want(t, 1, `"result" is not one of results,`)
	env.Run(t, "keys", "revoke", id, "--reason", "leaked").Want(t, 0, `Revoked the key "Race server"`)
	node.As(secret).Refused("UNAUTHENTICATED", "", `{ currentKey { id } }`, nil)
}
