package league

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// witnessesPerPage bounds the players whose rounds are in memory at once.
const witnessesPerPage = 50

// A quizRepair voids a question, or takes that back. It recounts each player who has seen it.
type quizRepair struct {
	league   *League
	progress *progress
	ruleSets map[postgres.RuleSet]*domain.Rules
	// assumable holds a difficulty for every question, and assumed those that were needed.
	assumable, assumed map[string]float64

	witnesses map[domain.PlayerID]witness
	players   []domain.Player
	changes   []domain.RatingChange
}

// A witness is a player as they were last recounted.
type witness struct {
	postgres.Witness
	// rounds are those that the correction changes. Was and is are the recounts before and after.
	rounds  []*domain.Round
	was, is quiz.Progress
}

func (l *League) newQuizRepair(ctx context.Context, from postgres.Reader, p *progress) (_ *quizRepair, err error) {
	r := &quizRepair{league: l, progress: p, assumed: map[string]float64{}}
	if p.correction.Kind == domain.VoidQuestion {
		if err := checkVoidable(ctx, from, p.correction.Question); err != nil {
			return nil, err
		}
	}
	r.assumable, err = from.AssumedDifficulties(ctx)
	// Answers that arrive while the question is voided store no difficulty, and a revert will need one.
	r.assumed[p.correction.Question] = r.assumable[p.correction.Question]
	return r, err
}

func (r *quizRepair) catchUp(ctx context.Context, from postgres.Reader, _ int64) (int, error) {
	all, err := from.Witnesses(ctx, r.progress.correction.Question)
	if err != nil {
		return 0, err
	}
	known, played := r.witnesses, []postgres.Witness(nil)
	r.witnesses = make(map[domain.PlayerID]witness, len(all))
	for _, w := range all {
		if old := known[w.Player]; old.Witness == w && w.ActiveAt.IsZero() {
			r.witnesses[w.Player] = old
		} else {
			played = append(played, w)
		}
	}

	for page := range slices.Chunk(played, witnessesPerPage) {
		rounds, err := from.RoundsOf(ctx, each(page, func(w postgres.Witness) domain.PlayerID { return w.Player }))
		if err != nil {
			return 0, err
		}
		if r.ruleSets, err = from.RuleSets(ctx); err != nil {
			return 0, err
		}
		for _, w := range page {
			r.witnesses[w.Player] = r.recount(w, rounds[w.Player])
		}
		if err := r.progress.reach(ctx, len(r.witnesses), len(all)); err != nil {
			return 0, err
		}
	}
	return len(played), nil
}

func (r *quizRepair) recount(seen postgres.Witness, rounds []*domain.Round) witness {
	counter := recount.Quiz{
		Rules: func(id postgres.RuleSet) *quiz.Rules { return &r.ruleSets[id].Quiz },
		Assumed: func(question string) float64 {
			r.assumed[question] = r.assumable[question]
			return r.assumed[question]
		},
	}
	w, c := witness{Witness: seen, was: counter.Progress(rounds)}, r.progress.correction
	for _, round := range rounds {
		if c.Reverts == 0 && recount.Void(round, c.Question, c.Number) || c.Reverts != 0 && recount.Restore(round, c.Reverts) {
			w.rounds = append(w.rounds, round)
		}
	}
	if w.rounds == nil {
		return witness{Witness: seen}
	}
	w.is = counter.Progress(rounds)
	return w
}

func (r *quizRepair) compare(ctx context.Context, from postgres.Reader) (found effects, _ error) {
	maps.DeleteFunc(r.witnesses, func(_ domain.PlayerID, w witness) bool { return w.rounds == nil })
	rules, now := &r.league.rules.Quiz, r.league.now()
	for ids := range slices.Chunk(slices.Collect(maps.Keys(r.witnesses)), playersPerPage) {
		players, err := from.Players(ctx, ids)
		if err != nil {
			return found, err
		}
		for id, p := range players {
			before := p.Quiz
			p.Quiz = recount.Shift(rules, before, r.witnesses[id].was, r.witnesses[id].is)
			for _, m := range rules.Differences(before, p.Quiz) {
				if !noticeable(m.Before, m.After) {
					continue
				}
				if m.Marque == "" {
					found.moves = append(found.moves, domain.Move{Player: id, Before: m.Before, After: m.After})
				}
				p.Sequence++
				r.changes = append(r.changes, domain.RatingChange{
					Player: id, Sequence: p.Sequence, Discipline: domain.Quiz, Marque: m.Marque, At: now, Correction: true,
					Before: m.Before, After: m.After, TierBefore: m.TierBefore, TierAfter: m.TierAfter, Private: !m.Public() || m.TierAfter == quiz.NoTier,
				})
			}
			r.players = append(r.players, p)
		}
	}
	return found, nil
}

func (r *quizRepair) store(ctx context.Context, tx *postgres.Tx) error {
	if err := r.storeQuestion(ctx, tx); err != nil {
		return err
	}
	tx.AssumeDifficulties(ctx, r.assumed)
	tx.SaveProgress(ctx, r.players, r.changes)
	for _, w := range r.witnesses {
		for _, round := range w.rounds {
			tx.SaveRound(ctx, round)
		}
	}
	return nil
}

func (r *quizRepair) storeQuestion(ctx context.Context, tx *postgres.Tx) error {
	c := r.progress.correction
	q, err := tx.LockQuestion(ctx, c.Question)
	switch {
	case err != nil:
		return err
	case c.Reverts == 0:
		tx.KeepQuestionWas(ctx, c.Number, postgres.QuestionWas{Retired: q.Retired, Difficulty: q.Difficulty.Logits, Weight: q.Difficulty.Weight})
		q.Retired, q.VoidedBy, q.Difficulty = true, c.Number, r.league.rules.Quiz.StartingDifficulty(q.Estimate)
	case q.VoidedBy == c.Reverts: // Otherwise the question has been edited since, and that stands.
		was, err := tx.QuestionWas(ctx, c.Reverts)
		if err != nil {
			return err
		}
		q.Retired, q.VoidedBy, q.Difficulty = was.Retired, 0, quiz.Difficulty{Logits: was.Difficulty, Weight: was.Weight}
	}
	return tx.ResetQuestion(ctx, q)
}
