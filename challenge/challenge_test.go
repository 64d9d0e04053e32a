package challenge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"schedlab/experiment"
	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/scenario"
)

var runner *plugins.Runner

func TestMain(m *testing.M) {
	plugins.Main()
	runner = plugins.NewRunner(plugins.Options{Mode: plugins.Interpret})
	status := m.Run()
	runner.Close()
	os.Exit(status)
}

func stock(name string) scenario.Algorithm { return scenario.Algorithm{Name: name} }

// source returns an algorithm whose loop over the waiting tasks starts, on line 7, with some code.
func source(code string) scenario.Algorithm {
	return scenario.Algorithm{Name: "mine.go", Source: `package mine
import "schedlab/broker"
type mine struct{}
func New(*broker.Params) broker.Broker { return &mine{} }
func (*mine) Schedule(g *broker.Grid) {
	for _, t := range g.Waiting {
		` + code + `
		g.Assign(t, g.Earliest(t))
	}
}`}
}

func identical(m int) *scenario.Testbed {
	return &scenario.Testbed{Resources: slices.Repeat([]scenario.Resource{{Machines: []scenario.Machine{{Speed: 100}}}}, m)}
}

func find(tb testing.TB, c Challenge) *Finding {
	tb.Helper()
	f, err := c.Search(tb.Context(), runner)
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

// replay runs an algorithm on what was found.
func replay(t *testing.T, f *Finding, algorithm scenario.Algorithm) (*experiment.Outcome, error) {
	t.Helper()
	if f.Scenario == nil {
		t.Fatal(f.Text)
	}
	s, err := f.Scenario.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	return experiment.Simulate(t.Context(), runner, s, algorithm)
}

// On m identical machines list scheduling can take 2 - 1/m times as long as the
// best schedule, and no longer: Graham's bound.
func TestItFindsTheBoundOfListScheduling(t *testing.T) {
	for _, m := range []int{2, 3} {
		for seed := range uint64(3) {
			f := find(t, Challenge{A: stock("mct"), B: stock("max-min"), Testbed: identical(m), Seed: seed})
			a, errA := replay(t, f, stock("mct"))
			b, errB := replay(t, f, stock("max-min"))
			if err := errors.Join(errA, errB); err != nil {
				t.Fatal(err)
			}
			ratio, bound := a.Summary.Makespan/b.Summary.Makespan, 2-1/float64(m)
			if ratio < 0.96*bound || ratio > bound+1e-9 || f.Scenario.Application.Tasks.Len > 2*m || f.Values[0] != a.Summary.Makespan {
				t.Errorf("m = %d, seed %d: the ratio is %v. %s", m, seed, ratio, f.Text)
			}
		}
	}
}

// With the longest tasks first the bound is 4/3 - 1/3m. On identical machines
// max-min is that rule.
func TestItFindsTheBoundOfLongestFirst(t *testing.T) {
	f := find(t, Challenge{A: stock("max-min"), B: stock("local-search"), Testbed: identical(2), Bounds: Bounds{Trials: 1500, Vary: []string{"length"}}})
	if bound := 7.0 / 6; f.Scenario == nil || f.Values[0] < 0.98*bound*f.Values[1] || f.Values[0] > bound*f.Values[1]+1e-9 {
		t.Error(f.Text)
	}
}

func TestItShrinksResourcesAndNumbers(t *testing.T) {
	f := find(t, Challenge{A: stock("mct"), B: stock("max-min"), Bounds: Bounds{Resources: 2, Vary: []string{"length=1000..100000"}, Trials: 3000}})
	if got := fmt.Sprint(f.Scenario.Application.Tasks.Length, len(f.Scenario.Testbed.Resources)); got != "[1000 1000 2000] 2" {
		t.Errorf("%s: %s", got, f.Text)
	}
}

func TestItVariesMoreUntilALoses(t *testing.T) {
	f := find(t, Challenge{A: stock("fcfs"), B: stock("easy"), Bounds: Bounds{Metric: "mean_wait", Trials: 1000}})
	if f.Scenario == nil || f.Values[0] <= f.Values[1] || len(f.Scenario.Application.Tasks.Cores) == 0 {
		t.Errorf("backfilling needs tasks of several cores: %s", f.Text)
	}
}

func TestAMetricOfWhichMoreIsBetter(t *testing.T) {
	f := find(t, Challenge{A: stock("round-robin"), B: stock("mct"), Bounds: Bounds{Metric: "throughput", Trials: 500}})
	if f.Scenario == nil || f.Values[0] >= f.Values[1] {
		t.Error(f.Text)
	}
}

func TestItFindsAndShrinksFailures(t *testing.T) {
	for name, c := range map[string]struct {
		code, message    string
		tasks, resources int
	}{
		"a panic": {"if len(g.Waiting) > 2 && len(g.Resources) > 1 { _ = g.Resources[t.Index] }", "mine.go:7", 3, 2},
		"a stall": {"if t.Cores > 1 && g.Now > 0 { continue }", "stalled", 1, 1},
	} {
		for _, rivals := range [][2]scenario.Algorithm{{source(c.code), {}}, {stock("mct"), source(c.code)}} {
			f := find(t, Challenge{A: rivals[0], B: rivals[1], Bounds: Bounds{Trials: 2000}})
			_, err := replay(t, f, f.Scenario.Algorithm)
			if fault.KindOf(err) != fault.Algorithm || !strings.Contains(err.Error(), c.message) || !strings.Contains(f.Text, "mine.go fails") {
				t.Errorf("%s: %v: %s", name, err, f.Text)
			}
			if s := f.Scenario; s.Application.Tasks.Len != c.tasks || len(s.Testbed.Resources) != c.resources || s.Testbed.Network != scenario.NoNetwork {
				t.Errorf("%s is not shrunk: %s\n%+v", name, f.Text, s)
			}
		}
	}
}

func TestItSaysWhenItFindsNothing(t *testing.T) {
	for want, c := range map[string]Challenge{
		"never lost":      {A: stock("mct"), B: stock("mct")},
		"hcm-sndm never":  {A: stock("hcm-sndm")},
		"never failed":    {A: stock("mct")},
		"different tasks": {A: stock("mct"), B: source(`g.Reject(t, "too much work"); continue`)},
	} {
		c.Trials = 100
		if f := find(t, c); f.Scenario != nil || !strings.Contains(f.Text, want) {
			t.Errorf("no %q in %q", want, f.Text)
		}
	}
}

func TestTheSeedDecidesAndBoundsHold(t *testing.T) {
	c := Challenge{A: stock("random"), B: stock("heft"), Bounds: Bounds{
		Tasks: 5, Resources: 3, Trials: 600, Vary: []string{"length=0.5..2.5", "submit=1min..2min", "speed=2..3", "after"},
	}}
	for c.Seed = range uint64(5) {
		f := find(t, c)
		c.Cores = 4 - c.Cores
		if again := find(t, c); !reflect.DeepEqual(f, again) {
			t.Fatalf("%s\n%s", f.Text, again.Text)
		}
		tasks, resources := f.Scenario.Application.Tasks, f.Scenario.Testbed.Resources
		within := tasks.Len <= 5 && len(resources) <= 3 && slices.Min(tasks.Length) >= 0.5 && slices.Max(tasks.Length) <= 2.5 &&
			slices.Min(tasks.Submit) >= 60 && slices.Max(tasks.Submit) <= 120
		for _, r := range resources {
			within = within && r.Machines[0].Speed >= 2 && r.Machines[0].Speed <= 3
		}
		if !within {
			t.Errorf("out of bounds: %+v", f.Scenario)
		}
	}
}

func TestItCanBeCancelledOrHurried(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := Challenge{A: stock("mct"), B: stock("mct"), Bounds: Bounds{Trials: MaxTrials}, Watch: func(p Progress) {
		if p.Done == 50 {
			cancel()
		}
	}}
	if _, err := c.Search(ctx, runner); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	c.Patience = 20 * time.Millisecond
	if f := find(t, c); !f.Hurried || !strings.Contains(f.Text, "Time ran out") {
		t.Error(f.Text)
	}
}

func TestBadChallenges(t *testing.T) {
	for want, c := range map[string]Challenge{
		`nearest is "makespan"`:       {Bounds: Bounds{Metric: "makespam"}},
		"tasks: must be from 1":       {Bounds: Bounds{Tasks: MaxTasks + 1}},
		`nearest is "submit"`:         {Bounds: Bounds{Vary: []string{"sumbit"}}},
		"low end is above":            {Bounds: Bounds{Vary: []string{"length=5..1"}}},
		"whole numbers":               {Bounds: Bounds{Vary: []string{"cores=1..2.5"}}},
		"out of its range":            {Bounds: Bounds{Vary: []string{"speed=0..2"}}},
		"the testbed is given":        {Testbed: identical(2), Bounds: Bounds{Vary: []string{"speed"}}},
		"a testbed needs":             {Testbed: identical(0)},
		"undefined: nothing":          {B: source("nothing()")},
		`parameter "x"`:               {B: scenario.Algorithm{Name: "mct", Params: map[string]string{"x": "1"}}, Bounds: Bounds{Trials: 20}},
		"does not suit this scenario": {B: source(`g.Unsuitable("never")`), Bounds: Bounds{Trials: 20}},
	} {
		c.A = stock("mct")
		if _, err := c.Search(t.Context(), runner); fault.KindOf(err) != fault.Input || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkListScheduling(b *testing.B) {
	for b.Loop() {
		find(b, Challenge{A: stock("mct"), B: stock("max-min"), Testbed: identical(3), Seed: 1})
	}
}

// BenchmarkFamilies is a search by default, and one among the largest scenarios.
func BenchmarkFamilies(b *testing.B) {
	for _, rivals := range [][2]string{
		{"time-opt", "cost-opt"}, {"mct", "max-min"}, {"max-min", "local-search"}, {"easy", "conservative"},
		{"heft", "cpop"}, {"hcm-sndm", "first-fit-storage"}, {"srpt", "edf"},
	} {
		for _, bounds := range []Bounds{{Tasks: DefaultTasks}, {Tasks: MaxTasks, Resources: MaxResources}} {
			if rivals[1] == "local-search" && bounds.Tasks == MaxTasks {
				continue // each trial is a whole search, so it takes until its patience ends
			}
			b.Run(fmt.Sprint(rivals[0], "/", rivals[1], "/", bounds.Tasks), func(b *testing.B) {
				for b.Loop() {
					find(b, Challenge{A: stock(rivals[0]), B: stock(rivals[1]), Bounds: bounds, Seed: 1, Cores: runtime.NumCPU()})
				}
			})
		}
	}
}

func TestStorageAlgorithmsCanBeChallengedWithManyTasks(t *testing.T) {
	c := Challenge{A: stock("first-fit-storage"), B: stock("random-storage"), Bounds: Bounds{Tasks: MaxTasks, Trials: 80}, Seed: 1}
	if f := find(t, c); f.Scenario == nil {
		t.Error(f.Text)
	}
}
