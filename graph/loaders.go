package graph

import (
	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/ring"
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
	tournament   *loader[string, *domain.Tournament]
	moderation   *loader[domain.PlayerID, *domain.Moderation]

	honors        *loader[domain.PlayerID, *racing.Honors]
	racedOnlyBots *loader[domain.PlayerID, *bool]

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
	tally         *loader[string, quiz.Tally]
	reportCount   *loader[string, *int32]
	reports       *loader[domain.Page[string, int64], []domain.QuestionReport]

	correction        *loader[string, *domain.Correction]
	moves             *loader[domain.Page[int64, int32], []domain.Move]
	correctedRaces    *loader[domain.Page[int64, string], []domain.Race]
	paidRaces         *loader[domain.Page[int64, string], []domain.Race]
	recordCorrections *loader[domain.Page[string, int32], []domain.RecordCorrection]
	linkedIssuers     *loader[domain.PlayerID, *[]string]
	lastCorrection    *loader[string, *domain.RecordCorrection]

	rings       *loader[struct{}, []ring.Ring]
	rank        *loader[leaderboard.RankQuery, int]
	gradeShares *loader[struct{}, map[racing.Grade]float64]
	caughtUp    *loader[struct{}, struct{}]
}

func newLoaders(cfg Config) loaders {
	league := cfg.Record
	return loaders{
		player:       gathered(byKey(league.Players)),
		byPseudonym:  byKey(league.PlayersByPseudonym),
		byExternalID: byKey(league.PlayersByExternalID),
		change:       byKey(league.RatingChanges),
		race:         byKey(league.Races),
		creature:     byKey(league.Creatures),
		tournament:   byKey(league.Tournaments),
		moderation:   byKey(league.Moderations),

		honors:        byKey(league.Honors),
		racedOnlyBots: byKey(league.RacedOnlyBots),

		history:        inOrder(league.Histories),
		seasonTrophies: inOrder(league.SeasonTrophies),
		pilotTrophies:  inOrder(league.PilotTrophies),
		owned:          inOrder(league.OwnedCreatures),
		recordEntries:  inOrder(league.RecordEntries),
		bestTimes:      inOrder(league.BestTimes),

		question:      byKey(league.Questions),
		marque:        byKey(league.Marques),
		ownRound:      byKey(league.OwnRounds),
		currentRounds: byKey(league.CurrentRounds),
		quizPlayer:    byKey(league.QuizPlayers),
		unseenFacts:   inOrder(league.UnseenFacts),
		tally:         inOrder(league.Tallies),
		reportCount:   byKey(league.ReportCounts),
		reports:       inOrder(league.WaitingReports),

		correction:        byKey(league.Corrections),
		moves:             inOrder(league.Moves),
		correctedRaces:    inOrder(league.CorrectedRaces),
		paidRaces:         inOrder(league.PaidRaces),
		recordCorrections: inOrder(league.RecordCorrections),
		linkedIssuers:     byKey(league.LinkedIssuers),
		lastCorrection:    byKey(league.LastRecordCorrections),

		rings:       single(ringSearch(league)),
		rank:        gathered(inOrder(cfg.Boards.Ranks)),
		gradeShares: single(cfg.Boards.GradeShares),
		caughtUp:    single(awaitBoards(cfg.Boards)),
	}
}
