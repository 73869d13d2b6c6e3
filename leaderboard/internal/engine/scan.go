package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	// runSize is how many scores and fields a scan gathers before it sorts them. Redis takes
	// scores faster in order, and the longer the run the more so. A node holds two runs.
	runSize = 500_000
	// commandSize is the most of them in one command.
	commandSize = 1000
)

// A scan reads a whole family from the database, on a goroutine of its own, and
// turns it into the commands that fill an empty generation.
type scan struct {
	// runs is closed after the last run, or after a failure.
	runs chan run
	// stop returns when the scan has ended, with its failure.
	stop func() error
}

// A run is the commands for some of the subjects.
type run []command

// cut returns the first commands, which hold about so many scores and fields, and the others.
func (r run) cut(share int) (first, rest run) {
	n := 0
	for size := 0; n < len(r) && size < share; n++ {
		size += len(r[n]) / 2
	}
	return r[:n:n], r[n:]
}

func (p *projector) startScan(ctx context.Context, generation int64) *scan {
	ctx, cancel := context.WithCancel(ctx)
	var scanning errgroup.Group
	s := &scan{runs: make(chan run), stop: func() error { cancel(); return scanning.Wait() }}
	scanning.Go(func() error {
		defer close(s.runs)
		return p.scanInto(ctx, generation, s.runs)
	})
	return s
}

func (p *projector) scanInto(ctx context.Context, generation int64, runs chan<- run) (err error) {
	defer recoverInto(&err)
	g := newGathering(p.family)
	for after, more := "", true; more; {
		reading, cancel := context.WithTimeout(ctx, stepTimeout)
		page, err := p.source.SubjectsAfter(reading, after, p.family.ScanPage)
		cancel()
		if err != nil {
			return err
		}
		for _, s := range page {
			g.add(s)
			after = s.Member
		}
		p.metrics.projected.Add(float64(len(page)))
		if more = len(page) == p.family.ScanPage; more && g.size < runSize {
			continue
		}
		select {
		case runs <- g.take(p.keys.in(generation, "")):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// A gathering is the next run, by key.
type gathering struct {
	family *Family
	size   int
	sets   map[string][]scored
	// hashes holds fields and values in turn.
	hashes map[string][]any
	// tallies counts the subjects of all runs so far.
	tallies map[string]int
}

type scored struct {
	score  float64
	member string
}

func newGathering(f *Family) *gathering {
	return &gathering{family: f, sets: map[string][]scored{}, hashes: map[string][]any{}, tallies: map[string]int{}}
}

func (g *gathering) add(s Subject) {
	for _, place := range s.Places {
		g.score(place.Board, g.family.kindOf(place.Board).stored(place.Score), s.Member)
	}
	if !s.Until.IsZero() {
		g.score(looksKey, float64(s.Until.UnixMicro()), s.Member)
	}
	filed := g.family.file(s)
	g.set(rowsKey, s.Member, filed.row)
	g.set(placesKey, s.Member, filed.places)
	if field, counted := g.family.tallyField(filed); counted {
		g.tallies[field]++
	}
}

func (g *gathering) score(key string, score float64, member string) {
	g.sets[key] = append(g.sets[key], scored{score, member})
	g.size++
}

func (g *gathering) set(key, field, value string) {
	if value != "" {
		g.hashes[key] = append(g.hashes[key], field, value)
		g.size++
	}
}

// take returns the run, for keys with a prefix, and begins the next.
func (g *gathering) take(prefix string) (r run) {
	for field, count := range g.tallies {
		g.hashes[talliesKey] = append(g.hashes[talliesKey], field, count)
	}
	for key, pairs := range g.hashes {
		for chunk := range slices.Chunk(pairs, 2*commandSize) {
			r = append(r, append(command{"HSET", prefix + key}, chunk...))
		}
	}
	for key, scores := range g.sets {
		// Redis searches a sorted set from its lowest score, so it finds each next one's place soonest.
		slices.SortFunc(scores, func(a, b scored) int {
			if a.score == b.score {
				return strings.Compare(b.member, a.member)
			}
			return cmp.Compare(b.score, a.score)
		})
		for chunk := range slices.Chunk(scores, commandSize) {
			c := slices.Grow(newCommand("ZADD", prefix, key), 2*len(chunk))
			for _, s := range chunk {
				c = append(c, formatScore(s.score), s.member)
			}
			r = append(r, c)
		}
	}
	clear(g.sets)
	clear(g.hashes)
	g.size = 0
	return r
}
