package postgres

import "context"

// RaceVersions returns a text for each of the races that exist. It changes
// whenever the race does, or a player or a creature that is entered in it.
func (r Reader) RaceVersions(ctx context.Context, ids []string) (map[string]string, error) {
	rows, err := r.q.RaceVersions(ctx, ids)
	versions := make(map[string]string, len(rows))
	for _, row := range rows {
		versions[row.ID] = row.Version
	}
	return versions, err
}
