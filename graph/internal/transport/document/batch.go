package document

import "github.com/vektah/gqlparser/v2/ast"

// lengths measures the lists inside the input objects of a mutation, by field
// name. A result usually has a list of the same name and length, as a recorded
// race has the entries that were sent, and this lets it be priced beforehand.
type lengths map[string]struct{ items, lists float64 }

func (l lengths) measure(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			l.measure(item)
		}
	case []map[string]any: // a lone object that was sent for a list
		for _, item := range value {
			l.measure(item)
		}
	case map[string]any:
		for name, member := range value {
			if list, ok := member.([]any); ok {
				seen := l[name]
				seen.items, seen.lists = seen.items+float64(len(list)), seen.lists+1
				l[name] = seen
			}
			l.measure(member)
		}
	}
}

// mean returns the mean length of the lists of one name, if there are any.
func (l lengths) mean(name string) (float64, bool) {
	seen, ok := l[name]
	return seen.items / max(seen.lists, 1), ok
}

// priceBatch sets the BatchCost of a mutation, unless its answer would be
// stopped for its size. By then it would be stored, and too late to refuse.
func (op *Operation) priceBatch(schema *ast.Schema) error {
	sent := lengths{}
	for _, field := range op.roots() {
		for _, argument := range field.ArgumentMap(op.variables) {
			sent.measure(argument)
		}
	}
	cost := float64(op.Cost)
	if len(sent) > 0 {
		cost, _ = (&pricer{schema: schema, variables: op.variables, sent: sent}).operation(op.plan.definition)
	}
	if limit := op.Caller.MaxWork(); cost > float64(limit) {
		return exceeded("the answer would hold about %.7g values, past the limit of %d; send a smaller batch or select fewer fields", cost, limit)
	}
	op.BatchCost = int(cost)
	return nil
}
