package analysis

import (
	"math"

	"schedlab/experiment/metrics"
	"schedlab/experiment/stats"
)

// Comparison sets an algorithm against another on the same instances.
type Comparison struct {
	Difference stats.Interval `json:"difference"` // its values less the other's
	Relative   float64        `json:"relative"`   // the mean difference over the other's mean; 0 if that is 0
	Wins       int            `json:"wins"`
	Ties       int            `json:"ties"`
	Losses     int            `json:"losses"`
	Effect     float64        `json:"effect"`   // rank-biserial: 1 if it always wins, -1 if it always loses
	P          float64        `json:"p"`        // Wilcoxon's, two-sided
	Adjusted   float64        `json:"adjusted"` // by Holm, over the table that it stands in

	// Unequal is set if the two finished different tasks on some instance. They
	// are then not compared at all.
	Unequal bool `json:"unequal,omitempty"`

	// Constant is set if the two differ, and each has one value on all of several
	// samples. Those are copies of one case, so an Analysis gives 1 for P and Adjusted.
	Constant bool `json:"constant,omitempty"`
}

// Tested reports whether there was anything to compare.
func (c *Comparison) Tested() bool { return c.Difference.N > 0 }

// adjust corrects a family of tests for their number.
func adjust(family []*Comparison) {
	var tested []*Comparison
	var p []float64
	for _, c := range family {
		if c.Tested() {
			tested, p = append(tested, c), append(p, c.P)
		}
	}
	for i, adjusted := range stats.Holm(p) {
		tested[i].Adjusted = adjusted
	}
}

// contest is the algorithms' values on the same independent samples. Each list
// is by algorithm, and NaN stands for no value.
type contest struct {
	metric metrics.Metric
	values [][]float64
	work   [][]float64 // nil if it is known to be equal
	failed []bool
	known  map[[2]int]Comparison
}

func (x *analyser) newContest() *contest {
	k := len(x.Algorithms)
	return &contest{x.Metric, make([][]float64, k), make([][]float64, k), make([]bool, k), map[[2]int]Comparison{}}
}

// unequalWork reports whether two runs are unfair to compare on this metric.
func (c *contest) unequalWork(a, b float64) bool {
	return c.metric.EqualWork && a >= 0 && b >= 0 && a != b
}

func (c *contest) unequalPair(a, b int) bool {
	for i, work := range c.work[a] {
		if c.unequalWork(work, c.work[b][i]) {
			return true
		}
	}
	return false
}

// unequal reports whether any two algorithms did different work on any sample.
func (c *contest) unequal() bool {
	for i := range c.work[0] {
		seen := float64(metrics.FailedWork)
		for _, work := range c.work {
			if c.unequalWork(seen, work[i]) {
				return true
			}
			if work[i] >= 0 {
				seen = work[i]
			}
		}
	}
	return false
}

func (c *contest) compare(a, b int) Comparison {
	if known, ok := c.known[[2]int{a, b}]; ok {
		return known
	}
	result := Comparison{P: 1, Adjusted: 1, Unequal: c.unequalPair(a, b)}
	if a == b || result.Unequal {
		return result
	}
	differences, base := make([]float64, 0, len(c.values[a])), 0.0
	for i, own := range c.values[a] {
		other := c.values[b][i]
		switch d := own - other; {
		case math.IsNaN(d):
			continue
		case stats.Equal(own, other):
			result.Ties++
			own = other
		case c.metric.Gain(d) > 0:
			result.Wins++
		default:
			result.Losses++
		}
		differences, base = append(differences, own-other), base+other
	}
	result.Constant = len(differences) > 1 && result.Ties == 0 && !varies(c.values[a]) && !varies(c.values[b])
	test := stats.Wilcoxon(differences)
	result.Difference, result.P = stats.Estimate(differences), test.P
	if test.Plus != test.Minus { // so that no effect is 0, not -0
		result.Effect = c.metric.Gain(test.Effect())
	}
	if relative := result.Difference.Mean * float64(len(differences)) / math.Abs(base); math.Abs(relative) <= metrics.Largest {
		result.Relative = relative
	}
	c.known[[2]int{a, b}] = result
	return result
}

// varies reports whether any two of the values that there are differ.
func varies(values []float64) bool {
	first := math.NaN()
	for _, v := range values {
		if math.IsNaN(first) {
			first = v
		} else if !math.IsNaN(v) && !stats.Equal(v, first) {
			return true
		}
	}
	return false
}

// lead is how the algorithm with the best mean stands against the others.
type lead struct {
	best, next int
	margin     Comparison // against next, the closest on average
	weakest    Comparison // against the one that it beats least surely
}

// winner returns the leader if it beats every other algorithm, else -1. That
// needs each of its two-sided tests to pass, and so no correction among them.
func (l *lead) winner() int {
	if l.weakest.Tested() && l.weakest.Adjusted < stats.Alpha {
		return l.best
	}
	return -1
}

// lead finds the leader. An algorithm with failed runs cannot lead: its mean
// would be of the cases that it survived.
func (c *contest) lead() lead {
	l, bestMean := lead{best: -1}, math.Inf(-1)
	for j, values := range c.values {
		var sum, n float64
		for _, v := range values {
			if !math.IsNaN(v) {
				sum, n = sum+v, n+1
			}
		}
		if mean := c.metric.Gain(sum / n); !c.failed[j] && mean > bestMean {
			l.best, bestMean = j, mean
		}
	}
	if l.best < 0 {
		return l
	}
	for j := range c.values {
		versus := c.compare(l.best, j)
		if !versus.Tested() {
			continue
		}
		ahead := c.metric.Gain(versus.Difference.Mean)
		if !l.margin.Tested() || ahead < c.metric.Gain(l.margin.Difference.Mean) {
			l.next, l.margin = j, versus
		}
		if ahead <= 0 || versus.Effect <= 0 { // however sure, it is no win
			versus.P = 1
		}
		if !l.weakest.Tested() || versus.P > l.weakest.P {
			l.weakest = versus
		}
	}
	return l
}
