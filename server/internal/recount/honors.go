package recount

import (
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// Honors holds pilots' wins and podiums. No rating bears on those, so
// sheets can be added and taken away in any order.
type Honors map[domain.PlayerID]racing.Honors

// Add counts a race.
func (h Honors) Add(rules *racing.Rules, sheet *Sheet) { h.apply(rules, sheet, racing.Honors.Plus) }

// Remove is the inverse of [Honors.Add].
func (h Honors) Remove(rules *racing.Rules, sheet *Sheet) { h.apply(rules, sheet, racing.Honors.Minus) }

func (h Honors) apply(rules *racing.Rules, sheet *Sheet, combine func(a, b racing.Honors) racing.Honors) {
	field, players := sheet.Field(), 0
	results := make([]racing.Result, len(field))
	for i, e := range field {
		if results[i] = e.Result; e.Player != 0 {
			players++
		}
	}
	if players < racing.MinRatedPilots {
		return
	}
	for i, e := range field {
		if e.Player != 0 {
			h[e.Player] = combine(h[e.Player], rules.Honors(racing.PlacingOf(results, i)))
		}
	}
}

// HonorsMismatch says how a pilot's stored honors differ from recounted ones, or returns "".
func HonorsMismatch(stored, recounted racing.Honors) string {
	if stored == recounted {
		return ""
	}
	return fmt.Sprintf("has %d wins and %d podiums, and the results give %d and %d", stored.Wins, stored.Podiums, recounted.Wins, recounted.Podiums)
}
