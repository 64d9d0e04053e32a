// Package accounts serves all that is about people: signing in by password, link
// or OIDC, sessions and API tokens, and what administrators do.
package accounts

import (
	"context"
	"net/url"

	"schedlab/handlers/route"
	"schedlab/store"
)

// Service answers the routes about people.
type Service struct {
	Store *store.Store
	// PublicURL is where others reach the server; nil if only by its address.
	PublicURL *url.URL
	// OIDC is the provider through which people can sign in, if it has an issuer.
	OIDC OIDC
	// Welcome gives a new account its first items.
	Welcome func(context.Context, *store.User) error

	attempts attempts
}

// AddRoutes adds the service's routes to a router whose Identify is the service's.
func (s *Service) AddRoutes(rt *route.Router) {
	s.signInRoutes(rt)
	s.accountRoutes(rt)
	s.peopleRoutes(rt)
}
