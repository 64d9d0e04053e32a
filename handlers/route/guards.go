package route

import (
	"crypto/rand"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"schedlab/fault"
)

// securityHeaders allows a page nothing but this server's own scripts and styles.
func securityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		nonce := rand.Text() // for the style sheet that the code editor writes
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-"+nonce+"'; "+
			"img-src 'self' data: blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r.WithContext(templ.WithNonce(r.Context(), nonce)))
	})
}

// checkHost refuses names that are not this server's, so that a foreign site
// cannot reach it by pointing its own name at this address.
func (rt *Router) checkHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !rt.answersTo(r) {
			http.Error(w, "This server does not answer to that host name. To give it one, start it with --url.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (rt *Router) answersTo(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	if IsLoopback(host) || rt.PublicURL != nil && strings.EqualFold(host, rt.PublicURL.Hostname()) {
		return true
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && local.IP.Equal(net.ParseIP(host))
}

// IsLoopback reports whether a host name or address means this machine alone.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// checkOrigin refuses writes that another site's page has caused.
func checkOrigin(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		WriteError(w, r, fault.New(fault.Forbidden, "a page of another site cannot make changes here"))
	}))
	return protection.Handler(next)
}
