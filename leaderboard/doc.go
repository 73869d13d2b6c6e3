// Package leaderboard keeps the live rankings: Redis sorted sets, the scripts
// that read them, and the projector, which copies every change from the
// database into them.
//
// Redis is only a copy. The projector numbers each batch that it writes, in
// Redis first and in the database second, and every read reports the number that
// it found. A number lower than one already known means that the copy was
// emptied or rolled back, so reads fail as unavailable until it is rebuilt.
// An empty, partial or older board is never served instead.
//
// Every node opens [Boards] and runs it. One node at a time is the projector.
package leaderboard
