package plugins_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"schedlab/plugins"
	"schedlab/scenario"
)

// grid is a bag of tasks or, with a gap between them, a stream.
func grid(b *testing.B, tasks, resources int, gap float64) *scenario.Resolved {
	s := scenario.Scenario{Testbed: scenario.Testbed{Network: scenario.NoNetwork}}
	for i := range resources {
		s.Testbed.Resources = append(s.Testbed.Resources, scenario.Resource{Machines: []scenario.Machine{{Cores: 4, Speed: float64(500 + 10*i)}}})
	}
	for i := range tasks {
		s.Application.Tasks.Append(scenario.Task{Length: float64(1000 + i*7919%50_000), Submit: gap * float64(i)})
	}
	return resolve(b, s)
}

func timeRuns(b *testing.B, s *scenario.Resolved, name string) {
	for _, mode := range []plugins.Mode{plugins.Stock, plugins.Compile, plugins.Interpret} {
		b.Run(fmt.Sprint(name, "/", mode), func(b *testing.B) {
			r, alg := newRunner(b, mode), copyOf(b, name)
			if mode == plugins.Stock {
				alg = scenario.Algorithm{Name: name}
			}
			if _, err := r.Check(b.Context(), alg); err != nil { // which builds it
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := r.Run(b.Context(), s, alg); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// The targets: compiled within 1.3 times stock, and mct interpreted within 5 times.
func BenchmarkMillionTasks(b *testing.B) {
	for _, resources := range []int{10, 100} {
		for workload, gap := range map[string]float64{"bag": 0, "stream": 15 / float64(resources)} {
			b.Run(fmt.Sprint(workload, "/", resources), func(b *testing.B) {
				s := grid(b, 1e6, resources, gap)
				timeRuns(b, s, "round-robin")
				timeRuns(b, s, "mct")
			})
		}
	}
}

// BenchmarkSmallRun is one run of an experiment, in a child that is reused.
func BenchmarkSmallRun(b *testing.B) {
	for _, tasks := range []int{60, 600, 6000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) { timeRuns(b, grid(b, tasks, 10, 0), "mct") })
	}
}

// BenchmarkFirstRun is a small run of a source that has just been edited.
func BenchmarkFirstRun(b *testing.B) {
	s := grid(b, 60, 10, 0)
	for _, mode := range bothModes {
		b.Run(string(mode), func(b *testing.B) {
			r, alg := newRunner(b, mode), copyOf(b, "easy")
			for b.Loop() {
				alg.Source += fmt.Sprintln("//", time.Now())
				if _, err := r.Run(b.Context(), s, alg); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkDiagnose(b *testing.B) {
	for b.Loop() {
		if _, err := plugins.Diagnose(b.Context(), copyOf(b, "easy")); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkLongSource checks and loads sources of so many lines, of which 200 is usual.
func BenchmarkLongSource(b *testing.B) {
	for name, line := range map[string]string{
		"code":  "func() { for _, t := range g.Waiting { if t.Length > %d { g.Record(t.ID, t.Length/2) } } },\n",
		"table": "func() { _ = []float64{%d, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5} },\n",
	} {
		for _, lines := range []int{200, 2000} {
			var text strings.Builder
			for i := range lines {
				fmt.Fprintf(&text, line, i)
			}
			alg := scenario.Algorithm{Source: probe("func observe(g *broker.Grid) { _ = []func(){\n" + text.String() + "}}")}
			b.Run(fmt.Sprint(name, "/", lines), func(b *testing.B) {
				for b.Loop() {
					if _, err := plugins.Check(b.Context(), alg, plugins.Options{Mode: plugins.Interpret}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
