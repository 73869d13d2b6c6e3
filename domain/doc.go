// Package domain holds players, the errors that they can be shown, and the
// rules for which boards they are on. It composes the two games, which live in
// its sub-packages. Nothing here does I/O, and time is always an argument.
package domain
