package graph

import (
	"context"
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/graph/internal/model"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

func (r queryResolver) Challenge(ctx context.Context, code string) (*model.Challenge, error) {
	return r.challengeByCode(ctx, code)
}

// Challenge sends one result and ends. The transport runs the subscription again whenever the challenge's version changes.
func (r subscriptionResolver) Challenge(ctx context.Context, code string) (<-chan *model.Challenge, error) {
	return once(r.challengeByCode(ctx, code))
}

func (r *resolver) challengeVersions(ctx context.Context, codes []string) (map[string]string, error) {
	found, err := r.league.Rounds.Challenges(ctx, codes)
	versions := make(map[string]string, len(found))
	for code, c := range found {
		versions[code] = fmt.Sprint(c.Results)
	}
	return versions, err
}

func (r mutationResolver) CreateChallenge(ctx context.Context, round string) (*model.ChallengePayload, error) {
	code, err := r.league.Rounds.CreateChallenge(ctx, admission.PrincipalOf(ctx).Player, round)
	if err != nil {
		return nil, err
	}
	c, err := r.challengeByCode(ctx, code)
	return &model.ChallengePayload{Challenge: c}, err
}

func (r roundResolver) Challenge(ctx context.Context, round *model.Round) (*model.Challenge, error) {
	code, err := r.load.challengeOf.get(ctx, round.ID)
	if code == nil {
		return nil, err
	}
	return r.challengeByCode(ctx, *code)
}

func (r accountResolver) Attempt(ctx context.Context, a *model.Account, challenge string) (*model.Round, error) {
	if err := domain.CheckText("challenge", challenge, domain.MaxIDLength); err != nil {
		return nil, err
	}
	id, err := r.load.attempt.get(ctx, play.Attempt{Player: a.Stored.ID, Challenge: challenge})
	if id == nil {
		return nil, err
	}
	round, err := r.load.ownRound.get(ctx, play.OwnRound{Player: a.Stored.ID, ID: *id})
	return r.roundModel(round), err
}

func (r accountResolver) ChallengeResult(ctx context.Context, a *model.Account, challenge string) (*model.ChallengeResult, error) {
	if err := domain.CheckText("challenge", challenge, domain.MaxIDLength); err != nil {
		return nil, err
	}
	c, err := r.load.challenge.get(ctx, challenge)
	if c == nil {
		return nil, err
	}
	for _, result := range c.Results {
		if result.Player == a.Stored.ID {
			return challengeResultModel(result), nil
		}
	}
	return nil, nil
}

func (r *resolver) challengeByCode(ctx context.Context, code string) (*model.Challenge, error) {
	if err := domain.CheckText("code", code, domain.MaxIDLength); err != nil {
		return nil, err
	}
	c, err := r.load.challenge.get(ctx, code)
	if c == nil {
		return nil, err
	}
	return &model.Challenge{Code: c.Code, Length: int32(c.Length), Day: c.Day, Results: slice.Map(c.Standings(), challengeResultModel)}, nil
}

func challengeResultModel(r play.ChallengeResult) *model.ChallengeResult {
	return &model.ChallengeResult{Number: int32(r.Number), Pseudonym: orNull(r.Pseudonym), Score: int32(r.Marks.Score()), Marks: r.Marks}
}
