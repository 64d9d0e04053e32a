package charts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/experiment/analysis"
	"schedlab/experiment/stats"
	"schedlab/units"
)

// maxMarks bounds the cells in one figure. Past it, points are taken at a stride.
const maxMarks = 4000

// Of returns every figure that suits an analysis, the most telling first.
func Of(a *analysis.Analysis) []Figure {
	if a.Finished == a.Failed {
		return nil
	}
	return slices.Concat(means(a), byGroup(a), heatMaps(a), boxPlots(a), profiles(a))
}

// mark describes a cell and leads to its runs.
func mark(a *analysis.Analysis, point, algorithm int, figures ...string) Mark {
	p := &a.Points[point]
	c := &p.Cells[algorithm]
	lines := append([]string{a.Algorithms[algorithm], p.Label}, figures...)
	if c.Failed > 0 {
		lines = append(lines, fmt.Sprintf("%d of its runs failed", c.Failed))
	}
	if p.Unequal {
		lines = append(lines, "unequal work: the algorithms finished different tasks")
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	return Mark{strings.Join(lines, "\n"), &Cell{point, algorithm}}
}

func meanText(a *analysis.Analysis, c stats.Interval) string {
	text := fmt.Sprintf("%s: %s", a.Metric.Title(), units.Round(c.Mean))
	if c.N > 1 {
		text += fmt.Sprintf(" ± %s, over %d runs", units.Round(c.High-c.Mean), c.N)
	}
	return text
}

// caveats words what a reader of an exported figure must not miss.
func caveats(a *analysis.Analysis) string {
	text := ""
	if a.Failed > 0 {
		text += " Left out: " + units.Plural(a.Failed, "failed run") + "."
	}
	if slices.ContainsFunc(a.Points, func(p analysis.Point) bool { return p.Unequal }) {
		text += " At some points the algorithms finished different tasks, so their figures cannot be compared."
	}
	return text
}

// varies reports whether the repetitions of any cell differ.
func varies(a *analysis.Analysis) bool {
	differs := func(c analysis.Cell) bool { return c.Max > c.Min }
	return slices.ContainsFunc(a.Points, func(p analysis.Point) bool { return slices.ContainsFunc(p.Cells, differs) })
}

// meansCaption says how the intervals of means are drawn, if there are any.
func meansCaption(a *analysis.Analysis, drawn string) string {
	if !varies(a) {
		return "Each value is of one run, or of runs that all agree, so it has no confidence interval."
	}
	return "Means, " + drawn + " 95% confidence."
}

func strideNote(step int) string {
	if step == 1 {
		return ""
	}
	return fmt.Sprintf(" One point in %d is drawn; the tables have all.", step)
}

// profiles draws Dolan and Moré's performance profiles.
func profiles(a *analysis.Analysis) []Figure {
	if len(a.Algorithms) < 2 || len(a.Ratios) == 0 || a.Ratios[len(a.Ratios)-1] == 1 {
		return nil
	}
	p := newPlot(Figure{
		ID: "profile", Title: "Performance profile",
		Caption: "The share of runs in which each algorithm came within a factor of the best one. Higher is better.",
	}, axis{title: "factor from the best " + a.Metric.Label}, axis{title: "share of runs"})
	p.base.XAxisList[0].Min, p.base.YAxisList[0].Max = 1, 1
	for j, name := range a.Algorithms {
		var points []xy
		for i, share := range a.Overall[j].Profile {
			points = append(points, xy{a.Ratios[i], share})
		}
		s := styled("line", name, j)
		s.Data, s.Step, s.ShowSymbol = points, "end", opts.Bool(false)
		p.add(s, nil)
	}
	return []Figure{p.figure()}
}

// tradeOff sets one metric of an experiment against another, such as cost
// against makespan. It returns nothing if y is always 0.
func tradeOff(x, y *analysis.Analysis) []Figure {
	step := stride(len(x.Points)*len(x.Algorithms), maxMarks)
	p := newPlot(Figure{
		ID: "trade-off", Title: units.Capitalised(y.Metric.Label) + " against " + x.Metric.Label,
		Caption: "Each mark is the mean of one algorithm at one point." + strideNote(step) + caveats(x),
	}, axis{title: x.Metric.Title()}, axis{title: y.Metric.Title()})
	p.base.YAxisList[0].Scale = opts.Bool(true)
	telling := false
	for j, name := range x.Algorithms {
		points, marks := []xy{}, []Mark{}
		for i := 0; i < len(x.Points); i += step {
			if cx, cy := &x.Points[i].Cells[j], &y.Points[i].Cells[j]; cx.N > 0 && cy.N > 0 {
				points = append(points, xy{cx.Mean, cy.Mean})
				marks = append(marks, mark(x, i, j, meanText(x, cx.Interval), meanText(y, cy.Interval)))
				telling = telling || cy.Mean != 0
			}
		}
		s := styled("scatter", name, j)
		s.Data, s.SymbolSize = points, 10
		p.add(s, marks)
	}
	if !telling {
		return nil
	}
	return []Figure{p.figure()}
}
