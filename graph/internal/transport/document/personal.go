package document

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// A query of a board, or a subscription to one, is personal if one of its variables does
// nothing but choose the player whose rows are shown, and those rows select only scalars.
// All that differ in that variable alone can then share one execution. On a board of
// creatures, the "player" is a creature.

// playerArguments holds, for each type of board, the argument of its personalFields that chooses the player.
var playerArguments = map[string]string{"Board": "player", "CreatureBoard": "creature"}

// personalFields are the fields of a board that show the rows at one player.
var personalFields = map[string]bool{"entry": true, "around": true}

// personalVariable returns the variable that makes an operation personal, or "".
func personalVariable(definition *ast.OperationDefinition) string {
	var choosers []string
	otherUses, spread := map[string]bool{}, map[string]bool{}
	var visit func(*ast.Field)
	visit = func(field *ast.Field) {
		for _, argument := range field.Arguments {
			if argument == chooser(field) && showsFlatRows(field) {
				choosers = append(choosers, argument.Value.Raw)
			} else {
				noteVariables(argument.Value, otherUses)
			}
		}
		eachField(field.SelectionSet, spread, visit)
	}
	eachField(definition.SelectionSet, spread, visit)

	if i := slices.IndexFunc(choosers, func(name string) bool { return !otherUses[name] }); i >= 0 {
		return choosers[i]
	}
	return ""
}

// chooser returns the argument by which a variable chooses a field's player, or nil.
func chooser(field *ast.Field) *ast.Argument {
	if !personalFields[field.Name] {
		return nil
	}
	argument := field.Arguments.ForName(playerArguments[field.ObjectDefinition.Name])
	if argument == nil || argument.Value.Kind != ast.Variable {
		return nil
	}
	return argument
}

func showsFlatRows(field *ast.Field) bool {
	flat := true
	eachField(field.SelectionSet, map[string]bool{}, func(cell *ast.Field) { flat = flat && len(cell.SelectionSet) == 0 })
	return flat
}

func noteVariables(value *ast.Value, used map[string]bool) {
	if value.Kind == ast.Variable {
		used[value.Raw] = true
	}
	for _, child := range value.Children {
		noteVariables(child.Value, used)
	}
}

// Player returns the player of a personal operation, as its client wrote the id.
func (op *Operation) Player() (id string, personal bool) {
	id, personal = op.variables[op.plan.personal].(string)
	return id, personal
}

// Personal reports whether op has a [Operation.Player].
func (op *Operation) Personal() bool {
	_, personal := op.Player()
	return personal
}

// ShowsPlayer reports whether a field is one of those that make op personal.
func (op *Operation) ShowsPlayer(field *ast.Field) bool {
	argument := chooser(field)
	return argument != nil && argument.Value.Raw == op.plan.personal
}

// OfPlayers reports whether op reads a board of players.
func (op *Operation) OfPlayers() bool { return op.Root() == boardField }
