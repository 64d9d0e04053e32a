package generate_test

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"schedlab/experiment/stats"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/generate"
	"schedlab/scenario"
)

const week = 7 * 24 * 3600

// apply runs the generator that is written in YAML on a copy of s.
func apply(t *testing.T, s scenario.Scenario, text string) (*scenario.Resolved, error) {
	t.Helper()
	root, err := tree.Parse("generate.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	var g generate.Spec
	if err := formats.Decode(root, "", &g, nil); err != nil {
		return nil, err
	}
	if err := g.Apply(&s); err != nil {
		return nil, err
	}
	return s.Resolve()
}

func tasksOf(t *testing.T, s scenario.Scenario, text string) *scenario.Tasks {
	t.Helper()
	resolved, err := apply(t, s, text)
	if err != nil {
		t.Fatal(err)
	}
	return &resolved.Application.Tasks
}

// grid has 4000 MIPS on 6 cores.
func grid() scenario.Scenario {
	return scenario.Scenario{Seed: 1, Testbed: scenario.Testbed{Resources: []scenario.Resource{
		{Bandwidth: 8e6, Machines: []scenario.Machine{{Cores: 4, Speed: 500}}},
		{Bandwidth: 8e7, Machines: []scenario.Machine{{Count: 2, Speed: 1000}}},
	}}}
}

func near(t *testing.T, what string, got, want, relative float64) {
	t.Helper()
	if !(math.Abs(got-want) <= relative*want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestDistributionsHaveTheirMoments(t *testing.T) {
	for value, want := range map[string][2]float64{
		"2 kB":                                {2000, 0},
		"{uniform: [1 kB, 3 kB]}":             {2000, 2000 / math.Sqrt(12)},
		"{uniform: [0.5, 1.5], times: 100}":   {100, 100 / math.Sqrt(12)},
		"{normal: {mean: 100, sd: 20}}":       {100, 20},
		"{normal: {mean: 0, sd: 1}}":          {math.Sqrt(2 / math.Pi), math.Sqrt(1 - 2/math.Pi)},
		"{exponential: 50}":                   {50, 50},
		"{exponential: {mean: 50}}":           {50, 50},
		"{lognormal: {mean: 100, sd: 50}}":    {100, 50},
		"{weibull: {shape: 2, scale: 10}}":    {5 * math.Sqrt(math.Pi), 10 * math.Sqrt(1-math.Pi/4)},
		"{pareto: {shape: 10, scale: 9}}":     {10, math.Sqrt(1.25)},
		"{choice: [1, 3]}":                    {2, 1},
		"{choice: [0, 100], min: 1, max: 3 }": {2, 1},
	} {
		drawn := tasksOf(t, grid(), "tasks: 50000\nlength: 1\ninput: "+value).Input
		s := stats.Describe(drawn)
		near(t, "mean of "+value, s.Mean, want[0], 0.02)
		near(t, "sd of "+value, s.SD, want[1], 0.04)
		if s.Min < 0 {
			t.Errorf("%s gave %v", value, s.Min)
		}
	}
}

func TestWholeNumbersAreEquallyLikely(t *testing.T) {
	counts := map[int32]float64{}
	for _, cores := range tasksOf(t, grid(), "{tasks: 40000, length: 1, cores: {uniform: [1, 4]}}").Cores {
		counts[cores]++
	}
	for cores := int32(1); cores <= 4; cores++ {
		near(t, "count", counts[cores], 10000, 0.04)
	}
}

func TestKeysDrawIndependently(t *testing.T) {
	few := tasksOf(t, grid(), "{tasks: 20, length: {uniform: [1, 9]}}")
	more := tasksOf(t, grid(), "{tasks: 40, length: {uniform: [1, 9]}, input: {uniform: [1, 9]}}")
	if !slices.Equal(few.Length, more.Length[:20]) {
		t.Error("more tasks, or another key, changed the first lengths")
	}
	if slices.Equal(more.Length, more.Input) {
		t.Error("two keys drew the same values")
	}
	reseeded := grid()
	reseeded.Seed = 2
	if slices.Equal(few.Length, tasksOf(t, reseeded, "{tasks: 20, length: {uniform: [1, 9]}}").Length) {
		t.Error("another seed drew the same values")
	}
}

func TestTasksAreDealtToUsersAndResources(t *testing.T) {
	s, err := apply(t, grid(), "{tasks: 6, length: 1, users: 3, resource: in-turn, priority: 2, kinds: [web]}")
	if err != nil {
		t.Fatal(err)
	}
	for i := range 6 {
		if s.Owner(i) != i%3 || s.Home(i) != i%2 || s.Priority(i) != 2 || s.Application.Tasks.Kind.At(i) != "web" {
			t.Errorf("task %d is %+v", i, s.Application.Tasks.Row(i))
		}
	}
}

func TestArrivalsOfferTheTargetLoad(t *testing.T) {
	ts := tasksOf(t, grid(), "{tasks: 50000, length: {exponential: 3000}, cores: 2, arrivals: {load: 0.8}}")
	near(t, "load", 2*stats.Mean(ts.Length)*50000/4000/ts.Submit[49999], 0.8, 0.02)
	gaps := make([]float64, ts.Len-1)
	for i := range gaps {
		gaps[i] = ts.Submit[i+1] - ts.Submit[i]
	}
	e := stats.Estimate(gaps)
	near(t, "the gaps' sd over their mean", e.SD/e.Mean, 1, 0.03)
	near(t, "span", tasksOf(t, grid(), "{tasks: 50000, length: 1, arrivals: {rate: 10}}").Submit[49999], 5000, 0.02)
}

func TestALoadIsOfAllTheInstancesThatCanBeRented(t *testing.T) {
	s := grid()
	s.Testbed.Resources[1].Rental.Limit = 4 // 10,000 MIPS in all
	ts := tasksOf(t, s, "{tasks: 50000, length: 3000, arrivals: {load: 0.8}}")
	near(t, "load", 3000.0*50000/10000/ts.Submit[49999], 0.8, 0.02)
}

func TestETCMatrices(t *testing.T) {
	for consistency, sortedEvery := range map[string]int{"consistent": 1, "semi-consistent": 2, "inconsistent": 0} {
		s, err := apply(t, scenario.Scenario{}, "{tasks: 2000, etc: {task_heterogeneity: low, consistency: "+consistency+"}}")
		if err != nil {
			t.Fatal(err)
		}
		if len(s.Testbed.Resources) != 16 || s.Testbed.Network != scenario.NoNetwork {
			t.Fatalf("the testbed is %+v", s.Testbed)
		}
		var all []float64
		sorted := map[int]bool{1: true, 2: true}
		for _, row := range s.Application.Tasks.Runtimes {
			for j, r := range row {
				all = append(all, r.Seconds)
				sorted[1] = sorted[1] && (j == 0 || row[j-1].Seconds <= r.Seconds)
				sorted[2] = sorted[2] && (j < 2 || j%2 == 1 || row[j-2].Seconds <= r.Seconds)
			}
		}
		near(t, "mean", stats.Mean(all), 50.5*500.5, 0.04)
		if sorted[1] != (sortedEvery == 1) || sorted[2] != (sortedEvery > 0) {
			t.Errorf("%s: sorted columns are %v", consistency, sorted)
		}
	}
}

func TestWorkflowsMeetTheirCCR(t *testing.T) {
	s, err := apply(t, grid(), "{tasks: 100, length: 4000, workflow: {layers: 5, parents: 2, ccr: 0.5}}")
	if err != nil {
		t.Fatal(err)
	}
	var bytes []float64
	for i := range 100 {
		if want := min(i/20, 1) * 2; len(s.Parents(i)) != want {
			t.Errorf("task %d has %d parents, want %d", i, len(s.Parents(i)), want)
		}
		for _, e := range s.Parents(i) {
			if bytes = append(bytes, e.Bytes); int(e.Task)/20 != i/20-1 {
				t.Errorf("task %d is after %d, which is not in the layer above", i, e.Task)
			}
		}
	}
	near(t, "an edge's mean seconds at 1 MB/s", stats.Mean(bytes)/1e6, 0.5*6, 1e-9) // a task takes 4000 MI at 667 MIPS
}

func TestCCRCountsEachInstanceOfARentedType(t *testing.T) {
	const text = "{tasks: 20, length: 4000, workflow: {ccr: 0.5}}"
	rented, owned := grid(), grid()
	rented.Testbed.Resources[1].Rental.Limit = 3
	rented.Testbed.Resources = append(rented.Testbed.Resources, scenario.Resource{Bandwidth: 1, Capacity: scenario.Some(1.0)})
	owned.Testbed.Resources = append(owned.Testbed.Resources, owned.Testbed.Resources[1], owned.Testbed.Resources[1])
	near(t, "bytes", tasksOf(t, rented, text).After[19][0].Bytes, tasksOf(t, owned, text).After[19][0].Bytes, 1e-12)
}

func TestSizeForetellsWhatIsDrawn(t *testing.T) {
	for _, text := range []string{
		"{tasks: 1000, etc: {}}",
		"{tasks: 400, length: 1, workflow: {parents: 8}, stream: {workflows: 5, rate: 1}}",
		"{rectangles: {windows: 7}}",
	} {
		g, s := specOf(t, text), grid()
		foretold := g.Size(&s)
		if err := g.Apply(&s); err != nil {
			t.Fatal(err)
		}
		near(t, text, float64(foretold), float64(new(generate.Spec).Size(&s)), 0.05)
	}
}

func specOf(t *testing.T, text string) *generate.Spec {
	t.Helper()
	var g generate.Spec
	root, err := tree.Parse("generate.yaml", text)
	if err = cmp.Or(err, formats.Decode(root, "", &g, nil)); err != nil {
		t.Fatal(err)
	}
	return &g
}

func TestStreamOfDrawnWorkflows(t *testing.T) {
	s, err := apply(t, grid(), "{tasks: 4, users: 2, length: {uniform: [1, 9]}, workflow: {}, stream: {workflows: 3000, load: 0.5}}")
	if err != nil {
		t.Fatal(err)
	}
	ts := &s.Application.Tasks
	near(t, "load", stats.Mean(ts.Length)*12000/4000/ts.Submit[11999], 0.5, 0.05)
	if last := ts.Row(7); last.ID != "w2/4" || last.Workflow != "w2" || last.User != "U1" || ts.User.At(4) != "U1" ||
		last.Submit != ts.Submit[4] || last.Length == ts.Length[3] || s.Parents(7)[0].Task/2 != 2 {
		t.Errorf("the second workflow ends with %+v", last)
	}
}

func TestStreamOfCopies(t *testing.T) {
	s := grid()
	s.Application.Tasks = scenario.TasksOf(
		scenario.Task{ID: "a", Length: 1, Workflow: "mosaic"},
		scenario.Task{ID: "b", Length: 2, Workflow: "mosaic", Submit: 1, After: []scenario.Dependency{{Task: "a", Bytes: 7}}})
	s.Application.Workflows = []scenario.Workflow{{Name: "mosaic"}}
	want := scenario.Task{ID: "w3/b", Length: 2, Workflow: "w3/mosaic", Submit: 21, After: []scenario.Dependency{{Task: "w3/a", Bytes: 7}}}
	if got := tasksOf(t, s, "stream: {workflows: 3, gap: 10}").Row(5); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestRandomTestbed(t *testing.T) {
	s, err := apply(t, scenario.Scenario{}, "testbed: {resources: 50, cores: {choice: [4, 8]}, speed: {uniform: [200, 300]}, bandwidth: 1 Gbit/s, policy: time}")
	if err != nil || len(s.Testbed.Resources) != 50 {
		t.Fatal(s, err)
	}
	for _, r := range s.Testbed.Resources {
		if speed := r.Machines[0].Speed; r.Cores()%4 != 0 || speed < 200 || speed > 300 || r.Bandwidth != 1e9 || !r.TimeShared() {
			t.Errorf("got %+v", r)
		}
	}
}

func TestEstimates(t *testing.T) {
	ts := tasksOf(t, grid(), "{tasks: 100, length: 10, estimate_factor: {uniform: [1, 3]}}")
	for i, e := range ts.Estimate {
		if !e.Given || e.Value < 10 || e.Value > 30 || ts.Length[i] != 10 {
			t.Errorf("task %d is %+v", i, ts.Row(i))
		}
	}
	ts = tasksOf(t, grid(), "{tasks: 1, etc: {}, estimate_factor: 2}")
	near(t, "the factor of a task with run times", ts.Estimate[0].Value/ts.Length[0], 2, 0)
}

// trace has two users, who each submit a task a day for four weeks and a bit. A length gives its day.
func trace() scenario.Scenario {
	s := grid()
	for day := range 30 {
		for _, user := range []string{"ann", "bob"} {
			s.Application.Tasks.Append(scenario.Task{User: user, Submit: 500 + float64(day)*week/7, Length: float64(1000 + day)})
		}
	}
	return s
}

func TestTraceIsCutIntoWeeks(t *testing.T) {
	s := trace()
	ts := tasksOf(t, s, "trace: {week: 2}")
	if first := ts.Row(0); ts.Len != 14 || first.ID != "15" || first.Submit != 0 || first.Length != 1007 {
		t.Errorf("got %d tasks from %+v", ts.Len, first)
	}
	firstDays := map[float64]bool{}
	for s.Seed = range 40 {
		firstDays[tasksOf(t, s, "trace: {weeks: 2}").Length[0]] = true
	}
	if !reflect.DeepEqual(firstDays, map[float64]bool{1000: true, 1007: true, 1014: true}) {
		t.Errorf("two random whole weeks began on the days %v", firstDays)
	}
	tasksOf(t, s, "{trace: {load: 0.5}, estimate_factor: 2, resource: random}")
	if !reflect.DeepEqual(s.Application, trace().Application) {
		t.Error("generating changed the original trace")
	}
}

func TestTraceIsResampledByUser(t *testing.T) {
	ts := tasksOf(t, trace(), "trace: {resample: true, weeks: 20}")
	if ts.Len != 20*14 || !slices.IsSorted(ts.Submit) {
		t.Fatalf("got %d tasks, submitted at %v", ts.Len, ts.Submit)
	}
	apart := false
	for i := range ts.Len {
		if day := int(ts.Length[i]) - 1000; day >= 28 || day%7 != int(ts.Submit.At(i)*7/week)%7 {
			t.Errorf("a task of day %d came at %v", day, ts.Submit.At(i))
		}
		apart = apart || ts.Length[i] != ts.Length[i^1]
	}
	if !apart {
		t.Error("both users always got the same week")
	}
}

func TestTraceLoadIsScaled(t *testing.T) {
	ts := tasksOf(t, trace(), "trace: {load: 0.9}")
	near(t, "load", stats.Mean(ts.Length)*60/4000/(ts.Submit[59]-ts.Submit[0]), 0.9, 1e-9)
	near(t, "first submit", tasksOf(t, trace(), "trace: {load_factor: 2}").Submit[0], 250, 0)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		on         scenario.Scenario
		text, want string
	}{
		{grid(), "{length: 5}", "generate.tasks: say how many"},
		{grid(), "{tasks: 5}", "generate.length: tasks need"},
		{grid(), "{tasks: 1e9, length: 5}", "limit of"},
		{grid(), "{tasks: 5, length: {uniform: [9, 1]}}", "generate.length: uniform takes two"},
		{grid(), "{tasks: 5, length: {uniform: [-1, 1]}}", "negative"},
		{grid(), "{tasks: 5, length: {uniform: [1, 2], exponential: 3}}", "exactly one"},
		{grid(), "{tasks: 5, length: {unifrom: [1, 2]}}", `nearest is "uniform"`},
		{grid(), "{tasks: 5, length: 1, arrivals: {load: 1, rate: 1}}", "exactly one"},
		{grid(), "{tasks: 5, store: 1, arrivals: {load: 1}}", "tasks that use them"},
		{grid(), "{tasks: 5, length: 1, resource: R7}", "unknown resource"},
		{grid(), "{testbed: {resources: 2}}", "testbed already"},
		{grid(), "{tasks: 1e7, etc: {}, length: 1}", "no effect"},
		{scenario.Scenario{}, "{tasks: 9, etc: {}, workflow: {ccr: 1}}", "transfers take no time"},
		{scenario.Scenario{}, "{testbed: {resources: 2, bandwidth: 0}}", "must be positive"},
		{trace(), "{tasks: 5, length: 1}", "already has tasks (60)"},
		{trace(), "stream: {workflows: 1e6, rate: 1}", "limit"},
		{grid(), "stream: {workflows: 2, rate: 1}", "needs tasks"},
		{trace(), "trace: {week: 6}", "ends in week 5"},
		{trace(), "trace: {resample: true, weeks: 1e9}", "limit"},
	} {
		if _, err := apply(t, c.on, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestDeadlinesAndBudgets(t *testing.T) {
	ts := tasksOf(t, grid(), "{tasks: 50, length: 10, deadline: {uniform: [1 min, 2 min]}, budget: 3}")
	for i := range ts.Len {
		if task := ts.Row(i); task.Deadline.Value < 60 || task.Deadline.Value > 120 || task.Budget != scenario.Some(3.0) {
			t.Errorf("task %d is %+v", i, task)
		}
	}
}
