package league

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

const (
	// endingMargin is how long before its end a writer treats a season as ended,
	// since the archive job may run between the writer's start and its commit.
	endingMargin = domain.MaxClockSkew
	// archivePatience is how long a reader waits for trophies that are out of
	// date. The archive job starts within a second, and the rest is for its work.
	archivePatience = 3 * time.Second
)

// SeasonTrophies returns pages of seasons' trophies, best first. A cursor is a line.
func (l *League) SeasonTrophies(ctx context.Context, pages []domain.Page[int32, int32]) ([][]domain.Trophy, error) {
	if err := l.awaitArchive(ctx); err != nil {
		return nil, err
	}
	return l.SeasonTrophyPages(ctx, pages)
}

// PilotTrophies returns pages of pilots' trophies, newest first. A cursor is a
// season's number plus 1, since there is a season 0.
func (l *League) PilotTrophies(ctx context.Context, pages []domain.Page[domain.PlayerID, int32]) ([][]domain.Trophy, error) {
	if err := l.awaitArchive(ctx); err != nil {
		return nil, err
	}
	return l.PilotTrophyPages(ctx, pages)
}

// awaitArchive waits for the archive job while any trophies are out of date, so
// that a reader sees those of the races that they have sent. If that takes long,
// the reader gets the archive as it stands.
func (l *League) awaitArchive(ctx context.Context) error {
	impatient := time.After(archivePatience)
	for {
		passed := l.archived.next()
		if stale, err := l.StaleSeasons(ctx, l.season()); err != nil || len(stale) == 0 {
			return err
		}
		select {
		case <-passed:
		case <-impatient:
			return nil
		case <-ctx.Done():
			return interrupted(ctx)
		}
	}
}

// ArchiveSeasons writes the trophies of every ended season whose results have
// changed since they were last written. It then adds new ends of seasons to the feed.
func (l *League) ArchiveSeasons(ctx context.Context) error {
	defer l.archived.end()
	current := l.season()
	stale, err := l.StaleSeasons(ctx, current)
	for _, season := range stale {
		err = errors.Join(err, l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return l.archive(ctx, tx, season) }))
	}
	if err != nil {
		return err
	}
	return l.feedSeasons(ctx, current)
}

func (l *League) archive(ctx context.Context, tx *postgres.Tx, season int) error {
	tx.LockSeason(ctx, season)
	ruleSet, archived, err := tx.ArchiveRules(ctx, season)
	if err != nil || archived && ruleSet == 0 {
		return err // The first release wrote this archive, and [League.KeepHistory] must first work out who was eligible.
	}
	// The marks are deleted before the licenses are read, so a race that commits
	// too late for the read leaves a mark for the next pass.
	if stale, err := tx.TakeStaleMarks(ctx, season); !stale || ruleSet == postgres.Frozen {
		return err
	}
	if !archived {
		// The first archive fixes the rules, and who is eligible: whoever is public now.
		ruleSet = l.ruleSet
		tx.FixArchive(ctx, season, ruleSet, nil, nil)
	}
	rules, err := tx.RuleSets(ctx)
	if err != nil {
		return err
	}
	licenses, err := tx.Contenders(ctx, season)
	if err != nil {
		return err
	}
	return tx.SaveTrophies(ctx, season, rules[ruleSet].Trophies(season, licenses))
}

// markSeasonsStale tells the archive job about the seasons in which a paddock has rated races.
func markSeasonsStale(ctx context.Context, tx *postgres.Tx, p *domain.Paddock) {
	calendar := p.Rules.Season
	seasons := each(p.Writes.Changes, func(c domain.RatingChange) int { return calendar.At(c.At) })
	slices.Sort(seasons)
	for _, season := range slices.Compact(seasons) {
		tx.MarkSeasonStale(ctx, season, calendar.End(season).Before(p.Now.Add(endingMargin)))
	}
}

// season returns the number of the current one.
func (l *League) season() int { return l.rules.Racing.Season.At(l.now()) }

// passes lets readers wait for a background job.
type passes struct {
	mu    sync.Mutex
	ended chan struct{}
}

// next returns a channel that is closed when the job next ends a pass.
func (p *passes) next() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended == nil {
		p.ended = make(chan struct{})
	}
	return p.ended
}

func (p *passes) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended != nil {
		close(p.ended)
		p.ended = nil
	}
}
