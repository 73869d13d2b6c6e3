package league

import (
	"cmp"
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// maxUnfinished is how many corrections may wait or run at once.
const maxUnfinished = 100

// Correct checks and stores a correction, which then runs in the background.
// Sending one again returns it as it stands, but a finished preview is applied
// by sending it again without Preview.
func (l *League) Correct(ctx context.Context, request domain.CorrectionRequest) (c domain.Correction, err error) {
	if err := request.Check(); err != nil {
		return c, err
	}
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		stored, err := tx.Corrections(ctx, []string{request.ID})
		if err != nil {
			return err
		}
		if old, repeated := stored[request.ID]; repeated {
			c = old
			if err := request.Repeats(old); err != nil || request.Preview || !old.Preview {
				return err
			}
			if old.Status != domain.CorrectionPreviewed {
				return domain.Errorf(domain.CodeConflict, "correction.id", "the preview %q is %s; wait until it is PREVIEWED, or use a new id", old.ID, old.Status)
			}
			tx.DeleteCorrection(ctx, old.Number)
		}
		c, err = l.createCorrection(ctx, tx, request)
		return err
	})
	return c, err
}

func (l *League) createCorrection(ctx context.Context, tx *postgres.Tx, request domain.CorrectionRequest) (domain.Correction, error) {
	c := domain.Correction{
		ID: request.ID, Kind: request.Kind, Reason: request.Reason, Preview: request.Preview, RequestedAt: l.now(), Digest: request.Digest(),
		Player: request.Player, Question: request.Question, Status: domain.CorrectionWaiting,
	}
	field, err := checkSubject(ctx, tx, request, &c)
	if err != nil {
		return c, err
	}
	unfinished, _, err := tx.UnfinishedCorrections(ctx, maxUnfinished, 0)
	if err := cmp.Or(err, domain.CheckCount("", len(unfinished)+1, maxUnfinished, "corrections that wait")); err != nil {
		return c, err
	}

	if c.Number, err = tx.CreateCorrection(ctx, c, request); err != nil {
		return c, err
	}
	races, first, err := tx.CorrectionReach(ctx, c.Number)
	if err == nil && races > 0 {
		err = cmp.Or(domain.CheckCount("", races, domain.MaxStruckRaces, "races in a correction"), checkReach(ctx, tx.Reader, first))
	}
	if err != nil {
		return c, domain.Under(err, "%s", field)
	}
	request.Reason = c.Reason
	if err := l.auditCorrection(ctx, tx, request); err != nil {
		return c, err
	}
	return c, l.queue.Enqueue(ctx, tx, c.ID)
}

// checkSubject refuses a correction of something that is unknown or cannot take
// it, and returns the field that names that. It completes a revert.
func checkSubject(ctx context.Context, tx *postgres.Tx, request domain.CorrectionRequest, c *domain.Correction) (field string, _ error) {
	switch request.Kind {
	case domain.StrikePlayer:
		_, err := lockAccount(ctx, tx, "player", request.Player)
		return "player", err

	case domain.VoidQuestion:
		return "question", checkVoidable(ctx, tx.Reader, request.Question)

	case domain.RevertCorrection:
		found, err := tx.Corrections(ctx, []string{request.Reverts})
		original, exists := found[request.Reverts]
		if !exists {
			return "", cmp.Or(err, domain.Errorf(domain.CodeNotFound, "reverts", "no correction has the id %q; the query corrections lists them", request.Reverts))
		}
		c.Reverts, c.RevertsID, c.Question = original.Number, original.ID, original.Question
		if err := original.CheckRevert(); err != nil {
			return "reverts", err
		}
		return "reverts", dropReasonOfDeleted(ctx, tx, original, c)

	default:
		races, err := tx.Races(ctx, request.Races)
		field = map[domain.CorrectionKind]string{domain.VoidRaces: "races", domain.AmendRace: "race"}[request.Kind]
		return field, cmp.Or(err, request.CheckRaces(races))
	}
}

// dropReasonOfDeleted empties the reason of a revert of a deleted player's strike,
// as the deletion would have done had it come later.
func dropReasonOfDeleted(ctx context.Context, tx *postgres.Tx, original domain.Correction, revert *domain.Correction) error {
	if original.Kind != domain.StrikePlayer {
		return nil
	}
	players, err := tx.LockPlayers(ctx, []domain.PlayerID{original.Player})
	if p, exists := players[original.Player]; !exists || p.Deleted {
		revert.Reason, revert.Digest = "", []byte{}
	}
	return err
}

func checkVoidable(ctx context.Context, from postgres.Reader, id string) error {
	found, err := from.Questions(ctx, []string{id})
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
