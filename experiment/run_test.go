package experiment_test

import (
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/experiment/export"
	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/scenario"
)

func TestMain(m *testing.M) {
	plugins.Main()
	os.Exit(m.Run())
}

func newRunner(t testing.TB) *plugins.Runner {
	t.Helper()
	runner := plugins.NewRunner(plugins.Options{Mode: plugins.Interpret, Limits: plugins.Limits{Log: 1000}})
	t.Cleanup(runner.Close)
	return runner
}

func mustRun(t testing.TB, text string, jobs int) (*experiment.Plan, *experiment.Results) {
	t.Helper()
	p, runner := mustParse(t, text), newRunner(t)
	if err := p.Check(t.Context(), runner); err != nil {
		t.Fatal(err)
	}
	r, err := p.RunAll(t.Context(), runner, jobs, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p, r
}

func scenarioOf(t *testing.T, p *experiment.Plan, run experiment.Run) *scenario.Scenario {
	t.Helper()
	s, err := p.Scenario(t.Context(), newRunner(t), p.Index(run))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func analyse(t *testing.T, p *experiment.Plan, r *experiment.Results, q experiment.Question) *analysis.Analysis {
	t.Helper()
	a, err := analysis.Of(p, r, q)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func csvOf(t *testing.T, p *experiment.Plan, r *experiment.Results) string {
	t.Helper()
	var csv strings.Builder
	if err := export.CSV(&csv, p, r, true); err != nil {
		t.Fatal(err)
	}
	return csv.String()
}

const failing = `
generate:
  testbed: {resources: 3, speed: {uniform: [10, 50]}, mtbf: 100, mttr: 10}
  tasks: 12
  length: {uniform: [100, 900]}
`

func TestAddingToAnExperimentChangesNoOtherRun(t *testing.T) {
	p, r := mustRun(t, failing+"algorithms: [random]\nsweep: {generate.tasks: [20]}\nrepetitions: 3", 1)
	small := csvOf(t, p, r)
	p, r = mustRun(t, failing+"algorithms: [round-robin, random]\nsweep: {generate.tasks: [5, 20]}\nrepetitions: 4", 1)
	large := csvOf(t, p, r)
	for row := range strings.Lines(small) {
		if !strings.Contains(large, row) {
			t.Errorf("the larger experiment lacks the row %s", row)
		}
	}
	a, b := scenarioOf(t, p, experiment.Run{Point: 1, Repetition: 2, Algorithm: 0}), scenarioOf(t, p, experiment.Run{Point: 1, Repetition: 2, Algorithm: 1})
	if a.Algorithm = b.Algorithm; !reflect.DeepEqual(a, b) {
		t.Error("two algorithms got different scenarios")
	}
	if other := scenarioOf(t, p, experiment.Run{Point: 1, Repetition: 3, Algorithm: 1}); other.Seed == b.Seed || slices.Equal(other.Application.Tasks.Length, b.Application.Tasks.Length) {
		t.Error("two repetitions got the same scenario")
	}
}

func TestBatchesAndJobsChangeNothing(t *testing.T) {
	const text = failing + "algorithms: [random, fcfs, picky.go]\nby: [size]\nsweep: {generate.tasks: [3, 9]}\nrepetitions: 10"
	p, r := mustRun(t, text, 1)
	want := csvOf(t, p, r)
	if p, r := mustRun(t, text, 5); csvOf(t, p, r) != want {
		t.Error("five jobs gave other results than one")
	}
	runner, merged := newRunner(t), p.NewResults()
	for first := p.Runs() - 7; first > -5; first -= 5 { // backwards, overlapping, and across instances
		batch, err := p.Run(t.Context(), runner, max(first, 0), 7)
		if err != nil || merged.Add(batch) != nil {
			t.Fatal(err)
		}
	}
	if csvOf(t, p, merged) != want {
		t.Error("batches gave other results")
	}
}

func TestOneRunCanBeRepeatedAlone(t *testing.T) {
	p, r := mustRun(t, failing+"algorithms: [fcfs, random]\nsweep: {generate.tasks: [5, 20]}\nrepetitions: 3", 2)
	run := experiment.Run{Point: 1, Repetition: 2, Algorithm: 1}
	s, err := scenarioOf(t, p, run).Resolve()
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := experiment.Simulate(t.Context(), newRunner(t), s, s.Algorithm)
	if want := r.Values("makespan")[p.Index(run)]; err != nil || outcome.Summary.Makespan != want {
		t.Errorf("got %v, %v, want the makespan %v", outcome.Summary, err, want)
	}
}

func TestSweepingKeysOfOtherFiles(t *testing.T) {
	p := mustParse(t, testbed+`
instances: [one.csv, two.csv]
algorithms: [random]
sweep:
  testbed.resources.fast.machines.0.speed: [70, 80]
  application.tasks.0.length: [5, 6]
  brokers: [central, per-user]`)
	s := scenarioOf(t, p, experiment.Run{Point: 0b1101})
	if s.Application.Tasks.Len != 2 || s.Testbed.Resources[1].Machines[0].Speed != 80 || s.Application.Tasks.Length[0] != 5 || s.Brokers != scenario.PerUser {
		t.Errorf("%s is %+v", p.PointLabel(0b1101), s)
	}
}

func TestInstancesBringTheirTestbeds(t *testing.T) {
	p, r := mustRun(t, "instances: [matrix.etc, whole.yaml]\nalgorithms: [round-robin]", 1)
	if got := r.Values("makespan"); !slices.Equal(got, []float64{1 + 5, 100.0 / 10}) || p.Axes[0].Key != "instance" {
		t.Errorf("the makespans are %v, over %+v", got, p.Axes)
	}
}

func TestParametersReachTheAlgorithmsThatDeclareThem(t *testing.T) {
	p, r := mustRun(t, drawn+`
algorithms: [random, ./picky.go, {name: picky.go, label: fixed, params: {above: 7}}]
sweep:
  params.above: [500, 600]
  algorithms.fixed.params.panic-at: [-2]`, 1)
	if got := r.Values("limit"); !math.IsNaN(got[0]) || got[1] != 500 || got[2] != 7 || got[4] != 600 || got[5] != 7 {
		t.Errorf("the algorithms recorded %v", got)
	}
	if got := scenarioOf(t, p, experiment.Run{Algorithm: 2}).Algorithm.Params["panic-at"]; got != "-2" {
		t.Errorf("panic-at is %q", got)
	}
	if r.Values("makespan")[1] == 0 || r.Values("recorded.makespan")[1] != 0 {
		t.Error("a recorded metric replaced a built-in one")
	}
	if got := analyse(t, p, r, experiment.Question{}).Verdict; !strings.Contains(got, "no winner") {
		t.Errorf("rejecting tasks gave the verdict %q", got)
	}
}

func TestAFailedRunIsShownAndTheRestGoOn(t *testing.T) {
	p, r := mustRun(t, drawn+"algorithms: [fcfs, {name: picky.go, params: {panic-at: 3}}]\nsweep: {generate.tasks: [2, 3, 4]}", 1)
	record := r.Record(3)
	if len(r.Failures) != 1 || r.Failures[0].Kind != fault.Algorithm || !record.Finished || !strings.Contains(record.Error, "too many") || record.Values != nil {
		t.Fatalf("got %+v", r.Failures)
	}
	if csv := csvOf(t, p, r); !strings.Contains(csv, ",error\n") || !strings.Contains(csv, "picky.go,3,1,,,") || r.Values("done")[5] != 4 {
		t.Error(csv)
	}
}

func TestAnAlgorithmThatPassesALimitInBothTrialsIsGivenUp(t *testing.T) {
	for tasks, want := range map[string]string{ // of each run: it passed a Limit, was Given up, or is done
		"[3]":       "LLG",
		"[3, 1, 4]": "LGLGGGGGG",
		"[3, 4, 1]": "LL.LL.LL.",
		"[1, 3, 4]": ".LL.LL.LL",
	} {
		text := drawn + "algorithms: [chatty.go, fcfs]\nrepetitions: 3\nsweep: {generate.tasks: " + tasks + "}"
		p, r := mustRun(t, text, 4)
		got := ""
		for run := 0; run < p.Runs(); run += 2 {
			switch failure := r.Failure(run) + r.Failure(run+1); {
			case strings.Contains(failure, "given up"):
				got += "G"
			case failure == "the algorithm passed a limit of time, memory or output":
				got += "L"
			default:
				got += "." + failure
			}
		}
		if got != want {
			t.Errorf("%s tasks gave %s, want %s", tasks, got, want)
		}
		apart, runner := p.NewResults(), newRunner(t)
		for run := range p.Runs() { // as on so many machines
			batch, err := mustParse(t, text).Run(t.Context(), runner, run, 1)
			if err != nil || apart.Add(batch) != nil {
				t.Fatal(err)
			}
		}
		if csvOf(t, p, apart) != csvOf(t, p, r) {
			t.Errorf("with %s tasks, runs that are made apart end otherwise", tasks)
		}
	}
}

func TestTheFirstWarningsOfEachAlgorithmAreKept(t *testing.T) {
	_, r := mustRun(t, drawn+"algorithms: [fcfs, chatty.go]\nrepetitions: 20\nsweep: {generate.tasks: [1, 2]}", 4)
	if want := []experiment.Warning{{Run: 3, Algorithm: 1, Text: "nearly too many"}}; !slices.Equal(r.Warnings, want) {
		t.Errorf("got %+v", r.Warnings)
	}
}

func TestCheckFindsWhatWouldFailEveryRun(t *testing.T) {
	for text, want := range map[string]string{
		drawn + "algorithms: [random, eazy]":                                `e.yaml:3:22: algorithms[1]: unknown algorithm "eazy"`,
		drawn + "algorithms: [broken.go]":                                   "broken.go:3:11:",
		drawn + "algorithms: [{name: time-opt, params: {patient: 1}}]":      "patient",
		drawn + "algorithms: [time-opt]\nsweep: {params.patience: [1, -1]}": "(at params.patience = -1)",
		drawn + "algorithms: [time-opt]\nsweep: {params.patient: [1]}":      `nearest is "patience"`,
		testbed + "algorithms: [fcfs]\ngenerate:\n  tasks: 5":               "e.yaml:3:1: generate.length: tasks need",
		"algorithms: [fcfs]\napplication: one.csv":                          "testbed",

		drawn + "algorithms: [{name: time-opt, params: {patience: 1}}]\nparams: {patience: 2}": "no effect",
	} {
		err := mustParse(t, text).Check(t.Context(), newRunner(t))
		if err == nil || !strings.Contains(err.Error(), want) || fault.KindOf(err) != fault.Input {
			t.Errorf("%s\ngave %v, want %q", text, err, want)
		}
	}
}

func TestTooManyGroupsAreRefused(t *testing.T) {
	p := mustParse(t, testbed+"generate: {tasks: 3000, users: 3000, length: 1}\nalgorithms: [random]\nby: [user]")
	if _, err := p.Run(t.Context(), newRunner(t), 0, 1); fault.KindOf(err) != fault.Limit {
		t.Errorf("got %v", err)
	}
}

func TestGroupsShareTheBillOfALease(t *testing.T) {
	_, r := mustRun(t, `
testbed: {resources: [{price: 1, machines: [{speed: 1}], rental: {limit: 1, interval: 100}}]}
application: [{user: ann, length: 10}, {user: bob, length: 30}]
algorithms: [round-robin]
by: [user]`, 1)
	for metric, want := range map[string]float64{"cost": 100, "cost[user=ann]": 25, "cost[user=bob]": 75} {
		if got := r.Values(metric)[0]; got != want {
			t.Errorf("%s is %v, want %v", metric, got, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := mustParse(t, drawn+"algorithms: [random]\nrepetitions: 100000")
	if _, err := p.RunAll(ctx, newRunner(t), 2, func(*experiment.Results) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// TestMetricsByPencil runs 10, 20, 30 and 40 s of work on one core, from 0 to 100 s.
func TestMetricsByPencil(t *testing.T) {
	const text = `
testbed: {resources: [{price: 2, machines: [{speed: 1}]}, {machines: [{speed: 1}]}]}
application:
  - {user: ann, length: 10, resource: R0}
  - {user: bob, length: 20, resource: R0}
  - {user: ann, length: 30, resource: R0, submit: 15, priority: 1}
  - {user: bob, length: 40, resource: R0, submit: 20}
algorithms: [pinned]
by: [user, priority, size, cores]
sweep: {warmup: [0, 12 s]}`
	p, r := mustRun(t, text, 1)
	groups := analyse(t, p, r, experiment.Question{Metric: "mean_wait"}).Groups
	if bob := groups[len(groups)-1]; len(groups) != 6 || bob.By != "user" || bob.Name != "bob" || bob.Means[1][0].Mean != 40 {
		t.Errorf("the groups are %+v", groups)
	}
	jainOf := func(values ...float64) float64 {
		var sum, squares float64
		for _, v := range values {
			sum, squares = sum+v, squares+v*v
		}
		return sum * sum / float64(len(values)) / squares
	}
	for name, want := range map[string][2]float64{ // the waits are 0, 10, 15 and 40
		"makespan":              {100, 100},
		"cost":                  {200, 200},
		"mean_wait":             {16.25, 27.5},
		"p95_wait":              {36.25, 38.75},
		"max_wait":              {40, 40},
		"mean_turnaround":       {41.25, 62.5},
		"mean_bounded_slowdown": {1.5, 1.75},
		"throughput":            {0.04, 3.0 / 88},
		"utilisation":           {0.5, 0.5},
		"imbalance":             {2, 2},
		"fairness":              {jainOf(1, 1.5, 1.5, 2), jainOf(1.5, 2)},
		"user_fairness":         {jainOf(1.25, 1.75), jainOf(1.5, 2)},
		"mean_wait[user=bob]":   {25, 40},
		"makespan[user=ann]":    {60, 60},
		"cost[priority=1]":      {60, 60},
		"done[size=1e1-1e2]":    {4, 4},
		"max_wait[cores=1]":     {40, 40},
	} {
		for i, got := range r.Values(name) {
			if !(math.Abs(got-want[i]) < 1e-12) {
				t.Errorf("%s = %v, want %v", name, r.Values(name), want)
			}
		}
	}
	if m := metrics.Of("throughput[user=bob]"); m.Title() != "throughput of user bob (1/s)" || !m.Higher {
		t.Errorf("got %+v", m)
	}
}

// BenchmarkSmallRun times one run of 60 tasks, with its share of generating, its audit and its metrics.
func BenchmarkSmallRun(b *testing.B) {
	p, runner := mustParse(b, `
generate:
  testbed: {resources: 4, cores: 4, speed: {uniform: [300, 600]}, bandwidth: 1e6}
  tasks: 60
  length: {uniform: [1000, 50000]}
  input: {normal: {mean: 100, sd: 20}}
  output: 30
algorithms: [random, time-opt]
sweep: {generate.length.times: {from: 1, to: 10}}
repetitions: 100`), newRunner(b)
	for b.Loop() {
		if r, err := p.Run(b.Context(), runner, 0, p.Runs()); err != nil || len(r.Failures) > 0 {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*p.Runs()), "µs/run")
}
