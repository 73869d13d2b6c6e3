package faults_test

import (
	"sync"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

// A ledger is the clients' own account of what the nodes have acknowledged.
type ledger struct {
	mu      sync.Mutex
	tallies map[string]tally
	hidden  map[string]time.Time
}

// A tally counts one player's results.
type tally struct{ races, rounds, answers int }

func newLedger() *ledger {
	return &ledger{tallies: map[string]tally{}, hidden: map[string]time.Time{}}
}

func (l *ledger) addRaces(races ...client.RecordRaceInput) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, race := range races {
		for _, entry := range race.Entries {
			t := l.tallies[entry.Player]
			t.races++
			l.tallies[entry.Player] = t
		}
	}
}

func (l *ledger) addRound(round client.RecordRoundInput) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.tallies[round.Player]
	t.rounds++
	t.answers += len(round.Answers)
	l.tallies[round.Player] = t
}

func (l *ledger) tally(player string) tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tallies[player]
}

// hide notes a hide: with the zero time before it is sent, and again once it is acknowledged.
func (l *ledger) hide(player string, acknowledged time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hidden[player] = acknowledged
}

func (l *ledger) hiding(player string) (acknowledged time.Time, sent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	acknowledged, sent = l.hidden[player]
	return acknowledged, sent
}
