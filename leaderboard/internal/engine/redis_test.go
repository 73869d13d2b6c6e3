package engine

import (
	"crypto/tls"
	"crypto/x509"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestABadAddressIsExplainedWithoutItsPassword(t *testing.T) {
	for _, c := range []struct{ url, mode, want string }{
		{"redis://:hunter2@127.0.0.1:port", "", "invalid port"},
		{"http://:hunter2@127.0.0.1", "single", "scheme"},
		{"redis://:hunter2@127.0.0.1", "sentinel", "master_name"},
		{"redis://:hunter2@127.0.0.1?colour=red", "cluster", "colour"},
		{"redis://:hunter2@127.0.0.1", "ring", "single, sentinel or cluster"},
	} {
		_, err := newClient(c.url, c.mode, primary)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s as %q: got %v, want a word on %q", c.url, c.mode, err, c.want)
		}
	}
}

func TestACertificateMustNameTheURLsHostOrTheServersOwn(t *testing.T) {
	server := httptest.NewTLSServer(nil) // Its certificate names example.com and 127.0.0.1.
	defer server.Close()
	trusted := x509.NewCertPool()
	trusted.AddCert(server.Certificate())
	byAddress := server.Listener.Addr().String()
	byName := strings.Replace(byAddress, "127.0.0.1", "localhost", 1)

	for _, c := range []struct {
		urlHost, announced string
		roots              *x509.CertPool
		accepted           bool
	}{
		{"example.com", byName, trusted, true},
		{"sentinel.invalid", byAddress, trusted, true},
		{"sentinel.invalid", byName, trusted, false},
		{"sentinel.invalid", byAddress, x509.NewCertPool(), false},
	} {
		conn, err := dialEitherName(&tls.Config{ServerName: c.urlHost, RootCAs: c.roots})(t.Context(), "tcp", c.announced)
		if err == nil {
			conn.Close()
		}
		if (err == nil) != c.accepted {
			t.Errorf("%s announced by %s: got %v, want accepted = %v", c.announced, c.urlHost, err, c.accepted)
		}
	}
}
