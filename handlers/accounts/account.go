package accounts

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

func (s *Service) accountRoutes(rt *route.Router) {
	rt.Page("/account", s.accountPage)
	route.Endpoint(rt, "GET /api/account", "Describe your account, its usage and its quotas", func(ctx context.Context, v store.Viewer, _ *struct{}) (*store.Member, error) {
		return s.Store.Member(ctx, v.ID)
	})
	route.Endpoint(rt, "PATCH /api/account", "Change your name", func(ctx context.Context, v store.Viewer, in *struct{ Body Naming }) (*store.User, error) {
		return s.Store.AlterUser(ctx, v.ID, store.UserChange{Name: &in.Body.Name})
	})
	route.Action(rt, "PUT /api/account/password", "Set your password, and sign out everywhere else", s.setPassword)
	route.Endpoint(rt, "GET /api/tokens", "List your API tokens", func(ctx context.Context, v store.Viewer, _ *struct{}) (*[]store.Token, error) {
		tokens, err := s.Store.APITokens(ctx, v.ID)
		return &tokens, err
	})
	route.Endpoint(rt, "POST /api/tokens", "Make an API token", s.createToken)
	route.Action(rt, "DELETE /api/tokens/{token}", "Revoke an API token", func(ctx context.Context, v store.Viewer, in *tokenRef) error {
		return s.Store.RevokeAPIToken(ctx, v.ID, in.Token)
	})
}

func (s *Service) accountPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	member, err := s.Store.Member(r.Context(), v.ID)
	if err != nil {
		return nil, err
	}
	tokens, err := s.Store.APITokens(r.Context(), v.ID)
	return web.Account(member, tokens, s.OIDC.offered()), err
}

// Naming names an account or a token.
type Naming struct {
	Name string `json:"name"`
}

// PasswordChange sets a password.
type PasswordChange struct {
	Current  string `json:"current,omitempty" doc:"Needed if you have a password."`
	Password string `json:"password"`
}

type passwordRequest struct {
	route.Exchange
	Body PasswordChange
}

func (s *Service) setPassword(ctx context.Context, v store.Viewer, in *passwordRequest) error {
	if v.HasPassword {
		right, err := s.tryPassword(in.Request, &v.User, in.Body.Current)
		if err != nil {
			return err
		}
		if !right {
			return fault.At(fault.Place{Key: "current"}, "this is not your password")
		}
	}
	if err := s.Store.SetPassword(ctx, v.ID, in.Body.Password); err != nil {
		return err
	}
	return s.startSession(in.Answer, in.Request, &v.User)
}

type tokenRef struct {
	Token int64 `path:"token"`
}

// NewToken is an API token that has just been made.
type NewToken struct {
	Secret string `json:"secret" doc:"It is told only this once."`
}

func (s *Service) createToken(ctx context.Context, v store.Viewer, in *struct{ Body Naming }) (*NewToken, error) {
	secret, err := s.Store.NewAPIToken(ctx, v.ID, in.Body.Name)
	return &NewToken{secret}, err
}
