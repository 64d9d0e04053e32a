package result_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"schedlab/result"
	"schedlab/scenario"
)

// ranAs returns a run in which each task is done as given.
func ranAs(t *testing.T, s scenario.Scenario, rows ...result.Task) (*scenario.Resolved, *result.Result) {
	t.Helper()
	resolved, err := s.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	r := &result.Result{Tasks: rows}
	for range rows {
		r.Status = append(r.Status, result.Done)
	}
	return resolved, r
}

func withCores(counts ...int) scenario.Testbed {
	var testbed scenario.Testbed
	for _, n := range counts {
		testbed.Resources = append(testbed.Resources, scenario.Resource{Machines: []scenario.Machine{{Cores: n, Speed: 1}}})
	}
	return testbed
}

func TestPapersFiguresByPencil(t *testing.T) {
	s := scenario.Scenario{Brokers: scenario.PerResource, Testbed: withCores(2, 2)}
	s.Testbed.Resources[0].Capacity, s.Testbed.Resources[1].Capacity = scenario.Some(10.0), scenario.Some(40.0)
	s.Application.Tasks = scenario.TasksOf(
		scenario.Task{Length: 1, Cores: 2, Resource: "R0"}, scenario.Task{Length: 1, Resource: "R0"},
		scenario.Task{Store: 10, Resource: "R0"}, scenario.Task{Store: 20, Resource: "R0"})
	resolved, r := ranAs(t, s, result.Task{End: 6}, result.Task{End: 4, Resource: 1}, result.Task{}, result.Task{Resource: 1})
	if got := result.Efficiency(resolved, r); !math.IsNaN(got) {
		t.Errorf("without windows or data sets, efficiency is %v", got)
	}
	if got := result.SuccessRate(resolved, r); math.IsNaN(got) {
		t.Error("peers have no success rate")
	}
	r.Loading, r.Records.Metrics = []float64{2}, []result.Metric{{Name: result.WindowMetric, Value: 5}}
	if got := result.SuccessRate(resolved, r); !math.IsNaN(got) {
		t.Errorf("sites that pack windows have the success rate %v", got)
	}
	r.Traffic = []result.Traffic{{Messages: 1, Bytes: 32}, {Messages: 2, Bytes: 90}}
	for name, c := range map[string][2]float64{
		"efficiency":      {result.Efficiency(resolved, r), 16.0 / 40},
		"net efficiency":  {result.NetEfficiency(resolved, r), 12.0 / 40},
		"storage balance": {result.StorageBalance(resolved, r), 1.5 * 1.5 / (2 * 1.25)},
		"load dispersion": {result.LoadDispersion(resolved, r), 0.5}, // of 1 and 1/3
		"messages":        {result.Messages(resolved, r), 3},
		"bytes":           {result.MessageBytes(resolved, r), 122},
	} {
		if !(math.Abs(c[0]-c[1]) < 1e-12) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

// succeeded is the definition, for a run in which only even resources have the label.
func succeeded(s *scenario.Resolved, r *result.Result, i int) bool {
	task, ts := r.Tasks[i], &s.Application.Tasks
	loads := make([]float64, len(s.Testbed.Resources))
	for j, other := range r.Tasks {
		if (other.Assigned < task.Submit || other.Assigned == task.Submit && j < i) && task.Submit < other.End {
			loads[other.Resource] += float64(ts.Width(j))
		}
	}
	if o := r.Outages[0]; o.From <= task.Submit && task.Submit < o.To {
		loads[o.Resource] = math.Inf(1)
	}
	own := loads[task.Resource] / float64(s.Testbed.Resources[task.Resource].Cores())
	for k, load := range loads {
		cores := s.Testbed.Resources[k].Cores()
		if cores >= ts.Width(i) && (k%2 == 0 || ts.Requires.At(i) == nil) && load/float64(cores) < own {
			return false
		}
	}
	return true
}

func TestSuccessRateAgreesWithItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		s := scenario.Scenario{Brokers: scenario.PerResource, Testbed: withCores(1, 2, 2, 2, 2, 1, 2)}
		for k := 0; k < 7; k += 2 {
			s.Testbed.Resources[k].Machines[0].Labels = []string{"gpu"}
		}
		rows := make([]result.Task, 40)
		for i := range rows {
			s.Application.Tasks.Append(scenario.Task{Length: 1, Cores: 1 + rng.IntN(2), Resource: "R0", Requires: [][]string{nil, {"gpu"}}[rng.IntN(2)]})
			submit := float64(rng.IntN(15))
			assigned := submit + float64(rng.IntN(2))
			rows[i] = result.Task{Submit: submit, Assigned: assigned, End: assigned + float64(rng.IntN(8)), Resource: rng.Int32N(7)}
		}
		resolved, r := ranAs(t, s, rows...)
		r.Outages = []result.Outage{{From: 3, To: 9, Resource: rng.Int32N(7)}}
		want := 0.0
		for i := range rows {
			if succeeded(resolved, r, i) {
				want++
			}
		}
		if got := result.SuccessRate(resolved, r); got != want/40 {
			t.Fatalf("got %v, want %v for %+v", got, want/40, rows)
		}
	}
}
