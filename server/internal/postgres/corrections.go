package postgres

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Corrections returns those of the corrections that exist.
func (r Reader) Corrections(ctx context.Context, ids []string) (map[string]domain.Correction, error) {
	rows, err := r.q.Corrections(ctx, ids)
	corrections := make(map[string]domain.Correction, len(rows))
	for _, row := range rows {
		c := row.Correction
		corrections[c.ID] = domain.Correction{
			Number: c.Number, ID: c.ID, Kind: domain.CorrectionKind(c.Kind), Reason: c.Reason, Preview: c.Preview, RequestedAt: c.RequestedAt,
			Digest: c.Digest, Player: domain.PlayerID(orZero(c.Player)), Question: c.Question, Reverts: orZero(c.Reverts), RevertsID: row.RevertsID,
			Status: domain.CorrectionStatus(c.Status), Progress: c.Progress, Failure: c.Failure, RevertedBy: row.RevertedBy, MoveCount: int(c.MoveCount),
		}
	}
	return corrections, err
}

// CorrectionPage returns corrections newest first. A cursor is a number.
func (r Reader) CorrectionPage(ctx context.Context, after int64, limit int32) ([]domain.Correction, error) {
	ids, err := r.q.CorrectionIDs(ctx, queries.CorrectionIDsParams{Below: cmp.Or(after, math.MaxInt64), MaxRows: limit})
	if err != nil {
		return nil, err
	}
	found, err := r.Corrections(ctx, ids)
	return column(ids, func(id string) domain.Correction { return found[id] }), err
}

// UnfinishedCorrections returns the ids of the first corrections that wait or
// run, and whether nothing has been heard of the very first for some time.
func (r Reader) UnfinishedCorrections(ctx context.Context, limit int, silence time.Duration) (ids []string, silent bool, _ error) {
	rows, err := r.q.UnfinishedCorrections(ctx, queries.UnfinishedCorrectionsParams{MaxRows: int32(limit), SilentMs: silence.Milliseconds()})
	return column(rows, func(row queries.UnfinishedCorrectionsRow) string { return row.ID }), len(rows) > 0 && rows[0].Silent, err
}

// Moves returns pages of corrections' moves, the largest first. A list is a
// correction's number, and a cursor is a line.
func (r Reader) Moves(ctx context.Context, pages []domain.Page[int64, int32]) ([][]domain.Move, error) {
	rows, err := r.q.MovePages(ctx, queries.MovePagesParams{Corrections: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.MovePagesRow) (int32, domain.Move, error) {
		m := row.CorrectionMove
		return row.Page, domain.Move{Line: m.Line, Player: domain.PlayerID(orZero(m.Player)), Before: m.Before, After: m.After}, nil
	})
}

// CorrectedRaces returns pages of the races that corrections concern. A list is
// a correction's number, and a cursor is a race's id.
func (r Reader) CorrectedRaces(ctx context.Context, pages []domain.Page[int64, string]) ([][]domain.Race, error) {
	return r.correctedRaces(ctx, pages, false)
}

// PaidRaces is [Reader.CorrectedRaces] for the paid races whose placings change.
func (r Reader) PaidRaces(ctx context.Context, pages []domain.Page[int64, string]) ([][]domain.Race, error) {
	return r.correctedRaces(ctx, pages, true)
}

func (r Reader) correctedRaces(ctx context.Context, pages []domain.Page[int64, string], payoutsOnly bool) ([][]domain.Race, error) {
	rows, err := r.q.CorrectedRacePages(ctx, queries.CorrectedRacePagesParams{
		Corrections: lists(pages), Afters: afters(pages), Limits: limits(pages), PayoutsOnly: payoutsOnly,
	})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.CorrectedRacePagesRow) (int32, domain.Race, error) {
		race, err := decodeRace(row.Race)
		return row.Page, race, err
	})
}

// CreateCorrection stores a correction that waits, together with the races that
// it reaches now, and returns its number.
func (tx *Tx) CreateCorrection(ctx context.Context, c domain.Correction, request domain.CorrectionRequest) (int64, error) {
	number, err := tx.q.CreateCorrection(ctx, queries.CreateCorrectionParams{
		ID: c.ID, Kind: string(c.Kind), Preview: c.Preview, Reason: c.Reason, Digest: c.Digest, RequestedAt: c.RequestedAt,
		Player: int64(c.Player), Results: tx.toJSON(request.Results), Question: c.Question, Reverts: c.Reverts,
	})
	switch {
	case c.Player != 0:
		tx.check(tx.q.AddStruckRaces(ctx, queries.AddStruckRacesParams{Correction: number, Player: int64(c.Player), Since: request.Since}))
	case c.Reverts != 0:
		tx.check(tx.q.CopyCorrectionRaces(ctx, queries.CopyCorrectionRacesParams{Correction: number, Original: c.Reverts}))
	default:
		tx.check(tx.q.AddCorrectionRaces(ctx, queries.AddCorrectionRacesParams{Correction: number, Races: request.Races}))
	}
	return number, err
}

// DeleteCorrection deletes a correction that was never applied.
func (tx *Tx) DeleteCorrection(ctx context.Context, number int64) {
	tx.check(tx.q.DeleteCorrection(ctx, number))
}

// CorrectionReach returns how many races a correction concerns, and the place of the first.
func (r Reader) CorrectionReach(ctx context.Context, number int64) (races int, first int64, _ error) {
	row, err := r.q.CorrectionReach(ctx, number)
	return int(row.Races), row.FirstPlace, err
}

// Revisions returns the revision that each race of a correction has once that is applied.
func (r Reader) Revisions(ctx context.Context, number int64) (map[string]domain.Revision, error) {
	rows, err := r.q.Rulings(ctx, number)
	revisions := map[string]domain.Revision{}
	for _, row := range rows {
		var results []racing.Result
		if err := fromJSON(row.Results, &results); err != nil {
			return nil, fmt.Errorf("decode an amendment of race %q: %w", row.Race, err)
		}
		revisions[row.Race] = revisions[row.Race].With(domain.CorrectionKind(row.Kind), int(row.Entry), results)
	}
	return revisions, err
}

// SaveRevisions stores the revisions of races.
func (tx *Tx) SaveRevisions(ctx context.Context, races []domain.Race) {
	tx.check(tx.q.SaveRevisions(ctx, queries.SaveRevisionsParams{
		Ids:       column(races, func(r domain.Race) string { return r.ID }),
		Revisions: jsonColumn(tx, races, func(r domain.Race) domain.Revision { return r.Revision }),
	}))
}

// BeginCorrection marks a correction as running, and returns how many times it has begun.
func (tx *Tx) BeginCorrection(ctx context.Context, number int64) (int32, error) {
	return tx.q.BeginCorrection(ctx, number)
}

// ReportCorrection stores how far an unfinished correction has got, or how it ended.
func (tx *Tx) ReportCorrection(ctx context.Context, c domain.Correction) {
	tx.check(tx.q.ReportCorrection(ctx, queries.ReportCorrectionParams{
		Number: c.Number, Status: string(c.Status), Progress: c.Progress, Failure: c.Failure, MoveCount: int32(c.MoveCount),
	}))
}

// SaveEffects stores a correction's moves, and the paid races whose placings it changes.
func (tx *Tx) SaveEffects(ctx context.Context, number int64, moves []domain.Move, paidRaces []string) {
	tx.check(tx.q.MarkPayouts(ctx, queries.MarkPayoutsParams{Correction: number, Races: paidRaces}))
	for chunk := range slices.Chunk(moves, rowsPerStatement) {
		tx.check(tx.q.AddMoves(ctx, queries.AddMovesParams{
			Correction: number,
			Lines:      column(chunk, func(m domain.Move) int32 { return m.Line }),
			Players:    column(chunk, func(m domain.Move) int64 { return int64(m.Player) }),
			Befores:    column(chunk, func(m domain.Move) float64 { return m.Before }),
			Afters:     column(chunk, func(m domain.Move) float64 { return m.After }),
		}))
	}
}
