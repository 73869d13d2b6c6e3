package accounts_test

import (
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

func TestAnOldTokenOnlyClosesAnAccountAndItsOwnerGetsItBack(t *testing.T) {
	var log apitest.Logbook
	l := startWithProvider(t, log.Keep)
	p := l.Register("Rejoins", "Linked", "Leaves")
	robbed, robbedToken := signUpNamed(l.Node, "Robbed")
	_, leavesToken := signUpNamed(l.Node, "Signed up")
	p = append(p, robbed)
	tokens := []*apitest.Client{l.SignIn(p[0]), l.SignIn(p[1]), l.SignIn(p[2]), robbedToken}
	tokens[0].Must(`mutation { setHidden(hidden: true) { __typename } }`, nil)
	tokens[1].Must(linkIdentity, l.proof("linked"))
	l.Record(apitest.Race(p...))
	exists := func(name string) bool {
		return !l.Must(`query($name: String) { account(pseudonym: $name) { id } }`, apitest.Vars{"name": name}).Get("account").IsNull()
	}
	leavesToken.Must(deleteOwn, nil)
	expect.Same(t, "an account that has just signed up is left", exists("Signed up"), false)
	states := func() (all []string) {
		for _, id := range p {
			all = append(all, l.Must(`query($id: ID!) { account(id: $id) { hidden pilot { rating } } }`, apitest.Vars{"id": id}).String())
		}
		return all
	}
	before := states()

	l.Clock.Advance(2 * time.Hour)
	guest := l.As(l.Anonymous().Must(`mutation { signInAsGuest { token } }`, nil).Get("signInAsGuest.token").String())
	tokens[3] = l.As(robbedToken.Must(signUpAs, nil).Get("signUp.token").String()) // A repeat is no fresh sign-in.
	for i, token := range tokens {
		anotherToken(token).Must(deleteOwn, nil)
		token.Refused("UNAUTHENTICATED", "", whoAmI, nil)
		l.Refused("NOT_FOUND", "player", `mutation($id: ID!) { issueToken(player: $id) { token } }`, apitest.Vars{"id": p[i]})
		expect.Same(t, "the public profile", l.Anonymous().Must(`query($id: ID!) { player(id: $id) { id } }`, apitest.Vars{"id": p[i]}).Get("player"), "null")
	}
	expect.Same(t, "registering again", l.Register("Rejoins"), []string{"null"})

	l.Clock.Advance(28*apitest.Day - time.Hour)
	back := l.Must(registerAccounts, apitest.Vars{"players": apitest.Vars{"externalId": "Rejoins", "rejoin": true}}).Get("registerPlayers.accounts.0.id")
	expect.Same(t, "the account of a player who rejoins", back, p[0])
	linked, _ := l.enter("linked")
	expect.Same(t, "the account of a player who signs in", linked, p[1])
	l.Must(revokeTokens, apitest.Vars{"id": robbed})
	l.SignIn(robbed)
	expect.Same(t, "when a guest is erased", guest.Must(`mutation { deleteAccount { erasesAt } }`, nil).Get("deleteAccount.erasesAt"), "null")

	l.Clock.Advance(time.Hour)
	apitest.Eventually(t, "the account that stayed closed is erased", func() bool { return !exists("Leaves") })
	apitest.Eventually(t, "the log names it", func() bool { return log.Count("closed subject="+p[2]+" stands=true") > 0 })
	apitest.Eventually(t, "the log takes the reopened one back", func() bool { return log.Count("closed subject="+robbed+" stands=false") > 0 })
	before[2] = `{"account":null}`
	expect.Same(t, "the accounts", states(), before)
}
