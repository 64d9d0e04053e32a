package handlers

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"schedlab/handlers/accounts"
	"schedlab/handlers/browsertest"
	"schedlab/handlers/route"
	"schedlab/store"
)

const goodPassword = "correct horse battery"

// The limits on wrong passwords, as the manual states them.
const attemptsPerAccount, attemptsPerAddress = 10, 100

// admin adds an administrator.
func (s *site) admin(name string) *client {
	s.t.Helper()
	c := s.user(name)
	if _, err := s.Store.AlterUser(s.t.Context(), c.ID, store.UserChange{Admin: new(true)}); err != nil {
		s.t.Fatal(err)
	}
	return c
}

// keepCookies makes the client send the cookies that an answer sets.
func (c *client) keepCookies(a answer) *client {
	var pairs []string
	for _, cookie := range (&http.Response{Header: a.header}).Cookies() {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	c.header.Set("Cookie", strings.Join(pairs, "; "))
	return c
}

// signedIn returns a client that has tried a password.
func (s *site) signedIn(name, password string) *client {
	c := s.anonymous()
	return c.keepCookies(c.send("POST", "/api/session", accounts.Credentials{Name: name, Password: password}))
}

func TestAnInvitationInABrowser(t *testing.T) {
	s := newSite(t)
	b := s.admin("head").browser(t)
	b.Go("/people")
	b.Fill("#invite [name=name]", "student")
	b.Click("#invite [type=submit]")
	b.Wait("#reveal")
	link := browsertest.Eval[string](b, `document.querySelector("#reveal input").value`)
	b.Click("#reveal [data-close]")
	b.WaitText("table", "student")
	b.Click("tr:last-child summary")
	b.Screenshot("people")
	b.Click("tr:last-child [data-open]")
	b.Fill("dialog[open] [name=quota_bytes]", "1.5")
	b.Click("dialog[open] [type=submit]")
	b.WaitText("table", "of 1.5 GB")

	b.Go(strings.TrimPrefix(link, s.url))
	b.Fill("#password [name=password]", "short")
	b.Click("#password [type=submit]")
	b.WaitText("#password .invalid-feedback", "10")
	b.Screenshot("account")
	b.Fill("#password [name=password]", goodPassword)
	b.Click("#password [type=submit]")
	b.WaitText(".items", "8 tasks, 3 users")

	b.Go("/account")
	b.Fill("#token [name=name]", "notebook")
	b.Click("#token [type=submit]")
	b.Wait("#reveal")
	script := s.anonymous()
	script.header.Set("Authorization", "Bearer "+browsertest.Eval[string](b, `document.querySelector("#reveal input").value`))
	if me := call[store.Member](script, "GET", "/api/account", nil); me.Name != "student" || me.Items != 2 {
		t.Errorf("the token is that of %+v", me)
	}
	b.Click("#reveal [data-close]")
	b.Click(".token button")
	b.Until(`document.readyState === "complete" && !document.querySelector(".token")`)
	expect[route.Failure](script, http.StatusUnauthorized, "GET", "/api/account", nil)

	b.Click("#sign-out")
	b.Wait("#sign-in")
	b.Go(strings.TrimPrefix(link, s.url))
	b.WaitText("main", "has expired")
	b.Go("/testbeds")
	b.Fill("[name=name]", "Student")
	b.Fill("[name=password]", "not that")
	b.Click("#sign-in [type=submit]")
	b.WaitText(".problems", "wrong")
	b.Screenshot("sign-in")
	b.Fill("[name=password]", goodPassword)
	b.Click("#sign-in [type=submit]")
	b.WaitText("h1", "Testbeds")
}

func TestWrongPasswordsAreLimited(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"one", "other"} {
		expect[struct{}](s.user(name), http.StatusNoContent, "PUT", "/api/account/password", accounts.PasswordChange{Password: goodPassword})
	}
	for _, name := range []string{"one", "nobody"} {
		for range attemptsPerAccount {
			expect[route.Failure](s.anonymous(), http.StatusForbidden, "POST", "/api/session", accounts.Credentials{Name: name, Password: "guess"})
		}
		expect[route.Failure](s.anonymous(), http.StatusTooManyRequests, "POST", "/api/session", accounts.Credentials{Name: " " + strings.ToUpper(name), Password: goodPassword})
	}
	for range attemptsPerAccount + 1 {
		call[store.User](s.anonymous(), "POST", "/api/session", accounts.Credentials{Name: "other", Password: goodPassword})
	}
}

func TestBehindAProxyEachAddressHasItsOwnLimit(t *testing.T) {
	s := newSite(t)
	s.Accounts.PublicURL = &url.URL{Scheme: "https", Host: "lab.example"}
	guesser := s.anonymous()
	guesser.header.Set("X-Forwarded-For", "192.0.2.1")
	for i := range attemptsPerAddress {
		expect[route.Failure](guesser, http.StatusForbidden, "POST", "/api/session", accounts.Credentials{Name: fmt.Sprint("name", i), Password: "guess"})
	}
	for hops, want := range map[string]int{
		"192.0.2.1": http.StatusTooManyRequests, "192.0.2.2, 192.0.2.1": http.StatusTooManyRequests, "192.0.2.2": http.StatusForbidden,
	} {
		c := s.anonymous()
		c.header.Set("X-Forwarded-For", hops)
		expect[route.Failure](c, want, "POST", "/api/session", accounts.Credentials{Name: "nobody", Password: "guess"})
	}
}

func TestANewPasswordOrDisablingEndsSessions(t *testing.T) {
	s := newSite(t)
	head, member := s.admin("head"), s.user("member")
	expect[route.Failure](s.anonymous(), http.StatusForbidden, "POST", "/api/session", accounts.Credentials{Name: "member", Password: ""})
	expect[struct{}](member, http.StatusNoContent, "PUT", "/api/account/password", accounts.PasswordChange{Password: goodPassword})
	old := s.signedIn("member", goodPassword)
	call[store.Member](old, "GET", "/api/account", nil)

	expect[route.Failure](member, http.StatusUnprocessableEntity, "PUT", "/api/account/password", accounts.PasswordChange{Current: "guess", Password: goodPassword + "!"})
	expect[struct{}](member, http.StatusNoContent, "PUT", "/api/account/password", accounts.PasswordChange{Current: goodPassword, Password: goodPassword + "!"})
	expect[route.Failure](old, http.StatusUnauthorized, "GET", "/api/account", nil)

	path, current := fmt.Sprint("/api/people/", member.ID), s.signedIn("member", goodPassword+"!")
	expect[route.Failure](head, http.StatusConflict, "POST", path+"/invitation", nil)
	call[store.User](head, "PATCH", path, store.UserChange{Disabled: new(true)})
	for _, c := range []*client{member, current, s.signedIn("member", goodPassword+"!")} {
		expect[route.Failure](c, http.StatusUnauthorized, "GET", "/api/account", nil)
	}
	expect[route.Failure](head, http.StatusUnprocessableEntity, "PATCH", fmt.Sprint("/api/people/", head.ID), store.UserChange{Admin: new(false)})
}
