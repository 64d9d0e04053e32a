package main

import (
	"net/http"
	"net/http/cookiejar"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// signInLink is the path that the server printed when it started, if any.
func (p *platform) signInLink() string { return regexp.MustCompile(`/sign-in/\w+`).FindString(p.log()) }

func TestEverythingIsThereAfterARestart(t *testing.T) {
	p := newPlatform(t, filepath.Join(t.TempDir(), "my data"))
	p.cookies, _ = cookiejar.New(nil) // It never fails.
	p.start()
	p.contains(p.call("GET", p.signInLink(), ""), "8 tasks, 3 users")
	p.create("/api/files?file=first.csv", "length\n5\n")
	p.signal(syscall.SIGKILL)

	p.start()
	p.contains(p.call("GET", p.signInLink(), ""), ">first<")
	password, _ := p.exits(0, "reset-password", "admin", "--data", p.data)
	p.answered(p.send("GET", "/api/items", nil), http.StatusUnauthorized)
	p.signal(syscall.SIGTERM)

	if link := p.start().signInLink(); link != "" {
		t.Errorf("the link %s is printed although there is a password", link)
	}
	p.call("POST", "/api/session", `{"name": "admin", "password": "`+strings.TrimSpace(password)+`"}`)
	p.contains(p.call("GET", "/api/items", ""), `"first"`, `"total":3`)
}
