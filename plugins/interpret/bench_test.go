package interpret_test

import (
	"os"
	"testing"

	"schedlab/algorithms"
	"schedlab/broker"
	"schedlab/plugins/guest"
	"schedlab/plugins/interpret"
	"schedlab/plugins/source"
	"schedlab/scenario"
	"schedlab/simengine"
)

const tasks = 2000

// timeSource times a source in this process, where it can be profiled, on a bag
// of tasks or, with a gap between them, a stream.
func timeSource(b *testing.B, text string, tasks int, gap float64) {
	unit, problems := source.Check("mine.go", text)
	if unit == nil {
		b.Fatal(problems)
	}
	program, problems := interpret.Load(unit, false, func() { b.Fatal("too deep") })
	if program == nil {
		b.Fatal(problems)
	}
	timeFactory(b, tasks, gap, func(p *broker.Params) broker.Broker {
		guest.Begin(1, 1<<30, nil)
		program.Reset()
		return program.New(p)
	})
}

func timeFactory(b *testing.B, tasks int, gap float64, factory broker.Factory) {
	s := scenario.Scenario{Testbed: scenario.Testbed{Network: scenario.NoNetwork}}
	for i := range 10 {
		s.Testbed.Resources = append(s.Testbed.Resources, scenario.Resource{Machines: []scenario.Machine{{Cores: 4, Speed: float64(500 + 10*i)}}})
	}
	for i := range tasks {
		s.Application.Tasks.Append(scenario.Task{Length: float64(1000 + i*7919%50_000), Submit: gap * float64(i)})
	}
	resolved, err := s.Resolve()
	if err != nil {
		b.Fatal(err)
	}
	find := func(scenario.Algorithm) (broker.Factory, error) { return factory, nil }
	for b.Loop() {
		if _, err := simengine.Run(b.Context(), resolved, scenario.Algorithm{Name: "mine"}, find); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*tasks), "ns/task")
}

// BenchmarkStock shows what the interpreter adds to each task.
func BenchmarkStock(b *testing.B) {
	for _, name := range []string{"round-robin", "mct"} {
		stock, err := algorithms.Find(name)
		if err != nil {
			b.Fatal(err)
		}
		for workload, gap := range map[string]float64{"bag": 0, "stream": 1.5} {
			b.Run(name+"/"+workload+"/stock", func(b *testing.B) { timeFactory(b, tasks, gap, stock.New) })
			b.Run(name+"/"+workload+"/interpret", func(b *testing.B) { timeSource(b, stock.Source, tasks, gap) })
		}
	}
}

// BenchmarkOwnLoops is algorithms that use none of the broker's helpers.
func BenchmarkOwnLoops(b *testing.B) {
	for _, name := range []string{"mct", "lpt-heap", "min-min", "scoring-plugins", "genetic", "tabu"} {
		text, err := os.ReadFile("../testdata/go/sched-" + name + ".go.txt")
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) { timeSource(b, string(text), 40, 0) })
	}
}
