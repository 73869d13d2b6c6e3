package domain

import (
	"time"

	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
)

// Standings is all that the boards hold about one player. It is the zero value
// for a player who is on none.
type Standings struct {
	Row    BoardRow
	Places []Place
	// Until is when time alone next changes these standings, so that they must be
	// worked out again. The end of a season or month does not count as a change,
	// since the next one has boards of its own.
	Until time.Time
}

// BoardRow is what a board shows of a player beside the score.
type BoardRow struct {
	Pseudonym, Country, Club string
	EarnedGrade              racing.Grade
	// Tier is that of the overall quiz rating.
	Tier quiz.Tier
}

// Place is a player's score on one board.
type Place struct {
	Board Board
	Score float64
}

// Standings returns the boards that a player is on at t. A marque's board is
// among them whether it is open or not. Tournaments are left out.
func (r Rules) Standings(p *Player, t time.Time) Standings {
	return r.StandingsWith(p, nil, t)
}

// StandingsWith is [Rules.Standings] for a player who has places in tournaments.
func (r Rules) StandingsWith(p *Player, tournaments []Place, t time.Time) Standings {
	var s Standings
	if !p.Public() {
		return s
	}

	if pilot := r.Racing.Pilot(p.License, t); r.Racing.Ranked(pilot) {
		s.enter(r.PilotsBoard(pilot.AsOf), pilot.Rating, p)
		s.Places = append(s.Places, Place{r.DivisionBoard(pilot.Division(), pilot.AsOf), pilot.Rating})
		s.lastUntil(r.pilotLapses(p.License, pilot.Season))
	}

	if absent, on := r.Quiz.OnBoard(p.Quiz, t); on {
		s.enter(QuizBoard(), r.Quiz.Overall(p.Quiz).Value, p)
		for _, m := range r.Quiz.RankedMarques(p.Quiz) {
			s.Places = append(s.Places, Place{MarqueBoard(m.Marque), m.Rating.Value})
		}
		// The node that rated the round may be in the new month a moment before us.
		asOf := latest(t, p.Quiz.LastAnswerAt)
		if gain, played := r.Quiz.MonthlyGain(p.Quiz, asOf); played {
			s.Places = append(s.Places, Place{MonthlyGainBoard(asOf), gain})
		}
		s.lastUntil(absent)
	}

	if s.Places = append(s.Places, tournaments...); len(s.Places) > 0 {
		s.Row = BoardRow{
			Pseudonym: p.Pseudonym, Country: p.Country, Club: p.Club,
			EarnedGrade: p.License.Grade, Tier: r.Quiz.Tier(r.Quiz.Overall(p.Quiz)),
		}
	}
	return s
}

// pilotLapses returns when to take a ranked pilot who races no more off the
// boards. Removing those who stay ranked until the season's end only frees
// memory, so it is spread over the next season and not all done at its start.
func (r Rules) pilotLapses(l racing.License, season int) time.Time {
	until := r.Racing.RankedUntil(l)
	if until.Before(r.Racing.Season.End(season)) {
		return until
	}
	return latest(until, l.LastRaceAt.Add(r.Racing.Season.Length))
}

// enter puts a player on a whole board, and on those of their country and club.
func (s *Standings) enter(whole Board, score float64, p *Player) {
	s.Places = append(s.Places, Place{whole, score})
	if p.Country != "" {
		s.Places = append(s.Places, Place{whole.narrowed(ByCountry, p.Country), score})
	}
	if p.Club != "" {
		s.Places = append(s.Places, Place{whole.narrowed(ByClub, FoldName(p.Club)), score})
	}
}

func (s *Standings) lastUntil(t time.Time) {
	if s.Until.IsZero() || t.Before(s.Until) {
		s.Until = t
	}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
