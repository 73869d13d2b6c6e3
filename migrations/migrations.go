// Package migrations holds the numbered SQL files that build Pitboard's
// database, in goose's format. A released file is never edited. Number 13 is
// missing here, since the package postgres has River make its own tables.
package migrations

import "embed"

// FS holds every migration.
//
//go:embed *.sql
var FS embed.FS
