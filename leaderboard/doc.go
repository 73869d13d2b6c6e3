// Package leaderboard keeps the live rankings: Redis sorted sets, the scripts
// that read them, and the projector that keeps them true to the [Record].
//
// Redis is only a copy. The projector numbers each batch that it writes, in
// Redis first and in the record second, and every read reports the number that
// it found. A number lower than one already known means that the copy was
// emptied or rolled back, so reads fail as unavailable until it is rebuilt.
// A board is never served empty, partial or older in its place.
//
// Every node opens [Boards] and runs it. One of them at a time projects.
package leaderboard
