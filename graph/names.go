package graph

import (
	"context"
	"errors"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/model"
)

// Names is the part of the [Record] through which staff moderate names.
type Names interface {
	// Moderations leaves out the players about whom staff have decided nothing.
	Moderations(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.Moderation, error)

	ModerateProfile(ctx context.Context, id domain.PlayerID, change domain.ProfileChange) (domain.Player, error)
	ResetPseudonym(ctx context.Context, id domain.PlayerID) (domain.Player, error)
	SetProfileLocked(ctx context.Context, id domain.PlayerID, locked bool) (domain.Player, error)
	RenameCreature(ctx context.Context, id, name string) (domain.Creature, error)
}

func (r mutationResolver) ModerateProfile(ctx context.Context, player string, input model.UpdateProfileInput, _ *string) (*model.AccountPayload, error) {
	id, err := playerInput("player", player)
	if err != nil {
		return nil, err
	}
	return r.accountPayload(r.league.ModerateProfile(ctx, id, profileChange(input)))
}

func (r mutationResolver) ResetPseudonym(ctx context.Context, player string, _ *string) (*model.AccountPayload, error) {
	id, err := playerInput("player", player)
	if err != nil {
		return nil, err
	}
	return r.accountPayload(r.league.ResetPseudonym(ctx, id))
}

func (r mutationResolver) SetProfileLocked(ctx context.Context, player string, locked bool, _ *string) (*model.AccountPayload, error) {
	id, err := playerInput("player", player)
	if err != nil {
		return nil, err
	}
	return r.accountPayload(r.league.SetProfileLocked(ctx, id, locked))
}

func (r mutationResolver) RenameCreature(ctx context.Context, creature, name string, _ *string) (*model.CreaturePayload, error) {
	c, err := r.league.RenameCreature(ctx, creature, name)
	return &model.CreaturePayload{Creature: creatureModel(c)}, err
}

func (r accountResolver) ProfileLocked(ctx context.Context, a *model.Account) (bool, error) {
	m, err := r.load.moderation.get(ctx, a.Stored.ID)
	return valueOr(m, domain.Moderation{}).Locked, err
}

func (r accountResolver) BarredNames(ctx context.Context, a *model.Account) ([]string, error) {
	m, err := r.load.moderation.get(ctx, a.Stored.ID)
	return valueOr(m, domain.Moderation{}).Barred, err
}

func refusedNameModel(name domain.RefusedName) *model.RefusedName {
	reason, _ := errors.AsType[*domain.Error](name.Reason)
	return &model.RefusedName{Player: int32(name.Index), Field: reason.Field, Message: reason.Message}
}
