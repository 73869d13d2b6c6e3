package document

import (
	"strings"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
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
func (c *Checker) document(caller admission.Caller, text string) (*document, error) {
	if doc, ok := c.documents.get(text); ok {
		return doc, nil
	}
	text = strings.Clone(text) // it may be a slice of a URL, and the cache would then keep the whole URL
	source := &ast.Source{Input: text}
	tokens, err := countTokens(source)
	if err != nil {
		return nil, err
	}
	caller.ChargeTokens(tokens)
	parsed, err := parser.ParseQuery(source)
	if err != nil {
		return nil, documentErrors(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	doc := &document{text: text, ast: parsed, plans: map[*ast.OperationDefinition]*plan{}}
	if err := doc.validate(c.schema); err != nil {
		return nil, err
	}
	for _, definition := range parsed.Operations {
		doc.plans[definition] = newPlan(c.schema, definition)
	}
	c.documents.add(text, doc, len(text))
	return doc, nil
}

// countTokens applies the limits that must hold before parsing and validation
// are safe to run. A syntax error is left for the parser to describe.
func countTokens(source *ast.Source) (count int, _ error) {
	if !utf8.ValidString(source.Input) {
		return 0, domain.Invalid("query", "is not valid UTF-8")
	}
	tokens := lexer.New(source)
	repeats, nesting := map[string]int{}, 0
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
		case token.Kind == lexer.BraceL || token.Kind == lexer.BracketL:
			if nesting++; nesting > maxNesting {
				return count, exceeded("the document nests past the limit of %d brackets", maxNesting)
			}
		case token.Kind == lexer.BraceR || token.Kind == lexer.BracketR:
			nesting--
		case token.Kind != lexer.Name:
		case len(token.Value) > maxNameLength:
			return count, exceeded("a name on line %d is past the limit of %d characters", token.Pos.Line, maxNameLength)
		case !inArguments && previous != lexer.Colon: // a name after a colon has an alias, which was counted in its place
			if repeats[token.Value]++; repeats[token.Value] > maxRepeats {
				return count, exceeded("the document repeats %s past the limit of %d times", token.Value, maxRepeats)
			}
		}
		previous = token.Kind
	}
}

// plan returns the plan of the operation that a request names.
func (d *document) plan(name string) (*plan, error) {
	if definition := d.ast.Operations.ForName(name); definition != nil {
		return d.plans[definition], nil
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

// documentErrors gives the parser's or the validator's errors their code.
func documentErrors(code string, list ...*gqlerror.Error) gqlerror.List {
	for _, e := range list {
		e.Extensions = map[string]any{"code": code}
	}
	return list
}
