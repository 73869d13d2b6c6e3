package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// UpdateProfile is a player's own edit of their pseudonym, country or club.
func (l *League) UpdateProfile(ctx context.Context, id domain.PlayerID, change domain.ProfileChange) (domain.Player, error) {
	return l.editAccount(ctx, id, func(ctx context.Context, tx *postgres.Tx, p *domain.Player) error {
		return domain.Under(l.changeProfile(ctx, tx, p, change), "input")
	})
}

// changeProfile applies a player's own change to p, who is locked.
func (l *League) changeProfile(ctx context.Context, tx *postgres.Tx, p *domain.Player, change domain.ProfileChange) error {
	old := *p
	m, err := moderationOf(ctx, tx, p.ID)
	if err != nil {
		return err
	}
	if *p, err = change.Apply(old); err != nil {
		return err
	}
	if err := m.CheckEdit(l.names, old, *p); err != nil {
		return err
	}
	return rename(ctx, tx, old.Pseudonym, *p)
}

// ModerateProfile edits a profile for staff. The player cannot put back a pseudonym or club that it replaces.
func (l *League) ModerateProfile(ctx context.Context, id domain.PlayerID, change domain.ProfileChange) (domain.Player, error) {
	return l.editAccount(ctx, id, func(ctx context.Context, tx *postgres.Tx, p *domain.Player) error {
		return domain.Under(l.moderate(ctx, tx, p, l.names, change), "input")
	})
}

// ResetPseudonym is [League.ModerateProfile] with a generated pseudonym.
func (l *League) ResetPseudonym(ctx context.Context, id domain.PlayerID) (domain.Player, error) {
	return l.editAccount(ctx, id, func(ctx context.Context, tx *postgres.Tx, p *domain.Player) error {
		for range maxPseudonymDraws {
			err := l.moderate(ctx, tx, p, domain.NameFilter{}, domain.ProfileChange{Pseudonym: new(domain.NewPseudonym())})
			if domain.CodeOf(err) != domain.CodeConflict {
				return err
			}
		}
		return errNoFreePseudonym
	})
}

// moderate applies staff's change to p, who is locked. After an error p is as it was.
func (l *League) moderate(ctx context.Context, tx *postgres.Tx, p *domain.Player, filter domain.NameFilter, change domain.ProfileChange) error {
	m, err := moderationOf(ctx, tx, p.ID)
	if err != nil {
		return err
	}
	edited, err := change.Apply(*p)
	if err != nil {
		return err
	}
	if m, err = m.AfterStaffEdit(filter, *p, edited); err != nil {
		return err
	}
	if err := rename(ctx, tx, p.Pseudonym, edited); err != nil {
		return err
	}
	tx.SaveModeration(ctx, p.ID, m)
	l.audit(ctx, tx, domain.ActOn(p.ID, profileFacts(*p), profileFacts(edited)))
	*p = edited
	return nil
}

// SetProfileLocked stops a player from editing their profile, or lets them again.
func (l *League) SetProfileLocked(ctx context.Context, id domain.PlayerID, locked bool) (domain.Player, error) {
	return l.editAccount(ctx, id, func(ctx context.Context, tx *postgres.Tx, _ *domain.Player) error {
		m, err := moderationOf(ctx, tx, id)
		if err != nil {
			return err
		}
		l.audit(ctx, tx, domain.ActOn(id, domain.Facts{"profileLocked": m.Locked}, domain.Facts{"profileLocked": locked}))
		m.Locked = locked
		tx.SaveModeration(ctx, id, m)
		return nil
	})
}

func moderationOf(ctx context.Context, tx *postgres.Tx, id domain.PlayerID) (domain.Moderation, error) {
	found, err := tx.Moderations(ctx, []domain.PlayerID{id})
	return found[id], err
}

func profileFacts(p domain.Player) domain.Facts {
	return domain.Facts{"pseudonym": p.Pseudonym, "country": p.Country, "club": p.Club}
}
