package charts

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/formats"
	"schedlab/plugins"
	"schedlab/result"
	"schedlab/scenario"
)

func TestMain(m *testing.M) {
	plugins.Main()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func idsOf(figures []Figure) string {
	var ids []string
	for _, f := range figures {
		ids = append(ids, f.ID)
	}
	return strings.Join(ids, " ")
}

// dataOf returns the data of a series of the figure that has an id.
func dataOf[T any](t *testing.T, figures []Figure, id string, series int) (data []T) {
	t.Helper()
	var option struct {
		Series []struct{ Data json.RawMessage }
	}
	at := slices.IndexFunc(figures, func(f Figure) bool { return f.ID == id })
	if at < 0 || json.Unmarshal(figures[at].Option, &option) != nil || json.Unmarshal(option.Series[series].Data, &data) != nil {
		t.Fatalf("no such data in %s of %s", id, idsOf(figures))
	}
	return data
}

func answer(t *testing.T, design string, runs func(all int) int) (*analysis.Analysis, []Figure) {
	t.Helper()
	plan := must(experiment.Parse(experiment.Inputs{Text: []byte(`
testbed: {resources: [{price: 1, machines: [{speed: 100}]}, {price: 2, machines: [{speed: 300}]}]}
generate: {tasks: 9, length: {uniform: [100, 900]}}
repetitions: 4
` + design)}))
	runner := plugins.NewRunner(plugins.Options{})
	defer runner.Close()
	results := plan.NewResults()
	if err := results.Add(must(plan.Run(t.Context(), runner, 0, runs(plan.Runs())))); err != nil {
		t.Fatal(err)
	}
	a, figures, err := Answer(plan, results, experiment.Question{})
	if err != nil {
		t.Fatal(err)
	}
	return a, figures
}

func TestEachDesignGetsItsFigures(t *testing.T) {
	const two = "algorithms: [random, round-robin]\n"
	for design, want := range map[string]string{
		two + "by: [user]\nmetric: mean_wait":   "means by-user-1 spread profile",
		two:                                     "means spread profile trade-off",
		two + "sweep: {generate.tasks: [9, 3]}": "means spread profile trade-off",
		two + "sweep: {brokers: [central, per-user]}":                                   "means spread profile trade-off",
		two + "sweep: {generate.tasks: [2, 3, 4], generate.length.times: [1, 2]}":       "means-1 means-2 heat-1 heat-2 spread profile trade-off",
		"algorithms: [random]\nsweep: {generate.tasks: [2, 3], generate.input: [1, 2]}": "means heat-1 spread trade-off",
	} {
		if _, figures := answer(t, design, func(all int) int { return all }); idsOf(figures) != want {
			t.Errorf("%s\nhas %s, want %s", design, idsOf(figures), want)
		}
		_, early := answer(t, design, func(int) int { return 1 })
		if len(early) == 0 || slices.ContainsFunc(early, func(f Figure) bool { return !json.Valid(f.Option) }) {
			t.Errorf("after one run, %s\nhas %+v", design, early)
		}
	}
}

func TestCurvesAreTheMeansInOrderAndLeadToTheirRuns(t *testing.T) {
	a, figures := answer(t, "algorithms: [random, round-robin]\nsweep: {generate.tasks: [9, 3]}", func(all int) int { return all })
	nine, three := a.Points[0].Cells[1], a.Points[1].Cells[1]
	if got, want := dataOf[xy](t, figures, "means", 2), []xy{{3, three.Mean}, {9, nine.Mean}}; !slices.Equal(got, want) {
		t.Errorf("the line is %v, want %v", got, want)
	}
	if got, want := dataOf[xy](t, figures, "means", 3), []xy{{3, three.High}, {9, nine.High}, {9, nine.Low}, {3, three.Low}}; !slices.Equal(got, want) {
		t.Errorf("the band is %v, want %v", got, want)
	}
	if cell := *figures[0].Marks[2][0].Cell; cell != (Cell{Point: 1, Algorithm: 1}) {
		t.Errorf("the first mark leads to %+v", cell)
	}
}

func TestMeansWithoutIntervalsAreBars(t *testing.T) {
	const design = "algorithms: [random, round-robin]"
	a, figures := answer(t, design, func(int) int { return 2 })
	mean := a.Points[0].Cells[0].Mean
	if got := dataOf[struct{ Value box }](t, figures, "means", 0)[0].Value; got != (box{0, 0, mean, mean, mean}) || strings.Contains(figures[0].Caption, "95%") {
		t.Errorf("one run of %v is drawn as %v: %s", mean, got, figures[0].Caption)
	}
	a, figures = answer(t, design, func(all int) int { return all })
	if got := dataOf[struct{ Value box }](t, figures, "means", 0)[0].Value; got[0] != a.Points[0].Cells[0].Low || !strings.Contains(figures[0].Caption, "95%") {
		t.Errorf("four runs are drawn as %v: %s", got, figures[0].Caption)
	}
}

func read(text string) *scenario.Scenario {
	return &must(formats.Read("", strings.NewReader(text), nil)).Scenario
}

func TestTimelinesAddUpToTheSummary(t *testing.T) {
	runner := plugins.NewRunner(plugins.Options{})
	defer runner.Close()
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		s := read(`{testbed: {network: none, resources: [{machines: [{cores: 3, speed: 1}]}, {policy: time, machines: [{cores: 2, speed: 2}]}]}, algorithm: random}`)
		for range 50 {
			s.Application.Tasks.Append(scenario.Task{Submit: 100 * rng.Float64(), Length: 20 * rng.Float64(), Cores: 1 + rng.IntN(2)})
		}
		resolved := must(s.Resolve())
		run := must(experiment.Simulate(t.Context(), runner, resolved, s.Algorithm))
		figures, sum := OfRun(resolved, run.Result), run.Summary
		// The mean queue is Little's law.
		for id, want := range map[string]float64{"utilisation": 100 * sum.Utilisation, "queue": sum.MeanWait * 50 / sum.Makespan} {
			mean := 0.0
			for _, point := range dataOf[xy](t, figures, id, 0)[:slots] {
				mean += point[1] / slots
			}
			if math.Abs(mean-want) > 1e-6 {
				t.Errorf("seed %d: the mean of %s is %g, want %g", seed, id, mean, want)
			}
		}
	}
}

func TestAHistogramCountsEachValueOnceInItsClass(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		scale, spread := math.Pow(10, 40*rng.Float64()-20), math.Pow(10, 6*rng.Float64()-5)
		values := make([]float64, 50)
		for i := range values {
			values[i] = scale * math.Exp(spread*rng.NormFloat64()) * float64(min(rng.IntN(200), 1))
		}
		tops, total := binTops(values), 0
		for _, n := range dataOf[int](t, histogram(Figure{ID: "h"}, "x", values), "h", 0) {
			total += n
		}
		if total != len(values) || len(tops) > 20 || !slices.IsSorted(tops) || tops[len(tops)-1] < slices.Max(values)*(1-1e-12) {
			t.Fatalf("%v has the classes %v", values, tops)
		}
	}
}

func TestTheCriticalPathIsTheHeaviestChain(t *testing.T) {
	figures := OfWorkload(&read(`application: {tasks: [
		{id: end, length: 1, after: [heavy, light2]}, {id: start, length: 2}, {id: alone, length: 12},
		{id: heavy, length: 10, after: [start]}, {id: light1, length: 4, after: [start]}, {id: light2, length: 5, after: [light1]}]}`).Application)
	var path []string
	for _, n := range dataOf[node](t, figures, "workflow", 0) {
		if n.Symbol == "diamond" {
			path = append(path, n.Name)
		}
	}
	if !slices.Equal(path, []string{"start", "heavy", "end"}) || !strings.Contains(figures[0].Caption, "3 tasks and 13 MI") {
		t.Errorf("the path is %v: %s", path, figures[0].Caption)
	}
}

func TestALongSeriesKeepsItsPeak(t *testing.T) {
	series := result.Series{X: make([]float64, 100_000), Y: make([]float64, 100_000)}
	series.X[54_321], series.Y[54_321] = 7, 9
	if kept := outline(series); len(kept) > maxMarks+2 || !slices.Contains(kept, xy{7, 9}) {
		t.Errorf("%d points are kept, without the peak", len(kept))
	}
}
