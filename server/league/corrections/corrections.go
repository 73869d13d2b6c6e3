// Package corrections voids and amends results, and repairs every rating that follows from them.
//
// A correction is a row, and those that wait are the queue. Every node looks at it, and
// the one that gets hold of the race log runs the first in one transaction. If that
// node dies, PostgreSQL rolls the transaction back, and the next node begins it again.
package corrections

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"log/slog"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/recount"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/audit"
	"github.com/pitboard/pitboard/server/league/bank"
	"github.com/pitboard/pitboard/server/league/players"
	"github.com/pitboard/pitboard/server/league/racelog"
	"github.com/pitboard/pitboard/server/league/races"
)

// Service serves the corrections of one league.
type Service struct {
	db    *pg.Store
	rules *domain.Rules
	// key signs the corrections of Race Records.
	key ed25519.PrivateKey
	log *slog.Logger
}

// New returns the service of a database.
func New(db *pg.Store, rules *domain.Rules, key ed25519.PrivateKey, log *slog.Logger) *Service {
	return &Service{db: db, rules: rules, key: key, log: log}
}

// Correct checks and stores a correction, which then runs in the background.
// Sending one again returns it as it stands, but a finished preview is applied
// by sending it again without Preview.
func (s *Service) Correct(ctx context.Context, request recount.CorrectionRequest) (c recount.Correction, err error) {
	if err := request.Check(); err != nil {
		return c, err
	}
	err = s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		stored, err := byID(ctx, tx.Reader, []string{request.ID})
		if err == nil && request.Through != nil {
			request.Player, err = playerBehind(ctx, tx.Reader, *request.Through)
		}
		if err != nil {
			return err
		}
		if old, repeated := stored[request.ID]; repeated {
			c = old
			named, err := players.ByID(ctx, tx.Reader, []domain.PlayerID{request.Player})
			if err := cmp.Or(err, request.Repeats(old, named[request.Player])); err != nil || request.Preview || !old.Preview {
				return err
			}
			c, err = s.applyPreview(ctx, tx, request, old)
			return err
		}
		c, err = s.create(ctx, tx, request, request.Through != nil)
		return err
	})
	return c, err
}

// create stores a new correction. A strike reaches a deleted player only if that is allowed.
func (s *Service) create(ctx context.Context, tx *pg.Tx, request recount.CorrectionRequest, deletedToo bool) (recount.Correction, error) {
	warrant, _ := staff.WarrantOf(ctx)
	c := recount.Correction{
		KeyID: warrant.Key.ID, Actor: warrant.Key.Name,
		ID: request.ID, Kind: request.Kind, Reason: request.Reason, Preview: request.Preview, RequestedAt: s.db.Now(), Digest: request.Digest(),
		Player: request.Player, Since: request.Since, Question: request.Question, InQuiz: request.InQuiz, Status: recount.CorrectionWaiting,
	}
	field, err := checkSubject(ctx, tx, &request, &c, deletedToo)
	if err != nil {
		return c, err
	}
	unfinished, err := tx.UnfinishedCorrections(ctx, recount.MaxUnfinished)
	if err := cmp.Or(err, domain.CheckCount("", len(unfinished)+1, recount.MaxUnfinished, "corrections that wait")); err != nil {
		return c, err
	}

	if c.Number, err = insert(ctx, tx, c, request); err != nil {
		return c, err
	}
	reach, err := tx.CorrectionReach(ctx, c.Number)
	if err == nil && reach.Races > 0 {
		err = cmp.Or(domain.CheckCount("", int(reach.Races), recount.MaxStruckRaces, "races in a correction"), checkReach(ctx, tx.Reader, reach.FirstRace))
	}
	if err != nil {
		return c, domain.Under(err, "%s", field)
	}
	request.Reason, request.Player = c.Reason, c.Player
	return c, auditCorrection(ctx, tx, request)
}

// insert stores a correction that waits, together with the races that
// it reaches now, and returns its number.
func insert(ctx context.Context, tx *pg.Tx, c recount.Correction, request recount.CorrectionRequest) (int64, error) {
	number, err := tx.CreateCorrection(ctx, queries.CreateCorrectionParams{
		ID: c.ID, Kind: string(c.Kind), Preview: c.Preview, Reason: c.Reason, Digest: c.Digest, RequestedAt: c.RequestedAt,
		Player: int64(c.Player), Since: c.Since, Results: tx.JSON(request.Results), Question: c.Question, Reverts: c.Reverts, Revision: request.Revision,
		InQuiz: c.InQuiz, KeyID: c.KeyID, Actor: c.Actor,
	})
	switch {
	case c.InQuiz: // It reaches no race.
	case c.Player != 0:
		tx.Check(tx.AddStruckRaces(ctx, queries.AddStruckRacesParams{Correction: number, Player: int64(c.Player), Since: c.Since}))
		if !c.Preview {
			tx.Check(tx.NoteStrike(ctx, queries.NoteStrikeParams{ID: int64(c.Player), At: c.RequestedAt}))
		}
	case c.Reverts != 0:
		tx.Check(tx.CopyCorrectionRaces(ctx, queries.CopyCorrectionRacesParams{Correction: number, Original: c.Reverts}))
	default:
		tx.Check(tx.AddCorrectionRaces(ctx, queries.AddCorrectionRacesParams{Correction: number, Races: request.Races}))
	}
	return number, err
}

// checkSubject refuses a correction of something that is unknown or cannot take
// it, and returns the field that names that. It completes a strike, an amendment or a revert.
func checkSubject(ctx context.Context, tx *pg.Tx, request *recount.CorrectionRequest, c *recount.Correction, deletedToo bool) (field string, _ error) {
	switch request.Kind {
	case recount.StrikePlayer:
		return "player", cmp.Or(c.CheckSince(), checkStruck(ctx, tx, c, deletedToo))

	case recount.VoidQuestion:
		return "question", checkVoidable(ctx, tx.Reader, request.Question)

	case recount.RevertCorrection:
		found, err := byID(ctx, tx.Reader, []string{request.Reverts})
		original, exists := found[request.Reverts]
		if !exists {
			return "", cmp.Or(err, domain.Errorf(domain.CodeNotFound, "reverts", "no correction has the id %q; the query corrections lists them", request.Reverts))
		}
		c.Reverts, c.RevertsID, c.Question, c.InQuiz = original.Number, original.ID, original.Question, original.InQuiz
		if err := original.CheckRevert(); err != nil {
			return "reverts", err
		}
		return "reverts", dropReasonOfDeleted(ctx, tx, original, c)

	default:
		stored, err := races.ByID(ctx, tx.Reader, request.Races)
		field = map[recount.CorrectionKind]string{recount.VoidRaces: "races", recount.AmendRace: "race"}[request.Kind]
		if err := cmp.Or(err, request.CheckRaces(stored)); err != nil || request.Kind != recount.AmendRace {
			return field, err
		}
		return field, request.Amend(stored[request.Races[0]])
	}
}

func checkVoidable(ctx context.Context, from pg.Reader, id string) error {
	found, err := bank.Questions(ctx, from, []string{id})
	switch q, exists := found[id]; {
	case err != nil:
		return err
	case !exists:
		return domain.Errorf(domain.CodeNotFound, "question", "no question has the id %q", id)
	case q.VoidedBy != 0:
		return domain.Errorf(domain.CodeConflict, "question", "question %q is voided already", id)
	}
	return nil
}

// checkReach refuses a correction whose first race, by its number, cannot be recounted.
func checkReach(ctx context.Context, from pg.Reader, first int64) error {
	mismatch, err := from.EarlyMismatch(ctx)
	if mismatch != "" && first < racelog.FirstCheckpoint {
		return domain.Errorf(domain.CodeConflict, "", "this reaches races that were rated before the upgrade, and those cannot be corrected: %s. "+
			"Most likely the rules were changed while they were run. Correct only later races; a strike takes since", mismatch)
	}
	return err
}

// auditCorrection logs the request for a correction, with an entry for each thing that it names.
func auditCorrection(ctx context.Context, tx *pg.Tx, request recount.CorrectionRequest) error {
	if request.Preview {
		return nil
	}
	var acts []staff.Act
	after := staff.Facts{"correction": request.ID}
	switch request.Kind {
	case recount.VoidRaces:
		acts = slice.Map(request.Races, func(race string) staff.Act { return staff.Act{Kind: staff.OnRace, Subject: race, After: after} })

	case recount.AmendRace:
		stored, err := races.ByID(ctx, tx.Reader, request.Races)
		if err != nil {
			return err
		}
		race := stored[request.Races[0]]
		after["results"] = request.Results
		acts = append(acts, staff.Act{Kind: staff.OnRace, Subject: race.ID, Before: staff.Facts{"results": race.AmendedResults()}, After: after})

	case recount.StrikePlayer:
		after["since"] = request.Since
		if request.InQuiz {
			after["discipline"] = domain.Quiz
		}
		act, err := actOnStruck(ctx, tx, request.Player, request.ID, after)
		if err != nil {
			return err
		}
		acts = append(acts, act)

	case recount.VoidQuestion, recount.VoidOldKey:
		acts = append(acts, staff.Act{Kind: staff.OnQuestion, Subject: request.Question, After: after})

	case recount.RevertCorrection:
		found, err := byID(ctx, tx.Reader, []string{request.Reverts})
		if err != nil {
			return err
		}
		after["reverts"] = request.Reverts
		act, err := actOnStruck(ctx, tx, found[request.Reverts].Player, request.Reverts, after)
		if err != nil {
			return err
		}
		if found[request.Reverts].Question != "" {
			act.Kind = staff.OnVoiding
		}
		acts = append(acts, act)
	}
	audit.Log(staff.WithReason(ctx, request.Reason), tx, acts...)
	return nil
}
