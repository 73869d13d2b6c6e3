package transport

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/pitboard/pitboard/domain"
)

// document is a valid GraphQL document, with all that can be known of it
// before the variables arrive. Requests share it, so nothing changes it.
type document struct {
	text   string
	ast    *ast.QueryDocument
	plans  map[*ast.OperationDefinition]*plan
	inputs inputs
}

// document parses and validates text, or remembers having done so.
func (h *Handler) document(c caller, text string) (*document, error) {
	if doc, ok := h.documents.get(text); ok {
		return doc, nil
	}
	source := &ast.Source{Input: text}
	tokens, err := countTokens(source)
	if err != nil {
		return nil, err
	}
	h.addresses.charge(c, tokens/tokensPerRequest)
	parsed, err := parser.ParseQuery(source)
	if err != nil {
		return nil, documentErrors(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	doc := &document{text: text, ast: parsed, plans: map[*ast.OperationDefinition]*plan{}}
	if err := doc.validate(h.schema); err != nil {
		return nil, err
	}
	for _, definition := range parsed.Operations {
		doc.plans[definition] = h.newPlan(definition)
	}
	h.documents.add(text, doc, len(text))
	return doc, nil
}

// countTokens applies the limits that must hold before parsing and validation
// are safe to run. A syntax error is left for the parser to describe.
func countTokens(source *ast.Source) (count int, _ error) {
	if !utf8.ValidString(source.Input) {
		return 0, domain.Invalid("query", "is not valid UTF-8")
	}
	tokens := lexer.New(source)
	repeats := map[string]int{}
	var previous lexer.Type
	for inArguments := false; ; count++ {
		token, _ := tokens.ReadToken()
		switch {
		case token.Kind == lexer.EOF || token.Kind == lexer.Invalid:
			return count, nil
		case count == maxTokens:
			return count, exceeded("the document is past the limit of %d tokens; send large inputs as variables", maxTokens)
		case token.Kind == lexer.ParenL || token.Kind == lexer.ParenR:
			inArguments = token.Kind == lexer.ParenL
		case token.Kind != lexer.Name:
		case len(token.Value) > maxNameLength:
			return count, exceeded("a name on line %d is past the limit of %d characters", token.Pos.Line, maxNameLength)
		case !inArguments && previous != lexer.Colon: // after a colon, it is the alias that counted
			if repeats[token.Value]++; repeats[token.Value] > maxRepeats {
				return count, exceeded("the document repeats %s past the limit of %d times", token.Value, maxRepeats)
			}
		}
		previous = token.Kind
	}
}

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

func (d *document) validate(schema *ast.Schema) (err error) {
	var found gqlerror.List
	report := func(options ...validator.ErrorOption) {
		e := &gqlerror.Error{}
		for _, option := range options {
			option(e)
		}
		// One fault in a fragment is reported for each path that reaches it,
		// and a panic is the only way out of the walk.
		if found = append(found, e); len(found) == maxErrors {
			panic("enough errors")
		}
	}
	defer func() {
		if r := recover(); r != nil && len(found) < maxErrors {
			panic(r)
		}
		if len(found) > 0 {
			err = documentErrors(errcode.ValidationFailed, found...)
		}
	}()
	var events validator.Events
	for _, rule := range validationRules {
		rule(&events, report)
	}
	events.OnField(func(_ *validator.Walker, field *ast.Field) { d.inputs.note(field) })
	validator.Walk(schema, d.ast, &events)
	return d.inputs.fault
}

// operation returns the operation that a request names.
func (d *document) operation(name string) (*ast.OperationDefinition, error) {
	if definition := d.ast.Operations.ForName(name); definition != nil {
		return definition, nil
	}
	problem := "The document has no operation of the name in operationName."
	switch {
	case len(d.ast.Operations) == 0:
		problem = "The document has no operation."
	case name == "":
		problem = "The document has several operations; choose one with operationName."
	}
	return nil, documentErrors(errcode.ValidationFailed, &gqlerror.Error{Message: problem})
}
