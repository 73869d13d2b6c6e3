package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/client"
)

const (
	// season is the one in which the league plays.
	season         = 1
	championRating = 3000
	clubs          = 1000
	// pilotsPerCreature sets how many creatures there are. Each race takes any five of them.
	pilotsPerCreature = 5
)

var countries = []string{"AR", "AU", "BR", "CA", "DE", "ES", "FI", "FR", "GB", "IN", "IT", "JP", "MX", "NL", "US", "ZA"}

// writeCalendar has the season end within the day, so that a clock set forward
// to its end finds no pilot idle. A contest is final as soon as it is stored. All other rules are the defaults.
func (l *league) writeCalendar() error {
	l.seasonEnd = time.Now().Add(12 * time.Hour).Truncate(time.Second)
	starts := l.seasonEnd.Add(-domain.DefaultRules().Racing.Season.Length)
	return os.WriteFile(l.rulesFile, fmt.Appendf(nil, "[season]\nfirst_starts_at = %s\n[contests]\ngrace = \"0s\"\n", starts.UTC().Format(time.RFC3339)), 0o600)
}

// seed fills a league that a node has just created. Playing the races that
// settle a million pilots would take hours, so their licenses are copied in.
func (l *league) seed(ctx context.Context) error {
	// Telling the feed of each new account would take longer than copying it.
	if _, err := l.db.Exec(ctx, "ALTER TABLE players DISABLE TRIGGER feed_created_account"); err != nil {
		return err
	}
	if err := l.seedPilots(ctx); err != nil {
		return err
	}
	if _, err := l.db.Exec(ctx, "ALTER TABLE players ENABLE TRIGGER feed_created_account"); err != nil {
		return err
	}
	// The same goes for creatures, and no case measures their registration or searches for them.
	if _, err := l.db.Exec(ctx, "ALTER TABLE creatures DISABLE TRIGGER feed_new_creature, DISABLE TRIGGER queue_creature"); err != nil {
		return err
	}
	// No case searches, and the job that indexes so many new names would slow the first few.
	if _, err := l.db.Exec(ctx, "TRUNCATE unindexed_players"); err != nil {
		return err
	}
	if err := l.seedCreatures(ctx); err != nil {
		return err
	}
	if _, err := l.db.Exec(ctx, "VACUUM ANALYZE players, creatures"); err != nil {
		return err
	}

	began := time.Now()
	rebuilt, err := client.RebuildBoards(ctx, l.api)
	ranked := rebuilt.RebuildBoards.Players
	l.rebuild = time.Since(began)
	if err == nil && ranked != l.Players {
		err = fmt.Errorf("%d of %d pilots are on the board", ranked, l.Players)
	}
	return err
}

// seedPilots gives each pilot a country and a racing.Form of full length, and half of them a
// club.
func (l *league) seedPilots(ctx context.Context) error {
	rules := domain.DefaultRules().Racing
	now := time.Now()
	random := rand.New(rand.NewPCG(1, uint64(l.Players)))
	form := slices.Repeat(racing.Form{{Division: racing.DivisionI, Gain: 1}}, rules.Divisions.PromotionRaces).Pack()
	columns := []string{
		"id", "external_id", "external_hash", "pseudonym", "pseudonym_key", "country", "club",
		"rating", "high_water", "deviation", "volatility", "races", "last_race_at", "license_season", "grade", "top_grade", "form",
	}
	_, err := l.db.CopyFrom(ctx, pgx.Identifier{"players"}, columns, pgx.CopyFromSlice(l.Players, func(i int) ([]any, error) {
		id := domain.PlayerID(1 + random.Int64N(1<<63-1))
		l.pilots = append(l.pilots, id.String())
		name, club := fmt.Sprintf("Driver-%06x", i), ""
		if i%2 == 0 {
			club = "Club " + strconv.Itoa(random.IntN(clubs))
		}
		rating, volatility := max(800, 1500+200*random.NormFloat64()), 0.06
		if i == 0 {
			// Wins over far weaker pilots do not lower a deviation, so with an ordinary volatility the
			// champion's would soon grow too high for the board.
			rating, volatility = championRating, 0.001
		}
		hash := sha256.Sum256([]byte(name))
		grade := int16(racing.C1) + int16(min(4, max(0, (rating-1250)/150)))
		return []any{
			int64(id), name, hash[:], name, domain.FoldName(name), countries[random.IntN(len(countries))], club,
			rating, rating, 60.0, volatility, 300, now, season, grade, grade, form,
		}, nil
	}))
	return err
}

// seedCreatures registers one batch of creatures, and clones it.
func (l *league) seedCreatures(ctx context.Context) error {
	originals := make([]client.RegisterCreatureInput, client.MaxBatch)
	for i := range originals {
		gene := rand.Float64
		originals[i] = client.RegisterCreatureInput{Id: creatureID(i), Genome: &client.GenomeInput{
			Len: gene(), Fib: gene(), Met: gene(), Sta: gene(), Tor: gene(), Jnt: gene(), Gir: gene(), Ten: gene(), Mas: gene(),
			Legs: 2 + i%5, Foot: "PAD",
		}}
	}
	if _, err := client.RegisterCreatures(ctx, l.api, originals); err != nil {
		return err
	}
	l.creatures = max(len(originals), l.Players/pilotsPerCreature)
	_, err := l.db.Exec(ctx, `
		INSERT INTO creatures (id, name, genome, morphology)
		SELECT 'creature-' || n, name, genome, morphology
		FROM generate_series($1::integer, $2::integer - 1) AS n JOIN creatures ON id = 'creature-' || n % $1`,
		len(originals), l.creatures)
	return err
}

func creatureID(n int) string { return "creature-" + strconv.Itoa(n) }
