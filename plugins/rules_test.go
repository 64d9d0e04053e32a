package plugins_test

import (
	"strings"
	"testing"

	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/scenario"
)

func TestErrorsComeAllAtOnce(t *testing.T) {
	text := probe("import \"fmt\"\nfunc observe(g *broker.Grid) {\n\tx := g.Nw\n\tvar n int = \"one\"\n\tg.Assign(n)\n}")
	inBothModes(t, func(t *testing.T, r *plugins.Runner) {
		_, err := run(t, r, text)
		wantFault(t, err, fault.Input, "mine.go:5:9: g.Nw undefined", `mine.go:6:14: cannot use "one"`, "mine.go:7:12: not enough arguments")
		_, err = run(t, r, probe("import \"fmt\"\nfunc observe(g *broker.Grid) { x := 1 }"))
		wantFault(t, err, fault.Input, `mine.go:3:8: "fmt" imported and not used`, "mine.go:4:32: declared and not used: x")
	})
}

func diagnose(t *testing.T, text string) plugins.Diagnosis {
	t.Helper()
	d, err := plugins.Diagnose(t.Context(), scenario.Algorithm{Name: "mine.go", Source: text})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantProblem(t *testing.T, problems []fault.Problem, mentions ...string) {
	t.Helper()
	wantFault(t, &fault.Error{Kind: fault.Input, Problems: problems}, fault.Input, mentions...)
}

func TestRulesOfBothModes(t *testing.T) {
	for declarations, mention := range map[string]string{
		`import "os"`:                                     `cannot import "os"`,
		`import "unsafe"`:                                 `cannot import "unsafe"`,
		`import "C"`:                                      `cannot import "C"`,
		`import "./near"`:                                 `cannot import "./near"`,
		`import "schedlab/simengine"`:                     "cannot import",
		`import "math/rand"`:                              "use g.Rand",
		`//go:linkname f runtime.nanotime`:                "directives",
		`var x /*line other.go:9*/ int`:                   "directives",
		`func f() { go f() }`:                             "go statements",
		`var c chan int`:                                  "channels",
		`func f() { select {} }`:                          "channels",
		`func f()`:                                        "missing function body",
		`func f(m map[*int]int) { for range m {} }`:       "no order",
		`import "maps"; var _ = maps.Keys(map[any]int{})`: "no order",
		`import "iter"; var _ = iter.Pull[int]`:           "iter.Pull",
		`import "fmt"; var _, _ = fmt.Scan()`:             "standard input",
		`import "unicode"; var _ = unicode.Upper`:         "outlast the run",
		`import . "strconv"; func f() { ErrRange = nil }`: "outlast the run",
		`var schedlab__guest int`:                         "reserved",
		`func f( {`:                                       "syntax error",
	} {
		t.Run(declarations, func(t *testing.T) {
			wantProblem(t, diagnose(t, probe(declarations+"\nfunc observe(*broker.Grid) {}")).Errors, "mine.go:3:", mention)
		})
	}
	wantProblem(t, diagnose(t, "").Errors, "mine.go:1:", "expected 'package'")
	wantProblem(t, diagnose(t, "package p").Errors, "needs a function New")
	wantProblem(t, diagnose(t, "package p\nfunc New() {}").Errors, "mine.go:2:6: New must be declared as")
}

// What the interpreter refuses, auto compiles.
func TestRefusalsOfTheInterpreter(t *testing.T) {
	r := newRunner(t, plugins.Auto)
	for declarations, mention := range map[string]string{
		`func f() { recover() }`:                                                 "recover",
		`func f() { z := 1i; _ = z }`:                                            "complex128",
		`func f() { defer println() }`:                                           "built-in function in a defer",
		`type step func() step; func f() { var s step; _ = s }`:                  "contains itself",
		`func h[T any]() { type own[E any] []T }; func f() { h[int]() }`:         "inside a generic function",
		`import "fmt"; func f() { var n int; fmt.Sscan("1", &n) }`:               "fmt.Sscan",
		`func f() { var big [1 << 20]int; _ = big }`:                             "make a slice",
		`type own struct{ broker.Facts }; func f() { _ = broker.Facts(&own{}) }`: "as a broker.Facts",
	} {
		t.Run(declarations, func(t *testing.T) {
			text := probe(declarations + "\nfunc observe(*broker.Grid) { f() }")
			wantProblem(t, diagnose(t, text).NeedsCompiler, "mine.go:3:", mention, "--mode compile")
			if outcome, err := run(t, r, text); err != nil || outcome.Mode != plugins.Compile {
				t.Errorf("auto: mode %s, %v", outcome.Mode, err)
			}
		})
	}
}

func TestFormat(t *testing.T) {
	if got, err := plugins.Format("package p\nvar  x=1"); got != "package p\n\nvar x = 1\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := plugins.Format("package p\nfunc f() " + strings.Repeat("{\n", 2000) + strings.Repeat("}\n", 2000))
	wantFault(t, err, fault.Input, "limit")
	_, err = plugins.Format("package p\nvar = 1")
	wantFault(t, err, fault.Input, "line 2:5: syntax error")
}
