package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// The leading parts in a league that ages.
const (
	stalwart = iota // sets records on ever more tracks, has some voided, and plays the quiz
	rival
	cheat   // sets records, and is struck from all of them
	recluse // sets the newest records, and hides
)

// records has a player set n records, each on a track of its own, and returns those races.
func (c *cast) records(player, n int, track string) (ids []string) {
	races := numbered(n, func(int) apitest.Vars {
		id := fmt.Sprint(track, " ", len(c.races))
		c.races, ids = append(c.races, id), append(ids, id)
		return c.duel(id, id, player, rival, 60_000)
	})
	for batch := range slices.Chunk(races, domain.MaxBatch) {
		c.Record(batch...)
	}
	return ids
}

// age adds about n of all that a league gathers over time, and of all that its lists must leave out.
func (c *cast) age(tb testing.TB, n int) {
	tb.Helper()
	era := len(c.races)
	name := func(i int) string { return fmt.Sprintf("Pilot %d-%d", era, i) }
	newcomers := c.Register(numbered(n, name)...)
	c.Must(`mutation($creatures: [RegisterCreatureInput!]!) { registerCreatures(creatures: $creatures) { __typename } }`, apitest.Vars{
		"creatures": numbered(n, func(i int) apitest.Vars { return apitest.Vars{"id": name(i), "owner": c.players[stalwart]} }),
	})
	c.Must(`mutation($questions: [QuestionInput!]!) { upsertQuestions(questions: $questions) { __typename } }`, apitest.Vars{
		"questions": numbered(n, func(i int) apitest.Vars {
			return apitest.Vars{
				"id": name(i), "prompt": name(i), "options": []string{"yes", "no"}, "correctOption": 0, "estimate": "EASY",
				"marque": fmt.Sprint([]string{"a retired ", "z current "}[i%2], name(i)), "chapter": name(i), "retired": i%2 == 0, "verified": true,
			}
		}),
	})
	// Most share a start, and the few others tempt the planner to sort each start's by id.
	apitest.RunSQL(tb, c.SQL(), fmt.Sprintf(`INSERT INTO contests (id, kind, starts_at, ends_at, terms, stored, revision, quiet)
		SELECT 'tournament:old %d-' || i, 'TOURNAMENT', '2020-01-01'::date - greatest(0, 40 - i), '2020-02-01', '{"name": "Old", "scoring": "POINTS"}', true, 1, true FROM generate_series(1, %d) AS i`, era, n))

	apitest.RunSQL(tb, c.SQL(), fmt.Sprintf(`INSERT INTO attempts (challenge, player, round)
		SELECT code, %d + i, round FROM challenges, generate_series(1, %d) AS i`, era, n)) // These are unfinished.

	heats := func() {
		c.Record(numbered(n/2, func(i int) apitest.Vars {
			race := apitest.Race(newcomers[2*i], newcomers[2*i+1])
			race["track"], race["tournament"] = "Spa", castTournament
			for place, entry := range race["entries"].([]apitest.Vars) {
				entry["creature"], entry["timeMs"] = name(2*i+place), 60_000+i
			}
			return race
		})...)
	}
	heats()
	c.Clock.Advance(56 * apitest.Day)
	heats()
	c.Must(`mutation($rounds: [RecordRoundInput!]!) { recordRounds(rounds: $rounds) { __typename } }`, apitest.Vars{
		"rounds": numbered(n, func(i int) apitest.Vars {
			if i%2 == 1 {
				return apitest.Vars{"id": name(i), "player": c.players[stalwart], "mode": "PRACTICE", "answers": apitest.Vars{"question": name(i), "correct": true}}
			}
			return apitest.Vars{"id": name(i), "player": newcomers[i], "mode": "PRACTICE", "answers": numbered(4, func(q int) apitest.Vars {
				return apitest.Vars{"question": fmt.Sprint("question-", q), "correct": q < i%5}
			})}
		}),
	})
	c.Clock.Advance(8 * apitest.Day)
	c.play(quizRound{stalwart, min(era, 8), "11110000"})

	c.Correct(apitest.VoidRaces, apitest.Correction(fmt.Sprint("void ", era), apitest.Vars{"races": c.records(stalwart, n, "valid")[n/2:]}))
	c.records(cheat, n, "struck")
	c.Correct(apitest.StrikePlayer, apitest.Correction(fmt.Sprint("strike ", era), apitest.Vars{"player": c.players[cheat]}))
	c.records(recluse, n, "unseen")
	c.setHidden(recluse, true)
	c.settle(tb)
}

// settle waits until the background jobs have nothing left to do.
func (c *cast) settle(tb testing.TB) {
	tb.Helper()
	db := c.SQL()
	c.Must(`{ season(number: 1) { trophies { nodes { rank } } } }`, nil)
	for _, queue := range []string{"outbox", "unindexed_players", "unindexed_creatures", "untallied_rounds", "contest_marks", "entrant_changes", "withdrawals WHERE turn IS NULL"} {
		apitest.Eventually(tb, queue+" is empty", func() (empty bool) {
			expect.NoError(tb, db.QueryRow(tb.Context(), "SELECT count(*) = 0 FROM "+queue).Scan(&empty))
			return empty
		})
	}
}

// everyField calls some roots, and each field below them, with each of its arguments' values. It returns the edges that answered.
// It goes on from each root that finds something, and from the first finding at any other edge.
func (c crawler) everyField(roots ast.FieldList, ask func(edge, query string) apitest.Response) (called map[string]bool) {
	called, reached := map[string]bool{}, map[string]bool{}
	for queue := []trail{{end: c.Query}}; len(queue) > 0; queue = queue[1:] {
		from, fields := queue[0], roots
		if from.end != c.Query {
			fields = publicFields(from.end)
		}
		for _, field := range fields {
			edge := from.end.Name + "." + field.Name
			if c.typeOf(field).IsLeafType() && from.end != c.Query && len(field.Arguments) == 0 || len(from.calls) > 2 && reached[edge] {
				continue
			}
			for _, call := range c.calls(field) {
				call = strings.Replace(call, "first:10", "first:2", 1) // Such a page is full in a small league too.
				to := trail{calls: append(slices.Clone(from.calls), call), fields: append(slices.Clone(from.fields), field.Name), end: c.typeOf(field)}
				query, found := to.query(c.selection(to.end, 0)), to.fields
				if to.end.Fields.ForName("nodes") != nil {
					query, found = to.query("{nodes{__typename}}"), append(slices.Clone(found), "nodes")
				}
				r := ask(edge, query)
				if !r.OK() {
					continue
				}
				called[edge] = true
				if len(objectsAt(r.Data, found)) > 0 && (!reached[edge] || from.end == c.Query && field.Name != "board") {
					reached[edge], queue = true, append(queue, to)
				}
			}
		}
	}
	return called
}

// youngLeague starts a league that has aged by n, and whose tables PostgreSQL has no figures of. Its crawler knows the leading parts.
func youngLeague(tb testing.TB, n int) (*cast, crawler) {
	tb.Helper()
	c := castOn(tb, apitest.Start(tb, apitest.Rules(quickLeague), ownRedis(tb)), "Pilot Stalwart", "Pilot Rival", "Pilot Cheat", "Pilot Recluse")
	apitest.RunSQL(tb, c.SQL(), `DO $$ DECLARE name text; BEGIN FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
		EXECUTE format('ALTER TABLE %I SET (autovacuum_enabled = off)', name); END LOOP; END $$`)
	c.Must(`mutation($id: ID!) { createTournament(input: {id: $id, name: "Cup", points: [45000, 1], bestOf: 1,
		startsAt: "2026-01-01T00:00:00Z", endsAt: "2030-01-01T00:00:00Z"}) { __typename } }`, apitest.Vars{"id": castTournament})
	c.age(tb, n)
	challenge := c.challenge(c.players[rival], c.players[cheat])
	return c, crawler{
		shapes: loadShapes(tb), names: []string{"Pilot Stalwart", "o"},
		ids: []string{c.players[stalwart], c.players[cheat], creatureOf(stalwart), c.races[0], castMarque, castTournament, "spa", "season:1", challenge},
	}
}

func TestNoPublicFieldGrowsWithTheLeagueOrPassesItsPrice(t *testing.T) {
	t.Parallel()
	const (
		few, many = 6, 300
		// leeway is for the rows and bands that a small league lacks, and for the polls of idle jobs.
		leeway = 60
		// perUnit is how many rows and commands a unit of price pays for.
		perUnit = 2
	)
	c, crawl := youngLeague(t, few)

	// PostgreSQL may plan a statement while it has no figures of a table, and keeps that plan as the table grows.
	g := newGauge(t, c.Node)
	var queries []string
	var small []load
	called := crawl.everyField(publicFields(crawl.Query), func(_, query string) apitest.Response {
		l, r := g.ask(query)
		if r.OK() {
			queries, small = append(queries, query), append(small, l)
		}
		return r
	})
	for edge := range crawl.publicEdges() {
		// Subscriptions to states run the resolvers of queries, and streams have tests of their own.
		if !strings.HasPrefix(edge, "Subscription.") && !strings.HasPrefix(edge, "BoardChanges.") && !called[edge] {
			t.Errorf("no query calls %s; give the league what leads there", edge)
		}
	}
	c.age(t, many)
	check := func(plans string) {
		for i, query := range queries {
			grew := func(l load) bool { return l.rows > small[i].rows+leeway || l.commands > small[i].commands+leeway }
			cheap := func(l load) bool {
				return l.rows+l.commands > leeway && l.rows+l.commands > leeway+perUnit*g.price(query)
			}
			switch l, r := g.least(query, func(l load) bool { return !grew(l) && !cheap(l) }); {
			case !r.OK():
				t.Errorf("%s: %+v", query, r.Errors)
			case grew(l):
				t.Errorf("with plans %s, %s\ngrew from %+v\nto %+v", plans, query, small[i], l)
			case cheap(l):
				t.Errorf("with plans %s, %s\npasses its price: %+v", plans, query, l)
			}
		}
	}
	check("from the small league")
	apitest.RunSQL(t, c.SQL(), "ANALYZE")
	check("from the large league")

	c.checkStaffLists(t, g)
}

// checkStaffLists holds the staff's pages to a few rows, also under a filter that passes little of a long list.
func (c *cast) checkStaffLists(t *testing.T, g *gauge) {
	t.Helper()
	const mostRows = 100
	// Races at one instant are read together, so the newest need times of their own.
	c.Clock.Advance(time.Hour)
	c.Record(numbered(40, func(i int) apitest.Vars {
		race := c.duel(fmt.Sprint("apart ", i), "Spa", stalwart, rival, 60_000)
		race["finishedAt"] = c.Clock.Now().Add(time.Duration(i-40) * time.Minute)
		return race
	})...)
	races := func(filter string) string { return `{races(first:2 filter:{` + filter + `}){nodes{id}}}` }
	player, creature := fmt.Sprintf("player:%q ", c.players[stalwart]), fmt.Sprintf("creature:%q ", creatureOf(stalwart))
	for statement, queries := range map[string][]string{
		"EnteredRacePage": {
			races(player), races(player + `status:CANCELLED`), races(player + `paid:true`), races(player + `creature:"none"`),
			races(player + fmt.Sprintf("against:%q", c.Register("Pilot Novice")[0])), races(creature), races(creature + `status:OPEN`),
		},
		"AuditLog": {
			`{auditLog(first:2){nodes{at}}}`, `{auditLog(first:2 action:"upsertQuestions"){nodes{at}}}`,
			`{auditLog(action:"createTournament"){nodes{at}}}`, `{auditLog(key:"none"){nodes{at}}}`,
		},
		"CorrectedRacePages": {`{corrections{nodes{races(first:2){nodes{id}} paidRaces{nodes{id}}}}}`},
	} {
		most := 0
		for _, query := range queries {
			l, r := g.askAs(c.Token, query)
			if most = max(most, l.byStatement[statement]); !r.OK() || l.byStatement[statement] > mostRows {
				t.Errorf("%s reads %v for %v", query, l.byStatement, r)
			}
		}
		if most == 0 {
			t.Errorf("no rows of %s were counted", statement)
		}
	}

	l, r := g.askAs(c.Token, `{checkEntry(input:{`+player+`}){allowed}}`)
	if l.byStatement["Pilots"] != 1 || l.byStatement["Players"] != 0 {
		t.Errorf("a gate needs no quiz ratings, but reads %v for %v", l.byStatement, r)
	}
}
