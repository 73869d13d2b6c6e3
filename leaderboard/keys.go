package leaderboard

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/pitboard/pitboard/domain"
)

// keyspace is the prefix of a league's keys. Its hash tag keeps them all in
// one slot of a cluster, so that a script may touch any of them.
//
//	state       hash: see [state]
//	G:rows      hash: player → flat fields and boards, see [row]
//	G:looks     sorted set: player → when to look again, in Unix microseconds
//	G:grades    hash: pilots' board and earned grade → number of pilots
//	G:BOARD     sorted set: player → score, for each [domain.Board.Key]
//
// G is a generation: a whole copy, numbered by the batch that began it.
type keyspace string

const (
	rowsKey   = "rows"
	looksKey  = "looks"
	gradesKey = "grades"
)

func newKeyspace(league string) keyspace {
	return keyspace("pitboard:{" + league + "}:")
}

func (k keyspace) state() string   { return string(k) + "state" }
func (k keyspace) notices() string { return string(k) + "notices" }

func (k keyspace) in(generation int64, name string) string {
	return string(k) + strconv.FormatInt(generation, 10) + ":" + name
}

// split undoes [keyspace.in].
func (k keyspace) split(key string) (generation int64, name string, ok bool) {
	number, name, _ := strings.Cut(strings.TrimPrefix(key, string(k)), ":")
	generation, err := strconv.ParseInt(number, 10, 64)
	return generation, name, err == nil
}

// A player is stored as the bytes of the id, most significant first, which
// makes Redis order equal scores by id.
const memberSize = 8

func member(id domain.PlayerID) string {
	return string(appendMember(nil, id))
}

func appendMember(b []byte, id domain.PlayerID) []byte {
	return binary.BigEndian.AppendUint64(b, uint64(id))
}

// playerOf undoes [member]. It gives 0, which is no player, for anything else.
func playerOf(member string) domain.PlayerID {
	if len(member) != memberSize {
		return 0
	}
	return domain.PlayerID(binary.BigEndian.Uint64([]byte(member)))
}
