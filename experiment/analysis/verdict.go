package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"schedlab/experiment/stats"
	"schedlab/units"
)

// verdict says in one sentence who wins, by how much and where, or why nobody does.
func (x *analyser) verdict() string {
	switch {
	case x.Finished == 0:
		return "No run has finished yet."
	case x.Finished == x.Failed:
		return "Every run that finished has failed."
	case !slices.ContainsFunc(x.values, func(v float64) bool { return !math.IsNaN(v) }):
		return fmt.Sprintf("No run has a value for %s.", x.Metric.Label)
	}
	opening := "On "
	if x.Finished < x.Runs {
		opening = "So far, on "
	}
	clauses := append([]string{x.outcome()}, x.caveats()...)
	return opening + x.Metric.Label + ", " + strings.Join(clauses, "; ") + "."
}

func (x *analyser) outcome() string {
	winners, unequal := x.winners(), x.countPoints(func(p *Point) bool { return p.Unequal })
	switch {
	case len(x.Algorithms) == 1:
		return fmt.Sprintf("%s averages %s, with no other algorithm to compare", x.Algorithms[0], x.amount(x.Overall[0].Mean))
	case len(winners) > 0:
		return x.pointWins(winners)
	case unequal == len(x.Points):
		return "there is no winner, because the work was unequal: " + x.slack()
	case unequal > 0:
		return "the data show no winner"
	case !x.lead.margin.Tested():
		return "no algorithm that never failed has another to be compared with"
	}
	return x.overallWin() + x.baselineBeaten()
}

// winners lists the algorithms that win some point, in order of their first.
func (x *analyser) winners() []int {
	var winners []int
	for _, p := range x.Points {
		if p.Winner >= 0 && !slices.Contains(winners, p.Winner) {
			winners = append(winners, p.Winner)
		}
	}
	return winners
}

func (x *analyser) countPoints(is func(*Point) bool) int {
	n := 0
	for i := range x.Points {
		if is(&x.Points[i]) {
			n++
		}
	}
	return n
}

func (x *analyser) pointWins(winners []int) string {
	if l := &x.Points[0].lead; len(x.Points) == 1 {
		return fmt.Sprintf("%s wins, by %s over %s", x.Algorithms[l.best], x.margins(l.margin), x.rival(l.next))
	}
	var parts []string
	for _, j := range winners {
		var margins []Comparison
		for _, p := range x.Points {
			if p.Winner == j {
				margins = append(margins, p.lead.margin)
			}
		}
		where := fmt.Sprintf("%d of %d points", len(margins), len(x.Points))
		if len(margins) == len(x.Points) {
			where = "every point"
		}
		parts = append(parts, fmt.Sprintf("%s wins at %s (by %s)", x.Algorithms[j], where, x.margins(margins...)))
	}
	sentence := list(parts) + x.crossings()
	if open := x.countPoints(func(p *Point) bool { return p.Winner < 0 && !p.Unequal }); open > 0 {
		sentence += "; at " + units.Plural(open, "point") + " the data cannot tell"
	}
	return sentence
}

func (x *analyser) crossings() string {
	const listed = 3
	var places []float64
	for _, c := range x.Crossings {
		places = append(places, c.At)
	}
	if len(places) == 0 {
		return ""
	}
	slices.Sort(places)
	key := x.Axes[x.Crossings[0].Axis].Key
	if len(places) > listed {
		return fmt.Sprintf("; the curves cross %d times, from %s = %s to %s",
			len(places), key, units.Significant(places[0], 3), units.Significant(places[len(places)-1], 3))
	}
	var near []string
	for _, at := range places {
		near = append(near, units.Significant(at, 3))
	}
	return fmt.Sprintf("; the curves cross near %s = %s", key, list(slices.Compact(near)))
}

func (x *analyser) overallWin() string {
	l := &x.lead
	best, next, n := x.Algorithms[l.best], x.Algorithms[l.next], l.margin.Difference.N
	samples := units.Plural(n, strings.TrimSuffix(x.Blocks, "s"))
	switch {
	case l.winner() >= 0:
		return fmt.Sprintf("%s wins on average over the %s, by %s over %s", best, samples, x.margins(l.margin), x.rival(l.next))
	case l.margin.Ties == n:
		return fmt.Sprintf("%s and %s tie", best, next)
	case x.Metric.Gain(l.margin.Difference.Mean) <= 0:
		return fmt.Sprintf("the data cannot tell a winner from %s", samples)
	}
	return fmt.Sprintf("the data cannot tell a winner: %s leads %s by %s, but over %s that may be chance",
		best, next, x.margins(l.margin), samples)
}

// baselineBeaten adds what is sure when first place is not.
func (x *analyser) baselineBeaten() string {
	l := &x.lead
	versus := x.Overall[l.best].Versus
	if l.winner() >= 0 || l.next == x.Baseline || versus.Adjusted >= stats.Alpha || versus.Effect <= 0 {
		return ""
	}
	return fmt.Sprintf("; %s does beat %s, by %s", x.Algorithms[l.best], x.Algorithms[x.Baseline], x.margins(versus))
}

func (x *analyser) caveats() []string {
	var caveats []string
	if unequal := x.countPoints(func(p *Point) bool { return p.Unequal }); unequal > 0 && unequal < len(x.Points) {
		caveats = append(caveats, fmt.Sprintf("at %s none wins, because the work was unequal: %s", units.Plural(unequal, "point"), x.slack()))
	}
	if copies := x.copies(); copies != "" {
		caveats = append(caveats, copies)
	}
	if x.Metric.BlindToUndone && x.slacker >= 0 {
		caveats = append(caveats, x.slack()+", and an unfinished task is never late, so compare success_share too")
	}
	var failures []string
	for j, s := range x.Overall {
		if s.Failed > 0 {
			failures = append(failures, units.Plural(s.Failed, "run")+" of "+x.Algorithms[j])
		}
	}
	if len(failures) > 0 {
		caveats = append(caveats, list(failures)+" failed")
	}
	return caveats
}

// copies says where a win rests on one case that was run many times.
func (x *analyser) copies() string {
	const why = " gave the same values, so they are one case and have no p-value"
	switch n := x.countPoints(func(p *Point) bool { return p.Winner >= 0 && p.lead.margin.Constant }); {
	case n == len(x.Points):
		return "the repetitions" + why
	case n > 0:
		return "at " + units.Plural(n, "point") + " the repetitions" + why
	case x.lead.winner() >= 0 && x.lead.margin.Constant:
		return "the " + x.Blocks + why
	}
	return ""
}

func (x *analyser) slack() string {
	if x.slacker < 0 {
		return "the algorithms finished different tasks"
	}
	return x.Algorithms[x.slacker] + " finished fewer tasks"
}

func (x *analyser) rival(j int) string {
	if len(x.Algorithms) > 2 {
		return x.Algorithms[j] + ", the next best"
	}
	return x.Algorithms[j]
}

// margins words the range of some leads: as shares, unless a rival's mean was 0.
func (x *analyser) margins(leads ...Comparison) string {
	sizes, word := make([]float64, len(leads)), func(v float64) string { return units.Significant(100*v, 2) + "%" }
	absolute := slices.ContainsFunc(leads, func(c Comparison) bool { return c.Relative == 0 })
	for i, c := range leads {
		if sizes[i] = math.Abs(c.Relative); absolute {
			sizes[i], word = math.Abs(c.Difference.Mean), x.amount
		}
	}
	return strings.Join(slices.Compact([]string{word(slices.Min(sizes)), word(slices.Max(sizes))}), " to ")
}

func (x *analyser) amount(v float64) string {
	return strings.TrimSpace(units.Round(v) + " " + x.Metric.Unit)
}

// list joins words as in "a, b and c".
func list(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
