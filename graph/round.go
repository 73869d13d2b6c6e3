package graph

import (
	"context"
	"math"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/graph/internal/generated"
	"github.com/pitboard/pitboard/graph/internal/model"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

type (
	roundResolver         struct{ *resolver }
	askedQuestionResolver struct{ *resolver }
)

func (r *resolver) Round() generated.RoundResolver                 { return roundResolver{r} }
func (r *resolver) AskedQuestion() generated.AskedQuestionResolver { return askedQuestionResolver{r} }

func (r queryResolver) Round(ctx context.Context, id string) (*model.Round, error) {
	if err := domain.CheckText("id", id, domain.MaxIDLength); err != nil {
		return nil, err
	}
	round, err := r.load.ownRound.get(ctx, play.OwnRound{Player: admission.PrincipalOf(ctx).Player, ID: id})
	return r.roundModel(round), err
}

func (r accountResolver) OpenRound(ctx context.Context, a *model.Account) (*model.Round, error) {
	current, err := r.currentRounds(ctx, a)
	return r.roundModel(current.Foremost()), err
}

func (r accountResolver) DailyRound(ctx context.Context, a *model.Account) (*model.Round, error) {
	current, err := r.currentRounds(ctx, a)
	return r.roundModel(current.Daily), err
}

func (r accountResolver) Rounds(ctx context.Context, a *model.Account, mode *model.RoundMode, first *int32, after *string) (*model.RoundConnection, error) {
	return list[play.History, int64, *play.Round, model.Round]{
		name: "rounds", of: play.History{Player: a.Stored.ID, Mode: quiz.Mode(valueOr(mode, ""))}, load: r.load.rounds.get, node: r.roundModel,
		position: func(round *play.Round) int64 { return round.Number },
	}.page(ctx, first, after)
}

func (r *resolver) currentRounds(ctx context.Context, a *model.Account) (play.CurrentRounds, error) {
	current, err := r.load.currentRounds.get(ctx, a.Stored.ID)
	return valueOr(current, play.CurrentRounds{}), err
}

func (r mutationResolver) StartRound(ctx context.Context, input model.StartRoundInput) (*model.RoundPayload, error) {
	return r.roundPayload(r.league.Rounds.Start(ctx, admission.PrincipalOf(ctx).Player, play.RoundRequest{
		Mode: quiz.Mode(input.Mode), RequestID: input.RequestID, Marque: input.Marque, Difficulty: (*quiz.Estimate)(input.Difficulty),
		Length: intOrNil(input.Length), Source: input.Source, Day: input.Day, Chapter: input.Chapter, Challenge: input.Challenge,
	}))
}

func (r mutationResolver) NextQuestion(ctx context.Context, round string) (*model.RoundPayload, error) {
	return r.roundPayload(r.league.Rounds.NextQuestion(ctx, admission.PrincipalOf(ctx).Player, round))
}

func (r mutationResolver) AnswerQuestion(ctx context.Context, input model.AnswerQuestionInput) (*model.AnswerQuestionPayload, error) {
	answered, err := r.league.Rounds.Answer(ctx, admission.PrincipalOf(ctx).Player, play.RoundAnswer{
		Round: input.Round, Number: int(input.Number), Option: int(input.Option),
	})
	if err != nil {
		return nil, err
	}
	round := r.roundModel(&answered)
	return &model.AnswerQuestionPayload{Round: round, Answer: round.Answers[input.Number-1]}, nil
}

func (r mutationResolver) CloseRound(ctx context.Context, round string) (*model.RoundPayload, error) {
	return r.roundPayload(r.league.Rounds.Close(ctx, admission.PrincipalOf(ctx).Player, round))
}

func (r queryResolver) RoundsRecorded(ctx context.Context, ids []string) ([]bool, error) {
	if _, err := batchInput("ids", ids, func(id string) (string, error) { return id, domain.CheckID("", id) }); err != nil {
		return nil, err
	}
	return r.league.Rounds.Exist(ctx, ids)
}

func (r queryResolver) RoundsConflict(ctx context.Context, rounds []*model.RecordRoundInput) ([]bool, error) {
	reports, err := batchInput("rounds", rounds, roundReport)
	if err == nil {
		err = play.CheckRoundReports(reports)
	}
	if err != nil {
		return nil, err
	}
	stored, err := r.league.Rounds.ByID(ctx, slice.Map(reports, func(report play.RoundReport) string { return report.ID }))
	return slice.Map(reports, func(report play.RoundReport) bool { return report.Contradicts(stored[report.ID]) }), err
}

func (r mutationResolver) RecordRounds(ctx context.Context, rounds []*model.RecordRoundInput) (*model.RecordRoundsPayload, error) {
	reports, err := batchInput("rounds", rounds, roundReport)
	if err != nil {
		return nil, err
	}
	r.boards.Pace(ctx, len(reports))
	recorded, err := r.league.Rounds.Record(ctx, reports)
	if err != nil {
		return nil, err
	}
	return &model.RecordRoundsPayload{Rounds: slice.Map(recorded, func(round play.Round) *model.Round { return r.roundModel(&round) })}, nil
}

func (r askedQuestionResolver) Marque(ctx context.Context, q *model.AskedQuestion) (*model.Marque, error) {
	return r.marqueByID(ctx, q.MarqueID)
}

func roundReport(in *model.RecordRoundInput) (play.RoundReport, error) {
	player, err := playerInput("player", in.Player)
	return play.RoundReport{
		ID: in.ID, Player: player, Mode: quiz.Mode(in.Mode), StatedAt: in.ClosedAt, Answers: slice.Map(in.Answers, reportedAnswer),
	}, err
}

func reportedAnswer(in *model.RecordedAnswerInput) play.ReportedAnswer {
	answer := play.ReportedAnswer{Question: in.Question, Correct: in.Correct, Option: intOrNil(in.Option)}
	if in.ElapsedMs != nil {
		answer.Elapsed = new(time.Duration(*in.ElapsedMs) * time.Millisecond)
	}
	return answer
}

func (r *resolver) roundPayload(round play.Round, err error) (*model.RoundPayload, error) {
	if err != nil {
		return nil, err
	}
	return &model.RoundPayload{Round: r.roundModel(&round)}, nil
}

// roundModel copies only what a player may see, so that no resolver below it
// could give away an open question's answer, or the questions to come.
func (r *resolver) roundModel(round *play.Round) *model.Round {
	if round == nil {
		return nil
	}
	m := &model.Round{
		ID: round.ID, Mode: model.RoundMode(round.Mode), Closed: round.Closed(), Length: int32(round.Length()), Flagged: round.Flagged,
		TimedOut: r.rules.Quiz.TimedOut(&round.Round), Day: round.Day, FirstTier: enumOrNull[model.QuizTier](round.FirstTier),
	}
	for i, a := range round.Answers {
		m.Answers = append(m.Answers, answerModel(i+1, a, round.Sealed))
	}
	if round.Open != nil {
		m.OpenQuestion = askedQuestionModel(len(round.Answers)+1, round.Open.WhileOpen(), round.Sealed)
	}
	if m.Closed {
		m.RatingDelta = new(round.RatingDelta)
	} else {
		m.ExpiresAt = new(r.rules.Quiz.ExpiresAt(&round.Round))
	}
	return m
}

func askedQuestionModel(number int, s quiz.Showing, sealed bool) *model.AskedQuestion {
	return &model.AskedQuestion{Number: int32(number), Prompt: s.Prompt, Options: s.Options, MarqueID: s.Marque, Sealed: sealed}
}

func answerModel(number int, a quiz.Answer, sealed bool) *model.Answer {
	m := &model.Answer{
		Question: askedQuestionModel(number, a.Showing, sealed), CorrectOption: int32(a.CorrectOption), Correct: a.Correct,
		NotCounted: orNull(model.NotCountedReason(a.NotCounted)), Explanation: orNull(a.Explanation), Sealed: sealed,
	}
	if a.Chosen != nil {
		m.ChosenOption = new(int32(*a.Chosen))
	}
	if a.Elapsed != nil {
		m.ElapsedMs = new(int32(min(a.Elapsed.Milliseconds(), math.MaxInt32)))
	}
	return m
}

// requireUnsealed refuses a player a guarded field of an answer or a question in a sealed round.
func requireUnsealed(ctx context.Context, of any) error {
	sealed := false
	switch of := of.(type) {
	case *model.Answer:
		sealed = of.Sealed
	case *model.AskedQuestion:
		sealed = of.Sealed
	}
	if sealed && admission.PrincipalOf(ctx).Key == nil {
		return play.ErrSealed
	}
	return nil
}
