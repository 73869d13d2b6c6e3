package graph

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/model"
)

// A caller is who sent a request. The zero value is anyone.
type caller struct {
	role   model.Role
	player domain.PlayerID
	token  string
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

type authenticator struct {
	// keys are hashed, so that the time a comparison takes tells nothing of them.
	keys     [][sha256.Size]byte
	sessions Sessions
}

func newAuthenticator(serviceKeys []string, sessions Sessions) authenticator {
	return authenticator{keys: each(serviceKeys, func(key string) [sha256.Size]byte { return sha256.Sum256([]byte(key)) }), sessions: sessions}
}

func (a authenticator) authenticate(ctx context.Context, token string) (_ context.Context, service bool, err error) {
	if token == "" {
		return ctx, false, nil
	}
	if slices.Contains(a.keys, sha256.Sum256([]byte(token))) {
		return context.WithValue(ctx, callerKey{}, caller{role: model.RoleService}), true, nil
	}
	player, err := a.sessions.Authenticate(ctx, token)
	if err != nil {
		return ctx, false, err
	}
	return context.WithValue(ctx, callerKey{}, caller{role: model.RolePlayer, player: player, token: token}), false, nil
}

var credentials = map[model.Role]string{model.RolePlayer: "a player's token", model.RoleService: "the service key"}

// requireRole is the @auth directive.
func requireRole(ctx context.Context, _ any, next graphql.Resolver, role model.Role) (any, error) {
	switch held := callerOf(ctx).role; held {
	case role:
		return next(ctx)
	case "":
		return nil, domain.Errorf(domain.CodeUnauthenticated, "", "this field needs %s, sent as Authorization: Bearer", credentials[role])
	default:
		return nil, domain.Errorf(domain.CodeForbidden, "", "this field needs %s, and the request carries %s", credentials[role], credentials[held])
	}
}
