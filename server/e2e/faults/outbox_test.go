package faults_test

import (
	"cmp"
	"context"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/server/e2e/internal/program"
)

// A sqlSession is a test's own connection to the league's database.
type sqlSession struct {
	t    *testing.T
	conn *pgx.Conn
}

func (l *league) openSQLSession(t *testing.T) sqlSession {
	conn, err := pgx.Connect(t.Context(), l.postgres.URL())
	check(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return sqlSession{t, conn}
}

func (s sqlSession) exec(statements string) {
	s.t.Helper()
	_, err := s.conn.Exec(s.t.Context(), statements)
	check(s.t, err)
}

func (s sqlSession) number(query string) (n int64) {
	s.t.Helper()
	check(s.t, s.conn.QueryRow(s.t.Context(), query).Scan(&n))
	return n
}

// holdOldSnapshot does what a pg_dump does while many outbox rows come and go, and
// then leaves the polls unanswered, as they would be if they had to pass over those rows.
func holdOldSnapshot(t *testing.T, l *load) {
	dump, db := l.openSQLSession(t), l.openSQLSession(t)
	dump.exec(`BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM outbox`)
	db.exec(`INSERT INTO outbox (players, urgent) SELECT '{-1}', false FROM generate_series(1, 5000)`)
	last := db.number(`SELECT currval('outbox_id_seq')`)
	program.Eventually(t, "the polls to start after those rows", func() error { return program.Holds(db.number(`SELECT id FROM outbox_start`) > last) })

	db.exec(`BEGIN; LOCK outbox_start`)
	l.hideOne(t)
	l.awaitOutage(t)
	db.exec(`ROLLBACK`)
}

// startBehindBacklog replaces a node while the projector has a minute of work waiting.
func startBehindBacklog(t *testing.T, l *load) {
	_, follower := l.roles(t)
	db := l.openSQLSession(t)
	db.exec(`CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.4); RETURN NULL; END';
		CREATE TRIGGER dawdle AFTER UPDATE ON projector EXECUTE FUNCTION dawdle()`)
	// No player has a negative id.
	db.exec(`INSERT INTO outbox (players, urgent, created_at)
		SELECT ARRAY(SELECT generate_series(-500 * i, -500 * i + 499)), false, now() - interval '1 minute' FROM generate_series(1, 150) AS i`)

	follower.server().Kill(t)
	l.start(follower)
	program.Eventually(t, "the new node to serve boards", func() error { return follower.want(t, available, 1) })
	if db.number(`SELECT count(*) FROM outbox WHERE players[1] < 0`) == 0 {
		t.Error("the new node served boards only when the backlog was gone")
	}
	program.Eventually(t, "the new node to hold results back", func() error {
		held, err := follower.metric(t, "pitboard_projector_slowed_writes_total")
		return cmp.Or(err, program.Holds(held > 0))
	})
	l.hideOne(t)
	db.exec(`DROP FUNCTION dawdle CASCADE`)
}
