package leaderboard

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/pitboard/pitboard/domain"
)

// state is the hash that says which keys make up the copy and how recent they
// are. An emptied Redis has the zero state.
type state struct {
	// batch is the number of the last batch applied.
	batch int64
	// live is the generation that is served, or 0 when the copy was lost.
	live int64
	// building is the generation being filled, or 0.
	building int64
	// rules is the fingerprint of the rules that the newest generation follows.
	rules string
	// condemned is a request for a rebuild: a live generation with this number or
	// a lower one is to be replaced.
	condemned int64
	// scanned is the last player copied into the generation being filled. Only the
	// projector knows it, so the next one starts a rebuild over.
	scanned domain.PlayerID
}

// errSuperseded means that the copy is not as the projector left it: Redis
// was emptied or rolled back, or another projector has taken over.
var errSuperseded = errors.New("the copy in Redis is no longer at this projector's batch")

// inspect returns the state and the replies to commands, all as of one instant.
func (b *Boards) inspect(ctx context.Context, commands ...command) (state, reply, error) {
	r, err := b.eval(ctx, inspectScript, appendCommands(nil, commands))
	fields := r.at(0)
	return state{
		batch:     fields.at(0).int64(),
		live:      fields.at(1).int64(),
		building:  fields.at(2).int64(),
		rules:     fields.at(3).text(),
		condemned: fields.at(4).int64(),
	}, r.at(1), err
}

// apply runs commands and moves to the next state, if the copy is still at the
// expected batch. A notice, unless empty, is published with it.
func (b *Boards) apply(ctx context.Context, expected int64, next state, notice string, commands []command) error {
	args := []any{expected, next.batch, next.live, next.building, next.rules, b.keys.notices(), notice}
	r, err := b.eval(ctx, applyScript, appendCommands(args, commands))
	if err == nil && r.int() == 0 {
		return errSuperseded
	}
	return err
}

// formatNotice tells the other nodes of a batch and the players that it touched.
func formatNotice(batch int64, players []domain.PlayerID) string {
	b := append(strconv.AppendInt(nil, batch, 10), ' ')
	for _, id := range players {
		b = appendMember(b, id)
	}
	return string(b)
}

func parseNotice(notice string) (batch int64, players []domain.PlayerID) {
	number, members, _ := strings.Cut(notice, " ")
	for ; len(members) >= memberSize; members = members[memberSize:] {
		players = append(players, playerOf(members[:memberSize]))
	}
	return reply{number}.int64(), players
}
