package handlers

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"schedlab/fault"
	"schedlab/store"
	"schedlab/web"
)

func (s *Server) signInRoutes() {
	s.router.Get("/sign-in", func(w http.ResponseWriter, r *http.Request) {
		render(w, r, http.StatusOK, web.SignIn(localPath(r.FormValue("next")), s.OIDC.offered()))
	})
	s.redirect("/sign-in/{secret}", s.followSignInLink)
	s.redirect("/oidc/start", s.startOIDC)
	s.redirect(oidcCallback, s.finishOIDC)
	signIn := openOperation("POST /api/session", "Sign in with a password, for a cookie")
	signIn.MaxBodyBytes = 16 << 10 // Anyone may send it, any number at once.
	register(s, signIn, replying(s.signIn))
	action(s, "DELETE /api/session", "Sign out", s.signOut)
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
func (s *Server) FirstSignIn(ctx context.Context) (string, error) {
	first, created, err := s.Store.FirstUser(ctx)
	if err == nil && created {
		err = s.welcome(ctx, first)
	}
	if err != nil || first.Claimed() {
		return "", err
	}
	return SignInPath(ctx, s.Store, first)
}

// welcome gives a new account a testbed and an application to try things on.
func (s *Server) welcome(ctx context.Context, user *store.User) error {
	_, err := s.storeExample(ctx, store.Viewer{User: *user}, firstExample)
	return err
}

func (s *Server) followSignInLink(w http.ResponseWriter, r *http.Request) (string, error) {
	user, err := s.Store.Bearer(r.Context(), store.SignInLink, chi.URLParam(r, "secret"))
	if fault.KindOf(err) == fault.NotFound {
		err = fault.New(fault.NotFound, "this sign-in link has expired, or a newer link or a password has replaced it")
	}
	if err != nil {
		return "", err
	}
	return localPath(r.FormValue("next")), s.startSession(w, r, user)
}

type credentials struct {
	Name     string `json:"name" maxLength:"400"`
	Password string `json:"password"`
}

type signInRequest struct {
	Exchange
	Body credentials
}

func (s *Server) signIn(ctx context.Context, _ store.Viewer, in *signInRequest) (*store.User, error) {
	user, err := s.Store.UserNamed(ctx, in.Body.Name)
	if fault.KindOf(err) == fault.NotFound {
		user, err = &store.User{Name: strings.TrimSpace(in.Body.Name)}, nil // It fails just as a wrong password does.
	}
	if err != nil {
		return nil, err
	}
	right, err := s.tryPassword(in.r, user, in.Body.Password)
	if err != nil {
		return nil, err
	}
	if !right {
		return nil, fault.New(fault.Forbidden, "The name or the password is wrong.")
	}
	return user, s.startSession(in.w, in.r, user)
}

// tryPassword checks a password, within the limits on wrong ones.
func (s *Server) tryPassword(r *http.Request, user *store.User, password string) (bool, error) {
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
func (s *Server) addressOf(r *http.Request) string {
	peer, _, _ := net.SplitHostPort(r.RemoteAddr) // The server sets it to a host and a port.
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	last := net.ParseIP(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	if s.PublicURL == nil || !IsLoopback(peer) || last == nil {
		return peer
	}
	return last.String()
}

func (s *Server) signOut(ctx context.Context, _ store.Viewer, in *Exchange) error {
	s.setCookie(in.w, in.r, sessionCookie, "")
	s.setCookie(in.w, in.r, linksCookie, "") // The next person at this browser was not sent them.
	return s.Store.RevokeSecret(ctx, cookieValue(in.r, sessionCookie))
}
