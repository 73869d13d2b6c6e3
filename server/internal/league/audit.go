package league

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// audit logs acts in the transaction that does them, which must have locked their
// players. It leaves out those that changed nothing, and all unless a key is acting.
func (l *League) audit(ctx context.Context, tx *postgres.Tx, acts ...domain.Act) {
	if warrant, byStaff := domain.WarrantOf(ctx); byStaff {
		tx.LogActs(ctx, warrant, l.now(), slices.DeleteFunc(slices.Clone(acts), domain.Act.Idle))
	}
}

// LogAct logs an act that changes nothing in the database, and so has no transaction to join.
func (l *League) LogAct(ctx context.Context, act domain.Act) error {
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		l.audit(ctx, tx, act)
		return nil
	})
}

// auditErasure logs the deletion of a locked player, who is yet to be erased. No later
// deletion will redact this entry, so the reason loses the player's names here.
func (l *League) auditErasure(ctx context.Context, tx *postgres.Tx, p domain.Player) error {
	warrant, byStaff := domain.WarrantOf(ctx)
	if !byStaff {
		return nil
	}
	m, err := moderationOf(ctx, tx, p.ID)
	if err != nil {
		return err
	}
	l.audit(domain.WithWarrant(ctx, warrant.WithoutNamesOf(p, m)), tx, domain.ActOn(p.ID, domain.Facts{"deleted": false}, domain.Facts{"deleted": true}))
	return nil
}

// auditCorrection logs the request for a correction, with an entry for each thing that it names.
func (l *League) auditCorrection(ctx context.Context, tx *postgres.Tx, request domain.CorrectionRequest) error {
	if request.Preview {
		return nil
	}
	var acts []domain.Act
	after := domain.Facts{"correction": request.ID}
	switch request.Kind {
	case domain.VoidRaces:
		acts = each(request.Races, func(race string) domain.Act { return domain.Act{Subject: race, After: after} })

	case domain.AmendRace:
		races, err := tx.Races(ctx, request.Races)
		if err != nil {
			return err
		}
		race := races[request.Races[0]]
		before := race.Results
		if race.Revision.Results != nil {
			before = race.Revision.Results
		}
		after["results"] = request.Results
		acts = append(acts, domain.Act{Subject: race.ID, Before: domain.Facts{"results": before}, After: after})

	case domain.StrikePlayer:
		after["since"] = request.Since
		acts = append(acts, domain.ActOn(request.Player, nil, after))

	case domain.VoidQuestion:
		acts = append(acts, domain.Act{Subject: request.Question, After: after})

	case domain.RevertCorrection:
		found, err := tx.Corrections(ctx, []string{request.Reverts})
		if err != nil {
			return err
		}
		struck := found[request.Reverts].Player
		players, err := tx.LockPlayers(ctx, []domain.PlayerID{struck})
		if err != nil {
			return err
		}
		after["reverts"] = request.Reverts
		act := domain.Act{Subject: request.Reverts, After: after}
		if p, exists := players[struck]; exists && !p.Deleted {
			act = domain.ActOn(struck, nil, after)
		}
		acts = append(acts, act)
	}
	l.audit(domain.WithReason(ctx, request.Reason), tx, acts...)
	return nil
}

// ownerFacts names a creature's owner, who may be nobody.
func ownerFacts(c domain.Creature) domain.Facts {
	if c.Owner == 0 {
		return domain.Facts{"owner": nil}
	}
	return domain.Facts{"owner": c.Owner.String()}
}
