package charts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/experiment/analysis"
	"schedlab/units"
)

const (
	maxLines  = 9  // of one algorithm in one figure
	maxPanels = 12 // figures of one kind
)

// slice is the points at which only one swept key varies.
type slice struct {
	label  string // the values of the other keys
	points []int
}

// means draws the means and their intervals: as curves along the main swept
// key if it is numeric, or else side by side.
func means(a *analysis.Analysis) []Figure {
	along := a.MainAxis()
	if along < 0 || len(a.Axes[along].Numbers) < 2 {
		return []Figure{intervals(a)}
	}
	all := slicesAlong(a, along)
	if len(all) == 1 || len(a.Algorithms) == 1 && len(all) <= maxLines {
		p := lines(a, along, all)
		p.Wide = true
		return []Figure{p.figure()}
	}
	var figures []Figure
	step := stride(len(all), maxPanels)
	for i := 0; i < len(all); i += step {
		p := lines(a, along, all[i:i+1])
		p.ID, p.Title = fmt.Sprintf("%s-%d", p.ID, i+1), p.Title+" at "+all[i].label
		if step > 1 {
			p.Caption += fmt.Sprintf(" One setting in %d has a figure; the tables have all.", step)
		}
		figures = append(figures, p.figure())
	}
	return figures
}

func slicesAlong(a *analysis.Analysis, along int) []slice {
	var all []slice
	positions := map[int]int{}
	for i, p := range a.Points {
		others := 0
		for k, at := range p.At {
			if k != along {
				others = others*len(a.Axes[k].Labels) + at
			}
		}
		if _, known := positions[others]; !known {
			positions[others] = len(all)
			all = append(all, slice{label: labelWithout(a, p.At, along)})
		}
		s := &all[positions[others]]
		s.points = append(s.points, i)
	}
	x := func(point int) float64 { return a.Axes[along].Numbers[a.Points[point].At[along]] }
	for _, s := range all {
		slices.SortStableFunc(s.points, func(p, q int) int { return cmp.Compare(x(p), x(q)) })
	}
	return all
}

func labelWithout(a *analysis.Analysis, at []int, along int) string {
	var parts []string
	for k, axis := range a.Axes {
		if k != along {
			parts = append(parts, keyTitle(axis.Key)+" = "+axis.Labels[at[k]])
		}
	}
	return strings.Join(parts, ", ")
}

// keyTitle words a swept key for an axis.
func keyTitle(key string) string {
	if key == "generate.length.times" {
		return "task length (scale)"
	}
	return strings.TrimPrefix(strings.TrimPrefix(key, "generate."), "params.")
}

func lines(a *analysis.Analysis, along int, shown []slice) *plot {
	x := &a.Axes[along]
	step := stride(len(x.Numbers)*len(shown)*len(a.Algorithms), maxMarks)
	p := newPlot(Figure{
		ID: "means", Title: units.Capitalised(a.Metric.Label),
		Caption: meansCaption(a, "in bands of") + strideNote(step) + caveats(a),
	}, axis{title: keyTitle(x.Key)}, axis{title: a.Metric.Title()})
	p.base.YAxisList[0].Scale = new(true)
	if growsGeometrically(x.Numbers) {
		p.base.XAxisList[0].Type = "log"
	}
	for j, algorithm := range a.Algorithms {
		for k, s := range shown {
			line := styled("line", algorithm, j*len(shown)+k)
			if len(shown) > 1 {
				line.Name += ", " + s.label
			}
			middle, upper, lower, marks := []xy{}, []xy{}, []xy{}, []Mark{}
			for n := 0; n < len(s.points); n += step {
				point := &a.Points[s.points[n]]
				if c, at := &point.Cells[j], x.Numbers[point.At[along]]; c.N > 0 {
					middle, upper, lower = append(middle, xy{at, c.Mean}), append(upper, xy{at, c.High}), append(lower, xy{at, c.Low})
					marks = append(marks, mark(a, s.points[n], j, meanText(a, c.Interval)))
				}
			}
			if line.Data = middle; len(middle) > 40 {
				line.SymbolSize = 4
			}
			p.add(line, marks)
			p.add(band(line, upper, lower), nil)
		}
	}
	return p
}

// growsGeometrically reports whether most values would crowd the start of a linear axis.
func growsGeometrically(values []float64) bool {
	sorted := slices.Sorted(slices.Values(values))
	least, median, most := sorted[0], sorted[len(sorted)/2], sorted[len(sorted)-1]
	return least > 0 && most >= 30*least && most >= 6*median
}

// band shades the space between two curves. Its outline goes out along one and
// back along the other, so the areas below them cancel.
func band(of echarts.SingleSeries, upper, lower []xy) echarts.SingleSeries {
	slices.Reverse(lower)
	return echarts.SingleSeries{
		Type: "line", Name: of.Name, Symbol: "none", Data: append(upper, lower...), ItemStyle: of.ItemStyle,
		LineStyle: &opts.LineStyle{Opacity: opts.Float(0)}, AreaStyle: &opts.AreaStyle{Opacity: opts.Float(0.18)},
	}
}
