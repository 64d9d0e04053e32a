package main

import (
	"encoding/json"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"schedlab"
)

func TestVersionAndCompletion(t *testing.T) {
	d := newDesk(t, nil)
	d.contains(d.prints("--version"), "schedlab version "+schedlab.Version, runtime.Version(), runtime.GOARCH)
	for _, shell := range []string{"bash", "zsh", "fish"} {
		d.contains(d.prints("completion "+shell), "__complete")
	}
	d.contains(d.prints("__complete run --algorithm round"), "round-robin\t")
	d.contains(d.prints("__complete run --algorithm ./"), "go\n")
	d.contains(d.prints("__complete diff case.json max"), "max-min\t")
	d.contains(d.prints("__complete challenge suf"), "sufferage\t")
	d.contains(d.prints("__complete compare --metric mean"), "mean_wait\n")
	d.contains(d.prints("__complete compare --format c"), "csv")
}

func TestTheLogIsStructuredAndKeepsNoSecret(t *testing.T) {
	p := newPlatform(t, t.TempDir()).start("--log-format", "json", "--log-level", "debug")
	p.send("GET", "/shared/SECRET", nil)
	if status := p.signal(syscall.SIGHUP); status != 0 {
		t.Errorf("exit status %d", status)
	}
	var events []string
	for line := range strings.Lines(p.log()) {
		var record struct{ Msg, Route string }
		if strings.HasPrefix(line, "{") {
			p.check(json.Unmarshal([]byte(line), &record))
			events = append(events, record.Msg+record.Route)
		}
	}
	p.contains(strings.Join(events, ", "), "starting", "serving", "request/shared/{secret}", "stopped cleanly")
	if strings.Contains(p.log(), "SECRET") || strings.Contains(p.log(), p.token) {
		t.Errorf("a secret is in the log:\n%s", p.log())
	}
}
