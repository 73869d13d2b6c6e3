package api_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// A reader sends the manual's GraphQL as somebody would who has a new league and follows its pages.
type reader struct {
	t             *testing.T
	studio, guest *apitest.Client
	// known holds what the reader has to hand, by the name of the variable that takes it.
	known apitest.Vars
}

var (
	exampleBlock    = regexp.MustCompile("(?s)```graphql\n(.*?)```")
	exampleVariable = regexp.MustCompile(`\$(\w+):`)
	playersField    = regexp.MustCompile(`startRound|nextQuestion|answerQuestion|\bme \{`)
)

// follow sends a page's examples in order. None may fail.
func (r *reader) follow(page string) {
	r.t.Helper()
	blocks := exampleBlock.FindAllStringSubmatch(readText(r.t, "../../../"+page), -1)
	if len(blocks) == 0 {
		r.t.Fatalf("%s has no examples", page)
	}
	for _, block := range blocks {
		r.send(block[1])
	}
}

func (r *reader) send(example string) {
	r.t.Helper()
	vars := apitest.Vars{}
	for _, variable := range exampleVariable.FindAllStringSubmatch(example, -1) {
		vars[variable[1]] = r.known[variable[1]]
	}
	if strings.HasPrefix(example, "subscription") {
		r.studio.Anonymous().Subscribe(example, vars).Next()
		return
	}
	caller := r.studio
	if playersField.MatchString(example) {
		caller = r.guest
	}
	reply := caller.Must(example, vars)
	switch {
	case strings.Contains(example, "startRound"):
		r.known["round"] = reply.Get("startRound.round.id").String()
	case strings.Contains(example, "answerQuestion"): // The bank has one question, so the round has closed.
		challenge := caller.Must(`mutation($round: ID!) { createChallenge(round: $round) { challenge { code } } }`, apitest.Vars{"round": r.known["round"]})
		r.known["code"] = challenge.Get("createChallenge.challenge.code").String()
	}
}

// The examples of prizes.md and feed.md create webhooks, which need a listener, and are left out.
func TestTheManualsGraphQLWorksInTheOrderOfItsPages(t *testing.T) {
	t.Parallel()
	node := apitest.Start(t)
	node.Clock.Set(time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC)) // after every date in the examples
	ids, now := node.Register("Mika", "Ada"), node.Clock.Now()
	guest := node.Anonymous().Must(`mutation { signInAsGuest { token } }`, nil).Get("signInAsGuest.token").String()
	r := reader{t: t, studio: node.Client, guest: node.As(guest), known: apitest.Vars{
		"mika": ids[0], "ada": ids[1], "player": ids[0], "me": ids[0], "paid": false,
		"start": now, "end": now.Add(time.Hour), "anHourAgo": now.Add(-time.Hour),
		"requestId": "first", "number": 1, "option": 0,
	}}
	r.follow("README.md")
	for _, page := range []string{"game-server", "tournaments", "quiz", "boards", "clients", "back-office", "corrections", "rings"} {
		r.follow("docs/" + page + ".md")
	}

	for _, tournament := range []string{"spring-cup", "hot-lap"} {
		race := apitest.Race(ids...)
		race["tournament"], race["track"] = tournament, "Dunes"
		node.Record(race) // A tournament that has ended would refuse it.
	}
}
