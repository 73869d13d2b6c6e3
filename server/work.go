package server

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/pitboard/pitboard/server/league"
	"github.com/pitboard/pitboard/server/league/racelog"
	"github.com/pitboard/pitboard/server/wait"
)

const (
	// jobInterval is how often a node looks for work that the league's clock has made due.
	jobInterval = time.Second
	// promptInterval replaces it for work that somebody is waiting for.
	promptInterval = 250 * time.Millisecond
	// tidyInterval is how often, by the league's clock, what has lapsed is cleared away.
	tidyInterval = 10 * time.Minute

	// shortJob is the deadline of a job that commits a little at a time, and so
	// loses little when it is interrupted.
	shortJob = time.Minute
	// longJob is the deadline of a job whose one transaction grows with the league.
	longJob = 30 * time.Minute
	// correctionDeadline bounds a run of corrections. One that it cuts short begins again.
	correctionDeadline = 6 * time.Hour
)

// A job is background work that is done again and again.
type job struct {
	name string
	run  func(context.Context) error
	// deadline is how long one run may take.
	deadline time.Duration
	// every is the least time between two successes, by the league's clock.
	every time.Duration
	// interval, unless zero, replaces jobInterval.
	interval time.Duration
	// bell, unless nil, replaces the interval: the job runs whenever it rings.
	bell wait.Bell
}

// ownJobs keep what this node holds in memory, or store it.
func (s *Server) ownJobs() []job {
	return []job{
		{name: "withhold highlights", run: s.league.Feed.WithholdHighlights, deadline: shortJob, interval: promptInterval},
		{name: "store guests' visits", run: s.league.Accounts.StoreGuestVisits, deadline: shortJob},
		{name: "store keys' uses", run: s.league.Keys.StoreUses, deadline: shortJob},
		s.contestsJob(),
		s.openRacesJob(),
		s.firstRacesJob(),
	}
}

// chores are the jobs that any node may do for the league.
func (s *Server) chores() []job {
	trimFeed := func(ctx context.Context) error { return s.league.Feed.Trim(ctx, s.cfg.FeedRetention) }
	checkpoint := func(ctx context.Context) error {
		return s.league.RaceLog.TakeCheckpoint(ctx, racelog.RacesPerCheckpoint)
	}
	correct := func(ctx context.Context) error {
		return s.league.Corrections.Work(ctx, s.league.Accounts.ForgetDeleted)
	}
	var found league.Chores
	var unreached bool
	bells := map[*bool]wait.Bell{}
	when := func(flag *bool) wait.Bell {
		bells[flag] = wait.NewBell()
		return bells[flag]
	}
	look := func(ctx context.Context) (err error) {
		found, err = s.league.Chores(ctx)
		// A database that is back may be a standby that was behind.
		found.Withdrawals, unreached = found.Withdrawals || unreached && err == nil, err != nil
		for flag, bell := range bells {
			if *flag {
				bell.Ring()
			}
		}
		return err
	}
	jobs := []job{
		{name: "look for work", run: look, deadline: shortJob, interval: promptInterval},
		{name: "store standings", run: s.league.Standings.Work, deadline: longJob, bell: when(&found.Standings)},
		{name: "forget deleted players", run: s.league.Accounts.ForgetDeleted, deadline: longJob, bell: when(&found.DeletedPlayers)},
		{name: "untie stand-ins", run: s.league.Accounts.Untie, deadline: shortJob, every: time.Minute},
		{name: "take a checkpoint", run: checkpoint, deadline: longJob, every: time.Minute},
		{name: "place late results and run corrections", run: correct, deadline: correctionDeadline, bell: when(&found.Recounts)},
		{name: "end exclusions", run: s.league.Accounts.EndExclusions, deadline: shortJob, bell: when(&found.EndedExclusions)},
		{name: "restore highlights", run: s.league.Feed.RestoreHighlights, deadline: shortJob, bell: when(&found.ReturningHighlights)},
		{name: "close idle rounds", run: s.league.Rounds.CloseIdle, deadline: shortJob, bell: when(&found.IdleRounds)},
		{name: "tally answers", run: s.league.Bank.TallyAnswers, deadline: shortJob, bell: when(&found.UntalliedRounds)},
		{name: "refresh the draw's difficulties", run: s.league.Bank.RefreshDifficulties, deadline: shortJob, every: tidyInterval},
		{name: "index players", run: s.league.Accounts.IndexPlayers, deadline: longJob, bell: when(&found.UnindexedPlayers)},
		{name: "index creatures", run: s.league.Creatures.Index, deadline: longJob, bell: when(&found.UnindexedCreatures)},
		{name: "clear expired tokens and remains", run: s.league.Accounts.ClearExpired, deadline: longJob, every: tidyInterval},
		{name: "clear unentered accounts", run: s.league.Accounts.ClearUnentered, deadline: shortJob, every: tidyInterval},
		{name: "erase closed accounts", run: s.league.Accounts.EraseClosed, deadline: longJob, every: tidyInterval},
		{name: "trim the feed", run: trimFeed, deadline: shortJob, every: min(tidyInterval, s.cfg.FeedRetention)},
		{name: "list withdrawals", run: s.keepWithdrawals, deadline: shortJob, bell: when(&found.Withdrawals)},
		{name: "look for lost withdrawals", run: s.keepWithdrawals, deadline: shortJob, every: 10 * time.Second},
		{name: "trim withdrawals", run: s.league.TrimWithdrawals, deadline: shortJob, every: tidyInterval},
		{name: "free former keys", run: s.freeFormerKeys, deadline: longJob, every: time.Minute},
	}
	if lifetime := s.cfg.GuestLifetime; lifetime > 0 {
		clearGuests := func(ctx context.Context) error { return s.league.Accounts.ClearGuests(ctx, lifetime) }
		jobs = append(jobs, job{name: "clear guests", run: clearGuests, deadline: shortJob, every: tidyInterval})
	}
	return jobs
}

// startWork starts the background work. Every node runs all of it, and the
// database sees to it that each piece is done once.
func (s *Server) startWork(ctx context.Context) {
	work := []func(context.Context){s.boards.Run}
	jobs := s.ownJobs()
	if !s.cfg.NoChores {
		jobs = append(jobs, s.chores()...)
	}
	for i, j := range jobs {
		// Jobs that all ran in the same instant would each hold a connection, and leave requests none.
		work = append(work, func(ctx context.Context) { s.repeat(ctx, j, jobInterval*time.Duration(i)/time.Duration(len(jobs))) })
	}
	s.inBackground(ctx, work...)
}

// inBackground runs each piece of work until the shutdown, which waits for them.
func (s *Server) inBackground(ctx context.Context, work ...func(context.Context)) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	s.onShutdown(func() error {
		cancel()
		running.Wait()
		return nil
	})
	for _, run := range work {
		running.Go(func() { run(ctx) })
	}
}

// repeat runs a job from the end of a delay until ctx ends. It logs each run
// that passes its deadline, and the first of a spell of other failures.
func (s *Server) repeat(ctx context.Context, j job, delay time.Duration) {
	var due time.Time
	for failing := false; j.await(ctx, delay); delay = cmp.Or(j.interval, jobInterval) {
		now := s.cfg.Now()
		if j.every > 0 && now.Before(due) {
			continue
		}
		late, err := j.runOnce(ctx)
		switch {
		case err == nil:
			due = now.Add(j.every)
		case late:
			s.cfg.Log.ErrorContext(ctx, "a background job passed its deadline, and will be tried again", "job", j.name, "deadline", j.deadline)
		case !failing && ctx.Err() == nil:
			s.cfg.Log.ErrorContext(ctx, "a background job failed, and will be tried again", "job", j.name, "error", err, "cause", errors.Unwrap(err))
		}
		failing = err != nil
	}
}

// await waits for the job's next run, and reports false if ctx ended first.
func (j job) await(ctx context.Context, delay time.Duration) bool {
	if j.bell != nil {
		return j.bell.Await(ctx)
	}
	return wait.Pause(ctx, delay)
}

func (j job) runOnce(ctx context.Context) (late bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, j.deadline)
	defer cancel()
	err = j.run(ctx)
	return errors.Is(ctx.Err(), context.DeadlineExceeded), err
}
