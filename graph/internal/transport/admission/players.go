package admission

import (
	"crypto/sha256"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/pitboard/pitboard/domain"
)

// players holds the allowance of each signed-in player, and remembers which
// tokens were valid lately. That memory only says who pays for a request: the
// token is still looked up every time. An unknown token is paid for by its
// address, so made-up tokens reach the database no faster than the address's rate.
type players struct {
	rate int

	mu         sync.Mutex
	allowances *simplelru.LRU[domain.PlayerID, *rate.Limiter]
	byToken    *simplelru.LRU[[sha256.Size]byte, *rate.Limiter]
}

func newPlayers(perSecond int) *players {
	return &players{rate: perSecond, allowances: newLRU[domain.PlayerID, *rate.Limiter](), byToken: newLRU[[sha256.Size]byte, *rate.Limiter]()}
}

// find returns the allowance of a token's holder, or nil if the token was not valid lately.
func (p *players) find(token string) *rate.Limiter {
	if token == "" {
		return nil
	}
	hash := sha256.Sum256([]byte(token))
	p.mu.Lock()
	defer p.mu.Unlock()
	own, _ := p.byToken.Get(hash)
	return own
}

// remember notes that a token is valid, and returns its holder's allowance.
func (p *players) remember(token string, holder domain.PlayerID) *rate.Limiter {
	hash := sha256.Sum256([]byte(token))
	p.mu.Lock()
	defer p.mu.Unlock()
	own, ok := p.allowances.Get(holder)
	if !ok {
		own = perSecond(p.rate)
		p.allowances.Add(holder, own)
	}
	p.byToken.Add(hash, own)
	return own
}

func (p *players) forget(token string) {
	hash := sha256.Sum256([]byte(token))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.byToken.Remove(hash)
}
