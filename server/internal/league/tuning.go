package league

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// SimulateLeague rates every race again under the text of a rules file, or under
// the rules in force if that is nil. It stores nothing.
func (l *League) SimulateLeague(ctx context.Context, text *string, suggest bool) (s domain.LeagueSimulation, _ error) {
	rules, err := l.rulesToTry(text)
	if err != nil {
		return s, err
	}
	err = l.store.Snapshot(ctx, func(ctx context.Context, from postgres.Reader) error {
		s.Today = domain.Census{Rules: &l.rules.Racing}
		pilots, err := countPilots(ctx, from, &s.Today)
		if err != nil {
			return err
		}
		creatures, err := countCreatures(ctx, from, &s.Today)
		if err != nil {
			return err
		}
		if !suggest {
			s.Simulated, s.Races, err = runTrial(ctx, from, recount.NewTrial(&rules, pilots, creatures))
			return err
		}

		tuner := recount.NewTuner(&rules, pilots, creatures)
		if s.Simulated, s.Races, err = runTrial(ctx, from, tuner.Trial); err != nil {
			return err
		}
		// A tuner only samples the creatures, so the suggestion's shares take a trial of their own.
		suggested, shortfalls := tuner.Suggest()
		s.Suggestion = &domain.RulesSuggestion{TOML: recount.TunedKeys(&suggested), Shortfalls: shortfalls}
		s.Suggestion.Census, _, err = runTrial(ctx, from, recount.NewTrial(&suggested, pilots, creatures))
		return err
	})
	return s, err
}

func (l *League) rulesToTry(text *string) (racing.Rules, error) {
	if text == nil {
		return l.rules.Racing, nil
	}
	if err := domain.CheckText("rules", *text, domain.MaxRulesLength); err != nil {
		return racing.Rules{}, err
	}
	rules, err := l.parseRules(*text)
	if err != nil {
		return racing.Rules{}, domain.Invalid("rules", "%v", err)
	}
	rules.Racing.Season.FirstStartsAt, rules.Racing.Season.Length = l.charter.FirstSeasonStartsAt, l.charter.SeasonLength
	return rules.Racing, nil
}

// countPilots adds the stored licenses of the players who have not been deleted to a census, and returns those players.
func countPilots(ctx context.Context, from postgres.Reader, census *domain.Census) (living []domain.PlayerID, _ error) {
	all, err := from.Pilots(ctx)
	for ids := range slices.Chunk(all, playersPerPage) {
		players, err := from.Licenses(ctx, ids)
		if err != nil {
			return nil, err
		}
		for _, p := range players {
			if !p.Deleted {
				census.AddPilot(p.License)
				living = append(living, p.ID)
			}
		}
	}
	return living, err
}

// countCreatures adds the stored classes to a census, and returns every creature that has been ridden.
func countCreatures(ctx context.Context, from postgres.Reader, census *domain.Census) ([]string, error) {
	all, err := from.RiddenCreatures(ctx)
	for ids := range slices.Chunk(all, playersPerPage) {
		mounts, err := from.Mounts(ctx, ids)
		if err != nil {
			return nil, err
		}
		for _, m := range mounts {
			census.AddCreature(m.Career.Class)
		}
	}
	return all, err
}

func runTrial(ctx context.Context, from postgres.Reader, t *recount.Trial) (_ domain.Census, races int, _ error) {
	sets, err := from.RuleSets(ctx)
	if err == nil {
		err = readLog(ctx, from, 0, postgres.LogEnd, func(page []postgres.Logged) error {
			for i := range page {
				t.Run(&sets[page[i].RuleSet].Racing, &page[i].Sheet)
			}
			return nil
		})
	}
	return t.Census(), t.Races(), err
}
