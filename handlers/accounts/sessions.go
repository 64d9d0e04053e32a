package accounts

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

// The cookies.
const (
	sessionCookie = "session"
	linksCookie   = "links"
	oidcCookie    = "oidc"
)

// Identify finds out who is asking: the bearer of an API token or of a session.
func (s *Service) Identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := store.Viewer{Links: strings.Fields(cookieValue(r, linksCookie))}
		purpose, secret := store.Session, cookieValue(r, sessionCookie)
		if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
			purpose, secret = store.APIToken, token
		}
		if secret != "" && !strings.HasPrefix(r.URL.Path, "/static/") {
			user, err := s.Store.Bearer(r.Context(), purpose, secret)
			switch {
			case err == nil:
				v.User = *user
			case fault.KindOf(err) != fault.NotFound:
				route.WriteError(w, r, err)
				return
			}
		}
		next.ServeHTTP(w, r.WithContext(web.WithViewer(r.Context(), v)))
	})
}

// cookieName includes the port, since browsers share cookies between the
// servers of one host.
func cookieName(r *http.Request, name string) string {
	return "schedlab" + (&url.URL{Host: r.Host}).Port() + "-" + name
}

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(cookieName(r, name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie sets a cookie, or removes it if the value is empty.
func (s *Service) setCookie(w http.ResponseWriter, r *http.Request, name, value string) {
	cookie := &http.Cookie{
		Name: cookieName(r, name), Value: value, Path: "/", MaxAge: int(store.Session.Lifetime().Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.PublicURL != nil && s.PublicURL.Scheme == "https",
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}

// startSession signs a user in, in place of whoever was.
func (s *Service) startSession(w http.ResponseWriter, r *http.Request, user *store.User) error {
	if user.Disabled {
		return fault.New(fault.Forbidden, "this account has been disabled; an administrator can enable it again")
	}
	if err := s.Store.RevokeSecret(r.Context(), cookieValue(r, sessionCookie)); err != nil {
		return err
	}
	secret, err := s.Store.IssueToken(r.Context(), user.ID, store.Session, "")
	if err == nil {
		s.setCookie(w, r, sessionCookie, secret)
	}
	return err
}

// followSharedLink remembers a read-only link in a cookie, so that the item's
// page and every request that it makes are let in until the link is revoked.
func (s *Service) followSharedLink(w http.ResponseWriter, r *http.Request) (string, error) {
	const remembered = 50
	secret := chi.URLParam(r, "secret")
	item, err := s.Store.Linked(r.Context(), secret)
	if err != nil {
		return "", err
	}
	links := web.ViewerOf(r.Context()).Links
	if !slices.Contains(links, secret) {
		links = append(links[max(0, len(links)-remembered):], secret)
	}
	s.setCookie(w, r, linksCookie, strings.Join(links, " "))
	return web.ItemPath(item), nil
}
