package handlers

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"schedlab/handlers/browsertest"
	"schedlab/store"
)

const goodPassword = "correct horse battery"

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
	return c.keepCookies(c.send("POST", "/api/session", credentials{name, password}))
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
	expect[Failure](script, http.StatusUnauthorized, "GET", "/api/account", nil)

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
		expect[struct{}](s.user(name), http.StatusNoContent, "PUT", "/api/account/password", passwordChange{Password: goodPassword})
	}
	for _, name := range []string{"one", "nobody"} {
		for range attemptsPerAccount {
			expect[Failure](s.anonymous(), http.StatusForbidden, "POST", "/api/session", credentials{name, "guess"})
		}
		expect[Failure](s.anonymous(), http.StatusTooManyRequests, "POST", "/api/session", credentials{" " + strings.ToUpper(name), goodPassword})
	}
	for range attemptsPerAccount + 1 {
		call[store.User](s.anonymous(), "POST", "/api/session", credentials{"other", goodPassword})
	}
}

func TestBehindAProxyEachAddressHasItsOwnLimit(t *testing.T) {
	s := newSite(t)
	s.PublicURL = &url.URL{Scheme: "https", Host: "lab.example"}
	for i := range attemptsPerAddress {
		if _, err := s.attempts.begin(fmt.Sprint("name", i), "192.0.2.1"); err != nil {
			t.Fatal(err)
		}
	}
	for hops, want := range map[string]int{
		"192.0.2.1": http.StatusTooManyRequests, "192.0.2.2, 192.0.2.1": http.StatusTooManyRequests, "192.0.2.2": http.StatusForbidden,
	} {
		c := s.anonymous()
		c.header.Set("X-Forwarded-For", hops)
		expect[Failure](c, want, "POST", "/api/session", credentials{"nobody", "guess"})
	}
}

func TestANewPasswordOrDisablingEndsSessions(t *testing.T) {
	s := newSite(t)
	head, member := s.admin("head"), s.user("member")
	expect[Failure](s.anonymous(), http.StatusForbidden, "POST", "/api/session", credentials{"member", ""})
	expect[struct{}](member, http.StatusNoContent, "PUT", "/api/account/password", passwordChange{Password: goodPassword})
	old := s.signedIn("member", goodPassword)
	call[store.Member](old, "GET", "/api/account", nil)

	expect[Failure](member, http.StatusUnprocessableEntity, "PUT", "/api/account/password", passwordChange{"guess", goodPassword + "!"})
	expect[struct{}](member, http.StatusNoContent, "PUT", "/api/account/password", passwordChange{goodPassword, goodPassword + "!"})
	expect[Failure](old, http.StatusUnauthorized, "GET", "/api/account", nil)

	path, current := fmt.Sprint("/api/people/", member.ID), s.signedIn("member", goodPassword+"!")
	expect[Failure](head, http.StatusConflict, "POST", path+"/invitation", nil)
	call[store.User](head, "PATCH", path, store.UserChange{Disabled: new(true)})
	for _, c := range []*client{member, current, s.signedIn("member", goodPassword+"!")} {
		expect[Failure](c, http.StatusUnauthorized, "GET", "/api/account", nil)
	}
	expect[Failure](head, http.StatusUnprocessableEntity, "PATCH", fmt.Sprint("/api/people/", head.ID), store.UserChange{Admin: new(false)})
}

func TestSigningInLeadsOnlyToThisServer(t *testing.T) {
	for _, next := range []string{"", "item", "//other.test", "///other.test", `/\other.test`, "https://other.test", "javascript:1", "/\t/other.test"} {
		if got := localPath(next); got != "/" {
			t.Errorf("%q leads to %q", next, got)
		}
	}
	if next := "/runs/new?testbed=a"; localPath(next) != next {
		t.Errorf("%q is refused", next)
	}
}
