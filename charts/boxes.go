package charts

import (
	"fmt"
	"strings"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/experiment/analysis"
	"schedlab/units"
)

const maxBoxes = 100

// box is the five heights of a box plot, from the lowest.
type box = [5]float64

// intervals draws each mean as a tick with whiskers, which is a box of no height.
// Where there are no intervals it draws bars, since ticks alone are hard to see.
func intervals(a *analysis.Analysis) Figure {
	f := Figure{ID: "means", Title: units.Capitalised(a.Metric.Label), Caption: meansCaption(a, "with whiskers for"), Wide: len(a.Points) > 1}
	asBars := !varies(a)
	return boxes(a, f, func(c *analysis.Cell) (box, string) {
		if asBars {
			foot, top := min(0, c.Mean), max(0, c.Mean)
			return box{foot, foot, c.Mean, top, top}, meanText(a, c.Interval)
		}
		return box{c.Low, c.Mean, c.Mean, c.Mean, c.High}, meanText(a, c.Interval)
	})
}

func boxPlots(a *analysis.Analysis) []Figure {
	if !varies(a) {
		return nil
	}
	f := Figure{
		ID: "spread", Title: "Spread over repetitions", Caption: "Least, quartiles, median and most.",
		Wide: len(a.Points)*len(a.Algorithms) > 32,
	}
	return []Figure{boxes(a, f, func(c *analysis.Cell) (box, string) {
		round := units.Round
		return box{c.Min, c.Q1, c.Median, c.Q3, c.Max},
			fmt.Sprintf("median %s\nquartiles %s and %s\nfrom %s to %s", round(c.Median), round(c.Q1), round(c.Q3), round(c.Min), round(c.Max))
	})}
}

// boxes draws a box for each cell: in a group for each point or, if there is
// only one point, over the algorithm's name.
func boxes(a *analysis.Analysis, f Figure, shape func(*analysis.Cell) (box, string)) Figure {
	step := stride(len(a.Points), max(1, maxBoxes/len(a.Algorithms)))
	f.Caption += strideNote(step) + caveats(a)
	x, rows := axis{categories: a.Algorithms}, [][]Cell{nil}
	if len(a.Points) == 1 {
		for j := range a.Algorithms {
			rows[0] = append(rows[0], Cell{0, j})
		}
	} else {
		x, rows = pointAxis(a, step), make([][]Cell, len(a.Algorithms))
		for j := range rows {
			for i := 0; i < len(a.Points); i += step {
				rows[j] = append(rows[j], Cell{i, j})
			}
		}
		f.Caption += " Each group is in the legend's order."
	}
	p := newPlot(f, x, axis{title: a.Metric.Title()})
	p.base.YAxisList[0].Scale = new(true)
	for j, row := range rows {
		data, marks := make([]opts.BoxPlotData, len(row)), make([]Mark, len(row))
		for n, at := range row {
			if c := &a.Points[at.Point].Cells[at.Algorithm]; c.N > 0 {
				heights, text := shape(c)
				data[n] = opts.BoxPlotData{Value: heights, ItemStyle: boxStyle(at.Algorithm)}
				marks[n] = mark(a, at.Point, at.Algorithm, text)
			}
		}
		p.add(echarts.SingleSeries{Type: "boxplot", Name: a.Algorithms[j], Data: data, ItemStyle: boxStyle(j)}, marks)
	}
	return p.figure()
}

func boxStyle(i int) *opts.ItemStyle {
	const translucent = "55"
	return &opts.ItemStyle{Color: colourOf(i) + translucent, BorderColor: colourOf(i), BorderWidth: 1.5}
}

// pointAxis has a category for every step-th point.
func pointAxis(a *analysis.Analysis, step int) axis {
	var keys, categories []string
	for _, swept := range a.Axes {
		keys = append(keys, keyTitle(swept.Key))
	}
	for i := 0; i < len(a.Points); i += step {
		var values []string
		for k, at := range a.Points[i].At {
			values = append(values, a.Axes[k].Labels[at])
		}
		categories = append(categories, strings.Join(values, ", "))
	}
	return axis{strings.Join(keys, ", "), categories}
}
