// Package leaderboard keeps the live rankings of players and creatures. It tells
// an engine that knows no game which boards there are and who stands where, and
// turns that engine's rows into each family's entries.
//
// The rankings are a copy in Redis. One that was emptied or rolled back is noticed,
// and reads fail as unavailable until it is rebuilt. An empty, partial or older
// board is never served instead.
//
// Every node opens [Boards] and runs it. One node at a time is the projector of each family.
package leaderboard
