// Package analysis says which algorithm of an experiment wins: in figures, in
// tables and in one sentence.
package analysis

import (
	"math"
	"slices"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
	"schedlab/experiment/stats"
	"schedlab/fault"
)

// Analysis answers a Question. It holds no NaN or infinity, so it can be kept as JSON.
type Analysis struct {
	Metric     metrics.Metric    `json:"metric"`
	Axes       []experiment.Axis `json:"axes"`
	Algorithms []string          `json:"algorithms"`
	Baseline   int               `json:"baseline"`
	Runs       int               `json:"runs"`
	Finished   int               `json:"finished"` // failed ones included
	Failed     int               `json:"failed"`
	Verdict    string            `json:"verdict"` // who wins, in one sentence

	Points    []Point    `json:"points"`
	Crossings []Crossing `json:"crossings,omitempty"`
	Groups    []Group    `json:"groups,omitempty"`

	// Overall and Friedman take the experiment as a whole. Blocks names their
	// independent samples: "repetitions", "instances" or "seeds".
	Overall  []Standing     `json:"overall"` // by algorithm
	Friedman stats.Friedman `json:"friedman"`
	Blocks   string         `json:"blocks"`
	Constant bool           `json:"constant,omitempty"` // the blocks are copies of one case, so Friedman.P is 1
	Ratios   []float64      `json:"ratios"`             // where the profiles are sampled
}

// Point is the answer at one combination of swept values.
type Point struct {
	Label   string `json:"label"`
	At      []int  `json:"at"`                // its position on each axis
	Cells   []Cell `json:"cells"`             // by algorithm
	Winner  int    `json:"winner"`            // beats every other algorithm; -1 if none does
	Unequal bool   `json:"unequal,omitempty"` // the algorithms finished different tasks, so none wins

	lead lead
}

// Cell is one algorithm's repetitions at one point.
type Cell struct {
	stats.Sample
	Failed int        `json:"failed,omitempty"`
	Gap    float64    `json:"gap,omitempty"` // of makespan only: mean share by which it passes its lower bound
	Versus Comparison `json:"versus"`        // the baseline
}

// Standing is one algorithm over the whole experiment.
type Standing struct {
	Runs    int        `json:"runs"` // that Mean and Gap are of: those where the other algorithms have a value too
	Mean    float64    `json:"mean"`
	Rank    float64    `json:"rank"` // Friedman's; 1 is best, and 0 is unranked
	Gap     float64    `json:"gap,omitempty"`
	Failed  int        `json:"failed,omitempty"`
	Versus  Comparison `json:"versus"`  // the baseline
	Profile []float64  `json:"profile"` // share of its runs within each of Ratios of the best
}

// Of answers a question from the runs that have finished. The results must
// come from NewResults.
func Of(p *experiment.Plan, r *experiment.Results, q experiment.Question) (*Analysis, error) {
	if err := p.CheckQuestion(q); err != nil {
		return nil, err
	}
	if r.First != 0 || r.Count != p.Runs() {
		return nil, fault.New(fault.Internal, "the results are of %d runs, and the experiment has %d", r.Count, p.Runs())
	}
	q = p.Ask(q)
	a := &Analysis{
		Metric: metrics.Of(q.Metric), Axes: p.Axes, Algorithms: p.Algorithms,
		Baseline: slices.Index(p.Algorithms, q.Baseline), Runs: p.Runs(),
	}
	if q.Better != "" {
		a.Metric.Higher = q.Better == "higher"
	}
	x := &analyser{Analysis: a, plan: p, values: r.Values(q.Metric), work: r.Values(metrics.Work)}
	if a.HasGap() {
		x.bounds = r.Values("lower_bound")
	}
	x.analysePoints()
	x.analyseWhole()
	x.analyseGroups(r)
	x.findCrossings()
	a.Verdict = x.verdict()
	a.withholdTests()
	return a, nil
}

// withholdTests takes back the p-values of constant samples. Such a value says
// how often one case was run, and nothing of any other case.
func (a *Analysis) withholdTests() {
	withhold := func(c *Comparison) {
		if c.Constant {
			c.P, c.Adjusted = 1, 1
		}
	}
	for j := range a.Overall {
		withhold(&a.Overall[j].Versus)
		for i := range a.Points {
			withhold(&a.Points[i].Cells[j].Versus)
		}
	}
	if a.Constant {
		a.Friedman.ChiSquare, a.Friedman.P = 0, 1
	}
}

// HasGap reports whether the metric has a lower bound to be measured against.
func (a *Analysis) HasGap() bool { return a.Metric.Name == "makespan" }

// analyser fills in an Analysis from columns that are indexed by run.
type analyser struct {
	*Analysis
	plan                 *experiment.Plan
	values, work, bounds []float64

	lead    lead // over the whole experiment
	slacker int  // the algorithm that finished the fewest tasks where work was unequal; -1 if none did
}

func (x *analyser) analysePoints() {
	x.Points = make([]Point, x.plan.Points())
	var tests []*Comparison
	var leads []*Comparison
	for i := range x.Points {
		point := &x.Points[i]
		*point = x.analysePoint(i)
		for j := range point.Cells {
			tests = append(tests, &point.Cells[j].Versus)
		}
		leads = append(leads, &point.lead.weakest)
	}
	adjust(tests)
	adjust(leads)
	for i := range x.Points {
		x.Points[i].Winner = x.Points[i].lead.winner()
	}
}

func (x *analyser) analysePoint(i int) Point {
	k := len(x.Algorithms)
	point := Point{Label: x.plan.PointLabel(i), At: x.plan.Point(i), Cells: make([]Cell, k)}
	c := x.newContest()
	for j := range k {
		c.values[j], c.work[j] = x.repetitions(x.values, i, j), x.repetitions(x.work, i, j)
		cell := &point.Cells[j]
		for _, work := range c.work[j] {
			if !math.IsNaN(work) {
				x.Finished++
			}
			if work == metrics.FailedWork {
				cell.Failed++
			}
		}
		x.Failed += cell.Failed
		c.failed[j] = cell.Failed > 0
		cell.Sample = stats.Describe(slices.DeleteFunc(slices.Clone(c.values[j]), math.IsNaN))
		if x.bounds != nil {
			cell.Gap = meanGap(c.values[j], x.repetitions(x.bounds, i, j))
		}
	}
	for j := range point.Cells {
		point.Cells[j].Versus = c.compare(j, x.Baseline)
	}
	point.Unequal = c.unequal()
	if !point.Unequal {
		point.lead = c.lead()
	}
	return point
}

// repetitions copies from a column the values of one algorithm at one point.
func (x *analyser) repetitions(values []float64, point, algorithm int) []float64 {
	first, stride := x.plan.Index(experiment.Run{Point: point, Algorithm: algorithm}), x.plan.Index(experiment.Run{Repetition: 1})
	picked := make([]float64, x.plan.Repetitions)
	for i := range picked {
		picked[i] = values[first+i*stride]
	}
	return picked
}

func meanGap(makespans, bounds []float64) float64 {
	var sum, n float64
	for i, bound := range bounds {
		if bound > 0 && makespans[i] > 0 {
			sum += min(makespans[i]/bound, metrics.Largest) - 1
			n++
		}
	}
	return sum / max(n, 1)
}
