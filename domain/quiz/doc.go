// Package quiz holds the rules of the quiz: how a round is played, which of
// its answers count, and how they move a player's ratings and the questions'
// difficulties.
//
// It is pure: the time and the source of randomness are arguments. A round that was played
// here and one that a studio ran itself both end as a closed [Round], and [Rules.Rate] does
// not tell them apart.
package quiz
