package stores_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/e2e/internal/program"
	"github.com/pitboard/pitboard/server/e2e/internal/proxy"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/embedded"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// production is a league on a Redis of its own, in which Ada has ridden Comet against Bea.
type production struct {
	*apitest.Node
	t     *testing.T
	redis *redis.Client
}

func startProduction(t *testing.T) *production {
	address := apitest.NewRedis(t).URL()
	parsed, err := redis.ParseURL(address)
	expect.NoError(t, err)
	p := &production{t: t, redis: redis.NewClient(parsed)}
	t.Cleanup(func() { _ = p.redis.Close() })
	p.Node = apitest.Start(t, apitest.Rules(apitest.SettleAtOnce), func(cfg *server.Config) { cfg.RedisURL = address })
	p.Must(`mutation { registerCreatures(creatures: [{id: "comet"}]) { creatures { id } } }`, nil)
	ride(p.Node, "Ada", "Bea")
	awaitBoard(t, p.Node, "Ada", "Bea")
	return p
}

func ride(n *apitest.Node, names ...string) {
	race := apitest.Race(n.Register(names...)...)
	race["entries"].([]apitest.Vars)[0]["creature"] = "comet"
	n.Record(race)
}

// restoreDump returns the URL of a logical copy.
func (p *production) restoreDump() string {
	restored := apitest.NewDatabase(p.t)
	tool(p.t, "sh", "-ec", `"$0" --format=custom "$2" | "$1" --dbname="$3"`,
		apitest.PostgresTool("pg_dump"), apitest.PostgresTool("pg_restore"), p.Config.DatabaseURL, restored)
	return restored
}

// wantApart has both leagues race, and wants each board to show only its own.
func (p *production) wantApart(staging *apitest.Node) {
	p.t.Helper()
	ride(staging, "Sam", "Sue")
	awaitBoard(p.t, staging, "Ada", "Bea", "Sam", "Sue")
	ride(p.Node, "Pam", "Pat")
	awaitBoard(p.t, p.Node, "Ada", "Bea", "Pam", "Pat")
	awaitBoard(p.t, staging, "Ada", "Bea", "Sam", "Sue")
	if id := leagueID(p.t, p.Node); id == leagueID(p.t, staging) {
		p.t.Errorf("both leagues have the id %s", id)
	}
}

func (p *production) keysOf(id string) int {
	keys, err := p.redis.Keys(p.t.Context(), "pitboard:{*"+id+"}:*").Result()
	expect.NoError(p.t, err)
	return len(keys)
}

func leagueID(t *testing.T, n *apitest.Node) (id string) {
	expect.NoError(t, n.SQL().QueryRow(t.Context(), `SELECT id FROM league`).Scan(&id))
	return id
}

// signers returns the key of each entry in Comet's Race Record.
func signers(n *apitest.Node) []string {
	return n.Must(`{ creature(id: "comet") { record { entries(first: 9) { nodes { keyId } } } } }`, nil).Get("creature.record.entries.nodes").Strings("keyId")
}

func tool(t *testing.T, name string, args ...string) {
	t.Helper()
	program.Launch(t, exec.CommandContext(t.Context(), name, args...)).Wait(t).Want(t, 0)
}

// awaitTidying moves the clock until a league has dealt with its former keys.
func awaitTidying(t *testing.T, n *apitest.Node) {
	n.Clock.Advance(11 * time.Minute)
	sql := n.SQL()
	apitest.Eventually(t, "the former keys are dealt with", func() bool { return holds(t, sql, `former_ids = '{}' FROM league`) })
}

func TestADumpBesideItsOriginalSharesNoKeysAndNoNotices(t *testing.T) {
	t.Parallel()
	for name, number := range map[string]string{"the same Redis database": "", "another Redis database": "?db=1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startProduction(t)
			id := leagueID(t, p.Node)
			var log apitest.Logbook
			staging := p.Another(onDatabase(p.restoreDump()), log.Keep, func(cfg *server.Config) { cfg.RedisURL += number })
			log.Want(t, 1, "pitboard fork")
			awaitTidying(t, staging)
			p.wantApart(staging)
			if own, original := signers(staging), signers(p.Node); own[1] == original[0] || original[1] != original[0] {
				t.Errorf("the copy's entries are signed by %v, and the original's by %v", own, original)
			}
			if leagueID(t, p.Node) != id || !strings.Contains(p.Metrics().Body, `rebuilds_total{reason="lost"} 1`) {
				t.Error("production's boards were built again")
			}
		})
	}
}

// This runs alone, since the copy is of the whole server, in which other tests create and drop databases.
func TestAPhysicalCopyThatStartsFirstLeavesItsOriginalAlone(t *testing.T) {
	p := startProduction(t)
	id := leagueID(t, p.Node)
	p.Stop()

	dir := t.TempDir()
	tool(t, apitest.PostgresTool("pg_basebackup"), "--checkpoint=fast", "--no-sync", "--dbname="+p.Config.DatabaseURL, "--pgdata="+filepath.Join(dir, "postgres/data"))
	copied, err := embedded.StartPostgres(t.Context(), dir, embedded.Throwaway())
	expect.NoError(t, err)
	t.Cleanup(func() { _ = copied.Stop() })
	staging := p.Another(onDatabase(through(t, proxy.To(t, copied.URL()).Addr, p.Config.DatabaseURL)))

	p.Node = p.Restart()
	p.wantApart(staging)
	if leagueID(t, p.Node) != id {
		t.Error("production lost its keys")
	}
}

func TestACopyWithNoAddressThatStartsFirstLeavesItsOriginalAlone(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	p.Stop()
	apitest.RunSQL(t, p.SQL(), `UPDATE league SET address = DEFAULT`) // Storage version 1 had none.
	staging := p.Another(onDatabase(p.restoreDump()))
	p.Node = p.Restart()
	p.wantApart(staging)
}

// takeOriginalsAddress makes a copy believe that it has not moved.
const takeOriginalsAddress = `UPDATE league SET address = regexp_replace(address, '\d+$', (SELECT oid::text FROM pg_database WHERE datname = current_database()))`

func TestACopyAtItsOriginalsAddressTakesKeysOfItsOwn(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	// Two machines may each call their own server localhost.
	restored := p.restoreDump()
	apitest.RunSQL(t, apitest.OpenSQL(t, restored), takeOriginalsAddress)
	p.wantApart(p.Another(onDatabase(restored)))
}

func TestAForkNeedsAStoppedLeagueAndMakesItOneOfItsOwn(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	staging := p.Config
	staging.DatabaseURL = p.restoreDump()

	env := program.Env{"PITBOARD_DATA_DIR="}
	env.Run(t, "fork").Want(t, 1, "--database-url")
	env.Run(t, "fork", "--database-url", apitest.NewDatabase(t)).Want(t, 1, "holds no league")
	env.Run(t, "fork", "--database-url", p.Config.DatabaseURL).Want(t, 1, "nodes are running")
	env.Run(t, "fork", "--database-url", staging.DatabaseURL).Want(t, 0, "a league of its own")

	forked := p.Another(onDatabase(staging.DatabaseURL))
	p.wantApart(forked)
	if own, original := signers(forked), signers(p.Node); own[0] != original[0] || own[1] == original[0] || original[1] != original[0] {
		t.Errorf("the fork's entries are signed by %v, and the original's by %v", own, original)
	}
	env.Run(t, "verify", "comet", "--url", forked.URL).Want(t, 0, "Entries: 2.")
}

func TestAForkTakesNoTokenOrStoredKeyOfItsOriginal(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	player := p.SignIn(p.Register("Ada")[0])
	staff, _ := p.WithKey("Marta", "READ")
	staging := p.restoreDump()
	program.Env{}.Run(t, "fork", "--database-url", staging).Want(t, 0, "a league of its own")

	forked := p.Another(onDatabase(staging))
	for _, holder := range []*apitest.Client{player, staff} {
		holder.Must(`{ __typename }`, nil)
		forked.As(holder.Token).Refused("UNAUTHENTICATED", "", `{ __typename }`, nil)
	}
}

func TestARestoredLeagueCanTakeItsSigningKeyBackAndFreesItsFormerKeys(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	former := leagueID(t, p.Node)
	restored := p.Restart(onDatabase(p.restoreDump()))
	ride(restored, "Cyd", "Dee")
	restored = restored.Restart(func(cfg *server.Config) {
		expect.NoError(t, restored.SQL().QueryRow(t.Context(), `SELECT encode(record_seed, 'base64') FROM league`).Scan(&cfg.RecordKey))
	})
	ride(restored, "Ada", "Cyd")
	if keys := signers(restored); keys[0] == keys[1] || keys[0] != keys[2] {
		t.Errorf("the entries are signed by %v", keys)
	}

	if p.keysOf(former) == 0 {
		t.Error("the former keys went at once, though the original may only be restarting")
	}
	awaitTidying(t, restored)
	if left := p.keysOf(former); left > 0 {
		t.Errorf("%d former keys are left", left)
	}
	awaitBoard(t, restored, "Ada", "Bea", "Cyd", "Dee")
}

func TestNodesShareKeysWhateverAddressTheyUse(t *testing.T) {
	t.Parallel()
	p := startProduction(t)
	id := leagueID(t, p.Node)
	other := p.Another(onDatabase(through(t, proxy.To(t, p.Config.DatabaseURL).Addr, p.Config.DatabaseURL)))
	p.Stop()
	ride(other, "Cyd", "Dee")
	awaitBoard(t, other, "Ada", "Bea", "Cyd", "Dee")
	if leagueID(t, other.Restart()) != id {
		t.Error("the league's id changed")
	}
}

func TestANodeThatMissedAChangeOfIdStopsAndSaysSo(t *testing.T) {
	t.Parallel()
	var log apitest.Logbook
	n := apitest.Start(t, log.Keep)
	sql := n.SQL()
	apitest.RunSQL(t, sql, `UPDATE league SET id = 'other'`)
	apitest.RunSQL(t, sql, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	apitest.Eventually(t, "the node asks for a restart", func() bool { return log.Count("restart the node") > 0 })
	n.Refused("UNAVAILABLE", "", `{ recordKeys { id } }`, nil)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, n.URL+"/healthz", nil)
	apitest.Eventually(t, "liveness fails", func() bool {
		response, err := http.DefaultClient.Do(request)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusServiceUnavailable
	})
	n.Restart().Register("Ada")
}
