package analysis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
	"schedlab/experiment/stats"
)

// profileSteps is the number of intervals in a performance profile.
const profileSteps = 100

// analyseWhole compares the algorithms over all points together.
func (x *analyser) analyseWhole() {
	k := len(x.Algorithms)
	x.Overall, x.slacker = make([]Standing, k), -1
	var live []int // the algorithms that have any value
	for j := range x.Overall {
		for i := range x.Points {
			x.Overall[j].Failed += x.Points[i].Cells[j].Failed
		}
		if slices.ContainsFunc(x.Points, func(p Point) bool { return p.Cells[j].N > 0 }) {
			live = append(live, j)
		}
	}
	common := x.commonInstances(live)
	for _, j := range live {
		x.sumUp(j, common)
	}
	x.drawProfiles()
	x.findSlacker()

	c, unequal := x.blocks(live, common), slices.ContainsFunc(x.Points, func(p Point) bool { return p.Unequal })
	var tests []*Comparison
	for j := range x.Overall {
		versus := &x.Overall[j].Versus
		*versus, tests = c.compare(j, x.Baseline), append(tests, versus)
		if slices.ContainsFunc(x.Points, func(p Point) bool { return p.Cells[j].Versus.Unequal }) {
			*versus = Comparison{P: 1, Adjusted: 1, Unequal: true}
		}
	}
	adjust(tests)
	x.Friedman = stats.Rank(nil)
	if !unequal {
		x.lead = c.lead()
		adjust([]*Comparison{&x.lead.weakest})
		x.rank(c, live)
	}
}

// commonInstances lists the instances on which every live algorithm has a value.
// Only these count overall, or an algorithm would Gain by failing on the hard ones.
func (x *analyser) commonInstances(live []int) (common []int) {
	k := len(x.Algorithms)
	for instance := range x.Runs / k {
		if !slices.ContainsFunc(live, func(j int) bool { return math.IsNaN(x.values[instance*k+j]) }) {
			common = append(common, instance)
		}
	}
	return common
}

// sumUp gives an algorithm its means over some instances.
func (x *analyser) sumUp(algorithm int, instances []int) {
	pick := func(column []float64) []float64 {
		picked := make([]float64, len(instances))
		for i, instance := range instances {
			picked[i] = column[instance*len(x.Algorithms)+algorithm]
		}
		return picked
	}
	s, values := &x.Overall[algorithm], pick(x.values)
	s.Runs = len(values)
	for i, v := range values {
		s.Mean += (v - s.Mean) / float64(i+1)
	}
	if x.bounds != nil {
		s.Gap = meanGap(values, pick(x.bounds))
	}
}

// blocking chooses the independent samples. All points of a repetition draw
// from the same seed, so they are one sample, unless they have other files of
// tasks or other seeds.
func (x *analyser) blocking() (blocks int, blockOf func(point, repetition int) int) {
	swept := map[string]string{"application": "instances", "application.tasks": "instances", "seed": "seeds"}
	for i, axis := range x.Axes {
		if axis.Key == experiment.InstanceAxis || x.plan.Repetitions == 1 && swept[axis.Key] != "" {
			x.Blocks = cmp.Or(swept[axis.Key], "instances")
			return len(axis.Labels), func(point, _ int) int { return x.Points[point].At[i] }
		}
	}
	x.Blocks = "repetitions"
	return x.plan.Repetitions, func(_, repetition int) int { return repetition }
}

// blocks averages each block over its common instances.
func (x *analyser) blocks(live, common []int) *contest {
	n, blockOf := x.blocking()
	k, c, counts := len(x.Algorithms), x.newContest(), make([]float64, n)
	for j := range c.values {
		c.values[j], c.failed[j] = slices.Repeat([]float64{math.NaN()}, n), x.Overall[j].Failed > 0
	}
	for _, j := range live {
		clear(c.values[j])
	}
	for _, instance := range common {
		values := x.values[instance*k:][:k]
		block := blockOf(instance%len(x.Points), instance/len(x.Points))
		counts[block]++
		for _, j := range live {
			c.values[j][block] += values[j]
		}
	}
	for _, j := range live {
		for block, count := range counts {
			c.values[j][block] /= count // NaN for an empty block
		}
	}
	return c
}

func (x *analyser) rank(c *contest, live []int) {
	losses := make([][]float64, len(live))
	for i, j := range live {
		losses[i] = slices.DeleteFunc(slices.Clone(c.values[j]), math.IsNaN)
		for block, v := range losses[i] {
			losses[i][block] = -x.Metric.Gain(v)
		}
	}
	x.Friedman = stats.Rank(losses)
	x.Constant = x.Friedman.Blocks > 1 && !slices.ContainsFunc(losses, varies)
	ranks := make([]float64, len(x.Algorithms))
	for i, j := range live {
		ranks[j], x.Overall[j].Rank = x.Friedman.Ranks[i], x.Friedman.Ranks[i]
	}
	x.Friedman.Ranks = ranks
}

// findSlacker finds who left the most tasks undone where that flatters the metric.
func (x *analyser) findSlacker() {
	k := len(x.Algorithms)
	undone := make([]int, k)
	for instance := range x.Runs / k {
		if !x.Points[instance%len(x.Points)].Unequal && !x.Metric.BlindToUndone {
			continue
		}
		work, most := x.work[instance*k:][:k], 0
		for _, w := range work {
			if w >= 0 {
				most = max(most, metrics.TasksDone(w))
			}
		}
		for j, w := range work {
			if w >= 0 {
				undone[j] += most - metrics.TasksDone(w)
			}
		}
	}
	if most := slices.Max(undone); most > 0 {
		x.slacker = slices.Index(undone, most)
	}
}

// drawProfiles computes Dolan and Moré's performance profiles, over the
// finished instances of equal work. A failed run is within no ratio of the best.
func (x *analyser) drawProfiles() {
	k, highest := len(x.Algorithms), 1.0
	ratios := make([]float64, 0, x.Runs)
	for instance := range x.Runs / k {
		if x.Points[instance%len(x.Points)].Unequal || slices.ContainsFunc(x.work[instance*k:][:k], math.IsNaN) {
			continue
		}
		values, best := x.values[instance*k:][:k], math.NaN()
		for _, v := range values {
			if math.IsNaN(best) || x.Metric.Gain(v-best) > 0 {
				best = v
			}
		}
		for _, v := range values {
			ratio := ratioToBest(v, best)
			if ratios = append(ratios, ratio); ratio <= metrics.Largest {
				highest = max(highest, ratio)
			}
		}
	}
	x.Ratios = make([]float64, profileSteps+1)
	for i := range x.Ratios {
		x.Ratios[i] = math.Pow(highest, float64(i)/profileSteps)
	}
	for j := range x.Overall {
		counts := make([]float64, len(x.Ratios)+1)
		for i := j; i < len(ratios); i += k {
			counts[sort.SearchFloat64s(x.Ratios, ratios[i])]++
		}
		within := 0.0
		for _, count := range counts[:len(x.Ratios)] {
			within += count
			x.Overall[j].Profile = append(x.Overall[j].Profile, within/float64(max(len(ratios)/k, 1)))
		}
	}
}

// ratioToBest is at least 1, and infinite where no ratio makes sense.
func ratioToBest(v, best float64) float64 {
	switch {
	case stats.Equal(v, best):
		return 1
	case v > 0 && best > 0:
		return max(v/best, best/v)
	}
	return math.Inf(1)
}
