package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

const (
	cupLength = 15 * time.Minute
	// cupMargin is the end of a cup that takes no race, since one might finish too late for it.
	cupMargin = 5 * time.Second
)

// A cup is one of the tournaments that the leaders' heats count for. Each begins as the one before it ends.
type cup struct {
	number int
	endsAt time.Time
}

func (c cup) id() string { return fmt.Sprintf("cup-%d", c.number) }

// runningCup returns the id of the cup that a race would finish in, and announces the next one when it is due.
func (l *league) runningCup(ctx context.Context) (string, error) {
	now := l.o.Now()
	if now.Add(cupMargin).Before(l.cup.endsAt) {
		return l.cup.id(), nil
	}
	next := cup{number: l.cup.number + 1, endsAt: now.Add(cupLength)}
	// The number is spent even if this fails, since the cup may have been stored with these dates.
	l.cup.number = next.number
	_, err := client.CreateTournament(ctx, l.api, client.TournamentInput{
		Id: next.id(), Name: fmt.Sprintf("Leaders’ Cup %d", next.number),
		StartsAt: now.Add(-cupMargin), EndsAt: next.endsAt, Points: []int{10, 6, 4, 2, 1},
	})
	if err != nil {
		return "", err
	}
	l.cup = next
	return next.id(), nil
}
