package leaderboard

import (
	"context"
	"time"
)

// rebuildPoll is how often [Boards.Rebuild] asks whether it is done.
const rebuildPoll = 50 * time.Millisecond

// Rebuild has the projector, on whichever node it runs, copy the whole database
// anew. The old copy goes on serving, if Redis has room for both. Rebuild returns
// when the new one serves, with the number of players who are on a board.
func (b *Boards) Rebuild(ctx context.Context) (players int, err error) {
	s, _, err := b.inspect(ctx)
	if err != nil {
		return 0, unavailable(err)
	}
	condemned := max(s.batch, b.knownBatch.Load())
	for s.live <= condemned {
		if !pause(ctx, rebuildPoll) {
			return 0, unavailable(ctx.Err())
		}
		// The request is written again if Redis loses it or another caller overwrites it.
		var request []command
		if s.condemned < condemned {
			request = append(request, command{"HSET", b.keys.state(), "condemned", condemned})
		}
		if s, _, err = b.inspect(ctx, request...); err != nil {
			return 0, unavailable(err)
		}
	}
	_, replies, err := b.inspect(ctx, command{"HLEN", b.keys.in(s.live, rowsKey)})
	if err != nil {
		return 0, unavailable(err)
	}
	return replies.at(0).int(), b.WaitReady(ctx)
}

type rebuildReason string

const (
	reasonLost        rebuildReason = "lost"
	reasonInterrupted rebuildReason = "interrupted"
	reasonRules       rebuildReason = "rules"
	reasonRequested   rebuildReason = "requested"
)

// judge says why a copy needs rebuilding, if it does, given the last batch
// that the database has committed. Unless it is lost, the copy is served meanwhile.
func judge(found state, committed int64, rules string) rebuildReason {
	switch {
	case found.live == 0 || found.batch < committed || found.batch > committed+1:
		return reasonLost
	case found.batch > committed || found.building != 0:
		// One batch ahead, the last projector most likely died between its two
		// writes. But the database may have been rolled back by that much instead.
		return reasonInterrupted
	case found.rules != rules:
		return reasonRules
	default:
		return ""
	}
}

func (p *projector) beginRebuild(next *state, reason rebuildReason) {
	next.building, next.scanned = next.batch, 0
	p.metrics.rebuilds.WithLabelValues(string(reason)).Inc()
	p.metrics.rebuilding.Set(1)
	p.log.Info("rebuilding the boards", "reason", reason)
}

// continueRebuild adds the database's next players to standings, and returns the
// commands that write them all to the new generation. Since every batch's other
// players are written there too, it is current and goes live when the scan ends.
func (p *projector) continueRebuild(ctx context.Context, next *state, standings standingsByPlayer) ([]command, error) {
	players, err := p.lease.PlayersAfter(ctx, next.scanned, scanShare)
	if err != nil {
		return nil, err
	}
	p.addStandings(standings, players)
	commands, err := p.changesTo(ctx, next.building, standings)
	if len(players) < scanShare {
		next.live, next.building = next.building, 0
	} else {
		next.scanned = players[len(players)-1].ID
	}
	return commands, err
}
