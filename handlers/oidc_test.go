package handlers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"schedlab/handlers/accounts"
	"schedlab/store"
)

// startProvider runs an OIDC provider whose codes are "SUBJECT NONCE".
func startProvider(t *testing.T) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	provider := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "key", Algorithm: oidc.ES256}},
		Algorithms: []string{oidc.ES256},
	}
	mux := http.NewServeMux()
	mux.Handle("/", provider)
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		subject, nonce, _ := strings.Cut(r.FormValue("code"), " ")
		claims := fmt.Sprintf(`{"iss": "http://%s", "aud": "lab", "sub": %q, "preferred_username": %[2]q, "nonce": %q, "exp": %d}`,
			r.Host, subject, nonce, time.Now().Add(time.Hour).Unix())
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": "unused", "id_token": %q}`, oidctest.SignIDToken(key, "key", oidc.ES256, claims))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	provider.SetIssuer(server.URL)
	return server.URL
}

// signOn goes to the provider and comes back as a subject, with one value forged
// if any. It returns the name of the account that is then signed in, or "".
func signOn(c *client, subject, forged string) string {
	start := c.send("GET", "/oidc/start", nil)
	asked, err := url.Parse(start.header.Get("Location"))
	if err != nil {
		c.site.t.Fatal(err)
	}
	query := asked.Query()
	query.Set(forged, "forged")
	back := url.Values{"state": {query.Get("state")}, "code": {subject + " " + query.Get("nonce")}}
	after := c.site.anonymous().keepCookies(c.keepCookies(start).send("GET", "/oidc/callback?"+back.Encode(), nil))
	if after.send("GET", "/api/account", nil).status != http.StatusOK {
		return ""
	}
	return call[store.Member](after, "GET", "/api/account", nil).Name
}

func TestSingleSignOn(t *testing.T) {
	s := newSite(t)
	s.Accounts.OIDC = accounts.OIDC{Issuer: startProvider(t), ClientID: "lab"}
	invited := s.user("invited")
	for _, step := range []struct {
		what            string
		who             *client
		subject, forged string
		want            string
	}{
		{"a stranger", s.anonymous(), "invited", "", ""},
		{"connecting an account", invited, "one", "", "invited"},
		{"coming back", s.anonymous(), "one", "", "invited"},
		{"another browser's state", s.anonymous(), "one", "state", ""},
		{"another sign-in's token", s.anonymous(), "one", "nonce", ""},
	} {
		if got := signOn(step.who, step.subject, step.forged); got != step.want {
			t.Errorf("%s: signed in as %q, want %q", step.what, got, step.want)
		}
	}
	s.Accounts.OIDC.Open = true
	if got := signOn(s.anonymous(), "invited", ""); !strings.HasPrefix(got, "invited-") {
		t.Errorf("a newcomer with a taken name signed in as %q", got)
	}
}
