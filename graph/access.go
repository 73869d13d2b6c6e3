package graph

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/model"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

// authenticator knows the service keys, and asks the database about players' tokens.
type authenticator struct {
	// keys are hashed, so that the time a comparison takes tells nothing of them.
	keys     [][sha256.Size]byte
	sessions Sessions
}

func newAuthenticator(serviceKeys []string, sessions Sessions) authenticator {
	return authenticator{keys: each(serviceKeys, func(key string) [sha256.Size]byte { return sha256.Sum256([]byte(key)) }), sessions: sessions}
}

func (a authenticator) Key(token string) (admission.Principal, bool) {
	if !slices.Contains(a.keys, sha256.Sum256([]byte(token))) {
		return admission.Principal{}, false
	}
	return admission.Principal{Kind: admission.Studio, Key: new(domain.SettingsKey())}, true
}

func (a authenticator) Player(ctx context.Context, token string) (admission.Principal, error) {
	player, err := a.sessions.Authenticate(ctx, token)
	if err != nil {
		return admission.Principal{}, err
	}
	return admission.Principal{Kind: admission.Player, Player: player, Token: token}, nil
}

// roles gives each kind of principal its role in the schema. Anyone has none.
var roles = map[admission.Kind]model.Role{admission.Player: model.RolePlayer, admission.Studio: model.RoleService}

var credentials = map[model.Role]string{model.RolePlayer: "a player's token", model.RoleService: "a service key"}

// authorize is the @auth directive.
func authorize(ctx context.Context, _ any, next graphql.Resolver, role model.Role, scopes []model.Scope) (any, error) {
	principal := admission.PrincipalOf(ctx)
	switch held := roles[principal.Kind]; {
	case held == "":
		return nil, domain.Errorf(domain.CodeUnauthenticated, "", "this field needs %s, sent as Authorization: Bearer", credentials[role])
	case held != role:
		return nil, domain.Errorf(domain.CodeForbidden, "", "this field needs %s, and the request carries %s", credentials[role], credentials[held])
	case role == model.RolePlayer:
		return next(ctx)
	}
	if err := requireScope(ctx, scopes...); err != nil {
		return nil, err
	}
	field := graphql.GetFieldContext(ctx)
	reason, _ := field.Args["reason"].(*string)
	warrant := domain.Warrant{Key: *principal.Key, Action: field.Field.Name, Reason: valueOr(reason, "")}
	if err := domain.CheckText("reason", warrant.Reason, domain.MaxReasonLength); err != nil {
		return nil, err
	}
	return next(domain.WithWarrant(ctx, warrant))
}

// requireScope refuses a key that has none of the scopes. It lets any other caller pass.
func requireScope(ctx context.Context, scopes ...model.Scope) error {
	key := admission.PrincipalOf(ctx).Key
	if key == nil || slices.ContainsFunc(scopes, func(s model.Scope) bool { return key.Has(domain.Scope(s)) }) {
		return nil
	}
	return domain.Errorf(domain.CodeForbidden, "", "this needs a key with the scope %s, which the key %q lacks",
		strings.Join(each(scopes, model.Scope.String), " or "), key.Name)
}
