package graph

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/leaderboard"
)

// loaders holds a loader for each thing that a list's rows can ask for, so that
// the statements for a page do not grow with its rows.
type loaders struct {
	player       *loader[domain.PlayerID, *domain.Player]
	byPseudonym  *loader[string, *domain.Player]
	byExternalID *loader[string, *domain.Player]
	change       *loader[domain.ChangeID, *domain.RatingChange]
	race         *loader[string, *domain.Race]
	creature     *loader[string, *domain.Creature]

	history        *loader[domain.Page[domain.History, int32], []domain.RatingChange]
	seasonTrophies *loader[domain.Page[int32, int32], []domain.Trophy]
	pilotTrophies  *loader[domain.Page[domain.PlayerID, int32], []domain.Trophy]
	owned          *loader[domain.Page[domain.PlayerID, string], []domain.Creature]
	recordEntries  *loader[domain.Page[string, int32], []domain.RecordEntry]
	bestTimes      *loader[domain.Page[string, string], []domain.RecordEntry]

	question      *loader[string, *quiz.Question]
	marque        *loader[string, *quiz.Marque]
	ownRound      *loader[domain.OwnRound, *domain.Round]
	currentRounds *loader[domain.PlayerID, *domain.CurrentRounds]
	quizPlayer    *loader[domain.PlayerID, *domain.Player]
	unseenFacts   *loader[domain.FactPool, int32]

	rank        *loader[leaderboard.RankQuery, int]
	gradeShares *loader[struct{}, map[racing.Grade]float64]
}

func newLoaders(cfg Config) loaders {
	record := cfg.Record
	return loaders{
		player:       byKey(record.Players),
		byPseudonym:  byKey(record.PlayersByPseudonym),
		byExternalID: byKey(record.PlayersByExternalID),
		change:       byKey(record.RatingChanges),
		race:         byKey(record.Races),
		creature:     byKey(record.Creatures),

		history:        inOrder(record.Histories),
		seasonTrophies: inOrder(record.SeasonTrophies),
		pilotTrophies:  inOrder(record.PilotTrophies),
		owned:          inOrder(record.OwnedCreatures),
		recordEntries:  inOrder(record.RecordEntries),
		bestTimes:      inOrder(record.BestTimes),

		question:      byKey(record.Questions),
		marque:        byKey(record.Marques),
		ownRound:      byKey(record.OwnRounds),
		currentRounds: byKey(record.CurrentRounds),
		quizPlayer:    byKey(record.QuizPlayers),
		unseenFacts:   inOrder(record.UnseenFacts),

		rank: inOrder(cfg.Boards.Ranks),
		gradeShares: inOrder(func(ctx context.Context, _ []struct{}) ([]map[racing.Grade]float64, error) {
			shares, err := cfg.Boards.GradeShares(ctx)
			return []map[racing.Grade]float64{shares}, err
		}),
	}
}
