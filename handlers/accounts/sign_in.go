package accounts

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

func (s *Service) signInRoutes(rt *route.Router) {
	rt.Get("/sign-in", func(w http.ResponseWriter, r *http.Request) {
		route.Render(w, r, http.StatusOK, web.SignIn(localPath(r.FormValue("next")), s.OIDC.offered()))
	})
	rt.Redirect("/sign-in/{secret}", s.followSignInLink)
	rt.Redirect("/oidc/start", s.startOIDC)
	rt.Redirect(oidcCallback, s.finishOIDC)
	rt.Redirect("/shared/{secret}", s.followSharedLink)
	route.OpenEndpoint(rt, "POST /api/session", "Sign in with a password, for a cookie", s.signIn)
	route.Action(rt, "DELETE /api/session", "Sign out", s.signOut)
}

// localPath returns a path to go on to, or the home page's if it leads off this server.
func localPath(next string) string {
	u, err := url.Parse(next)
	if err != nil || u.Host != "" || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return next
}

// SignInPath returns the path of a new link that signs a user in.
func SignInPath(ctx context.Context, db *store.Store, user *store.User) (string, error) {
	secret, err := db.NewSignInLink(ctx, user.ID)
	return "/sign-in/" + secret, err
}

// FirstSignIn makes the first user if there is none, and returns the path of a
// link that signs them in, or "" once they can sign in by themselves.
func (s *Service) FirstSignIn(ctx context.Context) (string, error) {
	first, created, err := s.Store.FirstUser(ctx)
	if err == nil && created {
		err = s.Welcome(ctx, first)
	}
	if err != nil || first.Claimed() {
		return "", err
	}
	return SignInPath(ctx, s.Store, first)
}

func (s *Service) followSignInLink(w http.ResponseWriter, r *http.Request) (string, error) {
	user, err := s.Store.Bearer(r.Context(), store.SignInLink, chi.URLParam(r, "secret"))
	if fault.KindOf(err) == fault.NotFound {
		err = fault.New(fault.NotFound, "this sign-in link has expired, or a newer link or a password has replaced it")
	}
	if err != nil {
		return "", err
	}
	return localPath(r.FormValue("next")), s.startSession(w, r, user)
}

// Credentials sign a user in.
type Credentials struct {
	Name     string `json:"name" maxLength:"400"`
	Password string `json:"password"`
}

type signInRequest struct {
	route.Exchange
	Body Credentials
}

func (s *Service) signIn(ctx context.Context, _ store.Viewer, in *signInRequest) (*store.User, error) {
	user, err := s.Store.UserNamed(ctx, in.Body.Name)
	if fault.KindOf(err) == fault.NotFound {
		user, err = &store.User{Name: strings.TrimSpace(in.Body.Name)}, nil // It fails just as a wrong password does.
	}
	if err != nil {
		return nil, err
	}
	right, err := s.tryPassword(in.Request, user, in.Body.Password)
	if err != nil {
		return nil, err
	}
	if !right {
		return nil, fault.New(fault.Forbidden, "The name or the password is wrong.")
	}
	return user, s.startSession(in.Answer, in.Request, user)
}

// tryPassword checks a password, within the limits on wrong ones.
func (s *Service) tryPassword(r *http.Request, user *store.User, password string) (bool, error) {
	succeeded, err := s.attempts.begin(user.Name, s.addressOf(r))
	if err != nil {
		return false, err
	}
	right, err := s.Store.HasThisPassword(r.Context(), user.ID, password)
	if right {
		succeeded()
	}
	return right, err
}

// addressOf returns where a request comes from. Behind a proxy on this machine,
// that is the address which the proxy has added.
func (s *Service) addressOf(r *http.Request) string {
	peer, _, _ := net.SplitHostPort(r.RemoteAddr) // The server sets it to a host and a port.
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	last := net.ParseIP(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	if s.PublicURL == nil || !route.IsLoopback(peer) || last == nil {
		return peer
	}
	return last.String()
}

func (s *Service) signOut(ctx context.Context, _ store.Viewer, in *route.Exchange) error {
	s.setCookie(in.Answer, in.Request, sessionCookie, "")
	s.setCookie(in.Answer, in.Request, linksCookie, "") // The next person at this browser was not sent them.
	return s.Store.RevokeSecret(ctx, cookieValue(in.Request, sessionCookie))
}
