package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// A crawler reads every public field of every object that the public can reach,
// with every value that it knows for each argument.
type crawler struct {
	shapes
	ids, names []string
}

// values returns the literals to try for an argument. An empty one leaves it out.
func (c crawler) values(argument *ast.ArgumentDefinition) (literals []string) {
	quoted := func(texts []string) []string {
		return numbered(len(texts), func(i int) string { return fmt.Sprintf("%q", texts[i]) })
	}
	switch definition := c.Types[argument.Type.Name()]; {
	case argument.Name == "first":
		return []string{"10"}
	case argument.Name == "after" && definition.Name == "Int":
		return []string{"0"}
	case slices.Contains([]string{"after", "before", "last"}, argument.Name):
	case definition.Name == "BoardInput":
		for _, kind := range c.Types["BoardKind"].EnumValues {
			for _, filter := range []string{
				"", "division:I", `country:"FI"`, `club:"Lotus"`, `marque:"` + castMarque + `"`, `tournament:"` + castTournament + `"`,
				"season:1", `season:1 country:"FI"`, `season:1 club:"Lotus"`, "season:1 division:I", `month:"2026-01"`, `month:"2026-01" club:"Lotus"`,
			} {
				literals = append(literals, fmt.Sprintf("{kind:%s %s}", kind.Name, filter))
			}
		}
	case definition.Name == "CreatureBoardInput":
		literals = []string{"{kind:WINS}", "{kind:WINS class:I}", `{kind:TRACK_TIMES track:"Spa"}`}
	case definition.Name == "RaceFilter":
		for _, id := range c.ids {
			for _, filter := range []string{"player:%q", "player:%q status:CANCELLED", "player:%q paid:true", "creature:%q", "contest:%q", "contest:%q paid:true"} {
				literals = append(literals, "{"+fmt.Sprintf(filter, id)+"}")
			}
			literals = append(literals, fmt.Sprintf("{player:%q against:%q}", c.ids[0], id))
		}
	case definition.Name == "EntryInput", definition.Name == "CheckEntryInput":
		literals = []string{fmt.Sprintf("{player:%q}", c.ids[0]), fmt.Sprintf("[{player:%q} {player:%q}]", c.ids[0], c.ids[1])}
	case definition.Name == "MatchmakeInput":
		literals = []string{fmt.Sprintf("{heatSize:2 entries:[{player:%q} {player:%q}]}", c.ids[0], c.ids[1])}
	case definition.Name == "RecordRoundInput":
		literals = []string{fmt.Sprintf(`{id:"round-1" player:%q mode:PRACTICE answers:{question:"question-0" correct:true}}`, c.ids[0])}
	case definition.Kind == ast.Enum:
		for _, value := range definition.EnumValues {
			literals = append(literals, value.Name)
		}
	case definition.Name == "ID" && argument.Type.Elem != nil:
		literals = []string{"[" + strings.Join(quoted(c.ids), " ") + "]"}
	case definition.Name == "ID":
		literals = quoted(c.ids)
	case definition.Name == "String":
		literals = quoted(c.names)
	case definition.Name == "Int" && argument.DefaultValue == nil:
		literals = []string{"1"}
	case argument.Type.NonNull:
		literals = []string{c.sample(argument.Type)}
	}
	if !argument.Type.NonNull {
		literals = append(literals, "")
	}
	return literals
}

// calls returns a field with each combination of its arguments' values.
func (c crawler) calls(field *ast.FieldDefinition) []string {
	combinations := [][]string{nil}
	for _, argument := range field.Arguments {
		var longer [][]string
		for _, literal := range c.values(argument) {
			for _, combination := range combinations {
				if literal != "" {
					combination = append(slices.Clone(combination), argument.Name+":"+literal)
				}
				longer = append(longer, combination)
			}
		}
		combinations = longer
	}
	return numbered(len(combinations), func(i int) string { return withArguments(field, combinations[i]) })
}

// A trail is a way from Query to some objects.
type trail struct {
	calls, fields []string
	end           *ast.Definition
	edge          string // the last step, as Type.field
}

func (t trail) query(selection string) string {
	return "{" + strings.Join(t.calls, "{") + selection + strings.Repeat("}", len(t.calls))
}

// objectsAt returns all that some fields lead to, through lists and past nulls.
func objectsAt(v apitest.Value, fields []string) (objects []apitest.Value) {
	switch {
	case v.IsNull():
	case strings.HasPrefix(v.String(), "["):
		for _, item := range v.List() {
			objects = append(objects, objectsAt(item, fields)...)
		}
	case len(fields) == 0:
		objects = append(objects, v)
	default:
		objects = objectsAt(v.Get(fields[0]), fields[1:])
	}
	return objects
}

// crawl goes breadth first, and on from a trail only if it led to a new object.
// It returns the edges, as Type.field, at which it found anything.
func (c crawler) crawl(t *testing.T, ask func(query string) apitest.Response) map[string]bool {
	t.Helper()
	reached, seen := map[string]bool{}, map[string]bool{}
	for queue := []trail{{end: c.Query}}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, field := range publicFields(from.end) {
			for _, call := range c.calls(field) {
				to := trail{append(slices.Clone(from.calls), call), append(slices.Clone(from.fields), field.Name), c.typeOf(field), from.end.Name + "." + field.Name}
				if to.end.IsLeafType() && from.end != c.Query && len(field.Arguments) == 0 {
					continue // It came with its object.
				}
				query := to.query(c.selection(to.end, 0))
				r := ask(query)
				if !r.OK() && r.Code() != "BAD_USER_INPUT" {
					t.Fatalf("%s: %+v", query, r.Errors)
				}
				// Connections and their edges have nothing to tell them apart by.
				anonymous, fresh := strings.HasSuffix(to.end.Name, "Connection") || strings.HasSuffix(to.end.Name, "Edge"), false
				for _, object := range objectsAt(r.Data, to.fields) {
					reached[to.edge] = true
					fresh = fresh || anonymous || !seen[object.String()]
					seen[object.String()] = true
				}
				if fresh {
					queue = append(queue, to)
				}
			}
		}
	}
	return reached
}
