package analysis

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
	"schedlab/result"
)

// fake is a run's makespan and work; a run that has not finished has NaN for both.
type fake func(r experiment.Run) (makespan, work float64)

// The work of a run that did all of its ten tasks, of one that did nine, and of one that did ten others.
var (
	allDone    = workOf(10, 0)
	nineDone   = workOf(9, 1)
	othersDone = workOf(10, 1)
)

func workOf(done, rejected int) float64 {
	status := slices.Concat(slices.Repeat([]result.Status{result.Done}, done), slices.Repeat([]result.Status{result.Rejected}, rejected))
	return metrics.WorkOf(&result.Result{Status: status})
}

// faked returns a plan over an axis x = 10, 20 and so on, with made-up results.
func faked(algorithms []string, points, repetitions int, of fake) (*experiment.Plan, *experiment.Results) {
	p := &experiment.Plan{Algorithms: algorithms, Repetitions: repetitions}
	if points > 1 {
		p.Axes = []experiment.Axis{{Key: "x"}}
		for i := range points {
			p.Axes[0].Labels = append(p.Axes[0].Labels, fmt.Sprint(10*(i+1)))
			p.Axes[0].Numbers = append(p.Axes[0].Numbers, float64(10*(i+1)))
		}
	}
	b := &experiment.Results{Count: p.Runs()}
	for _, name := range []string{"makespan", "rejected", "lower_bound", metrics.Work, "late"} {
		b.Columns = append(b.Columns, experiment.Column{Name: name, Values: make([]float64, p.Runs())})
	}
	for run := range p.Runs() {
		makespan, work := of(p.Locate(run))
		for _, c := range b.Columns {
			c.Values[run] = math.NaN()
		}
		if b.Columns[3].Values[run] = work; work >= 0 {
			b.Columns[0].Values[run], b.Columns[1].Values[run], b.Columns[2].Values[run] = makespan, float64(10-metrics.TasksDone(work)), 50
			b.Columns[4].Values[run] = makespan
		}
	}
	r := p.NewResults()
	if err := r.Add(b); err != nil {
		panic(err)
	}
	return p, r
}

func analyse(t *testing.T, p *experiment.Plan, r *experiment.Results, q experiment.Question) *Analysis {
	t.Helper()
	a, err := Of(p, r, q)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := json.Marshal(a); err != nil {
		t.Fatalf("the analysis is not fit for JSON: %v", err)
	}
	for _, table := range a.Tables() {
		for _, row := range table.Rows {
			if len(row) != len(table.Header) {
				t.Fatalf("table %s has the row %v under %v", table.Name, row, table.Header)
			}
		}
	}
	return a
}

// drawn scales a run's values, as a workload that is drawn anew for each repetition would.
func drawn(r experiment.Run) float64 { return float64(1 + r.Repetition%3) }

func TestCopiesOfOneCaseHaveNoPValue(t *testing.T) {
	for _, random := range []bool{false, true} {
		p, r := faked([]string{"a", "b", "c"}, 2, 30, func(r experiment.Run) (float64, float64) {
			if random && r.Algorithm == 2 {
				return 10 * drawn(r), allDone
			}
			return 100 - 20*float64(r.Algorithm), allDone
		})
		a := analyse(t, p, r, experiment.Question{})
		for _, v := range []Comparison{a.Points[1].Cells[1].Versus, a.Overall[1].Versus} {
			if !v.Constant || v.P != 1 || v.Adjusted != 1 || v.Difference.Mean != -20 {
				t.Errorf("two fixed algorithms compare as %+v", v)
			}
		}
		overall := a.overall()
		if b := overall.Rows[1]; b[slices.Index(overall.Header, "p (Holm)")].Text != "" || b[len(b)-1].Text != "one case" {
			t.Errorf("b's row is %v", b)
		}
		if (a.Overall[2].Versus.Adjusted < 0.05) != random || (a.Friedman.P < 0.05) != random || strings.Contains(overall.Title, "Friedman") != random {
			t.Errorf("with c random: %v, it stands at %+v under %q", random, a.Overall[2].Versus, overall.Title)
		}
	}
}

func TestPointsAreSamplesOnlyIfTheirWorkloadsAreIndependent(t *testing.T) {
	for key, want := range map[string]string{"seed": "8 seeds", "application": "8 instances", "instance": "8 instances", "generate.tasks": "1 repetitions"} {
		p, r := faked([]string{"a", "b"}, 8, 1, func(r experiment.Run) (float64, float64) { return float64(100 + r.Point - r.Algorithm), allDone })
		p.Axes[0].Key = key
		a := analyse(t, p, r, experiment.Question{})
		if got := fmt.Sprint(a.Friedman.Blocks, " ", a.Blocks); got != want || strings.Contains(a.Verdict, "b wins") != (a.Friedman.Blocks == 8) {
			t.Errorf("a sweep of %s has %s, want %s. %s", key, got, want, a.Verdict)
		}
	}
}

func TestVerdicts(t *testing.T) {
	two, three := []string{"a", "b"}, []string{"a", "b", "c"}
	byAlgorithm := func(makespans ...float64) fake {
		return func(r experiment.Run) (float64, float64) { return makespans[r.Algorithm] * drawn(r), allDone }
	}
	fixed := func(r experiment.Run) (float64, float64) { return 100 - 20*float64(r.Algorithm), allDone }
	// except changes the work of the last algorithm's runs that match.
	except := func(work float64, match func(experiment.Run) bool) fake {
		return func(r experiment.Run) (float64, float64) {
			if r.Algorithm == 1 && match(r) {
				return 80 * drawn(r), work
			}
			return byAlgorithm(100, 80)(r)
		}
	}
	always := func(experiment.Run) bool { return true }
	for _, c := range []struct {
		algorithms          []string
		points, repetitions int
		metric              string
		of                  fake
		want                string
	}{
		{two, 1, 10, "", byAlgorithm(100, 80), "On makespan, b wins, by 20% over a."},
		{three, 1, 10, "", byAlgorithm(100, 45, 50), "On makespan, b wins, by 10% over c, the next best."},
		{two, 3, 10, "", byAlgorithm(100, 80), "On makespan, b wins at every point (by 20%)."},
		{two, 1, 5, "", byAlgorithm(100, 80), "On makespan, the data cannot tell a winner: b leads a by 20%, but over 5 repetitions that may be chance."},
		{two, 8, 1, "", byAlgorithm(100, 80), "On makespan, the data cannot tell a winner: b leads a by 20%, but over 1 repetition that may be chance."},
		{two, 1, 10, "", fixed, "On makespan, b wins, by 20% over a; the repetitions gave the same values, so they are one case and have no p-value."},
		{three, 2, 10, "", byAlgorithm(100, 80, 80), "On makespan, b and c tie; b does beat a, by 20%."},
		{two, 1, 10, "", byAlgorithm(0.3, math.Nextafter(0.3, 1)), "On makespan, a and b tie."},
		{two, 1, 10, "", byAlgorithm(0, 0), "On makespan, a and b tie."},
		{two[:1], 1, 3, "", byAlgorithm(7), "On makespan, a averages 14 s, with no other algorithm to compare."},
		{two, 4, 12, "", func(r experiment.Run) (float64, float64) {
			return []float64{100, 125 - 20*float64(r.Point)}[r.Algorithm] * drawn(r), allDone
		},
			"On makespan, a wins at 2 of 4 points (by 4.8% to 20%) and b wins at 2 of 4 points (by 15% to 35%); the curves cross near x = 22.5."},
		{two, 1, 10, "", except(nineDone, func(r experiment.Run) bool { return r.Repetition == 3 }),
			"On makespan, there is no winner, because the work was unequal: b finished fewer tasks."},
		{two, 1, 10, "", except(othersDone, always),
			"On makespan, there is no winner, because the work was unequal: the algorithms finished different tasks."},
		{two, 2, 10, "", except(nineDone, func(r experiment.Run) bool { return r.Point == 1 }),
			"On makespan, b wins at 1 of 2 points (by 20%); at 1 point none wins, because the work was unequal: b finished fewer tasks."},
		{two, 1, 10, "late", byAlgorithm(100, 80), "On late, b wins, by 20% over a."},
		{two, 1, 10, "late", except(nineDone, always),
			"On late, b wins, by 20% over a; b finished fewer tasks, and an unfinished task is never late, so compare success_share too."},
		{two, 1, 10, "rejected", except(nineDone, always),
			"On rejected, a wins, by 100% over b; the repetitions gave the same values, so they are one case and have no p-value."},
		{two, 1, 20, "", except(metrics.FailedWork, func(r experiment.Run) bool { return r.Repetition == 3 }),
			"On makespan, the data cannot tell a winner from 19 repetitions; 1 run of b failed."},
		{two, 1, 10, "", except(metrics.FailedWork, always),
			"On makespan, no algorithm that never failed has another to be compared with; 10 runs of b failed."},
		{two, 1, 20, "", except(math.NaN(), func(r experiment.Run) bool { return r.Repetition > 9 }), "So far, on makespan, b wins, by 20% over a."},
		{two, 2, 2, "", func(experiment.Run) (float64, float64) { return 0, math.NaN() }, "No run has finished yet."},
		{two, 2, 2, "", func(experiment.Run) (float64, float64) { return 0, metrics.FailedWork }, "Every run that finished has failed."},
		{two, 2, 2, "hops", byAlgorithm(1, 2), "No run has a value for hops."},
	} {
		p, r := faked(c.algorithms, c.points, c.repetitions, c.of)
		if got := analyse(t, p, r, experiment.Question{Metric: c.metric}).Verdict; got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestFiguresOfAnAnalysis(t *testing.T) {
	makespans := [][]float64{{100, 100, 100, 100}, {50, 100, 200, 90}}
	p, r := faked([]string{"a", "b"}, 1, 4, func(r experiment.Run) (float64, float64) { return makespans[r.Algorithm][r.Repetition], allDone })
	a := analyse(t, p, r, experiment.Question{})
	cell, b := a.Points[0].Cells[1], a.Overall[1]
	v := cell.Versus
	if cell.Mean != 110 || cell.Median != 95 || math.Abs(cell.Gap-1.2) > 1e-12 {
		t.Errorf("the cell is %+v", cell)
	}
	if v.Wins != 2 || v.Ties != 1 || v.Losses != 1 || v.Difference.Mean != 10 || v.Relative != 0.1 || v.Effect != 0 || v.P != 1 {
		t.Errorf("the comparison is %+v", v)
	}
	if b.Rank != 5.5/4 || b.Profile[0] != 0.75 || b.Profile[profileSteps] != 1 || a.Overall[0].Profile[0] != 0.5 || a.Ratios[profileSteps] != 2 {
		t.Errorf("b stands at %+v, at the ratios %v", b, a.Ratios)
	}
	turned := analyse(t, p, r, experiment.Question{Baseline: "b", Better: "higher"}).Points[0].Cells[0].Versus
	if turned.Wins != 2 || turned.Losses != 1 || turned.Difference.Mean != -10 {
		t.Errorf("a against b, with higher better, is %+v", turned)
	}
	if _, err := Of(p, r, experiment.Question{Baseline: "bb"}); err == nil || !strings.Contains(err.Error(), `nearest is "b"`) {
		t.Errorf("an unknown baseline gave %v", err)
	}
}

func TestChanceRarelyWinsAnywhere(t *testing.T) {
	const trials = 300
	rng, claims := rand.New(rand.NewPCG(3, 3)), 0
	for range trials {
		p, r := faked([]string{"a", "b", "c"}, 10, 15, func(experiment.Run) (float64, float64) { return 100 + rng.NormFloat64(), allDone })
		if strings.Contains(analyse(t, p, r, experiment.Question{}).Verdict, " wins") {
			claims++
		}
	}
	if claims > trials/20 {
		t.Errorf("equal algorithms had a winner in %d of %d experiments", claims, trials)
	}
}

func TestAnyMixOfRunsCanBeAnalysed(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		works := []float64{allDone, allDone, allDone, math.NaN(), metrics.FailedWork, 3}[:1+rng.IntN(6)]
		p, r := faked([]string{"a", "b", "c"}[:1+rng.IntN(3)], 1+rng.IntN(3), 1+rng.IntN(8), func(experiment.Run) (float64, float64) {
			return []float64{0, 1, -2, 1e-300, 1e100}[rng.IntN(5)], works[rng.IntN(len(works))]
		})
		a := analyse(t, p, r, experiment.Question{})
		needed := p.NewResults()
		for _, name := range p.Needs(experiment.Question{}) {
			if err := needed.Add(&experiment.Results{Count: r.Count, Columns: []experiment.Column{experiment.ColumnOf(name, experiment.Column{Name: name, Values: r.Values(name)}.Bytes())}}); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(a, analyse(t, p, needed, experiment.Question{})) || strings.Contains(a.Verdict, "NaN") {
			t.Fatalf("the columns that Needs lists give another analysis, or this is no verdict: %s", a.Verdict)
		}
	}
}

func BenchmarkAnalyse1M(b *testing.B) {
	for _, shape := range [][3]int{{2, 1, 500_000}, {2, 10, 50_000}, {10, 100, 1000}, {2, 100_000, 5}} {
		b.Run(fmt.Sprintf("%dx%dx%d", shape[0], shape[1], shape[2]), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 1))
			p, r := faked(strings.Split("abcdefghij"[:shape[0]], ""), shape[1], shape[2], func(r experiment.Run) (float64, float64) {
				return 100 - float64(r.Algorithm) + rng.NormFloat64(), allDone
			})
			for b.Loop() {
				if _, err := Of(p, r, experiment.Question{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestFailingOnHardPointsDoesNotLowerAnOverallMean(t *testing.T) {
	// b is 10 s slower wherever it finishes, and fails at the long second point.
	p, r := faked([]string{"a", "b"}, 2, 4, func(r experiment.Run) (float64, float64) {
		if r.Algorithm == 1 && r.Point == 1 {
			return 0, metrics.FailedWork
		}
		return float64(100 + 900*r.Point + 10*r.Algorithm), allDone
	})
	overall := analyse(t, p, r, experiment.Question{}).Overall
	a, b := overall[0], overall[1]
	if a.Mean != 100 || b.Mean != 110 || a.Gap != 1 || a.Runs != 4 || b.Failed != 4 || b.Versus.Difference.Mean != b.Mean-a.Mean {
		t.Errorf("a = %+v\nb = %+v", a, b)
	}
}
