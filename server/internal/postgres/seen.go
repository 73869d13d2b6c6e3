package postgres

import (
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// SeenQuestions returns the numbers of the questions that players have been
// shown, and the bank's edition at that instant. The number n is bit n%64 of word
// n/64, and words that would only hold zeros may be missing from the end.
func (r Reader) SeenQuestions(ctx context.Context, players []domain.PlayerID) (seen map[domain.PlayerID][]uint64, edition Edition, _ error) {
	rows, err := r.q.SeenBlocks(ctx, int64s(players))
	seen = make(map[domain.PlayerID][]uint64, len(players))
	for _, row := range rows {
		if edition = row.Edition.Bytes; row.Player != nil {
			id := domain.PlayerID(*row.Player)
			seen[id] = withBlock(seen[id], int(*row.Block), row.Bits.Bytes)
		}
	}
	return seen, edition, err
}

// withBlock puts a row of seen_blocks in its place among words. PostgreSQL counts bits from the left.
func withBlock(words []uint64, block int, data []byte) []uint64 {
	size := len(data) / 8
	words = append(words, make([]uint64, max(0, (block+1)*size-len(words)))...)
	for i := range size {
		words[block*size+i] = bits.Reverse64(binary.BigEndian.Uint64(data[8*i:]))
	}
	return words
}

// QuestionToShow returns a question, and whether a player has seen it or a twin of it.
func (r Reader) QuestionToShow(ctx context.Context, player domain.PlayerID, id string) (_ quiz.Question, seen bool, _ error) {
	row, err := r.q.QuestionToShow(ctx, queries.QuestionToShowParams{Player: int64(player), ID: id})
	return decodeQuestion(row.Question), row.Seen, err
}

// SeenFacts returns those of the facts that their players have seen.
func (r Reader) SeenFacts(ctx context.Context, asked []domain.SeenFact) (map[domain.SeenFact]bool, error) {
	rows, err := r.q.SeenFacts(ctx, queries.SeenFactsParams{
		Players: column(asked, func(f domain.SeenFact) int64 { return int64(f.Player) }),
		Facts:   column(asked, func(f domain.SeenFact) string { return f.Fact }),
	})
	seen := make(map[domain.SeenFact]bool, len(asked))
	for _, row := range rows {
		seen[domain.SeenFact{Player: domain.PlayerID(row.Player), Fact: row.Fact}] = true
	}
	return seen, err
}

// Sighting says that a player has been shown a question.
type Sighting struct {
	Player   domain.PlayerID
	Question string
}

// MarkSeen stores what locked players have been shown.
func (tx *Tx) MarkSeen(ctx context.Context, shown ...Sighting) {
	tx.check(tx.q.MarkSeen(ctx, queries.MarkSeenParams{
		Players:   column(shown, func(s Sighting) int64 { return int64(s.Player) }),
		Questions: column(shown, func(s Sighting) string { return s.Question }),
	}))
}
