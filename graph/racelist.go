package graph

import (
	"cmp"
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/model"
)

// RaceList is the part of the [Record] that lists races.
type RaceList interface {
	RacePage(ctx context.Context, filter domain.RaceFilter, after domain.RacePosition, limit int32) ([]domain.Race, error)
}

func (r queryResolver) Races(ctx context.Context, in *model.RaceFilter, first *int32, after *string) (*model.RaceConnection, error) {
	filter, err := raceFilterInput(valueOr(in, model.RaceFilter{}))
	if err != nil {
		return nil, domain.Under(err, "filter")
	}
	// A position means the same under any filter, so all share their cursors.
	return list[struct{}, domain.RacePosition, domain.Race, model.Race]{
		name: "races", node: raceModel, position: domain.Race.Position,
		load: onlyList(func(ctx context.Context, after domain.RacePosition, limit int32) ([]domain.Race, error) {
			return r.league.RacePage(ctx, filter, after, limit)
		}),
	}.page(ctx, first, after)
}

func (r raceResolver) OpenSeconds(_ context.Context, race *model.Race) (*int32, error) {
	if race.Status != model.RaceStatusOpen {
		return nil, nil
	}
	return new(int32(max(0, r.now().Sub(*race.OpenedAt).Seconds()))), nil
}

func raceFilterInput(in model.RaceFilter) (domain.RaceFilter, error) {
	player, playerErr := optionalPlayerInput("player", in.Player)
	against, againstErr := optionalPlayerInput("against", in.Against)
	var creatureErr error
	if in.Creature != nil {
		creatureErr = domain.CheckID("creature", *in.Creature)
	}
	filter := domain.RaceFilter{
		Status: domain.RaceStatus(valueOr(in.Status, "")), Player: player, Against: against, Creature: valueOr(in.Creature, ""),
		Paid: in.Paid, Since: in.Since, Until: in.Until,
	}
	return filter, cmp.Or(playerErr, againstErr, creatureErr, filter.Check())
}
