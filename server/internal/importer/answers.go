package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/client"
)

// Answers imports CSV files with a row for each answer to a quiz question. A
// file with faults gives a [*RefusedError].
func Answers(ctx context.Context, api *client.Client, files []File, o Options) (Summary, error) {
	j := newJob(api, "round", o)
	err := j.importAnswers(ctx, files)
	return j.summary, err
}

func (j *job) importAnswers(ctx context.Context, files []File) error {
	rounds, err := j.readAnswers(files)
	if err != nil {
		return err
	}
	bank, err := j.checkAgainstBank(ctx, rounds)
	if err == nil {
		err = j.compareRounds(ctx, sound(rounds))
	}
	if rounds, err = sift(j, rounds, err); err != nil {
		return err
	}
	if err := j.prepareBank(ctx, bank, rounds); err != nil {
		return j.interrupted(err)
	}
	if rounds, err = j.registerAnswerers(ctx, rounds); err != nil {
		return j.interrupted(err)
	}
	return j.sendRounds(ctx, changing(j, rounds))
}

// compareRounds notes the rounds that the server holds already, and marks as faulty those whose id it holds with other content.
func (j *job) compareRounds(ctx context.Context, rounds []*round) error {
	held, err := j.heldRounds(ctx, rounds)
	if err != nil {
		return err
	}
	differs := func(r *round) {
		r.fault(r.at, "%s is already on the server with other content; a round cannot be changed, and another needs another round_id", r.name)
	}
	for _, r := range held {
		if r.effect = changesNothing; r.player.value.account.Id == "" {
			differs(r)
		}
	}
	for held = sound(held); len(held) > 0; {
		reply, err := client.RoundsConflict(ctx, j.api, nextBatch(held))
		if err != nil {
			return err
		}
		for i, conflicts := range reply.RoundsConflict {
			if conflicts {
				differs(held[i])
			}
		}
		held = held[len(reply.RoundsConflict):]
	}
	return nil
}

// heldRounds returns the rounds whose ids the server holds, and finds their players' accounts.
func (j *job) heldRounds(ctx context.Context, rounds []*round) (held []*round, _ error) {
	players := map[*player]bool{}
	for batch := range slices.Chunk(rounds, client.MaxBatch) {
		reply, err := client.RoundsRecorded(ctx, j.api, slice.Map(batch, func(r *round) string { return r.id }))
		if err != nil {
			return nil, err
		}
		for i, recorded := range reply.RoundsRecorded {
			if recorded {
				held, players[batch[i].player.value] = append(held, batch[i]), true
			}
		}
	}
	_, err := j.findAccounts(ctx, slices.Collect(maps.Keys(players)))
	return held, err
}

func (j *job) sendRounds(ctx context.Context, rounds []*round) error {
	var flagged []string
	err := send(ctx, j, rounds, func(ctx context.Context, api graphql.Client, batch []client.RecordRoundInput) (*client.RecordRoundsResponse, error) {
		recorded, err := client.RecordRounds(ctx, api, batch)
		for _, round := range recorded.RecordRounds.Rounds {
			if round.Flagged {
				flagged = append(flagged, round.Id)
			}
		}
		return recorded, err
	})
	if len(flagged) > 0 {
		j.warn("nothing counts in %s flagged for answers that came too fast; see reviewQueue: %s", count(len(flagged), "round"), some(flagged))
	}
	return err
}

// registerAnswerers returns the rounds whose players have not deleted their accounts.
func (j *job) registerAnswerers(ctx context.Context, rounds []*round) ([]*round, error) {
	var players []*player
	dates := map[*player][]time.Time{}
	for _, r := range rounds {
		p := r.player.value
		if _, ok := dates[p]; !ok {
			players = append(players, p)
			dates[p] = nil
		}
		if !r.closedAt.value.IsZero() {
			dates[p] = append(dates[p], r.closedAt.value)
		}
	}
	if err := j.register(ctx, players); err != nil {
		return nil, err
	}
	lost := map[*player]bool{}
	kept := slices.DeleteFunc(slices.Clone(rounds), func(r *round) bool {
		erased := r.player.value.erased(r.closedAt.value)
		lost[r.player.value] = lost[r.player.value] || erased
		return erased
	})
	j.summary.LeftOut += len(rounds) - len(kept)
	if back := externalIDs(players, func(p *player) bool { return lost[p] && !p.deleted }); len(back) > 0 {
		j.warn("%s came back after a deletion, so their rounds are left out unless closed_at is later: %s", count(len(back), "player"), some(back))
	}
	if deleted := externalIDs(players, isDeleted); len(deleted) > 0 {
		j.warn("%s deleted their account, so their rounds are left out: %s", count(len(deleted), "player"), some(deleted))
	}
	dated := slices.DeleteFunc(players, func(p *player) bool { return p.account.Id == "" || len(dates[p]) == 0 })
	return kept, j.warnOfLateRounds(ctx, dated, dates)
}

// warnOfLateRounds takes each player's closing times in rising order.
func (j *job) warnOfLateRounds(ctx context.Context, players []*player, dates map[*player][]time.Time) error {
	last, err := client.LastRounds(ctx, j.api, slice.Map(players, func(p *player) string { return p.account.Id }))
	if err != nil {
		return err
	}
	var late []string
	for i, p := range players {
		// A last result on one of the file's own dates is from an earlier run.
		if dates[p][0].Before(last[i]) && !slices.ContainsFunc(dates[p], last[i].Equal) {
			late = append(late, p.externalID)
		}
	}
	if len(late) > 0 {
		j.warn("for %s, the file has rounds older than their last result, and any that are new are rated as of that result: %s",
			count(len(late), "player"), some(late))
	}
	return nil
}

func (r *round) rows() int { return len(r.answers) }

func (r *round) input() client.RecordRoundInput {
	in := client.RecordRoundInput{
		Id:      r.id,
		Player:  r.player.value.account.Id,
		Mode:    cmp.Or(r.mode.value, client.RoundModePractice),
		Answers: slice.Map(r.answers, func(a answer) client.RecordedAnswerInput { return a.RecordedAnswerInput }),
	}
	if !r.closedAt.value.IsZero() {
		in.ClosedAt = &r.closedAt.value
	}
	return in
}

func (r *round) understood() []string {
	return slice.Map(r.answers, func(a answer) string {
		closed, verdict, elapsed := "now", "wrong", ""
		if !r.closedAt.value.IsZero() {
			closed = r.closedAt.value.Format(time.RFC3339)
		}
		if a.Correct {
			verdict = "right"
		}
		if a.ElapsedMs != nil {
			elapsed = fmt.Sprint("in ", time.Duration(*a.ElapsedMs)*time.Millisecond)
		}
		return strings.Join([]string{labelled("round", r.id), closed, labelled("player", r.player.value.externalID), labelled("question", a.Question), verdict, elapsed, labelled("chose", a.chosen), string(r.mode.value)}, "\t")
	})
}
