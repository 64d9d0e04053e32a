package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"schedlab/fault"
	"schedlab/store"
	"schedlab/web"
)

func (s *Server) accountRoutes() {
	s.page("/account", s.accountPage)
	endpoint(s, "GET /api/account", "Describe your account, its usage and its quotas", func(ctx context.Context, v store.Viewer, _ *struct{}) (*store.Member, error) {
		return s.Store.Member(ctx, v.ID)
	})
	endpoint(s, "PATCH /api/account", "Change your name", func(ctx context.Context, v store.Viewer, in *struct{ Body naming }) (*store.User, error) {
		return s.Store.AlterUser(ctx, v.ID, store.UserChange{Name: &in.Body.Name})
	})
	action(s, "PUT /api/account/password", "Set your password, and sign out everywhere else", s.setPassword)
	endpoint(s, "GET /api/tokens", "List your API tokens", func(ctx context.Context, v store.Viewer, _ *struct{}) (*[]store.Token, error) {
		tokens, err := s.Store.APITokens(ctx, v.ID)
		return &tokens, err
	})
	endpoint(s, "POST /api/tokens", "Make an API token", s.createToken)
	action(s, "DELETE /api/tokens/{token}", "Revoke an API token", func(ctx context.Context, v store.Viewer, in *tokenRef) error {
		return s.Store.RevokeAPIToken(ctx, v.ID, in.Token)
	})
}

func (s *Server) accountPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	member, err := s.Store.Member(r.Context(), v.ID)
	if err != nil {
		return nil, err
	}
	tokens, err := s.Store.APITokens(r.Context(), v.ID)
	return web.Account(member, tokens, s.OIDC.offered()), err
}

type naming struct {
	Name string `json:"name"`
}

type passwordChange struct {
	Current  string `json:"current,omitempty" doc:"Needed if you have a password."`
	Password string `json:"password"`
}

type passwordRequest struct {
	Exchange
	Body passwordChange
}

func (s *Server) setPassword(ctx context.Context, v store.Viewer, in *passwordRequest) error {
	if v.HasPassword {
		right, err := s.tryPassword(in.r, &v.User, in.Body.Current)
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
	return s.startSession(in.w, in.r, &v.User)
}

type tokenRef struct {
	Token int64 `path:"token"`
}

type newToken struct {
	Secret string `json:"secret" doc:"It is told only this once."`
}

func (s *Server) createToken(ctx context.Context, v store.Viewer, in *struct{ Body naming }) (*newToken, error) {
	secret, err := s.Store.NewAPIToken(ctx, v.ID, in.Body.Name)
	return &newToken{secret}, err
}
