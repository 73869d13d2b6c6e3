package postgres

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Identity says which keys in Redis belong to the database.
type Identity struct {
	// ID is random, and prefixes the keys.
	ID string
	// Address is the [Store.Address] of the last node to start, or empty if none has stored one.
	Address string
	// FormerIDs may still have keys, and ChangedAt is when the last of them was given up.
	FormerIDs []string
	ChangedAt *time.Time
}

// Attendance says which nodes are running on the database.
type Attendance struct {
	// Leagues holds the id that each node gave to [Store.Attend].
	Leagues []string
	// Projecting reports that some node holds the projector's lock.
	Projecting bool
}

// Address names the database by its hosts and its number in the cluster. A copy
// differs from its original in one or the other, though it holds the same rows.
func (s *Store) Address() string { return s.address }

func (s *Store) findAddress(ctx context.Context) error {
	cfg := s.watch.config
	hosts := []string{net.JoinHostPort(cfg.Host, strconv.Itoa(int(cfg.Port)))}
	for _, other := range cfg.Fallbacks {
		hosts = append(hosts, net.JoinHostPort(other.Host, strconv.Itoa(int(other.Port))))
	}
	slices.Sort(hosts)
	oid, err := s.q.DatabaseOID(ctx)
	s.address = fmt.Sprintf("%s/%d", strings.Join(slices.Compact(hosts), ","), oid)
	return err
}

// Attend shows other nodes that this one runs on the database, under a league's
// id. From then on the store refuses a database that has another id.
func (s *Store) Attend(ctx context.Context, league string) error {
	return translate(s.watch.attend(ctx, league))
}

// Attendance returns the nodes as they were when the transaction first asked.
func (r Reader) Attendance(ctx context.Context) (Attendance, error) {
	row, err := r.q.Attendance(ctx)
	return Attendance(row), err
}

// Identity returns the league's identity.
func (r Reader) Identity(ctx context.Context) (Identity, error) {
	row, err := r.q.League(ctx)
	return decodeIdentity(row), err
}

// LockIdentity locks and returns the league's identity, if the database holds a league.
func (tx *Tx) LockIdentity(ctx context.Context) (_ Identity, found bool, _ error) {
	row, found, err := optional(tx.q.LockLeague(ctx))
	return decodeIdentity(row), found, err
}

// SaveIdentity stores a locked identity.
func (tx *Tx) SaveIdentity(ctx context.Context, i Identity) {
	tx.check(tx.q.SaveIdentity(ctx, queries.SaveIdentityParams{ID: i.ID, Address: i.Address, FormerIds: i.FormerIDs, IDChangedAt: i.ChangedAt}))
}

func decodeIdentity(row queries.League) Identity {
	return Identity{ID: row.ID, Address: row.Address, FormerIDs: row.FormerIds, ChangedAt: row.IDChangedAt}
}
