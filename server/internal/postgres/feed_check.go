package postgres

import (
	"context"
	"fmt"

	"github.com/pitboard/pitboard/domain"
)

// CheckFeed compares the races that the feed tells of with those that have finished, as of one instant.
func (r Reader) CheckFeed(ctx context.Context) (domain.FeedCheck, error) {
	const ofEachFault = 30
	audit, err := r.q.AuditFeed(ctx, ofEachFault)
	check := domain.FeedCheck{Races: int(audit.Races)}
	note := func(races []string, fault string) {
		for _, race := range races {
			check.Differences = append(check.Differences, fmt.Sprintf("race %q %s", race, fault))
		}
	}
	note(audit.Missing, "has finished, and is not in the feed")
	note(audit.Repeated, "is in the feed more than once")
	note(audit.Unfinished, "is in the feed, and has not finished")
	return check, err
}
