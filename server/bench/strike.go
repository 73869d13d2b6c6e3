package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/recount"
)

const cheatedRaces = 40

// A strike is what one correction took.
type strike struct {
	races, moves int
	took         time.Duration
	// writes are the races that arrived meanwhile.
	writes latencies
	memory int
}

// strikeSpeed strikes a cheater whose races came before a long history, while
// races go on. It does so for a quarter of the history too, to compare the memory.
func (l *league) strikeSpeed(ctx context.Context, history int) error {
	cheaters := l.pilots[1:5]
	var batches sample
	err := l.serving(ctx, "strike-batches", func() (err error) {
		if batches, err = l.writing(ctx, writes["batch"])(l.Time); err != nil {
			return err
		}
		return cmp.Or(l.takeCheckpoint(ctx), l.cheat(ctx, cheaters))
	})
	if err != nil {
		return err
	}

	var strikes [2]strike
	for i, more := range []int{history / 4, history - history/4} {
		err := l.serving(ctx, "strike", func() (err error) {
			if err := l.logRaces(ctx, more); err != nil {
				return err
			}
			// The log was written behind the node's back. A first strike brings the licenses in line with it.
			if _, err := l.strike(ctx, cheaters[2*i]); err != nil {
				return err
			}
			strikes[i], err = l.strike(ctx, cheaters[2*i+1])
			return err
		})
		if err != nil {
			return err
		}
	}

	short, long := strikes[0], strikes[1]
	rate := float64(long.races) / long.took.Seconds()
	headline("a strike's rate, beside that of batches", rate/batches.rate(), "×", atLeast(20))
	detail("strike", "%6.0f/s; %d races in %.1f s, and %d players moved by %g or more", rate, long.races, long.took.Seconds(), long.moves, recount.NoticeableMove)
	detail("batches", "%v", batches)
	headline("the longest wait of a race during it", long.writes.percentile(100).Seconds(), "s", atMost(3))
	detail("races", "%v", long.writes)
	headline("the node's memory, at four times the races", float64(long.memory)/float64(short.memory), "×", nil)
	detail("peak", "%d MB for %d races, and %d MB for %d", short.memory>>20, short.races, long.memory>>20, long.races)
	return nil
}

// takeCheckpoint stores the licenses as they are, since the seeded ones follow from no race.
func (l *league) takeCheckpoint(ctx context.Context) error {
	_, err := l.db.Exec(ctx, `
		WITH taken AS (INSERT INTO checkpoints (number, rated_at) VALUES (nextval('race_numbers'), now()) RETURNING number)
		INSERT INTO checkpoint_licenses
		SELECT id, number, float8send(rating) || float8send(deviation) || float8send(volatility) || float8send(high_water)
		       || int8send((extract(epoch FROM last_race_at) * 1000000)::bigint) || int4send(races)
		       || set_byte(set_byte(set_byte('\x000000', 0, grade), 1, top_grade), 2, promoted_to) || form
		FROM players, taken WHERE races > 0`)
	return err
}

func (l *league) cheat(ctx context.Context, cheaters []string) error {
	var races []race
	for _, cheater := range slices.Repeat(cheaters, cheatedRaces) {
		r := l.anyRace(false)
		r.pilots[0] = cheater
		races = append(races, r)
	}
	all, err := dial(ctx, l.node.url, l.key, 1)
	if err != nil {
		return err
	}
	defer all.close()
	l.cheatedAt = time.Now()
	return l.record(all[0], races...)
}

// logRaces copies races into their table alone, which is all that a recount reads of them.
func (l *league) logRaces(ctx context.Context, races int) error {
	const perBlock = 50_000 // A value of the sequence gives room for these.
	for done := 0; done < races; done += perBlock {
		var start int64
		var ruleSet int32
		if err := l.db.QueryRow(ctx, `SELECT nextval('race_numbers'), max(id) FROM rule_sets`).Scan(&start, &ruleSet); err != nil {
			return err
		}
		rows := pgx.CopyFromSlice(min(perBlock, races-done), func(i int) ([]any, error) {
			r := paddock.Race{Status: paddock.Finished, At: time.Now(), Number: start + int64(i) + 1}
			for place, pilot := range l.anyRace(false).pilots {
				id, _ := domain.ParsePlayerID(pilot)
				r.Entries, r.Runs = append(r.Entries, paddock.Entry{Player: id}), append(r.Runs, paddock.Run{TookPart: true})
				r.Results = append(r.Results, racing.Result{Status: racing.Finished, Position: int32(place + 1)})
			}
			return []any{r.Number, fmt.Sprintf("%032x", r.Number), r.At, r.At, ruleSet, false, string(r.Status), r.Pack()}, nil
		})
		if _, err := l.db.CopyFrom(ctx, pgx.Identifier{"races"}, []string{"number", "id", "at", "rated_at", "rule_set", "paid", "status", "packed"}, rows); err != nil {
			return err
		}
	}
	l.races.Add(int64(races))
	_, err := l.db.Exec(ctx, "VACUUM ANALYZE races, checkpoint_licenses")
	return err
}

// strike times a correction from its request until it is applied, and then waits for the boards.
func (l *league) strike(ctx context.Context, cheater string) (s strike, err error) {
	all, err := dial(ctx, l.node.url, l.key, 1)
	if err != nil {
		return s, err
	}
	defer all.close()
	if err := l.db.QueryRow(ctx, `SELECT count(*) FROM races WHERE rated_at > $1`, l.cheatedAt).Scan(&s.races); err != nil {
		return s, err
	}
	request := fmt.Appendf(nil, `{"query":"mutation { strikePlayer(correction: {id: \"%s\", reason: \"cheated\"}, player: \"%[1]s\", since: \"%s\") { correction { status } } }"}`,
		cheater, l.cheatedAt.Format(time.RFC3339Nano))
	s.writes, err = l.amidRaces(ctx, func() error {
		began := time.Now()
		if err := all[0].ask(request, `"WAITING"`, 1, 1); err != nil {
			return err
		}
		err := l.until(ctx, "NOT EXISTS (SELECT FROM corrections WHERE status IN ('WAITING', 'RUNNING'))")
		s.took = time.Since(began)
		return cmp.Or(err, sleep(ctx, time.Second)) // The races that waited for the swap are answered.
	})
	if err != nil {
		return s, err
	}
	if err := l.db.QueryRow(ctx, `SELECT move_count FROM corrections WHERE id = $1 AND status = 'APPLIED'`, cheater).Scan(&s.moves); err != nil {
		return s, fmt.Errorf("the strike was not applied: %w", err)
	}
	s.memory, err = l.node.peakResident()
	return s, cmp.Or(err, l.drained(ctx))
}

// strikeCareer strikes a pilot from a long career in large fields on creatures, each of whose entries takes a signed correction.
func (l *league) strikeCareer(ctx context.Context, races int) error {
	const size, rivals = 20, 5000
	cheater := l.pilots[0]
	if err := l.takeCheckpoint(ctx); err != nil {
		return err
	}
	l.cheatedAt = time.Now()
	err := l.recordMany(ctx, races, func() race {
		r := race{pilots: []string{cheater}, creatures: []int{0}}
		for first := rand.N(rivals - size); len(r.pilots) < size; first++ {
			r.pilots, r.creatures = append(r.pilots, l.pilots[1+first]), append(r.creatures, 1+first)
		}
		return r
	})
	if err != nil {
		return err
	}
	s, err := l.strike(ctx, cheater)
	if err != nil {
		return err
	}
	headline("the longest wait of a race while a career is struck", s.writes.percentile(100).Seconds(), "s", atMost(3))
	detail("strike", "%d races of %d in %.1f s; the node's peak was %d MB", races, size, s.took.Seconds(), s.memory>>20)
	return nil
}
