package api_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/e2e/internal/listener"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// payoutStudio is what docs/prizes.md leaves to the studio. Its ledger prints each transfer, and fails once in the middle of a payout.
const payoutStudio = `
	const sums = new Map(), port = 0;
	let secret, calls = 0;
	const ledger = {
		paidIn: () => new Map(sums),
		transfer(contest, player, amount) {
			if (++calls === 2) throw new Error("the bank is away");
			sums.set(player, (sums.get(player) ?? 0) + amount);
			print({ contest, player, amount });
		},
	};`

// payoutSetUp prints the service's port, and a second one that takes its secret.
const payoutSetUp = `
	const setUp = createServer(async (request, response) => { secret = await text(request); response.end(); }).listen(0, "127.0.0.1");
	setUp.on("listening", () => print([payouts.address().port, setUp.address().port]));`

func TestTheManualsPayoutServicePaysWhenFinalAndSettlesARevision(t *testing.T) {
	t.Parallel()
	page := readText(t, "../../../docs/prizes.md")
	block := func(language string) string {
		return regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```").FindStringSubmatch(page)[1]
	}
	c := castOn(t, apitest.Start(t, apitest.Rules(quickLeague), listener.Allow), "Ada", "Bea", "Cyd", "Dot")
	reader, _ := c.WithKey("Payouts", "READ")
	service := readSnippets(t).run(t, reader, payoutStudio, block("js"), payoutSetUp)
	ports := service.next()
	hook := c.Must(strings.Replace(block("graphql"), "https://studio.example", fmt.Sprint("http://127.0.0.1:", ports.Get("0")), 1), nil)
	secret, err := http.NewRequestWithContext(t.Context(), http.MethodPost, fmt.Sprint("http://127.0.0.1:", ports.Get("1")), strings.NewReader(hook.Get("createWebhook.secret").String()))
	expect.NoError(t, err)
	secret.Close = true
	reply, err := http.DefaultClient.Do(secret)
	expect.NoError(t, err)
	expect.NoError(t, reply.Body.Close())

	c.Must(`mutation($from: Time!, $to: Time!) { createTournament(input: {id: "cup", name: "Cup", startsAt: $from, endsAt: $to, points: [4, 3, 2, 1]}) { __typename } }`,
		apitest.Vars{"from": apitest.Epoch, "to": apitest.Epoch.Add(time.Hour)})
	heat := apitest.Race(c.players...)
	heat["tournament"] = "cup"
	c.Record(heat)
	c.setHidden(0, true)
	transfers := func(n int) []string {
		return numbered(n, func(int) string {
			line := service.next()
			if strings.Contains(line.String(), "told") {
				return "a failure"
			}
			return fmt.Sprint(line.Get("contest"), " ", slices.Index(c.players, line.Get("player").String()), " ", line.Get("amount"))
		})
	}
	c.Clock.Advance(2 * time.Hour)
	wantLines(t, "the payout", transfers(4), "tournament:cup 0 500", "a failure", "tournament:cup 1 300", "tournament:cup 2 100")

	// The winner's place now names nobody, which is no reason to take their prize back.
	c.Must(`mutation($player: ID!) { erasePlayer(player: $player) { __typename } }`, apitest.Vars{"player": c.players[0]})
	c.Correct(apitest.StrikePlayer, apitest.Correction("cheat", apitest.Vars{"player": c.players[1]}))
	wantLines(t, "the difference", transfers(3), "tournament:cup 2 200", "tournament:cup 3 100", "tournament:cup 1 -300")
}
