package jobs

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"schedlab/experiment"
	"schedlab/plugins"
	"schedlab/store/storetest"
)

// BenchmarkAgainstCompare makes an experiment's runs through the queue, with stock
// algorithms isolated as on a server, and as `schedlab compare` does. The target
// for their ratio is 1.5.
func BenchmarkAgainstCompare(b *testing.B) {
	const unusual = "{name: priority, params: {capacity: 400}}, {name: priority, params: {capacity: 500}}"
	for _, c := range []struct {
		name, algorithms   string
		tasks, repetitions int
	}{
		{"60-tasks", "random, time-opt", 60, 50_000},
		{"60-tasks-unusual-parameters", unusual, 60, 50_000},
		{"2000-tasks", "random, time-opt", 2000, 2000},
		{"60000-tasks", "random, time-opt", 60_000, 60},
	} {
		b.Run(c.name, func(b *testing.B) {
			cores := runtime.GOMAXPROCS(0)
			server, terminal := newRig(b, cores), plugins.NewRunner(plugins.Options{})
			defer terminal.Close()
			server.start()
			owner := storetest.Viewer(b, server.store, "owner")
			plan, err := experiment.Parse(experiment.Inputs{Text: fmt.Appendf(nil, `
testbed: {resources: [{machines: [{cores: 4, speed: 100}]}, {machines: [{cores: 2, speed: 300}]}]}
generate: {tasks: %d, length: {uniform: [100, 900]}}
algorithms: [%s]
repetitions: %d`, c.tasks, c.algorithms, c.repetitions)})
			server.check(err)

			ballast := make([]byte, 16<<20) // as both commands have
			defer runtime.KeepAlive(ballast)
			began := time.Now()
			_, err = plan.RunAll(b.Context(), terminal, cores, nil)
			server.check(err)
			compare := time.Since(began)
			for b.Loop() {
				server.await(server.submit(owner, plan))
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/compare.Seconds(), "times-compare")
		})
	}
}
