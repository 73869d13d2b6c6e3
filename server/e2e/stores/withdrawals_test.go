package stores_test

import (
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

const (
	setHidden = `mutation($hidden: Boolean!) { setHidden(hidden: $hidden) { __typename } }`
	exclude   = `mutation($id: ID!, $on: Boolean!, $until: Time) { setExcluded(player: $id, excluded: $on, until: $until) { __typename } }`
	erase     = `mutation($id: ID!) { erasePlayer(player: $id) { __typename } }`
)

func (p *production) awaitListed(n *apitest.Node) {
	sql, key := n.SQL(), "pitboard:{"+leagueID(p.t, n)+"}:listed"
	apitest.Eventually(p.t, "Redis hears of the withdrawals", func() bool {
		return holds(p.t, sql, `NOT EXISTS (SELECT FROM withdrawals WHERE turn IS NULL) AND withdrawal_turn::text = '`+p.redis.Get(p.t.Context(), key).Val()+`' FROM league`)
	})
}

func TestARestoreUndoesNoWithdrawalAndACopyMakesNoneInItsOriginal(t *testing.T) {
	t.Parallel()
	const issuer = "https://id.example"
	p := startProduction(t)
	p.Clock.Set(time.Now()) // The database judges by its own clock which tokens were live.
	names := []string{"Ada", "Bea", "Erased", "Hidden", "Banned", "Returned", "Pardoned"}
	ids := p.Register(names...)
	ride(p.Node, names...)
	ada, leaked, erased, hidden, returned := p.SignIn(ids[0]), p.SignIn(ids[0]), p.SignIn(ids[2]), p.SignIn(ids[3]), p.SignIn(ids[5])
	apitest.RunSQL(t, p.SQL(), `INSERT INTO identities (hash, player, issuer) SELECT 'thief', id, '`+issuer+`' FROM players WHERE pseudonym = 'Ada'`)
	staff, key := p.WithKey("staff", "ACCOUNTS")
	issued := staff.SignIn(ids[1])
	hook := p.Must(`mutation { createWebhook(input: {url: "http://127.0.0.1:1", kinds: [RACE_CANCELLED]}) { webhook { id } } }`, nil).Get("createWebhook.webhook.id").String()
	moved, inPlace := p.restoreDump(), p.restoreDump()
	apitest.RunSQL(t, apitest.OpenSQL(t, inPlace), takeOriginalsAddress)

	until := p.Clock.Now().UTC().Truncate(time.Second).Add(time.Hour + 123457*time.Microsecond).Format(time.RFC3339Nano)
	p.Must(erase, apitest.Vars{"id": ids[2]})
	hidden.Must(setHidden, apitest.Vars{"hidden": true})
	returned.Must(setHidden, apitest.Vars{"hidden": true})
	p.Must(exclude, apitest.Vars{"id": ids[4], "on": true})
	p.Must(exclude, apitest.Vars{"id": ids[6], "on": true})
	p.awaitListed(p.Node)
	returned.Must(setHidden, apitest.Vars{"hidden": false})
	p.Must(exclude, apitest.Vars{"id": ids[4], "on": true, "until": until})
	p.Must(exclude, apitest.Vars{"id": ids[6], "on": false})
	leaked.Must(`mutation { signOut { __typename } }`, nil)
	p.Must(`mutation($id: ID!, $issuer: ID!) { unlinkPlayerIdentity(player: $id, issuer: $issuer) { __typename } }`, apitest.Vars{"id": ids[0], "issuer": issuer})
	p.Must(apitest.RevokeKey, apitest.Vars{"key": key})
	p.Must(`mutation($id: ID!) { deleteWebhook(webhook: $id) { __typename } }`, apitest.Vars{"id": hook})
	p.awaitListed(p.Node)

	wantRepeated := func(n *apitest.Node) {
		expect.Same(t, "the hidden pilot", n.Must(`query($id: ID!) { player(id: $id) { id } }`, apitest.Vars{"id": ids[3]}).Get("player").String(), "null")
		awaitBoard(t, n, "Ada", "Bea", "Pardoned", "Returned")
		for _, ended := range []*apitest.Client{leaked, erased, staff, issued} {
			n.As(ended.Token).Refused("UNAUTHENTICATED", "", `{ __typename }`, nil)
		}
		expect.Same(t, "Ada's links", n.As(ada.Token).Must(`{ me { linkedIssuers } }`, nil).Get("me.linkedIssuers").String(), "[]")
		expect.Same(t, "the exclusion's end", n.Must(`query($id: ID!) { account(id: $id) { excludedUntil } }`, apitest.Vars{"id": ids[4]}).Get("account.excludedUntil").String(), until)
		expect.Same(t, "the webhook", n.Must(`{ webhooks { lastError } }`, nil).Get("webhooks").Strings("lastError"), []string{"paused, since it had been deleted when a restore brought it back"})
	}
	copied := p.Another(onDatabase(moved))
	wantRepeated(copied)
	copied.Must(erase, apitest.Vars{"id": ids[1]})
	p.awaitListed(copied)
	restored := p.Restart(onDatabase(inPlace))
	wantRepeated(restored)

	// Staff can undo an erasure that was the reason for the restore, and nothing is repeated twice.
	restored.Must(`mutation($id: ID!) { revokeTokens(player: $id) { __typename } }`, apitest.Vars{"id": ids[2]})
	restored.As(hidden.Token).Must(setHidden, apitest.Vars{"hidden": false})
	awaitBoard(t, restored.Restart(), "Ada", "Bea", "Erased", "Hidden", "Pardoned", "Returned")
}

func TestWithdrawalsOutlastAnEmptiedRedisAndTwoRestoresOfOneBackup(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	ride(p.Node, "Cyd", "Dee")
	ids := p.Register("Ada", "Bea", "Cyd")
	ada, bea, cyd := p.SignIn(ids[0]), p.SignIn(ids[1]), p.SignIn(ids[2])
	first, second := p.restoreDump(), p.restoreDump()
	p.Clock.Advance(2 * time.Hour) // So that a token only closes its account.
	ada.Must(setHidden, apitest.Vars{"hidden": true})
	cyd.Must(`mutation { deleteAccount { erasesAt } }`, nil)
	p.awaitListed(p.Node)
	expect.NoError(t, p.redis.FlushAll(t.Context()).Err())
	p.Clock.Advance(time.Minute)
	p.awaitListed(p.Node)

	restored := p.Restart(onDatabase(first))
	awaitBoard(t, restored, "Bea", "Dee")
	restored.As(bea.Token).Must(setHidden, apitest.Vars{"hidden": true})
	restored.As(ada.Token).Must(setHidden, apitest.Vars{"hidden": false})
	p.awaitListed(restored)
	expect.NoError(t, p.redis.FlushAll(t.Context()).Err()) // The node lists it all again as it stops.

	restored = restored.Restart(onDatabase(second))
	awaitBoard(t, restored, "Ada", "Dee")
	restored.Must(`mutation($id: ID!) { revokeTokens(player: $id) { __typename } }`, apitest.Vars{"id": ids[2]})
	awaitBoard(t, restored, "Ada", "Cyd", "Dee")
}

func TestACopyThatRanWhileItsOriginalWasStoppedLeavesNothingToARestore(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	ride(p.Node, "Cyd", "Dee")
	ids, staging, backup := p.Register("Ada", "Bea"), p.restoreDump(), p.restoreDump()
	copied := p.Restart(onDatabase(staging))
	copied.Must(erase, apitest.Vars{"id": ids[0]})
	p.awaitListed(copied)
	original := p.Another()
	copied.Must(exclude, apitest.Vars{"id": ids[1], "on": true})
	p.awaitListed(copied)
	awaitBoard(t, original.Restart(onDatabase(backup)), "Ada", "Bea", "Cyd", "Dee")
}
