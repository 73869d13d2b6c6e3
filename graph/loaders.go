package graph

import (
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/account"
	"github.com/pitboard/pitboard/domain/contest"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/recount"
	"github.com/pitboard/pitboard/domain/ring"
	"github.com/pitboard/pitboard/leaderboard"
	"github.com/pitboard/pitboard/server/league/corrections"
)

// loaders holds a loader for each thing that a list's rows can ask for, so that
// the statements for a page do not grow with its rows.
type loaders struct {
	player       *loader[domain.PlayerID, *domain.Player]
	byPseudonym  *loader[string, *domain.Player]
	byExternalID *loader[string, *domain.Player]
	priorChange  *loader[domain.ChangeID, *domain.RatingChange]
	change       *loader[domain.ChangeID, *domain.RatingChange]
	race         *loader[string, *paddock.Race]
	lateRace     *loader[string, *paddock.Race]
	creature     *loader[string, *paddock.Creature]
	moderation   *loader[domain.PlayerID, *account.Moderation]
	formerNames  *loader[domain.PlayerID, *[]string]

	honors        *loader[domain.PlayerID, *racing.Honors]
	racedOnlyBots *loader[domain.PlayerID, *bool]

	history       *loader[domain.Page[domain.History, int32], []domain.RatingChange]
	owned         *loader[domain.Page[domain.PlayerID, string], []paddock.Creature]
	recordEntries *loader[domain.Page[string, int32], []paddock.RecordEntry]
	bestTimes     *loader[domain.Page[string, string], []paddock.RecordEntry]
	trackRace     *loader[paddock.OnTrack, *string]

	contest         *loader[contest.ID, *contest.Contest]
	keptContest     *loader[contest.ID, *contest.Contest]
	holds           *loader[struct{}, map[contest.ID][]contest.Hold]
	tournamentRaces *loader[domain.Page[contest.ID, paddock.RaceCursor], []paddock.Race]
	trialRace       *loader[contest.Competitor, *string]
	seasonTrophies  *loader[domain.Page[int32, contest.Key], []contest.Trophy]
	pilotTrophies   *loader[domain.Page[domain.PlayerID, int32], []contest.Trophy]

	question      *loader[string, *quiz.Question]
	marque        *loader[string, *quiz.Marque]
	ownRound      *loader[play.OwnRound, *play.Round]
	currentRounds *loader[domain.PlayerID, *play.CurrentRounds]
	quizPlayer    *loader[domain.PlayerID, *domain.Player]
	unseenFacts   *loader[play.FactPool, int32]
	unseenInDaily *loader[domain.PlayerID, *int32]
	streak        *loader[domain.PlayerID, quiz.Streak]
	rounds        *loader[domain.Page[play.History, int64], []*play.Round]
	daily         *loader[time.Time, *play.Daily]
	challenge     *loader[string, *play.Challenge]
	challengeOf   *loader[string, *string]
	attempt       *loader[play.Attempt, *string]
	shown         *loader[string, bool]
	tally         *loader[string, quiz.Tally]
	reportCount   *loader[string, *int32]
	reports       *loader[domain.Page[string, int64], []play.QuestionReport]

	correction        *loader[string, *recount.Correction]
	moves             *loader[domain.Page[int64, int32], []recount.Move]
	correctedRaces    *loader[domain.Page[int64, string], []paddock.Race]
	paidRaces         *loader[domain.Page[int64, string], []paddock.Race]
	raceChange        *loader[corrections.CorrectedRace, recount.Change]
	recordCorrections *loader[domain.Page[string, int32], []paddock.RecordCorrection]
	linkedIssuers     *loader[domain.PlayerID, *[]string]
	lastCorrection    *loader[string, *paddock.RecordCorrection]

	rings       *loader[struct{}, []ring.Ring]
	rank        *loader[leaderboard.RankQuery, int]
	gradeShares *loader[struct{}, map[racing.Grade]float64]
	caughtUp    *loader[struct{}, struct{}]
}

func newLoaders(cfg Config) loaders {
	league := cfg.League
	return loaders{
		player:       gathered(byKey(league.Players.ByID)),
		byPseudonym:  byKey(league.Players.ByPseudonym),
		byExternalID: byKey(league.Accounts.ByExternalID),
		priorChange:  byKey(league.Players.PriorChanges),
		change:       byKey(league.Players.Changes),
		race:         byKey(league.Races.ByID),
		lateRace:     byKey(league.Corrections.Foreseen),
		creature:     byKey(league.Creatures.ByID),
		moderation:   byKey(league.Accounts.Moderations),
		formerNames:  byKey(league.Accounts.FormerNames),

		honors:        byKey(league.Races.Honors),
		racedOnlyBots: byKey(league.Races.RacedOnlyBots),

		history:       inOrder(league.Players.Histories),
		owned:         inOrder(league.Creatures.Owned),
		recordEntries: inOrder(league.Creatures.RecordEntries),
		bestTimes:     inOrder(league.Creatures.BestTimes),
		trackRace:     byKey(league.Creatures.BestRaces),

		contest:         gathered(byKey(league.Contests.ByID)),
		keptContest:     byKey(league.Contests.Kept),
		holds:           single(league.Standings.Holds),
		tournamentRaces: inOrder(league.Races.OfTournaments),
		trialRace:       byKey(league.Tournaments.BestRaces),
		seasonTrophies:  inOrder(league.Standings.SeasonTrophies),
		pilotTrophies:   inOrder(league.Standings.PilotTrophies),

		question:      byKey(league.Bank.Questions),
		marque:        byKey(league.Bank.Marques),
		ownRound:      byKey(league.Rounds.Own),
		currentRounds: byKey(league.Rounds.Current),
		quizPlayer:    byKey(league.Rounds.Players),
		unseenFacts:   inOrder(league.Bank.UnseenFacts),
		unseenInDaily: byKey(league.Bank.UnseenInDaily),
		streak:        inOrder(league.Rounds.Streaks),
		rounds:        inOrder(league.Rounds.Histories),
		daily:         inOrder(league.Bank.Dailies),
		challenge:     byKey(league.Rounds.Challenges),
		challengeOf:   byKey(league.Rounds.ChallengesOf),
		attempt:       byKey(league.Rounds.Attempts),
		shown:         inOrder(league.Bank.Shown),
		tally:         inOrder(league.Bank.Tallies),
		reportCount:   byKey(league.Rounds.ReportCounts),
		reports:       inOrder(league.Rounds.WaitingReports),

		correction:        byKey(league.Corrections.ByID),
		moves:             inOrder(league.Corrections.Moves),
		correctedRaces:    inOrder(league.Corrections.Races),
		paidRaces:         inOrder(league.Corrections.PaidRaces),
		raceChange:        inOrder(league.Corrections.Changes),
		recordCorrections: inOrder(league.Creatures.RecordCorrections),
		linkedIssuers:     byKey(league.Accounts.LinkedIssuers),
		lastCorrection:    byKey(league.Creatures.LastRecordCorrections),

		rings:       single(league.RaceLog.SuspectedRings),
		rank:        gathered(inOrder(cfg.Boards.Ranks)),
		gradeShares: single(cfg.Boards.GradeShares),
		caughtUp:    single(awaitBoards(cfg.Boards)),
	}
}
