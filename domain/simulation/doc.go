// Package simulation measures the rating systems. It plays people of known
// skill through the real rules, and compares the ratings with the truth. The
// same seed gives the same report.
package simulation
