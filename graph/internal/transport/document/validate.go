package document

import (
	"maps"
	"slices"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

// validationRules are the specification's, in a fixed order, and our own.
var validationRules = func() []validator.RuleFunc {
	byName := rules.NewDefaultRules().GetInner()
	// Suggesting an enum value takes time in proportion to the string that was sent.
	byName[rules.ValuesOfCorrectTypeRule.Name] = rules.ValuesOfCorrectTypeRuleWithoutSuggestions.RuleFunc
	ordered := []validator.RuleFunc{refuseDefer}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		ordered = append(ordered, byName[name])
	}
	return ordered
}()

// refuseDefer keeps every result whole, which sharing and caching rely on.
func refuseDefer(events *validator.Events, report validator.AddErrFunc) {
	events.OnDirective(func(_ *validator.Walker, directive *ast.Directive) {
		if directive.Name == "defer" {
			report(validator.Message("@defer is not supported; send a second query for the slow fields."), core.At(directive.Position))
		}
	})
}

// stopWalk is the value of a panic that ends validation early. The validator has no other way to stop.
type stopWalk struct{}

func (d *document) validate(schema *ast.Schema) (err error) {
	var found gqlerror.List
	report := func(options ...validator.ErrorOption) {
		e := &gqlerror.Error{}
		for _, option := range options {
			option(e)
		}
		// One fault in a fragment is reported for each path that reaches it.
		if found = append(found, e); len(found) == MaxErrors || len(e.Message) > MaxMessageLength {
			panic(stopWalk{})
		}
	}
	steps := 0
	defer func() {
		switch p := recover(); {
		case p != nil && p != stopWalk{}:
			panic(p)
		case len(found) > 0:
			err = documentErrors(errcode.ValidationFailed, found...)
		case steps > maxValidationSteps:
			err = exceeded("the document is past the limit of %d fields and values, counting a fragment's at each use", maxValidationSteps)
		}
	}()
	var events validator.Events
	countSteps(&events, func(n int) {
		if steps += n; steps > maxValidationSteps {
			panic(stopWalk{})
		}
	})
	for _, rule := range validationRules {
		rule(&events, report)
	}
	events.OnField(func(_ *validator.Walker, field *ast.Field) { d.inputs.note(field) })
	d.inputs.uses = variableUses{}
	events.OnValue(d.inputs.uses.note)
	validator.Walk(schema, d.ast, &events)
	d.inputs.uses.detach()
	return d.inputs.fault
}

// countSteps reports the work that the rules registered after it are about to do.
func countSteps(events *validator.Events, take func(steps int)) {
	events.OnField(func(*validator.Walker, *ast.Field) { take(1) })
	events.OnValue(func(*validator.Walker, *ast.Value) { take(1) })
	// Its fields are compared with each other here, and again in the set around it.
	events.OnInlineFragment(func(_ *validator.Walker, fragment *ast.InlineFragment) { take(countFields(fragment.SelectionSet)) })
}

func countFields(set ast.SelectionSet) (n int) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			n += 1 + countFields(selection.SelectionSet)
		case *ast.InlineFragment:
			n += countFields(selection.SelectionSet)
		}
	}
	return n
}
