package demo

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

const (
	roundLength = 10
	// seededRounds takes a player past the hundred answers that a rank needs.
	seededRounds = 13
	// roundsPerBatch keeps a batch at a thousand answers.
	roundsPerBatch = 100
	openMarque     = "Ferrari"
)

// trueDifficulty is how hard the simulated players find a question, in logits.
var trueDifficulty = map[client.Difficulty]float64{client.DifficultyEasy: -1, client.DifficultyMedium: 0, client.DifficultyHard: 1}

// A quiz is the demo's bank and its players. Only one goroutine plays it.
type quiz struct {
	api     *client.Client
	o       Options
	chance  *rand.Rand
	bank    []client.QuestionInput
	players []*quizPlayer
	// nextPerson starts among the pilots, so that some accounts play both games.
	nextPerson, rounds int
}

type quizPlayer struct {
	id    string
	skill float64
	// unseen has a question for each fact that is left, in the order of asking.
	unseen []*client.QuestionInput
}

func newQuiz(api *client.Client, o Options) *quiz {
	return &quiz{api: api, o: o, chance: newChance(3), bank: newBank(), nextPerson: max(o.Pilots-o.QuizPlayers/2, 0)}
}

// open stores the bank, and brings the first players onto the boards.
func (q *quiz) open(ctx context.Context) (err error) {
	for batch := range slices.Chunk(q.bank, client.MaxBatch) {
		if _, err := client.UpsertQuestions(ctx, q.api, batch); err != nil {
			return err
		}
	}
	q.players, err = q.welcome(ctx, q.o.QuizPlayers)
	return err
}

// welcome registers n players, and records enough rounds to rank them.
func (q *quiz) welcome(ctx context.Context, n int) ([]*quizPlayer, error) {
	first := q.nextPerson
	q.nextPerson += n
	ids, err := registerPeople(ctx, q.api, first, n)
	if err != nil {
		return nil, err
	}
	players := make([]*quizPlayer, n)
	for i, id := range ids {
		players[i] = &quizPlayer{id: id, skill: meanSkill + 100 + skillSpread*q.chance.NormFloat64(), unseen: q.syllabus(i%2 == 0)}
	}
	var rounds []client.RecordRoundInput
	now := q.o.Now()
	for left := seededRounds; left > 0; left-- {
		for _, p := range players {
			rounds = append(rounds, q.round(p, new(now.Add(-time.Duration(left)*8*time.Hour))))
		}
	}
	for batch := range slices.Chunk(rounds, roundsPerBatch) {
		if _, err := client.RecordRounds(ctx, q.api, batch); err != nil {
			return nil, err
		}
	}
	return players, nil
}

// syllabus returns one question of each fact, shuffled. A fan gets the questions on openMarque first.
func (q *quiz) syllabus(fan bool) []*client.QuestionInput {
	var first, rest []*client.QuestionInput
	taken := map[string]bool{}
	for _, i := range q.chance.Perm(len(q.bank)) {
		question := &q.bank[i]
		switch {
		case taken[question.Fact]:
		case fan && question.Marque == openMarque:
			first = append(first, question)
		default:
			rest = append(rest, question)
		}
		taken[question.Fact] = true
	}
	return append(first, rest...)
}

// play records one player's round. One who has seen the whole bank can no
// longer move their rating, and makes way for a newcomer.
func (q *quiz) play(ctx context.Context) error {
	i := q.chance.IntN(len(q.players))
	if p := q.players[i]; len(p.unseen) > 0 {
		_, err := client.RecordRounds(ctx, q.api, []client.RecordRoundInput{q.round(p, nil)})
		return err
	}
	newcomers, err := q.welcome(ctx, 1)
	copy(q.players[i:], newcomers)
	return err
}

// round has a player answer their next questions. Without a time, the round closes now.
func (q *quiz) round(p *quizPlayer, at *time.Time) client.RecordRoundInput {
	q.rounds++
	round := client.RecordRoundInput{Id: fmt.Sprintf("round-%d", q.rounds), Player: p.id, Mode: client.RoundModePractice, ClosedAt: at}
	asked := p.unseen[:min(roundLength, len(p.unseen))]
	p.unseen = p.unseen[len(asked):]
	for _, question := range asked {
		knows := 1 / (1 + math.Exp(trueDifficulty[question.Estimate]-(p.skill-meanSkill)/pointsPerLogit))
		round.Answers = append(round.Answers, client.RecordedAnswerInput{
			Question:  question.Id,
			Correct:   q.chance.Float64() < knows || q.chance.IntN(len(question.Options)) == 0,
			ElapsedMs: new(2000 + q.chance.IntN(8000)),
		})
	}
	return round
}
