package graph

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/model"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

// Identities is the part of the [Record] that ties accounts to people at providers.
type Identities interface {
	SignInWithIdentity(ctx context.Context, s domain.IdentitySignIn, lifetime time.Duration) (domain.Session, error)
	LinkIdentity(ctx context.Context, id domain.PlayerID, token string, identity domain.Identity) (domain.Player, error)
	UnlinkIdentity(ctx context.Context, id domain.PlayerID, token, issuer string) (domain.Player, error)
	LinkedIssuers(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID][]string, error)
}

// Providers speaks OpenID Connect to those that the league trusts. It wires
// Pitboard's packages together, and may gain methods.
type Providers interface {
	List() []domain.Provider
	// Verify returns whom an ID token is about. Unless nonce is nil, the token must carry it.
	Verify(ctx context.Context, idToken string, nonce *string) (domain.Identity, error)
	Authorize(ctx context.Context, issuer, redirectURI string) (domain.Authorization, error)
	Redeem(ctx context.Context, issuer, redirectURI, code, verifier string) (idToken string, err error)
}

func (r mutationResolver) SignInWithIdentity(ctx context.Context, idToken string, confirmsMinimumAge bool, nonce *string) (*model.SessionPayload, error) {
	identity, err := r.providers.Verify(ctx, idToken, nonce)
	if err != nil {
		return nil, err
	}
	p := admission.PrincipalOf(ctx)
	return r.sessionPayload(r.league.SignInWithIdentity(ctx, domain.IdentitySignIn{
		Identity: identity, Caller: p.Player, Token: p.Token, NoNewAccount: r.checkSignUp("confirmsMinimumAge", confirmsMinimumAge),
	}, r.tokenLifetime))
}

func (r mutationResolver) LinkIdentity(ctx context.Context, idToken string, nonce *string) (*model.AccountPayload, error) {
	identity, err := r.providers.Verify(ctx, idToken, nonce)
	if err != nil {
		return nil, err
	}
	p := admission.PrincipalOf(ctx)
	return r.accountPayload(r.league.LinkIdentity(ctx, p.Player, p.Token, identity))
}

func (r mutationResolver) UnlinkIdentity(ctx context.Context, issuer string) (*model.AccountPayload, error) {
	if err := domain.CheckText("issuer", issuer, domain.MaxIssuerLength); err != nil {
		return nil, err
	}
	p := admission.PrincipalOf(ctx)
	return r.accountPayload(r.league.UnlinkIdentity(ctx, p.Player, p.Token, issuer))
}

func (r mutationResolver) StartAuthorization(ctx context.Context, issuer, redirectURI string) (*model.Authorization, error) {
	a, err := r.providers.Authorize(ctx, issuer, redirectURI)
	return &model.Authorization{URL: a.URL, State: a.State, CodeVerifier: a.CodeVerifier, Nonce: a.Nonce}, err
}

func (r mutationResolver) RedeemCode(ctx context.Context, issuer, redirectURI, code, codeVerifier string) (*model.RedeemCodePayload, error) {
	idToken, err := r.providers.Redeem(ctx, issuer, redirectURI, code, codeVerifier)
	return &model.RedeemCodePayload{IDToken: idToken}, err
}

func (r accountResolver) LinkedIssuers(ctx context.Context, a *model.Account) ([]string, error) {
	issuers, err := r.load.linkedIssuers.get(ctx, a.Stored.ID)
	return valueOr(issuers, nil), err
}

// noProviders stands in for nil [Providers].
type noProviders struct{}

var errNoProviders = domain.Invalid("", "this league has no sign-in providers")

func (noProviders) List() []domain.Provider { return nil }

func (noProviders) Verify(context.Context, string, *string) (domain.Identity, error) {
	return domain.Identity{}, errNoProviders
}

func (noProviders) Authorize(context.Context, string, string) (domain.Authorization, error) {
	return domain.Authorization{}, errNoProviders
}

func (noProviders) Redeem(context.Context, string, string, string, string) (string, error) {
	return "", errNoProviders
}
