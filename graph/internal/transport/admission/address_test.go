package admission

import (
	"log/slog"
	"net/http"
	"testing"
)

func TestForwardedAddressIsBelievedOnlyFromATrustedProxy(t *testing.T) {
	a, err := New(Config{Limits: Limits{Rate: 1}, Log: slog.New(slog.DiscardHandler), TrustedProxies: []string{"10.0.0.0/8", "192.0.2.1"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"198.51.100.7:1", "203.0.113.9", "198.51.100.7"},
		{"10.1.2.3:1", "203.0.113.9", "203.0.113.9"},
		{"192.0.2.1:1", "198.51.100.1, 203.0.113.9, 10.0.0.2", "203.0.113.9"},
		{"10.1.2.3:1", "nonsense", "10.1.2.3"},
		{"[::ffff:10.1.2.3]:1", "203.0.113.9", "203.0.113.9"},
		{"[2001:db8:0:1:2:3:4:5]:1", "", "2001:db8:0:1::"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := a.Address(r).String(); got != c.want {
			t.Errorf("%s for %s counts as %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
	if _, err := New(Config{Limits: Limits{Rate: 1}, Log: slog.New(slog.DiscardHandler), TrustedProxies: []string{"proxy.example"}}); err == nil {
		t.Error("a host name was taken as a trusted proxy")
	}
}
