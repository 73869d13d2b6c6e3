package engine

import (
	"strconv"
	"strings"
)

// keyspace is the prefix of a family's keys in a league. Its hash tag keeps them all in
// one slot of a cluster, so that a script may touch any of them.
//
//	state       hash: see [state]
//	G:rows      hash: member → what a board shows, see [filing]
//	G:places    hash: member → boards and scores, see [filing]
//	G:looks     sorted set: member → when to look again, in Unix microseconds
//	G:grades    hash: board and group → number of members, see [Tally]
//	G:BOARD     sorted set: member → score
//
// G is a generation: a whole copy, numbered by the batch that began it.
type keyspace string

const (
	rowsKey   = "rows"
	placesKey = "places"
	looksKey  = "looks"
	// talliesKey has the name that the first release reads.
	talliesKey = "grades"
)

func newKeyspace(league, family string) keyspace {
	if family != "" {
		// A prefix flips the same bits of the slot for every league's id. With this sign,
		// "creatures" lands about half a cluster away from the first family.
		family += "#"
	}
	return keyspace("pitboard:{" + family + league + "}:")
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
