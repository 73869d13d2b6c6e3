package graph

import (
	"context"
	"crypto/sha256"
	"slices"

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
	return admission.Principal{Kind: admission.Studio}, true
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

var credentials = map[model.Role]string{model.RolePlayer: "a player's token", model.RoleService: "the service key"}

// requireRole is the @auth directive.
func requireRole(ctx context.Context, _ any, next graphql.Resolver, role model.Role) (any, error) {
	switch held := roles[admission.PrincipalOf(ctx).Kind]; held {
	case role:
		return next(ctx)
	case "":
		return nil, domain.Errorf(domain.CodeUnauthenticated, "", "this field needs %s, sent as Authorization: Bearer", credentials[role])
	default:
		return nil, domain.Errorf(domain.CodeForbidden, "", "this field needs %s, and the request carries %s", credentials[role], credentials[held])
	}
}
