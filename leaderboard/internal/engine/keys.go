package engine

import (
	"strconv"
	"strings"
)

// keyspace is the prefix of a family's keys in a league. Its hash tag keeps them all in
// one slot of a cluster, so that a script may touch any of them.
//
//	state        hash: see [state]. Its field seenAt is when a node last polled it, in Unix seconds
//	list:NAME    sorted set: member → its turn; see [Leagues.List]. No rebuild touches it
//	listed       string: the turn that the lists are at
//	G:rows       hash: member → what a board shows, and the packed boards; see [listing]
//	G:standings  hash: member → the other boards and their scores; see [listing]
//	G:due        sorted set: member → [Subject.DueAt] or earlier, in Unix microseconds
//	G:horizon    hash: due → the time up to which that set has everyone; see [pass]
//	G:tallies    hash: board and group → number of members; see [Tally]
//	G:BOARD      sorted set: member → score
//
// G is a generation: a whole copy, numbered by the batch that began it.
type keyspace string

const (
	rowsKey      = "rows"
	standingsKey = "standings"
	dueKey       = "due"
	horizonKey   = "horizon"
	talliesKey   = "tallies"
)

func newKeyspace(tag string) keyspace { return keyspace("pitboard:{" + tag + "}:") }

func (k keyspace) state() string           { return string(k) + "state" }
func (k keyspace) list(name string) string { return string(k) + "list:" + name }
func (k keyspace) listed() string          { return string(k) + "listed" }
func (k keyspace) notices() string         { return string(k) + "notices" }

// wholeSlot returns the keys for a script to declare. The second never exists, and while a
// slot is being moved both of its primaries refuse a call that names several keys and misses one.
func (k keyspace) wholeSlot() []string { return []string{k.state(), string(k) + "absent"} }

func (k keyspace) in(generation int64, name string) string {
	return string(k) + strconv.FormatInt(generation, 10) + ":" + name
}

// split undoes [keyspace.in].
func (k keyspace) split(key string) (generation int64, name string, ok bool) {
	number, name, _ := strings.Cut(strings.TrimPrefix(key, string(k)), ":")
	generation, err := strconv.ParseInt(number, 10, 64)
	return generation, name, err == nil
}
