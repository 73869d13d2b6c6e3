package graph

import (
	"context"

	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/graph/internal/model"
)

func (r queryResolver) QuizTiers(context.Context) ([]*model.QuizTierInfo, error) {
	rules := &r.rules.Quiz
	var tiers []*model.QuizTierInfo
	for tier := quiz.Rookie; tier <= quiz.GrandMaster; tier++ {
		info := &model.QuizTierInfo{
			Tier: model.QuizTier(tier.String()), Name: tier.Title(),
			Easy: rules.TierChance(tier, quiz.Easy), Medium: rules.TierChance(tier, quiz.Medium), Hard: rules.TierChance(tier, quiz.Hard),
		}
		if tier != quiz.Rookie {
			info.MinRating = new(rules.Foot(tier))
		}
		tiers = append(tiers, info)
	}
	return tiers, nil
}
