// Package domain holds the rules that need to know who a player is. Nothing
// here does I/O, and time is always an argument.
//
// A game's own rules belong in its sub-package. Those of racing and quiz work on
// ratings, results and answers alone: they know of no account, board or stored
// id, and their errors name no field of the API.
//
// The root holds what applies those rules to a league: accounts and their
// privacy, the checks on what a caller sends, telling a repeated request from a
// contradiction, who stands on which board, and the errors that a caller is shown.
//
// A file is named for its noun (board, creature, player, question, race, round
// or season) and then for its part, as in race_gates.go.
package domain
