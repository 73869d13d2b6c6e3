package postgres

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// RuleSet is the id under which a set of rules is stored.
type RuleSet = int32

// KeepRules stores a set of rules, unless it is stored already.
func (tx *Tx) KeepRules(ctx context.Context, rules domain.Rules) (RuleSet, error) {
	encoded := tx.toJSON(rules)
	digest := sha256.Sum256(encoded)
	return tx.q.KeepRuleSet(ctx, queries.KeepRuleSetParams{Digest: digest[:], Rules: encoded})
}

// RuleSets returns every set of rules that a node has been started with. A
// rule that did not exist when a set was stored has its default.
//
// Zero, which stands for what the first release rated, gives the first set.
func (r Reader) RuleSets(ctx context.Context) (map[RuleSet]*domain.Rules, error) {
	rows, err := r.q.RuleSets(ctx)
	sets := make(map[RuleSet]*domain.Rules, len(rows))
	for _, row := range rows {
		rules := domain.DefaultRules()
		if err := json.Unmarshal(row.Rules, &rules); err != nil {
			return nil, fmt.Errorf("decode rule set %d: %w", row.ID, err)
		}
		sets[row.ID], sets[0] = &rules, cmp.Or(sets[0], &rules)
	}
	return sets, err
}
