// Package engine keeps rankings in Redis as a copy of a database, and knows no
// game. An [Engine] is told of one [Family] of subjects and its kinds of board, and
// asks a [Database] where each [Subject] stands. One node at a time is the family's
// projector, which copies every change. Families share nothing in Redis.
//
// The projector numbers each batch that it writes, in Redis first and in the
// database second, and every read reports the number that it found. A number lower
// than one already known means that the copy was emptied or rolled back, so reads
// fail as unavailable until it is rebuilt. An empty, partial or older board is never
// served instead.
package engine
