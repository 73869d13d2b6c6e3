package server

import "context"

// countInterval leaves a subscription to the league time to tell of a race within a second.
const countInterval = 2 * promptInterval

// firstRacesJob returns the job that counts a new league's races. It logs the
// count each time that has doubled, since the boards stay empty for a while.
func (s *Server) firstRacesJob() job {
	logged := s.league.RaceLog.Count()
	return job{name: "count the first races", deadline: shortJob, interval: countInterval, run: func(ctx context.Context) error {
		err := s.league.RaceLog.RefreshCount(ctx)
		if count := s.league.RaceLog.Count(); count > 0 && count >= 2*logged {
			logged = count
			s.cfg.Log.InfoContext(ctx, "results are arriving", "races", count, "races_to_put_a_pilot_on_the_board", s.league.Rules.Racing.RacesToSettle())
		}
		return err
	}}
}
