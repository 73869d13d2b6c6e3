package boards_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

// The ids differ in length, in case and beyond ASCII, and one begins another.
var modelCreatures = []string{"a", "ab", "B", "b", "é", "z:1", "車"}

// A modelRace is a race as it stands after corrections.
type modelRace struct {
	track  string
	season int
	rides  []ride
}

// A standing is a row of a creatures' board. Its merit is higher for a better score.
type standing struct {
	creature, class string
	score, merit    int
}

func aheadOf(a, b standing) int {
	return cmp.Or(cmp.Compare(b.merit, a.merit), strings.Compare(b.creature, a.creature))
}

// creatureModel is all that has happened, from which every board is worked out the slow way.
type creatureModel struct {
	races   []modelRace
	season  int
	classes map[string]string
	// unread is what the feed must hold past cursor.
	unread []string
	cursor any
}

// board returns the times on a track, or without one the wins.
func (m *creatureModel) board(track, class string) (board []standing) {
	for _, creature := range modelCreatures {
		var times []int
		wins := 0
		for _, race := range m.races {
			i := slices.IndexFunc(race.rides, func(r ride) bool { return r.creature == creature && r.position > 0 })
			if i < 0 {
				continue
			}
			if strings.EqualFold(race.track, track) && race.rides[i].timeMs > 0 {
				times = append(times, race.rides[i].timeMs)
			}
			beaten := slices.ContainsFunc(race.rides, func(r ride) bool { return r.position > 0 && r.position < race.rides[i].position })
			rated := slices.ContainsFunc(race.rides, func(r ride) bool { return r.creature != "" && r.creature != creature })
			if rated && !beaten && race.season == m.season {
				wins++
			}
		}
		switch held := m.classes[creature]; {
		case class != "" && class != held:
		case track == "" && wins > 0:
			board = append(board, standing{creature, held, wins, wins})
		case len(times) > 0:
			board = append(board, standing{creature, held, slices.Min(times), -slices.Min(times)})
		}
	}
	slices.SortFunc(board, aheadOf)
	return board
}

func printStandings(board, part []standing) string {
	lines := make([]string, len(part))
	for i, s := range part {
		lines[i] = fmt.Sprint(1+slices.IndexFunc(board, func(o standing) bool { return o.merit == s.merit }), " ", s.creature, " ", s.score, " ", s.class)
	}
	return strings.Join(lines, ", ")
}

// drawResults gives creatures results whose times fall as races go by, so that the boards keep moving.
func (m *creatureModel) drawResults(t *rapid.T, creatures []string) (rides []ride) {
	for _, creature := range creatures {
		r := ride{creature: creature, position: rapid.SampledFrom([]int{1, 2, 3, 0}).Draw(t, "position")}
		if slower := rapid.IntRange(0, 3).Draw(t, "slower"); slower < 3 {
			r.timeMs = 5000 - len(m.races)/8 + slower
		}
		rides = append(rides, r)
	}
	return rides
}

// record adds a race, and wants a highlight of it exactly if it lowers its track's best time.
func (m *creatureModel) record(t *rapid.T, l *league, owners map[string]string, race modelRace) {
	id, before := fmt.Sprint(len(m.races)), m.board(race.track, "")
	l.Record(ridden(owners, id, race.track, race.rides...))
	m.races, m.unread = append(m.races, race), append(m.unread, "RACE_FINISHED "+id+" null")

	var got, want []int
	if after := m.board(race.track, ""); len(after) > 0 && (len(before) == 0 || after[0].score < before[0].score) {
		want = append(want, after[0].score)
	}
	for _, h := range l.Must(`{ highlights(first: 10) { nodes { kind race { id } timeMs } } }`, nil).Get("highlights.nodes").List() {
		if h.Get("kind").String() == "TRACK_RECORD" && h.Get("race.id").String() == id {
			got = append(got, h.Get("timeMs").Int())
		}
	}
	equal(t, "the track records of race "+id, fmt.Sprint(got), fmt.Sprint(want))
}

// checkFeed resumes from the cursor, and wants each race and correction since then once, in order.
func (m *creatureModel) checkFeed(t *rapid.T, l *league) {
	var got []string
	const query = `query($after: String) { feed(first: 100, after: $after) { nodes { cursor kind race { id } correction { id } } } }`
	for _, item := range l.Must(query, vars{"after": m.cursor}).Get("feed.nodes").List() {
		if kind := item.Get("kind").String(); kind == "RACE_FINISHED" || kind == "CORRECTION_APPLIED" {
			got = append(got, kind+" "+item.Get("race.id").String()+" "+item.Get("correction.id").String())
		}
		m.cursor = item.Get("cursor").String()
	}
	equal(t, "the feed", strings.Join(got, ", "), strings.Join(m.unread, ", "))
	m.unread = nil
}

// act records a race, and now and then corrects one of the latest or ends the season.
func (m *creatureModel) act(t *rapid.T, l *league, owners map[string]string) {
	field := rapid.SliceOfNDistinct(rapid.SampledFrom(append([]string{""}, modelCreatures...)), 2, 4, rapid.ID).Draw(t, "field")
	race := modelRace{rapid.SampledFrom([]string{"Dunes", "dunes", "DUNES", "Marsh"}).Draw(t, "track"), m.season, m.drawResults(t, field)}
	m.record(t, l, owners, race)

	n := len(m.races)
	switch i := max(0, n-rapid.IntRange(1, 5).Draw(t, "back")); {
	case n%16 == 0:
		l.Correct(apitest.VoidRaces, apitest.Correction(fmt.Sprint(n), vars{"races": []string{fmt.Sprint(i)}}))
		m.races[i].rides = nil
		m.unread = append(m.unread, fmt.Sprint("CORRECTION_APPLIED null ", n))
	case n%16 == 8:
		var creatures []string
		for _, r := range m.races[i].rides {
			creatures = append(creatures, r.creature)
		}
		m.races[i].rides = m.drawResults(t, creatures)
		var results []vars
		for _, r := range m.races[i].rides {
			results = append(results, r.result())
		}
		l.Correct(apitest.AmendRace, apitest.Correction(fmt.Sprint(n), vars{"race": fmt.Sprint(i), "results": results}))
		m.unread = append(m.unread, fmt.Sprint("CORRECTION_APPLIED null ", n))
	case n%30 == 0:
		l.Clock.Advance(56 * apitest.Day)
		m.season++
	}

	var asked []string
	for i, creature := range modelCreatures {
		asked = append(asked, fmt.Sprintf("c%d: creature(id: %q) { class }", i, creature))
	}
	classes := l.Must("{"+strings.Join(asked, " ")+"}", nil)
	for i, creature := range modelCreatures {
		m.classes[creature] = classes.Get(fmt.Sprintf("c%d.class", i)).String()
	}
}

func TestEveryReadOfACreaturesBoardAndOfTheFeedAgreesWithTheRaces(t *testing.T) {
	keepFeed := func(c *server.Config) { c.FeedRetention = 36500 * apitest.Day }
	// Creatures gain their class one after another, over most of the test.
	l := start(t, keepFeed, apitest.Rules(func(r *domain.Rules) { r.Racing.Classes.HomologationFinishes = 12 }))
	owners, m := l.stable(modelCreatures...), &creatureModel{classes: map[string]string{}}
	// The league and the cursors carry over from case to case, so that cursors outlive their rows.
	cursors := map[string]map[string]standing{}

	rapid.Check(t, func(t *rapid.T) {
		m.act(t, l, owners)
		m.checkFeed(t, l)
		l.drain()
		for _, track := range []string{"Dunes", ""} {
			input, class, period := timesOn(track), rapid.SampledFrom([]string{"", "I"}).Draw(t, "class"), 0
			if track == "" {
				input, period = winners, m.season
			}
			if class != "" {
				input = inClass(input, class)
			}
			key := fmt.Sprint(input, period)
			if cursors[key] == nil {
				cursors[key] = map[string]standing{}
			}
			checkCreatureBoard(t, l, input, m.board(track, class), cursors[key])
		}
	})
	l.agrees(l.pilotsRanked())
}

// pilotsRanked returns how many pilots the races have settled.
func (l *league) pilotsRanked() int { return l.read(pilots, "size").Get("size").Int() }

func checkCreatureBoard(t *rapid.T, l *league, input vars, board []standing, cursors map[string]standing) {
	page, args := board, ""
	for i, argument := range []string{"before", "after"} {
		if len(cursors) > 0 && rapid.Bool().Draw(t, argument) {
			cursor := rapid.SampledFrom(slices.Sorted(maps.Keys(cursors))).Draw(t, "cursor")
			args += fmt.Sprintf("%s: %q, ", argument, cursor)
			page = slices.DeleteFunc(slices.Clone(page), func(s standing) bool { return aheadOf(s, cursors[cursor]) != 2*i-1 })
		}
	}
	if count := rapid.IntRange(1, len(modelCreatures)).Draw(t, "count"); rapid.Bool().Draw(t, "forward") {
		args, page = fmt.Sprint(args, "first: ", count), page[:min(count, len(page))]
	} else {
		args, page = fmt.Sprint(args, "last: ", count), page[max(0, len(page)-count):]
	}
	who, radius := rapid.SampledFrom(modelCreatures).Draw(t, "who"), rapid.IntRange(0, 3).Draw(t, "radius")
	var around []standing
	entry := "null"
	if at := slices.IndexFunc(board, func(s standing) bool { return s.creature == who }); at >= 0 {
		around, entry = board[max(0, at-radius):min(len(board), at+radius+1)], fmt.Sprint(board[at].score)
	}

	const row = "rank creatureId score class"
	got := l.tryCreatures(input, fmt.Sprintf(`size all: entries { nodes { %[1]s } } entries(%[2]s) { nodes { %[1]s } edges { cursor } }
		entry(creature: %[3]q) { score } around(creature: %[3]q, radius: %[4]d) { %[1]s }`, row, args, who, radius)).Data.Get("board")
	equal(t, "size", got.Get("size").Int(), len(board))
	for field, want := range map[string][]standing{"all.nodes": board, "entries.nodes": page, "around": around} {
		equal(t, fmt.Sprint(input, field, args), rows(got.Get(field), strings.Fields(row)...), printStandings(board, want))
	}
	equal(t, "entry", got.Get("entry.score").String(), entry)
	for i, cursor := range got.Get("entries.edges").Strings("cursor") {
		cursors[cursor] = page[i]
	}
}
