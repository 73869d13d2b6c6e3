package leaderboard

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// The most players that one batch takes from each of its sources. Each has its
// own share, so that no backlog of one delays another. They are small because
// Redis answers no reader while it applies a batch.
const (
	outboxShare = 500
	looksShare  = 250
	scanShare   = 250
)

// step projects one batch: players from the outbox, players whose next look is
// due, and the next players of a rebuild. It reports whether more is waiting.
func (p *projector) step(ctx context.Context) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	defer func() {
		// Unrecovered, a panic would end this node, and then each other node as it
		// became the projector and took the same batch.
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	began := time.Now()

	pending, err := p.lease.Pending(ctx, outboxShare)
	if err != nil {
		return false, err
	}
	due, err := p.dueLooks(ctx)
	if err != nil {
		return false, err
	}
	if err := p.sweep(ctx); err != nil {
		return false, err
	}
	next := p.state
	next.batch++
	if next.building == 0 && next.condemned >= next.live {
		p.beginRebuild(&next, reasonRequested)
		return true, p.commit(ctx, next, "", nil, nil)
	}
	news := len(pending.Rows) > 0 || len(due) > 0
	if !news && next.building == 0 {
		return false, nil
	}

	touched := distinct(slices.Concat(pending.Players, due))
	standings, err := p.standingsOf(ctx, p.lease, touched)
	if err != nil {
		return false, err
	}
	changes, err := p.changesTo(ctx, next.live, standings)
	if err != nil {
		return false, err
	}
	commands := append(p.removeLooks(due), changes...)
	if next.building != 0 {
		filling, err := p.continueRebuild(ctx, &next, standings)
		if err != nil {
			return false, err
		}
		commands = append(commands, filling...)
	}

	swapped := next.live != p.state.live
	notice := ""
	if news || swapped {
		notice = formatNotice(next.batch, touched)
	}
	if err := p.commit(ctx, next, notice, commands, pending.Rows); err != nil {
		return false, err
	}
	if swapped {
		p.metrics.rebuilding.Set(0)
		p.log.Info("the boards are rebuilt")
	}
	p.metrics.projected.Add(float64(len(standings)))
	p.metrics.batchSeconds.Observe(time.Since(began).Seconds())
	return pending.More || len(due) >= looksShare || next.building != 0, nil
}

// dueLooks returns players whose standings may have changed with time alone. A
// look is the time at which the projector must work a player's standings out again.
func (p *projector) dueLooks(ctx context.Context) ([]domain.PlayerID, error) {
	now := p.now().UnixMicro()
	var commands []command
	for _, looks := range p.looksKeys() {
		commands = append(commands, command{"ZRANGEBYSCORE", looks, "-inf", now, "LIMIT", 0, looksShare})
	}
	replies, err := p.inspectOwn(ctx, commands...)
	var due []domain.PlayerID
	for i := range replies.len() {
		for j := range replies.at(i).len() {
			due = append(due, playerOf(replies.at(i).at(j).text()))
		}
	}
	return due, err
}

// removeLooks returns the commands that remove the looks that are being taken.
// They must come first, since a look that is stored can only be moved earlier.
func (p *projector) removeLooks(due []domain.PlayerID) []command {
	if len(due) == 0 {
		return nil
	}
	var commands []command
	for _, looks := range p.looksKeys() {
		commands = append(commands, forPlayers("ZREM", looks, due))
	}
	return commands
}

func (p *projector) looksKeys() []string {
	var keys []string
	for _, generation := range []int64{p.state.live, p.state.building} {
		if generation != 0 {
			keys = append(keys, p.keys.in(generation, looksKey))
		}
	}
	return keys
}

// standingsByPlayer holds empty standings for a player who is on no board.
type standingsByPlayer map[domain.PlayerID]domain.Standings

// standingsOf loads players and asks where they stand now.
func (b *Boards) standingsOf(ctx context.Context, roster Roster, ids []domain.PlayerID) (standingsByPlayer, error) {
	standings := make(standingsByPlayer, len(ids))
	if len(ids) == 0 {
		return standings, nil
	}
	players, err := roster.PlayersByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		standings[id] = domain.Standings{} // Kept if the database no longer has the player.
	}
	b.addStandings(standings, players)
	return standings, nil
}

func (b *Boards) addStandings(standings standingsByPlayer, players []domain.Player) {
	now := b.now()
	for i := range players {
		standings[players[i].ID] = b.rules.Standings(&players[i], now)
	}
}
