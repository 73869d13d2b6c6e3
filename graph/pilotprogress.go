package graph

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/graph/internal/model"
)

func (r pilotResolver) WinCount(ctx context.Context, p *model.Pilot) (int32, error) {
	honors, err := r.load.honors.get(ctx, p.Who)
	return int32(valueOr(honors, racing.Honors{}).Wins), err
}

func (r pilotResolver) PodiumCount(ctx context.Context, p *model.Pilot) (int32, error) {
	honors, err := r.load.honors.get(ctx, p.Who)
	return int32(valueOr(honors, racing.Honors{}).Podiums), err
}

func (r playerResolver) RacedOnlyBots(ctx context.Context, p *model.Player) (bool, error) {
	return r.racedOnlyBots(ctx, p.Stored)
}

func (r accountResolver) RacedOnlyBots(ctx context.Context, a *model.Account) (bool, error) {
	return r.racedOnlyBots(ctx, a.Stored)
}

func (r *resolver) racedOnlyBots(ctx context.Context, p *domain.Player) (bool, error) {
	if p.License.Races > 0 {
		return false, nil
	}
	raced, err := r.load.racedOnlyBots.get(ctx, p.ID)
	return valueOr(raced, false), err
}

// nextGradeModel returns nil for a pilot who has earned the highest grade.
func nextGradeModel(rules *racing.Rules, p racing.Pilot) *model.NextGrade {
	next, found := rules.NextGrade(p)
	if !found {
		return nil
	}
	return &model.NextGrade{
		Grade: model.Grade(next.Grade.String()), PointsNeeded: next.Points, RacesNeeded: int32(next.Races), NeedsSettling: next.NeedsSettling,
	}
}
