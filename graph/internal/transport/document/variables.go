package document

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

// variableUses lists where the operations of a document use their variables,
// in fragments too.
type variableUses map[*ast.OperationDefinition][]*ast.Value

func (u variableUses) note(walker *validator.Walker, value *ast.Value) {
	if op := walker.CurrentOperation; op != nil && value.Kind == ast.Variable {
		u[op] = append(u[op], value)
	}
}

// detach removes the link from each use of a variable to its declaration, once
// validation is over. In a fragment that several operations share, the link is
// to the last of them, whose default would then apply in all. Nothing needs the
// link: coercion has put each operation's own defaults among its variables.
func (u variableUses) detach() {
	for _, uses := range u {
		for _, use := range uses {
			use.VariableDefinition = nil
		}
	}
}

// nullWhereRequired returns the name of a variable that is null at a place
// which needs a value. Validation lets a nullable variable stand there if the
// variable or the place has a default, but an explicit null overrides a default.
func (u variableUses) nullWhereRequired(op *ast.OperationDefinition, variables map[string]any) (string, bool) {
	for _, use := range u[op] {
		if value, given := variables[use.Raw]; given && value == nil && use.ExpectedType != nil && use.ExpectedType.NonNull {
			return use.Raw, true
		}
	}
	return "", false
}
