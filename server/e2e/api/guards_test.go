package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// pastTheGuard lists how a sample may end. It names nothing that exists, which must be the caller's fault and not ours.
var pastTheGuard = []string{"", "BAD_USER_INPUT", "NOT_FOUND", "CONFLICT"}

func TestEveryGuardedFieldRefusesNoTokenAndTheWrongRole(t *testing.T) {
	t.Parallel()
	s, node := loadShapes(t), apitest.Start(t)
	newGuest := func() *apitest.Client {
		return node.As(node.Anonymous().Must(`mutation { signInAsGuest { token } }`, nil).Get("signInAsGuest.token").String())
	}
	player, guest := node.SignIn(node.Register("Ayrton")[0]), newGuest()

	for _, root := range []*ast.Definition{s.Query, s.Mutation, s.Subscription} {
		for _, field := range root.Fields {
			role := roleOf(field)
			if role == "" {
				continue
			}
			operation := fmt.Sprintf("%s { %s%s }", strings.ToLower(root.Name), s.call(field), s.selection(s.typeOf(field), 0))
			expect := func(who string, c *apitest.Client, want string) {
				var got string
				if root == s.Subscription {
					got = c.Subscribe(operation, nil).End()
				} else {
					r := c.Do(operation, nil)
					if got = r.Code(); !r.Data.Get(field.Name).IsNull() {
						t.Errorf("%s gave data to %s: %v", field.Name, who, r.Data)
					}
				}
				if got != want {
					t.Errorf("%s with %s: got %q, want %s", field.Name, who, got, want)
				}
			}
			expect("no token", node.Anonymous(), "UNAUTHENTICATED")
			holder := node.Client
			if role == "SERVICE" {
				expect("a player's token", player, "FORBIDDEN")
				expect("a guest's token", guest, "FORBIDDEN")
			} else {
				expect("the service key", node.Client, "FORBIDDEN")
				holder = newGuest()
			}
			if root == s.Subscription {
				continue
			}
			if r := holder.Do(operation, nil); !slices.Contains(pastTheGuard, r.Code()) {
				t.Errorf("%s with the right role: %+v", field.Name, r.Errors)
			}
		}
	}
}

func TestEveryFieldOfTheStudioOpensToItsScopesAndToNoOther(t *testing.T) {
	t.Parallel()
	s, node := loadShapes(t), apitest.Start(t)
	for _, scope := range s.Types["Scope"].EnumValues {
		holder, _ := node.WithKey(scope.Name, scope.Name)
		var opened []string
		for _, root := range []*ast.Definition{s.Query, s.Mutation, s.Subscription} {
			for _, field := range root.Fields {
				if roleOf(field) != "SERVICE" {
					continue
				}
				if len(scopesOf(field)) == 0 {
					t.Fatalf("%s has no scope", field.Name)
				}
				opens := slices.Contains(scopesOf(field), scope.Name)
				call := strings.Replace(s.call(field), "scopes:[RESULTS]", "scopes:["+scope.Name+"]", 1) // A key passes on only what it has.
				operation := fmt.Sprintf("%s { %s%s }", strings.ToLower(root.Name), call, s.selection(s.typeOf(field), 0))
				switch {
				case root == s.Mutation && opens && scope.Name == "READ":
					t.Errorf("READ may call the mutation %s", field.Name)
				case root == s.Subscription:
					if !opens && holder.Subscribe(operation, nil).End() != "FORBIDDEN" {
						t.Errorf("%s may subscribe to %s", scope.Name, field.Name)
					}
				case opens:
					opened = append(opened, field.Name)
					if r := holder.Do(operation, nil); !slices.Contains(pastTheGuard, r.Code()) {
						t.Errorf("%s with %s: %+v", field.Name, scope.Name, r.Errors)
					}
				default:
					holder.Refused("FORBIDDEN", "", operation, nil)
				}
			}
		}
		listed := holder.Must(`{ allowedFields }`, nil).Get("allowedFields").String()
		if want := `["` + strings.Join(slices.Sorted(slices.Values(opened)), `","`) + `"]`; listed != want {
			t.Errorf("%s is told of %s, want %s", scope.Name, listed, want)
		}
	}
}

func TestGuardsStandAtTheRootsAndNoPrivateTypeIsPublic(t *testing.T) {
	t.Parallel()
	s := loadShapes(t)
	for _, definition := range s.Types {
		if definition == s.Query || definition == s.Mutation || definition == s.Subscription {
			continue
		}
		for _, field := range definition.Fields {
			if roleOf(field) != "" {
				t.Errorf("%s.%s depends on who asks, and results below a board are shared", definition.Name, field.Name)
			}
		}
	}
	for _, field := range publicFields(s.Mutation) {
		if !slices.Contains([]string{"signUp", "signInAsGuest", "signInWithIdentity", "startAuthorization", "redeemCode"}, field.Name) {
			t.Errorf("anyone may call the mutation %s", field.Name)
		}
	}
	private := []string{"Account", "License", "QuizProgress", "Round", "AskedQuestion", "Answer", "Question", "Review", "Key", "AuditEntry", "Ring", "Correction", "FeedItem"}
	for name, field := range s.publicEdges() {
		if slices.Contains(private, field.Type.Name()) {
			t.Errorf("anyone may read the private type %s through %s", field.Type.Name(), name)
		}
	}
}
