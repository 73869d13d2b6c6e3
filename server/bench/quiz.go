package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

const (
	bankSize = 5000
	// answersGiven is one short of a practice round, so that closing it is a request of its own.
	answersGiven = 9
	// readingTime is enough for an answer to a prompt of two words to count.
	readingTime = 400 * time.Millisecond
)

// A quizzer is a player with a round under way.
type quizzer struct {
	token, round string
}

// quizSpeed has a crowd play a rated round in step, so that each kind of
// request is timed alone and every answer is slow enough to count.
func (l *league) quizSpeed(ctx context.Context, players int) error {
	quizzers, err := l.openQuiz(ctx, min(players, len(l.pilots)))
	if err != nil {
		return err
	}
	all, err := dial(ctx, l.node.url, "", connections)
	if err != nil {
		return err
	}
	defer all.close()
	wave := func(send func(*conn, *quizzer) error) (sample, error) {
		return measure(l.pids(), func(s *sample) error {
			took := make([]time.Duration, len(quizzers))
			err := each(ctx, len(all), len(quizzers), func(worker, i int) error {
				all[worker].token = quizzers[i].token
				began := time.Now()
				defer func() { took[i] = time.Since(began) }()
				return send(all[worker], &quizzers[i])
			})
			s.count, s.took = len(took), sorted(took)
			if err != nil {
				return err
			}
			return l.drained(ctx)
		})
	}

	started, err := wave(startRound)
	if err != nil {
		return err
	}
	var answered []sample
	for number := 1; number <= answersGiven; number++ {
		if _, err := wave(nextQuestion); err != nil {
			return err
		}
		time.Sleep(readingTime)
		s, err := wave(func(c *conn, q *quizzer) error { return answerQuestion(c, q, number) })
		if err != nil {
			return err
		}
		answered = append(answered, s)
	}
	closed, err := wave(closeRound)
	if err != nil {
		return err
	}

	slices.SortFunc(answered, func(a, b sample) int { return int(a.elapsed - b.elapsed) })
	for i, s := range []sample{started, answered[len(answered)/2], closed} {
		headline([]string{"starting a round", "answering a question", "closing a round"}[i], s.rate(), "/s", nil)
		detail("Pitboard", "%v", s)
	}
	return nil
}

// openQuiz stocks the bank, and signs some pilots in.
func (l *league) openQuiz(ctx context.Context, players int) ([]quizzer, error) {
	bank := make([]client.QuestionInput, bankSize)
	for i := range bank {
		bank[i] = client.QuestionInput{
			Id: fmt.Sprint("question-", i), Prompt: fmt.Sprintf("Question %d?", i), Options: []string{"A", "B", "C", "D"},
			Estimate: client.DifficultyMedium, Marque: fmt.Sprint("Marque ", i%20), Verified: true,
		}
	}
	for batch := range slices.Chunk(bank, client.MaxBatch) {
		if _, err := client.UpsertQuestions(ctx, l.api, batch); err != nil {
			return nil, err
		}
	}
	quizzers := make([]quizzer, players)
	return quizzers, each(ctx, connections, players, func(_, i int) error {
		data, err := client.IssueToken(ctx, l.api, l.pilots[i])
		quizzers[i].token = data.IssueToken.Token
		return err
	})
}

func startRound(c *conn, q *quizzer) error {
	if err := c.ask([]byte(`{"query":"mutation { startRound(input: {mode: PRACTICE}) { round { id } } }"}`), `"id":`, 1, 1); err != nil {
		return err
	}
	var reply struct {
		Data struct {
			StartRound struct{ Round struct{ ID string } }
		}
	}
	err := json.Unmarshal(c.reply.Bytes(), &reply)
	q.round = reply.Data.StartRound.Round.ID
	return err
}

func nextQuestion(c *conn, q *quizzer) error {
	const query = `mutation ($id: ID!) { nextQuestion(round: $id) { round { openQuestion { number prompt options } } } }`
	return c.ask(fmt.Appendf(nil, `{"query":"%s","variables":{"id":"%s"}}`, query, q.round), `"prompt":`, 1, 1)
}

func answerQuestion(c *conn, q *quizzer, number int) error {
	const query = `mutation ($input: AnswerQuestionInput!) { answerQuestion(input: $input) { answer { correct correctOption notCounted } } }`
	body := fmt.Appendf(nil, `{"query":"%s","variables":{"input":{"round":"%s","number":%d,"option":%d}}}`, query, q.round, number, rand.N(4))
	return c.ask(body, `"notCounted":null`, 1, 1)
}

func closeRound(c *conn, q *quizzer) error {
	const query = `mutation ($id: ID!) { closeRound(round: $id) { round { closed flagged ratingDelta } } }`
	return c.ask(fmt.Appendf(nil, `{"query":"%s","variables":{"id":"%s"}}`, query, q.round), `"closed":true,"flagged":false`, 1, 1)
}
