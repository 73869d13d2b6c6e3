package postgres

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

type historyPage = domain.Page[domain.History, int32]

// RatingChanges returns those of the changes that exist.
func (r Reader) RatingChanges(ctx context.Context, ids []domain.ChangeID) (map[domain.ChangeID]domain.RatingChange, error) {
	rows, err := r.q.RatingChanges(ctx, queries.RatingChangesParams{
		Players:   column(ids, func(id domain.ChangeID) int64 { return int64(id.Player) }),
		Sequences: column(ids, func(id domain.ChangeID) int32 { return id.Sequence }),
	})
	changes := make(map[domain.ChangeID]domain.RatingChange, len(rows))
	for _, c := range column(rows, decodeChange) {
		changes[domain.ChangeID{Player: c.Player, Sequence: c.Sequence}] = c
	}
	return changes, err
}

// HistoryPages returns pages of rating changes, newest first. A cursor is a
// sequence. A public page has only the quiz changes made after publicSince.
func (r Reader) HistoryPages(ctx context.Context, pages []historyPage, publicSince time.Time) ([][]domain.RatingChange, error) {
	rows, err := r.q.HistoryPages(ctx, queries.HistoryPagesParams{
		Players:     column(pages, func(p historyPage) int64 { return int64(p.Of.Player) }),
		Disciplines: column(pages, func(p historyPage) string { return string(p.Of.Discipline) }),
		Marques:     column(pages, func(p historyPage) string { return p.Of.Marque }),
		Publics:     column(pages, func(p historyPage) bool { return p.Of.Public }),
		Belows:      column(pages, func(p historyPage) int32 { return cmp.Or(p.After, math.MaxInt32) }),
		Limits:      limits(pages),
		PublicSince: publicSince,
	})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.HistoryPagesRow) (int32, domain.RatingChange, error) {
		return row.Page, decodeChange(row.RatingChange), nil
	})
}

// FeedChanges returns the first changes of a feed past one sequence, up to
// and including another, oldest first.
func (r Reader) FeedChanges(ctx context.Context, feed domain.Feed, after, through, limit int32, publicSince time.Time) ([]domain.RatingChange, error) {
	rows, err := r.q.ChangesBetween(ctx, queries.ChangesBetweenParams{
		Player: int64(feed.Player), Discipline: string(feed.Discipline), Public: feed.Public,
		PublicSince:   publicSince,
		AfterSequence: after, ThroughSequence: through, MaxRows: limit,
	})
	return column(rows, decodeChange), err
}

// LicensesAt returns the license that each pilot held at some moment, where a
// later change has replaced it. A pilot's are oldest first.
func (r Reader) LicensesAt(ctx context.Context, moments []domain.Moment) (map[domain.PlayerID][]domain.PastLicense, error) {
	if len(moments) == 0 {
		return nil, nil
	}
	rows, err := r.q.LicensesAt(ctx, queries.LicensesAtParams{
		Players: column(moments, func(m domain.Moment) int64 { return int64(m.Player) }),
		Ats:     column(moments, func(m domain.Moment) time.Time { return m.At }),
	})
	past := map[domain.PlayerID][]domain.PastLicense{}
	for _, row := range rows {
		id := domain.PlayerID(row.Player)
		license, err := racing.UnpackLicense(row.LicenseBefore)
		if err != nil {
			return nil, fmt.Errorf("decode a past license of player %v: %w", id, err)
		}
		past[id] = append(past[id], domain.PastLicense{License: license, Until: row.At})
	}
	return past, err
}

// addChanges appends to the histories of locked players.
func (tx *Tx) addChanges(ctx context.Context, changes []domain.RatingChange) {
	if len(changes) == 0 {
		return
	}
	type change = domain.RatingChange
	tx.check(tx.q.AddRatingChanges(ctx, queries.AddRatingChangesParams{
		Players:     column(changes, func(c change) int64 { return int64(c.Player) }),
		Sequences:   column(changes, func(c change) int32 { return c.Sequence }),
		Disciplines: column(changes, func(c change) string { return string(c.Discipline) }),
		Ats:         column(changes, func(c change) time.Time { return c.At }),
		Befores:     column(changes, func(c change) float64 { return c.Before }),
		Afters:      column(changes, func(c change) float64 { return c.After }),
		// A change has grades or tiers, and never both.
		LevelsBefore: column(changes, func(c change) int16 { return cmp.Or(int16(c.GradeBefore), int16(c.TierBefore)) }),
		LevelsAfter:  column(changes, func(c change) int16 { return cmp.Or(int16(c.GradeAfter), int16(c.TierAfter)) }),
		Privates:     column(changes, func(c change) bool { return c.Private }),
		Corrections:  column(changes, func(c change) bool { return c.Correction }),
		Races:        column(changes, func(c change) string { return c.Race }),
		Marques:      column(changes, func(c change) string { return c.Marque }),
		LicensesBefore: column(changes, func(c change) []byte {
			if c.LicenseBefore == nil {
				return nil
			}
			return c.LicenseBefore.Pack()
		}),
	}))
}

func decodeChange(row queries.RatingChange) domain.RatingChange {
	c := domain.RatingChange{
		Player: domain.PlayerID(row.Player), Sequence: row.Sequence, Discipline: domain.Discipline(row.Discipline),
		Before: row.Before, After: row.After, At: row.At, Race: row.Race, Marque: row.Marque, Private: row.Private, Correction: row.Correction,
	}
	if c.Discipline == domain.Racing {
		c.GradeBefore, c.GradeAfter = racing.Grade(row.LevelBefore), racing.Grade(row.LevelAfter)
	} else {
		c.TierBefore, c.TierAfter = quiz.Tier(row.LevelBefore), quiz.Tier(row.LevelAfter)
	}
	return c
}
