// Package migrations holds the numbered SQL files that build Pitboard's
// database, in goose's format. A released file is never edited.
package migrations

import "embed"

// FS holds every migration.
//
//go:embed *.sql
var FS embed.FS
