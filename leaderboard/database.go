package leaderboard

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/leaderboard/internal/engine"
)

// Record is the database that the boards are a copy of.
//
// Record, [Outbox], [Roster] and [Lease] wire Pitboard's packages together, and may
// gain methods.
type Record interface {
	Roster
	// Outbox is that of the players.
	Outbox
	// CreatureOutbox returns that of the creatures.
	CreatureOutbox() Outbox
	// MarquesWithQuestions returns, in order, the ids of the marques that have at
	// least so many verified questions.
	MarquesWithQuestions(ctx context.Context, least int) ([]string, error)
}

// Outbox is where each write appends the players, or else the creatures, that it touched.
// A row that names nobody only wakes subscribers, for instance when a marque's board opens.
type Outbox interface {
	// Progress tells how far its projector has come.
	Progress(ctx context.Context) (Progress, error)
	// Lead takes the right to project it. It reports false while another has that.
	Lead(ctx context.Context) (Lease, bool, error)
}

// ErrDatabaseDown is wrapped by an error of a [Record] when the database is
// stopping, stopped or starting, and so takes no writes. It does not apply to one
// that is only slow or silent, which may be taking other nodes' writes.
var ErrDatabaseDown = engine.ErrDatabaseDown

// Roster reads players and creatures as they are now.
type Roster interface {
	// PlayersByID returns those of the players that exist, in any order.
	PlayersByID(ctx context.Context, ids []domain.PlayerID) ([]domain.Player, error)
	// PlayersAfter returns up to limit players with greater ids, in id order.
	PlayersAfter(ctx context.Context, after domain.PlayerID, limit int) ([]domain.Player, error)
	// TournamentPlaces returns each of the players' points in every tournament in which they have a result.
	TournamentPlaces(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID][]domain.Place, error)
	// CreaturesByID returns those of the creatures that exist, in any order.
	CreaturesByID(ctx context.Context, ids []string) ([]domain.CreatureResults, error)
	// CreaturesAfter returns up to limit creatures with greater ids, in the order of the ids' bytes.
	CreaturesAfter(ctx context.Context, after string, limit int) ([]domain.CreatureResults, error)
}

// Lease is the right to project. It lapses when left unused for a few seconds,
// and from then on all its methods fail. Its roster serves one goroutine at a time,
// and so do its other methods.
type Lease interface {
	Roster
	// Batch returns the number of the last batch committed.
	Batch(ctx context.Context) (int64, error)
	// Pending returns outbox rows, the urgent ones first and then the oldest,
	// until they name the given number of players, or 250 creatures. A row names at most 500.
	Pending(ctx context.Context, players int) (Pending, error)
	// Commit stores a batch's number and deletes the outbox rows that it covers.
	Commit(ctx context.Context, batch int64, rows []int64) error
	// Compact merges the oldest outbox rows that are not urgent, so that they name
	// each player or creature once. It returns how many rows it took, and how many it
	// left. None moves to a row with a greater id, so [Progress] never overstates.
	Compact(ctx context.Context) (took, left int, err error)
	// Release gives the right up.
	Release()
}

// Pending is a part of the outbox.
type Pending struct {
	Rows []int64
	// Players and Creatures may name one more than once.
	Players   []domain.PlayerID
	Creatures []string
	// More reports that rows may have been left out.
	More bool
}

// Progress is the state of the projection, as the database sees it.
type Progress struct {
	// Batch is the number of the last batch committed.
	Batch int64
	// Oldest and Newest are the outbox's least and greatest ids, or 0 without rows.
	Oldest, Newest int64
	// Lag is the age of the oldest outbox row.
	Lag time.Duration
	// UrgentLag is the age of the oldest row that may take a player off the boards.
	UrgentLag time.Duration
}
