package accounts_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/embedded"
)

func fetchPage(t *testing.T, url string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}

func TestReadinessNeedsTheRecordButNotTheBoards(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pg, err := embedded.StartPostgres(t.Context(), dir, embedded.Throwaway())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pg.Stop() })
	redis, err := embedded.StartRedis(t.Context(), dir, embedded.Throwaway())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = redis.Stop() })
	n := apitest.Start(t, func(cfg *server.Config) { cfg.DatabaseURL, cfg.RedisURL = pg.URL(), redis.URL() })
	p := n.Register("Ada", "Bea")
	wantReadiness := func(wantStatus int, wantBody string) {
		apitest.Eventually(t, "readiness says "+wantBody, func() bool {
			status, body := fetchPage(t, n.URL+"/readyz")
			return status == wantStatus && strings.TrimSpace(body) == wantBody
		})
	}
	wantReadiness(http.StatusOK, "ready")

	if err := redis.Stop(); err != nil {
		t.Fatal(err)
	}
	wantReadiness(http.StatusOK, "ready, but the boards are unavailable")
	n.Record(apitest.Race(p...))

	if err := pg.Stop(); err != nil {
		t.Fatal(err)
	}
	wantReadiness(http.StatusServiceUnavailable, "the record is unavailable")
	n.Refused("UNAVAILABLE", "", apitest.RecordRaces, apitest.Vars{"races": apitest.Race(p...)})
	n.Refused("UNAVAILABLE", "", `{ race(id: "any") { id } }`, nil)
	if status, _ := fetchPage(t, n.URL+"/healthz"); status != http.StatusOK {
		t.Errorf("health is %d while the process lives", status)
	}
}

func TestMetricsCanMoveToTheirOwnAddress(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	moved := n.Another(func(cfg *server.Config) { cfg.MetricsAddr = "127.0.0.1:0" })
	for _, url := range []string{n.URL + "/metrics", moved.Server.MetricsURL()} {
		if _, body := fetchPage(t, url); !strings.Contains(body, "pitboard_projector_lag_seconds") {
			t.Errorf("%s does not tell the projector's lag", url)
		}
	}
	if status, _ := fetchPage(t, moved.URL+"/metrics"); status != http.StatusNotFound {
		t.Errorf("the public address answers %d for moved metrics", status)
	}
}
