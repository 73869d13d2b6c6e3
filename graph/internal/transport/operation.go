package transport

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// plan is what holds for an operation whatever its variables.
type plan struct {
	definition *ast.OperationDefinition
	depth      int
	cost       float64
	costVaries bool
	// root names the operation in metrics: its one root field, or "several".
	root string
	// boardsOnly is set when the result cannot depend on who asks.
	boardsOnly bool
}

func (h *Handler) newPlan(definition *ast.OperationDefinition) *plan {
	p := &plan{definition: definition}
	pricer := pricer{schema: h.schema}
	p.cost, p.depth = pricer.operation(definition)
	p.costVaries = pricer.variable

	p.root = "__typename"
	eachRoot(definition.SelectionSet, map[string]bool{}, func(field *ast.Field) {
		switch {
		case field.Name == "__typename" || field.Name == p.root:
		case p.root == "__typename":
			p.root = field.Name
		default:
			p.root = "several"
		}
	})
	p.boardsOnly = p.root == boardField && definition.Operation != ast.Mutation
	return p
}

// eachRoot visits every top-level field, skipped or not.
func eachRoot(set ast.SelectionSet, spread map[string]bool, visit func(*ast.Field)) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			visit(selection)
		case *ast.InlineFragment:
			eachRoot(selection.SelectionSet, spread, visit)
		case *ast.FragmentSpread:
			if !spread[selection.Name] {
				spread[selection.Name] = true
				eachRoot(selection.Definition.SelectionSet, spread, visit)
			}
		}
	}
}

// operation is a request that passed every check, and is ready to run.
type operation struct {
	*plan
	doc       *document
	variables map[string]any
	cost      int
	caller    caller
}

func (op *operation) is(kind ast.Operation) bool { return op.definition.Operation == kind }

// shared reports whether one anonymous execution can serve everyone who sends op.
func (op *operation) shared() bool { return op.boardsOnly && op.cost <= maxCost }

// prepare turns a request into an operation, or says why it cannot run.
func (h *Handler) prepare(c caller, p *params) (*operation, error) {
	text, err := h.queryText(p)
	if err != nil {
		return nil, err
	}
	doc, err := h.document(c, text)
	if err != nil {
		return nil, err
	}
	definition, err := doc.operation(p.OperationName)
	if err != nil {
		return nil, err
	}
	op := &operation{plan: doc.plans[definition], doc: doc, caller: c}
	if op.depth > maxDepth {
		return nil, exceeded("the operation is %d fields deep, past the depth limit of %d", op.depth, maxDepth)
	}
	if op.variables, err = doc.inputs.coerce(h.schema, definition, p.Variables); err != nil {
		return nil, err
	}
	cost := op.plan.cost
	if op.costVaries {
		cost, _ = (&pricer{schema: h.schema, variables: op.variables}).operation(definition)
	}
	limit := c.maxCost()
	if op.is(ast.Subscription) {
		limit = maxCost // it is paid again at every event
	}
	if cost > float64(limit) {
		return nil, exceeded("the operation costs %.7g, past the cost limit of %d; ask for smaller pages or fewer fields", cost, limit)
	}
	op.cost = int(cost)

	switch definition.Operation {
	case ast.Mutation:
		err = h.addresses.signUp(c, op.signUps())
	case ast.Subscription:
		err = op.checkSubscription(max(p.size, len(text)))
	case ast.Query:
	}
	if err != nil {
		return nil, err
	}
	h.addresses.charge(c, op.cost/costPerRequest)
	return op, nil
}

// roots returns the top-level fields that will run, one for each alias.
func (op *operation) roots() []graphql.CollectedField {
	return graphql.CollectFields(&graphql.OperationContext{Doc: op.doc.ast, Variables: op.variables}, op.definition.SelectionSet, nil)
}

func (op *operation) signUps() int {
	n := 0
	for _, field := range op.roots() {
		if field.Name == signUpField || field.Name == guestField {
			n++
		}
	}
	return n
}

func (op *operation) checkSubscription(size int) error {
	if size > maxSubscriptionBytes {
		return exceeded("a subscription's document and variables are past the limit of %d KiB", maxSubscriptionBytes>>10)
	}
	// Validation tells root fields apart by name, and so lets aliases and @skip through.
	if len(op.roots()) != 1 {
		return documentErrors(errcode.ValidationFailed, gqlerror.Errorf("A subscription must select exactly one top level field."))
	}
	return nil
}
