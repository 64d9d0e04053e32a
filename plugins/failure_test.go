package plugins_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/scenario"
)

func TestAccidentsNameTheirCause(t *testing.T) {
	cases := map[string]struct {
		limits   plugins.Limits
		mentions []string
	}{
		"endless-allocation": {plugins.Limits{Memory: 400 << 20}, []string{"memory limit of 400 MiB"}},
		"endless-loop":       {plugins.Limits{Time: time.Second}, []string{"time limit of 1 s"}},
		"endless-printing":   {plugins.Limits{Log: 10_000}, []string{"mine.go:17: ", "output limit"}},
		"endless-recursion":  {mentions: []string{"mine.go:1", "stack overflow"}},
		"index-out-of-range": {mentions: []string{"mine.go:12: at time 0: panic: runtime error: index out of range"}},
		"never-assigns":      {mentions: []string{"t01"}},
	}
	eachProgram(t, "testdata/go-faults", func(t *testing.T, path, text string) {
		c := cases[strings.TrimPrefix(path, "testdata/go-faults/")]
		for _, mode := range []plugins.Mode{plugins.Interpret, plugins.Compile, plugins.Auto} {
			r := newRunner(t, mode, c.limits)
			_, err := run(t, r, text)
			wantFault(t, err, fault.Algorithm, c.mentions...)
			printed(t, r, probe("func observe(*broker.Grid) {}"))
		}
	})
}

func TestPanicsNameLineAndCallers(t *testing.T) {
	for statement, message := range map[string]string{
		`_ = g.Waiting[n]`:                        "panic: runtime error: index out of range",
		`_ = g.Waiting[n:1]`:                      "panic: runtime error: slice bounds out of range",
		`_ = "ab"[n]`:                             "panic: runtime error: index out of range",
		`var t *broker.Task; _ = t.ID`:            "panic: runtime error: invalid memory address or nil pointer",
		`var p *int; *p = n`:                      "panic: runtime error: invalid memory address or nil pointer",
		`var p *[2]int; _ = &p[1]`:                "panic: runtime error: invalid memory address or nil pointer",
		`var p *int; _ = &*p`:                     "panic: runtime error: invalid memory address or nil pointer",
		`var f func(); f()`:                       "panic: runtime error: invalid memory address or nil pointer",
		`var e error; _ = e.Error()`:              "panic: runtime error: invalid memory address or nil pointer",
		`var e error; _ = e.Error`:                "panic: runtime error: invalid memory address or nil pointer",
		`var m map[int]int; m[n] = 1`:             "panic: assignment to entry in nil map",
		`_ = 1 / (n - 99)`:                        "panic: runtime error: integer divide by zero",
		`_ = 1 << -n`:                             "panic: runtime error: negative shift amount",
		`_ = make([]int, -n)`:                     "panic: runtime error: makeslice",
		`_ = [20]*broker.Task(g.Waiting[:1])`:     "panic: runtime error: cannot convert slice",
		`_ = any(n).(string)`:                     "panic: interface conversion",
		`_ = any(g.Waiting) == any(g.Waiting)`:    "panic: runtime error: comparing uncomparable type",
		`panic(struct{ n int }{n})`:               "panic: {99}",
		`g.Reject(g.Waiting[0], ""); g.Hold(nil)`: "illegal action",
	} {
		text := probe("func observe(g *broker.Grid) {\nprintln(\"before\")\nfunc() {\nfail(g, 99)\n}()\n}\nfunc fail(g *broker.Grid, n int) {\n" + statement + "\n}")
		for _, mode := range bothModes {
			t.Run(string(mode)+"/"+statement, func(t *testing.T) {
				outcome, err := run(t, newRunner(t, mode), text)
				wantFault(t, err, fault.Algorithm, "mine.go:10: at time 0: "+message,
					"\nmine.go:6: called from here\nmine.go:7: called from here\nmine.go:18: called from here")
				if outcome.Log != "before\n" {
					t.Errorf("the log is %q", outcome.Log)
				}
			})
		}
	}
}

func TestModesWordPanicsAlike(t *testing.T) {
	statements := []string{
		`_ = s[n]`, `s[-n] = 1`, `s[0], s[n] = 1, 2`, `a[n]++`, `_ = (&a)[n]`, `_ = (text + "c")[n]`, `_ = [][]int{s}[s[0]][s[1]+n]`,
		`_ = s[:n]`, `_ = s[n-96:]`, `_ = s[-n:]`, `_ = s[:-n]`, `_ = s[n:1]`, `_ = text[:n]`, `_ = text[n:]`, `_ = a[1:n]`,
		`_ = s[:1:n]`, `_ = s[:n:2]`, `_ = s[n:1:2]`, `_ = s[:-n:2]`, `_ = a[:1:n]`, `_ = slices.Delete(s, 1, n)`,
		`_ = slices.Replace(s, 0, n)`, `_ = slices.Insert(s, n, 1)`, `_ = make([]int, -n)`, `_ = make([]int, n, n-1)`, `_ = make([]int, n<<50)`,
		`_ = [4]int(s)`, `_ = (*[4]int)(s)`, `panic(nil)`, `_ = any(n).(string)`, `_ = any(probe{}).(*probe)`, `_ = broker.Broker(nil).(probe)`,
		`_ = any(n).(error)`, `_ = any(probe{}).(error)`, `_ = any(nil).(error)`, `_ = broker.Broker(&probe{}).(probe)`,
	}
	text := "import \"slices\"\nfunc observe(g *broker.Grid) {\ns, a, text, n := make([]int, 2, 4), [3]int{}, \"ab\", 99\nswitch g.Waiting[0].Length {\n"
	for i, statement := range statements {
		text += fmt.Sprintf("case %d: %s\n", i+1, statement)
	}
	alg := scenario.Algorithm{Name: "mine.go", Source: probe(text + "}}")}
	interpreter, compiler := newRunner(t, plugins.Interpret), newRunner(t, plugins.Compile)
	for i, statement := range statements {
		s := twelveTasks(t)
		s.Application.Tasks = scenario.TasksOf(scenario.Task{Length: float64(i + 1)})
		_, got := interpreter.Run(t.Context(), resolve(t, s), alg)
		_, want := compiler.Run(t.Context(), resolve(t, s), alg)
		if wantFault(t, got, fault.Algorithm, "panic"); want == nil || got.Error() != want.Error() {
			t.Errorf("%s:\n got %v\nwant %v", statement, got, want)
		}
	}
}

// fmt prints <nil> if the String method of a nil pointer panics.
func TestAPanicThatPrintingRecoversFromLeavesNoTrace(t *testing.T) {
	text := probe("type own struct{ name string }\nfunc (o *own) String() string { return o.name }\n" +
		"func observe(*broker.Grid) {\nprintln((*own)(nil))\npanic(1)\n}")
	inBothModes(t, func(t *testing.T, r *plugins.Runner) {
		outcome, err := run(t, r, text)
		sameLines(t, fmt.Sprint(outcome.Log, err), "<nil>\nmine.go:7: at time 0: panic: 1\nmine.go:15: called from here")
	})
}

func TestPanicsBeforeTheRun(t *testing.T) {
	text := probe("var empty []int\nvar first = empty[0]\nfunc observe(*broker.Grid) {}")
	inBothModes(t, func(t *testing.T, r *plugins.Runner) {
		_, err := run(t, r, text)
		wantFault(t, err, fault.Algorithm, "mine.go:4: ", "index out of range")
		_, err = r.Check(t.Context(), scenario.Algorithm{Name: "mine.go", Source: text})
		wantFault(t, err, fault.Algorithm, "mine.go:4: ", "index out of range")
	})
}

func TestCancellingEndsARun(t *testing.T) {
	inBothModes(t, func(t *testing.T, r *plugins.Runner) {
		alg := scenario.Algorithm{Source: read(t, "testdata/go-faults/endless-loop.go.txt")}
		if _, err := r.Check(t.Context(), alg); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := r.Run(ctx, resolve(t, twelveTasks(t)), alg); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}
