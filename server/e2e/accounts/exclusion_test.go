package accounts_test

import (
	"testing"
	"time"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

const exclude = `mutation($id: ID!, $excluded: Boolean! = true, $until: Time) {
	setExcluded(player: $id, excluded: $excluded, until: $until, reason: "speed hack") { account { excluded excludedUntil } }
}`

func TestAnExclusionHolds(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t, apitest.Rules(apitest.SettleAtOnce), func(cfg *server.Config) { cfg.GuestLifetime = 30 * apitest.Day })
	type vars = apitest.Vars
	tomorrow := func() string { return n.Clock.Now().Add(apitest.Day).UTC().Format(time.RFC3339) }
	exclusionOf := func(c *apitest.Client, id string) string {
		account := c.Must(`query($id: ID) { account(id: $id) { excluded excludedUntil } }`, vars{"id": id}).Get("account")
		return account.Get("excluded").String() + " until " + account.Get("excludedUntil").String()
	}
	want := func(t *testing.T, id, exclusion string) {
		t.Helper()
		if got := exclusionOf(n.In(t), id); got != exclusion {
			t.Errorf("excluded is %s, want %s", got, exclusion)
		}
	}
	erase := func(c *apitest.Client, id string) {
		c.Must(`mutation($id: ID!) { erasePlayer(player: $id) { deletedId } }`, vars{"id": id})
	}
	rejoin := func(c *apitest.Client, name string) apitest.Value {
		return c.Must(`mutation($name: String!) { registerPlayers(players: {externalId: $name, rejoin: true}) { accounts { id excluded excludedUntil } } }`,
			vars{"name": name}).Get("registerPlayers.accounts.0")
	}

	t.Run("until its end, and no longer", func(t *testing.T) {
		c, end := n.In(t), tomorrow()
		p := c.Register("Ada", "Bea", "Cyd")
		c.Record(apitest.Race(p...))
		c.Must(exclude, vars{"id": p[0], "until": end})
		c.Must(exclude, vars{"id": p[1], "until": end})
		c.Must(exclude, vars{"id": p[1]})
		c.SignIn(p[0]).Must(`mutation { updateProfile(input: {country: "FI"}) { account { id } } }`, nil)
		want(t, p[0], "true until "+end)

		board := c.Anonymous().Subscribe(`subscription { board(board: {kind: PILOTS}) { size } }`, nil)
		board.Until(func(v apitest.Value) bool { return v.Get("board.size").Int() == 1 })
		n.Clock.Advance(apitest.Day)
		board.Until(func(v apitest.Value) bool { return v.Get("board.size").Int() == 2 })
		want(t, p[0], "false until null")
		want(t, p[1], "true until null")
		if c.Anonymous().Must(`{ playerByPseudonym(pseudonym: "Ada") { id } }`, nil).Get("playerByPseudonym").IsNull() {
			t.Error("Ada cannot be found after her exclusion")
		}
	})

	t.Run("with an end that makes sense", func(t *testing.T) {
		c := n.In(t)
		id := c.Register("Dee")[0]
		c.Refused("BAD_USER_INPUT", "until", exclude, vars{"id": id, "until": n.Clock.Now()})
		c.Refused("BAD_USER_INPUT", "until", exclude, vars{"id": id, "until": tomorrow(), "excluded": false})
		want(t, id, "false until null")
	})

	t.Run("through deletions and rejoins", func(t *testing.T) {
		c, end := n.In(t), tomorrow()
		id := c.Register("Eli")[0]
		c.Must(exclude, vars{"id": id, "until": end})
		for range 2 {
			erase(c, id)
			former, account := id, rejoin(c, "Eli")
			if id = account.Get("id").String(); !account.Get("excluded").Bool() || account.Get("excludedUntil").String() != end {
				t.Errorf("the new account is %v", account)
			}
			want(t, id, "true until "+end)
			c.Refused("NOT_FOUND", "player", exclude, vars{"id": former, "excluded": false})
		}
		n.Clock.Advance(apitest.Day)
		apitest.Eventually(t, "the exclusion has ended", func() bool { return exclusionOf(c, id) == "false until null" })
	})

	t.Run("until staff lift it from the deleted account", func(t *testing.T) {
		c := n.In(t)
		id := c.Register("Fay")[0]
		c.Must(exclude, vars{"id": id})
		erase(c, id)
		c.Must(exclude, vars{"id": id, "excluded": false})
		want(t, rejoin(c, "Fay").Get("id").String(), "false until null")
	})

	t.Run("on a guest who stays away", func(t *testing.T) {
		c := n.In(t)
		guest := func() string { return c.Anonymous().Must(signInAGuest, nil).Get("signInAsGuest.account.id").String() }
		barred, other := guest(), guest()
		c.Must(exclude, vars{"id": barred})
		n.Clock.Advance(31 * apitest.Day)
		apitest.Eventually(t, "the other guest is cleared", func() bool { return exclusionOf(c, other) == "null until null" })
		want(t, barred, "true until null")
	})

	t.Run("and is logged with its end", func(t *testing.T) {
		c, end := n.In(t), tomorrow()
		id := c.Register("Gus")[0]
		c.Must(exclude, vars{"id": id, "until": end})
		c.Must(exclude, vars{"id": id, "until": end})
		var entries string
		err := n.SQL().QueryRow(t.Context(), `SELECT string_agg(concat_ws(' ', action, reason, before, after), '; ') FROM audit_log WHERE subject = $1`, id).Scan(&entries)
		if logged := `setExcluded speed hack {"excluded": false} {"excluded": true, "excludedUntil": "` + end + `"}`; err != nil || entries != logged {
			t.Errorf("the log holds %s, want %s: %v", entries, logged, err)
		}
	})
}
