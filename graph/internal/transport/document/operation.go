package document

import (
	"encoding/json"
	"maps"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

// The root fields that are treated specially.
const (
	boardField  = "board"
	leagueField = "league"
)

// signUps are the root fields that may create an account, or that have a provider do some work.
var signUps = map[string]bool{"signUp": true, "signInAsGuest": true, "signInWithIdentity": true, "linkIdentity": true, "unlinkIdentity": true, "redeemCode": true}

// boards are the root fields whose results change when a board does, and read the same whoever asks.
var boards = map[string]bool{boardField: true, "boardChanges": true, "creatureBoard": true}

// subjectArguments holds the subscriptions that follow one public thing, and the argument that names it.
var subjectArguments = map[string]string{"race": "id", "challenge": "code"}

// leagueScans are the root fields that read a whole league.
var leagueScans = map[string]bool{"checkBoards": true, "checkFeed": true, "rebuildBoards": true, "checkRatings": true, "simulateLeague": true}

// plan is what holds for an operation whatever its variables.
type plan struct {
	definition *ast.OperationDefinition
	depth      int
	cost       float64
	costVaries bool
	root       string
	// boardsOnly is set when the result cannot depend on who asks.
	boardsOnly  bool
	scansLeague bool
	// personal names the variable that makes the operation personal, if one does.
	personal string
}

func newPlan(schema *ast.Schema, definition *ast.OperationDefinition) *plan {
	p := &plan{definition: definition}
	pricer := pricer{schema: schema}
	p.cost, p.depth = pricer.operation(definition)
	p.costVaries = pricer.variable

	p.root = "__typename"
	eachField(definition.SelectionSet, map[string]bool{}, func(field *ast.Field) {
		p.scansLeague = p.scansLeague || leagueScans[field.Name]
		switch {
		case field.Name == "__typename" || field.Name == p.root:
		case p.root == "__typename":
			p.root = field.Name
		default:
			p.root = "several"
		}
	})
	p.boardsOnly = boards[p.root] && definition.Operation != ast.Mutation
	if p.boardsOnly {
		p.personal = personalVariable(definition)
	}
	return p
}

// eachField visits the fields of one level, skipped or not, and those of each fragment that is not in spread yet.
func eachField(set ast.SelectionSet, spread map[string]bool, visit func(*ast.Field)) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			visit(selection)
		case *ast.InlineFragment:
			eachField(selection.SelectionSet, spread, visit)
		case *ast.FragmentSpread:
			if !spread[selection.Name] {
				spread[selection.Name] = true
				eachField(selection.Definition.SelectionSet, spread, visit)
			}
		}
	}
}

// An Operation is a request that passed every check, and is ready to run.
type Operation struct {
	Caller admission.Caller
	// Bytes is the size of the request.
	Bytes int
	// Cost is about the number of values in the largest answer.
	Cost int
	// BatchCost is set for a mutation of the studio's. It is the cost worked out
	// with the true lengths of the lists that were sent, where Cost guesses them.
	BatchCost int

	doc       *document
	plan      *plan
	variables map[string]any
}

// Kind says whether op is a query, a mutation or a subscription.
func (op *Operation) Kind() ast.Operation { return op.plan.definition.Operation }

// Name is the one that op has in its document, or "".
func (op *Operation) Name() string { return op.plan.definition.Name }

// Root names op in metrics. It is the name of its one root field, or "several".
func (op *Operation) Root() string { return op.plan.root }

// Shareable reports whether one anonymous execution can serve everyone who sends op.
func (op *Operation) Shareable() bool {
	return (op.plan.boardsOnly || op.followsSubject() || op.FollowsLeague()) && op.Cost <= admission.MaxPublicCost
}

func (op *Operation) followsSubject() bool {
	return op.Kind() == ast.Subscription && subjectArguments[op.Root()] != ""
}

// FollowsLeague reports whether op subscribes to the league's status.
func (op *Operation) FollowsLeague() bool {
	return op.Kind() == ast.Subscription && op.Root() == leagueField
}

// Subject returns the id of the race or the challenge that op subscribes to, or "".
func (op *Operation) Subject() string {
	if !op.followsSubject() {
		return ""
	}
	id, _ := graphql.UnmarshalID(op.roots()[0].ArgumentMap(op.variables)[subjectArguments[op.Root()]]) // if this fails, so does op
	return id
}

// ScansLeague reports whether op reads every player, so that its time depends on the league's size.
func (op *Operation) ScansLeague() bool { return op.plan.scansLeague }

// A Key is equal for two operations that ask for the same thing, apart from their [Operation.Player].
type Key struct{ document, operation, variables string }

// Key returns op's key.
func (op *Operation) Key() Key {
	key, variables := Key{document: op.doc.text, operation: op.plan.definition.Name}, op.variables
	if op.Personal() {
		if len(variables) == 1 {
			return key
		}
		variables = maps.Clone(variables)
		variables[op.plan.personal] = ""
	}
	encoded, _ := json.Marshal(variables) // they were decoded from JSON or from the document
	key.variables = string(encoded)
	return key
}

// Context returns op in the form that gqlgen runs, without any middleware.
func (op *Operation) Context() *graphql.OperationContext {
	return &graphql.OperationContext{
		RawQuery: op.doc.text, Doc: op.doc.ast, Variables: op.variables,
		Operation: op.plan.definition, OperationName: op.plan.definition.Name,
	}
}

// price sets op's cost, unless that is past the limit.
func (op *Operation) price(schema *ast.Schema) error {
	cost := op.plan.cost
	if op.plan.costVaries {
		cost, _ = (&pricer{schema: schema, variables: op.variables}).operation(op.plan.definition)
	}
	limit := op.Caller.MaxCost()
	if op.Kind() == ast.Subscription {
		limit = admission.MaxPublicCost // it is paid again at every event
	}
	if cost > float64(limit) {
		return exceeded("the operation costs %.7g, past the cost limit of %d; ask for smaller pages or fewer fields", cost, limit)
	}
	op.Cost = int(cost)
	if op.Kind() == ast.Mutation && op.Caller.Kind == admission.Studio {
		return op.priceBatch(schema)
	}
	return nil
}

// roots returns the top-level fields that will run, one for each alias.
func (op *Operation) roots() []graphql.CollectedField {
	return graphql.CollectFields(op.Context(), op.plan.definition.SelectionSet, nil)
}

func (op *Operation) signUps() int {
	n := 0
	for _, field := range op.roots() {
		if signUps[field.Name] {
			n++
		}
	}
	return n
}

func (op *Operation) checkSubscription(size int) error {
	if size > maxSubscriptionBytes {
		return exceeded("a subscription's document and variables are past the limit of %d KiB", maxSubscriptionBytes>>10)
	}
	// Validation tells root fields apart by name, and so lets aliases and @skip through.
	if len(op.roots()) != 1 {
		return documentErrors(errcode.ValidationFailed, gqlerror.Errorf("A subscription must select exactly one top level field."))
	}
	return nil
}
