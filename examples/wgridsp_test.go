package examples

import (
	"bytes"
	"testing"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
)

func TestFigure10ShowsEachUsersQueries(t *testing.T) {
	e, err := Find("wgridsp/figure-10")
	if err != nil {
		t.Fatal(err)
	}
	if o := simulate(t, e); o.Summary.Done != 8 || len(o.Result.Queries) != 3*4 {
		t.Errorf("%d tasks were done, after %d queries", o.Summary.Done, len(o.Result.Queries))
	}
}

func TestFigure11Crosses(t *testing.T) {
	const random, timeOpt = 0, 1
	a := analysisOf(t, "wgridsp/figure-11")
	if len(a.Crossings) != 1 || a.Points[0].Winner != random || a.Points[len(a.Points)-1].Winner != timeOpt {
		t.Fatal(a.Verdict)
	}
	if at := a.Crossings[0].At; at < 15_000 || at > 21_000 {
		t.Errorf("the curves cross at %v, and the paper's page says near 18,000", at)
	}
}

// TestFigure11CrossesBecauseOfTheQueries takes away the time that queries cost.
func TestFigure11CrossesBecauseOfTheQueries(t *testing.T) {
	in := planOf(t, "wgridsp/figure-11").Inputs
	in.Text = bytes.Replace(in.Text, []byte("sweep:\n"), []byte("sweep:\n  testbed.network: [none]\n"), 1)
	p, err := experiment.Parse(in)
	if err != nil {
		t.Fatal(err)
	}
	r, err := p.RunAll(t.Context(), newRunner(t), 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	a, err := analysis.Of(p, r, experiment.Question{})
	if err != nil {
		t.Fatal(err)
	}
	for _, point := range a.Points {
		if point.Winner != 1 {
			t.Errorf("with free queries time-opt does not win at %s", point.Label)
		}
	}
}

func TestTimeOptSuffersLessFromTheNumberOfTasks(t *testing.T) {
	const lengths, longTasks = 10, 4 // from the fifth length, 25,000 MI, on
	timeOpt, random := analysisOf(t, "wgridsp/figure-12"), analysisOf(t, "wgridsp/figure-13")
	growth := func(a *analysis.Analysis, length int) float64 {
		return a.Points[2*lengths+length].Cells[0].Mean - a.Points[length].Cells[0].Mean
	}
	for length := longTasks; length < lengths; length++ {
		if own, other := growth(timeOpt, length), growth(random, length); own <= 0 || own >= other {
			t.Errorf("at %s, 40 more tasks cost time-opt %v s and random %v s", timeOpt.Points[length].Label, own, other)
		}
	}
}
