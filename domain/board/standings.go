package board

import (
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
)

// PlayerResults is all that decides where a player stands.
type PlayerResults struct {
	// Player has only the fields that [StandingsOf] reads. Any other must be added to the projection's loader.
	domain.Player
	// Tournaments holds the player's total in each that is running, in a fixed order.
	Tournaments []Standing
}

// PlayerStandings is all that the boards hold about one player. It is the zero value
// for a player who is on none.
type PlayerStandings struct {
	Row       Row
	Standings []Standing
	// DueAt is when time alone next changes these standings, so that they must be
	// worked out again. The end of a season or month does not count as a change,
	// since the next one has boards of its own.
	DueAt time.Time
}

// Row is what a board shows of a player beside the score.
type Row struct {
	Pseudonym, Country, Club string
	EarnedGrade              racing.Grade
	// Tier is that of the overall quiz rating.
	Tier quiz.Tier
}

// StandingsOf returns the boards that a player is on at t, in a fixed order. A
// marque's board is among them whether it is open or not.
func StandingsOf(r *domain.Rules, p *PlayerResults, t time.Time) (s PlayerStandings) {
	if !p.Public() {
		return s
	}

	if pilot := r.Racing.Pilot(p.License, t); r.Racing.Ranked(pilot) {
		s.enterWithGroups(OfPilots(r, pilot.AsOf), pilot.Rating, p)
		s.enter(OfDivision(r, pilot.Division(), pilot.AsOf), pilot.Rating)
		s.dueBy(pilotLapses(r, p.License, pilot.Season))
	}

	if absent, on := r.Quiz.OnBoard(p.Quiz, t); on {
		s.enterWithGroups(OfQuiz(), r.Quiz.Overall(p.Quiz).Value, p)
		for _, m := range r.Quiz.RankedMarques(p.Quiz) {
			s.enter(OfMarque(m.Marque), m.Rating.Value)
		}
		// The node that rated the round may be in the new month a moment before us.
		asOf := latest(t, p.Quiz.LastAnswerAt)
		if gain, played := r.Quiz.MonthlyGain(p.Quiz, asOf); played {
			s.enterWithGroups(Whole(r, MonthlyGain, asOf), gain, p)
		}
		s.dueBy(absent)
	}

	s.Standings = append(s.Standings, p.Tournaments...)

	if len(s.Standings) > 0 {
		s.Row = Row{
			Pseudonym: p.Pseudonym, Country: p.Country, Club: p.Club,
			EarnedGrade: p.License.Grade, Tier: r.Quiz.Tier(r.Quiz.Overall(p.Quiz)),
		}
	}
	return s
}

// pilotLapses returns when to take a ranked pilot who races no more off the
// boards. Removing those who stay ranked until the season's end only frees
// memory, so it is spread over the next season and not all done at its start.
func pilotLapses(r *domain.Rules, l racing.License, season int) time.Time {
	until := r.Racing.RankedUntil(l)
	if until.Before(r.Racing.Season.End(season)) {
		return until
	}
	return latest(until, l.LastRaceAt.Add(r.Racing.Season.Length))
}

func (s *PlayerStandings) enter(board Board, score float64) {
	s.Standings = append(s.Standings, Standing{board, score})
}

// enterWithGroups puts a player on a whole board, and on those of their country and club.
func (s *PlayerStandings) enterWithGroups(whole Board, score float64, p *PlayerResults) {
	s.enter(whole, score)
	if p.Country != "" {
		s.enter(whole.narrowed(ByCountry, p.Country), score)
	}
	if p.Club != "" {
		s.enter(whole.narrowed(ByClub, domain.FoldName(p.Club)), score)
	}
}

func (s *PlayerStandings) dueBy(t time.Time) {
	if s.DueAt.IsZero() || t.Before(s.DueAt) {
		s.DueAt = t
	}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
