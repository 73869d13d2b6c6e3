package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/Khan/genqlient/graphql"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/client"
	"github.com/pitboard/pitboard/server/internal/progress"
)

// maxBatchRows bounds the entries or answers of a batch, and with them how
// long the server holds its locks.
const maxBatchRows = 1000

// A parcel is an item that can be sent to the server, as an input of type In.
type parcel[In any] interface {
	item
	input() In
	// rows is the number of entries or answers.
	rows() int
}

// A mutation of the client writes a batch.
type mutation[In, Reply any] = func(context.Context, graphql.Client, []In) (Reply, error)

// changing counts the items that the server holds already, and returns the others.
func changing[T item](j *job, items []T) []T {
	changed := slices.DeleteFunc(slices.Clone(items), func(i T) bool { return i.head().effect == changesNothing })
	j.summary.Unchanged += len(items) - len(changed)
	return changed
}

// writeAll writes what the items need on the server, except in a dry run.
func writeAll[In, Reply any](ctx context.Context, j *job, inputs []In, write mutation[In, Reply]) error {
	if j.DryRun {
		return nil
	}
	for batch := range slices.Chunk(inputs, client.MaxBatch) {
		if _, err := write(ctx, j.api, batch); err != nil {
			return err
		}
	}
	return nil
}

// send writes items in order, a batch at a time. A dry run only counts them.
func send[In, Reply any, T parcel[In]](ctx context.Context, j *job, items []T, write mutation[In, Reply]) error {
	if j.DryRun {
		tally(j, items)
		return nil
	}
	all := count(len(items), j.summary.noun)
	meter := progress.Start(j.Output, j.summary.noun+"s", len(items), func(done int) string { return fmt.Sprintf("sent %d of %s", done, all) })
	defer meter.End()
	for len(items) > 0 {
		batch := nextBatch(items)
		_, err := write(ctx, j.api, batch)
		if err == nil {
			tally(j, items[:len(batch)])
			meter.Add(len(batch))
			items = items[len(batch):]
			continue
		}
		// The file passed its check, so a refusal means that the server's data changed since.
		i, reason := blamed(err, j.summary.noun+"s")
		if reason == "" || i >= len(batch) {
			return j.interrupted(err)
		}
		u := items[i].head()
		fault := Fault{u.at, fmt.Sprintf("the server refused %s: %s", u.name, reason)}
		if !j.SkipInvalid {
			return fmt.Errorf("stopped after %s: %s", j.summary.imported(), fault)
		}
		j.say("%s", fault)
		j.leaveOut(u)
		meter.Add(1)
		items = slices.Delete(items, i, i+1)
	}
	return nil
}

func nextBatch[In any, T parcel[In]](items []T) []In {
	var batch []In
	rows := 0
	for _, i := range items[:min(len(items), client.MaxBatch)] {
		if rows += i.rows(); rows > maxBatchRows && len(batch) > 0 {
			break
		}
		batch = append(batch, i.input())
	}
	return batch
}

// blamed returns the item of a list that the server refused, and why. The
// reason is empty for any other error.
func blamed(err error, list string) (index int, reason string) {
	refusal, ok := errors.AsType[*client.Error](err)
	if !ok || refusal.Code == domain.CodeInternal {
		return 0, ""
	}
	if index, ok = client.ItemAtFault(refusal, list); !ok {
		return 0, ""
	}
	return index, refusal.Message
}

func (j *job) interrupted(err error) error {
	return fmt.Errorf("stopped after %s; run the same import again to finish it: %w", j.summary.imported(), err)
}
