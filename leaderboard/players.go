package leaderboard

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/board"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/leaderboard/internal/engine"
)

// PlayerEntry is one row of a players' board.
type PlayerEntry struct {
	Player domain.PlayerID
	// Rank is shared by equal scores: 1, 2, 2, 4.
	Rank  int
	Score float64
	// Percentile is the share of the board with a lower score, from 0 to 100.
	Percentile float64
	Pseudonym  string
	// Country and Club are empty unless the player chose one.
	Country, Club string
	// Grade or else Tier is set, as the board's [board.Badge] says.
	Grade racing.Grade
	Tier  quiz.Tier
}

// Players returns the ranking on a board of players.
func (b *Boards) Players(chosen board.Board) Ranking[domain.PlayerID, PlayerEntry] {
	if chosen.Ended {
		return ended{b, chosen, chosen.Table()}
	}
	badge, view := chosen.Kind.Terms().Badge, engine.View{Board: chosen.Key(), ScoreInRow: chosen.Kind == board.Pilots}
	// The best of the whole pilots' board wear C6 on every board.
	if seats := b.rules.Racing.Grades.Seats; badge == board.BadgeGrade && seats > 0 {
		pilots := board.OfPilots(&b.rules, b.now())
		if chosen.Kind == board.Pilots {
			pilots = chosen.Whole()
		}
		view.Leaders = engine.Leaders{Board: pilots.Key(), Count: seats, Score: func(packed string) (float64, bool) {
			for first, score := range unpack(board.Row{}, packed) {
				return score, first == pilots
			}
			return 0, false
		}}
	}
	return live[domain.PlayerID, PlayerEntry]{
		engine: b.players, view: view, member: PlayerMember,
		row: func(e engine.Entry) PlayerEntry { return b.playerEntry(e, badge) },
	}
}

func (b *Boards) playerEntry(e engine.Entry, badge board.Badge) PlayerEntry {
	row := parseRow(e.Row)
	entry := PlayerEntry{
		Player: playerOf(e.Member), Rank: e.Rank, Score: e.Score, Percentile: e.Percentile,
		Pseudonym: row.Pseudonym, Country: row.Country, Club: row.Club,
	}
	switch badge {
	case board.BadgeGrade:
		entry.Grade = row.EarnedGrade.Worn(e.Leader)
	case board.BadgeTierOfScore:
		entry.Tier = b.rules.Quiz.Tier(quiz.Rating{Value: e.Score, Answers: b.rules.Quiz.ProvisionalAnswers})
	case board.BadgeOverallTier:
		entry.Tier = row.Tier
	}
	return entry
}

func (b *Boards) playerFamily() *engine.Family {
	return &engine.Family{
		Kinds: Players.kinds(&b.rules),
		Pause: 25 * time.Millisecond, BatchSize: 500, ScanPage: 1000,
		Describe: func(member string) string { return "player " + playerOf(member).String() },
		Unpack:   unpackScores,
		Tally:    &engine.Tally{Of: earnedGrade, Describe: pilotsOfGrade},
	}
}

// playerSource says where players stand now.
type playerSource struct {
	*Boards
	loader Loader
}

func (b *Boards) playerSource(l Loader) engine.Source { return playerSource{b, l} }

func (s playerSource) Subjects(ctx context.Context, members []string) ([]engine.Subject, error) {
	loaded, err := s.loader.PlayersByID(ctx, slice.Map(members, playerOf))
	return slice.Map(loaded, s.subject), err
}

func (s playerSource) SubjectsAfter(ctx context.Context, member string, limit int) ([]engine.Subject, error) {
	loaded, err := s.loader.PlayersAfter(ctx, playerOf(member), limit)
	return slice.Map(loaded, s.subject), err
}

func (s playerSource) subject(p board.PlayerResults) engine.Subject {
	found := board.StandingsOf(&s.rules, &p, s.now())
	standings, packed := pack(found.Standings)
	return engine.Subject{Member: PlayerMember(p.ID), Row: formatRow(found.Row), Standings: standings, Packed: packed, DueAt: found.DueAt}
}
