// Package document checks a request before it runs. It decodes the parameters,
// parses and validates the GraphQL document, checks the variables and works out
// the cost. What passes is an [Operation].
package document

import (
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

// A Checker checks requests against one schema, and remembers the documents that passed.
type Checker struct {
	schema    *ast.Schema
	documents *textCache[*document]
	persisted *textCache[string]
}

// NewChecker returns a Checker that has seen no document yet.
func NewChecker(schema *ast.Schema) *Checker {
	return &Checker{
		schema:    schema,
		documents: newTextCache[*document](documentCacheBytes),
		persisted: newTextCache[string](persistedCacheBytes),
	}
}

// Check turns a request into an operation and charges its caller for it, or says why it cannot run.
func (c *Checker) Check(caller admission.Caller, p *Params) (*Operation, error) {
	text, err := c.queryText(p)
	if err != nil {
		return nil, err
	}
	doc, err := c.document(caller, text)
	if err != nil {
		return nil, err
	}
	plan, err := doc.plan(p.OperationName)
	if err != nil {
		return nil, err
	}
	if plan.depth > maxDepth {
		return nil, exceeded("the operation is %d fields deep, past the depth limit of %d", plan.depth, maxDepth)
	}
	op := &Operation{Caller: caller, Bytes: p.size, doc: doc, plan: plan}
	if op.variables, err = doc.inputs.coerce(c.schema, plan.definition, p.Variables); err != nil {
		return nil, err
	}
	if err := op.price(c.schema); err != nil {
		return nil, err
	}
	switch op.Kind() {
	case ast.Mutation:
		err = caller.SignUp(op.signUps())
	case ast.Subscription:
		err = op.checkSubscription(max(p.size, len(text)))
	case ast.Query:
	}
	if err != nil {
		return nil, err
	}
	caller.ChargeCost(op.Cost)
	return op, nil
}
