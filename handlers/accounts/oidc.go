package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

// OIDC names an OpenID Connect provider, and this server's client there.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	// Open gives an account to whomever the provider knows. Otherwise people are
	// invited, and connect their account.
	Open bool
}

func (o OIDC) offered() bool { return o.Issuer != "" }

const (
	oidcCallback = "/oidc/callback"
	oidcTimeout  = 15 * time.Second
)

// oidcClient asks the provider for its endpoints. Doing so for each sign-in
// lets the server start, and passwords work, while the provider is down.
func (s *Service) oidcClient(ctx context.Context, r *http.Request) (*oidc.Provider, *oauth2.Config, error) {
	if !s.OIDC.offered() {
		return nil, nil, fault.New(fault.NotFound, "this server has no single sign-on")
	}
	provider, err := oidc.NewProvider(ctx, s.OIDC.Issuer)
	if err != nil {
		slog.WarnContext(ctx, "OIDC discovery", "error", err)
		return nil, nil, route.NewFailure(http.StatusBadGateway, "the sign-on provider does not answer")
	}
	base := cmp.Or(s.PublicURL, &url.URL{Scheme: "http", Host: r.Host})
	return provider, &oauth2.Config{
		ClientID: s.OIDC.ClientID, ClientSecret: s.OIDC.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: base.String() + oidcCallback, Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}, nil
}

func (s *Service) startOIDC(w http.ResponseWriter, r *http.Request) (string, error) {
	ctx, cancel := context.WithTimeout(r.Context(), oidcTimeout)
	defer cancel()
	_, client, err := s.oidcClient(ctx, r)
	if err != nil {
		return "", err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	s.setCookie(w, r, oidcCookie, url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {r.FormValue("next")}}.Encode())
	return client.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), nil
}

func (s *Service) finishOIDC(w http.ResponseWriter, r *http.Request) (string, error) {
	ctx, cancel := context.WithTimeout(r.Context(), oidcTimeout)
	defer cancel()
	provider, client, err := s.oidcClient(ctx, r)
	if err != nil {
		return "", err
	}
	started, _ := url.ParseQuery(cookieValue(r, oidcCookie)) // A damaged one has no state.
	s.setCookie(w, r, oidcCookie, "")
	if state := started.Get("state"); state == "" || state != r.FormValue("state") {
		return "", fault.New(fault.Forbidden, "this sign-in was not started in this browser; try again")
	}
	identity, err := redeem(ctx, provider, client, r.FormValue("code"), started.Get("verifier"))
	if err != nil || identity.Nonce != started.Get("nonce") {
		slog.WarnContext(ctx, "OIDC sign-in refused", "error", err)
		return "", fault.New(fault.Forbidden, "the sign-on provider did not confirm who you are")
	}
	user, err := s.accountOf(ctx, identity)
	if err != nil {
		return "", err
	}
	return localPath(started.Get("next")), s.startSession(w, r, user)
}

// redeem exchanges a code for an ID token, and verifies that.
func redeem(ctx context.Context, provider *oidc.Provider, client *oauth2.Config, code, verifier string) (*oidc.IDToken, error) {
	token, err := client.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return nil, err
	}
	raw, _ := token.Extra("id_token").(string) // Verify refuses an empty one.
	return provider.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(ctx, raw)
}

// accountOf returns the account of an identity. A new identity is connected to
// whoever is signed in, or else gets an account if the server is open. It is
// never matched by name, which the provider may let people choose.
func (s *Service) accountOf(ctx context.Context, identity *oidc.IDToken) (*store.User, error) {
	subject := identity.Issuer + " " + identity.Subject
	user, err := s.Store.UserAt(ctx, subject)
	if fault.KindOf(err) != fault.NotFound {
		return user, err
	}
	switch v := web.ViewerOf(ctx); {
	case v.SignedIn() && !v.HasOIDC:
		user = &v.User
	case s.OIDC.Open:
		if user, err = s.enrol(ctx, identity); err != nil {
			return nil, err
		}
	default:
		return nil, fault.New(fault.Forbidden, "you have no account here yet: ask an administrator for an invitation")
	}
	return user, s.Store.ConnectUser(ctx, user.ID, subject)
}

func (s *Service) enrol(ctx context.Context, identity *oidc.IDToken) (*store.User, error) {
	var claims struct {
		Username string `json:"preferred_username"`
		Email    string `json:"email"`
	}
	if err := identity.Claims(&claims); err != nil {
		return nil, err
	}
	const suffixLength = 5
	name := store.Shorten(cmp.Or(claims.Username, claims.Email, "user"), store.MaxNameLength-suffixLength-1)
	user, err := s.Store.CreateUser(ctx, name)
	if fault.KindOf(err) == fault.Input { // It is taken.
		user, err = s.Store.CreateUser(ctx, name+"-"+rand.Text()[:suffixLength])
	}
	if err != nil {
		return nil, err
	}
	return user, s.Welcome(ctx, user)
}
