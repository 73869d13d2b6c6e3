package leaderboard

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

const (
	maxBands     = 1000
	ranksPerCall = 1000
)

// read runs a script that begins with read.lua, unless the boards are
// unavailable or the copy turns out to be stale.
func (b *Boards) read(ctx context.Context, script *redis.Script, args ...any) (r reply, err error) {
	if err := b.Ready(); err != nil {
		return reply{}, err
	}
	err = b.requireCurrent(func() (int64, error) {
		r, err = b.eval(ctx, script, append([]any{string(b.keys)}, args...))
		return r.at(0).int64(), err
	})
	if err == nil {
		return r, nil
	}
	if ctx.Err() == nil {
		b.owedWake.Store(true)
		b.metrics.failedReads.Inc()
	}
	return reply{}, unavailable(err)
}

// Size returns the number of players on a board.
func (b *Boards) Size(ctx context.Context, board domain.Board) (int, error) {
	r, err := b.read(ctx, countsScript, board.Key())
	return r.at(1).int(), err
}

// GradeShares returns the share of this season's pilots' board, from 0 to 1,
// that has earned each grade. It is nil while that board is empty.
func (b *Boards) GradeShares(ctx context.Context) (map[racing.Grade]float64, error) {
	size, counts, err := b.gradeCounts(ctx, b.rules.PilotsBoard(b.now()))
	if err != nil || size == 0 {
		return nil, err
	}
	shares := make(map[racing.Grade]float64, len(counts))
	for grade, count := range counts {
		shares[grade] = float64(count) / float64(size)
	}
	return shares, nil
}

func (b *Boards) gradeCounts(ctx context.Context, pilots domain.Board) (size int, counts map[racing.Grade]int, err error) {
	args := []any{pilots.Key()}
	for grade := racing.C1; grade <= racing.C6; grade++ {
		args = append(args, gradeField(pilots, grade))
	}
	r, err := b.read(ctx, countsScript, args...)
	if err != nil {
		return 0, nil, err
	}
	counts = map[racing.Grade]int{}
	for grade := racing.C1; grade <= racing.C6; grade++ {
		counts[grade] = r.at(2).at(int(grade - racing.C1)).int()
	}
	return r.at(1).int(), counts, nil
}

// Band counts the scores that are at least From and less than To.
type Band struct {
	From, To, Count int
}

// Distribution counts a board's scores in bands that start at multiples of
// width, from the band of its lowest score to that of its highest.
func (b *Boards) Distribution(ctx context.Context, board domain.Board, width int) ([]Band, error) {
	if width < 1 {
		return nil, domain.Invalid("width", "a band is at least 1 point wide")
	}
	r, err := b.read(ctx, bandsScript, board.Key(), width, maxBands)
	if err != nil {
		return nil, err
	}
	count, lowest, counts := r.at(1).int(), r.at(2).int(), r.at(3)
	if count > maxBands {
		return nil, domain.Errorf(domain.CodeLimitExceeded, "width",
			"a distribution has at most %d bands, and this one would have %d; ask for wider ones", maxBands, count)
	}
	bands := make([]Band, count)
	for i := range bands {
		from := lowest + i*width
		bands[i] = Band{From: from, To: from + width, Count: counts.at(i).int()}
	}
	return bands, nil
}

// RankQuery asks for one player's rank on one board.
type RankQuery struct {
	Board  domain.Board
	Player domain.PlayerID
}

// Ranks answers each query, with 0 for a player who is not on the board.
func (b *Boards) Ranks(ctx context.Context, queries []RankQuery) ([]int, error) {
	ranks := make([]int, 0, len(queries))
	for chunk := range slices.Chunk(queries, ranksPerCall) {
		args := make([]any, 0, 2*len(chunk))
		for _, q := range chunk {
			args = append(args, q.Board.Key(), member(q.Player))
		}
		r, err := b.read(ctx, ranksScript, args...)
		if err != nil {
			return nil, err
		}
		for i := range chunk {
			ranks = append(ranks, r.at(1).at(i).int())
		}
	}
	return ranks, nil
}
