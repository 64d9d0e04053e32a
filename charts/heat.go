package charts

import (
	"cmp"
	"fmt"
	"math"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/gantt"
	"schedlab/units"
)

// heatMaps draws each algorithm's means over two swept keys, on one scale.
func heatMaps(a *analysis.Analysis) []Figure {
	var varied []int
	for k, swept := range a.Axes {
		if len(swept.Labels) > 1 {
			varied = append(varied, k)
		}
	}
	if len(varied) != 2 {
		return nil
	}
	low, high := meanRange(a)
	var figures []Figure
	for j := range min(len(a.Algorithms), maxPanels) {
		figures = append(figures, heatMap(a, j, varied[0], varied[1], low, high))
	}
	return figures
}

func meanRange(a *analysis.Analysis) (low, high float64) {
	low, high = math.MaxFloat64, -math.MaxFloat64
	for i := range a.Points {
		for _, c := range a.Points[i].Cells {
			if c.N > 0 {
				low, high = min(low, c.Mean), max(high, c.Mean)
			}
		}
	}
	return low, high
}

// maxSide bounds the cells along each side of a heat map.
const maxSide = 50

func heatMap(a *analysis.Analysis, algorithm, across, up int, low, high float64) Figure {
	x, xStep := sampledAxis(&a.Axes[across])
	y, yStep := sampledAxis(&a.Axes[up])
	p := newPlot(Figure{
		ID: fmt.Sprintf("heat-%d", algorithm+1), Title: units.Capitalised(a.Metric.Title()) + " of " + a.Algorithms[algorithm],
		Caption: "Means, on the same scale for every algorithm." + strideNote(xStep*yStep) + caveats(a),
	}, x, y)
	data, marks := [][3]float64{}, []Mark{}
	for i, point := range a.Points {
		if c := &point.Cells[algorithm]; c.N > 0 && point.At[across]%xStep == 0 && point.At[up]%yStep == 0 {
			// The colour is a share of the range, since go-echarts keeps a range's ends in single precision.
			data = append(data, [3]float64{float64(point.At[across] / xStep), float64(point.At[up] / yStep), (c.Mean - low) / cmp.Or(high-low, 1)})
			marks = append(marks, mark(a, i, algorithm, meanText(a, c.Interval)))
		}
	}
	p.add(echarts.SingleSeries{Type: "heatmap", Data: data}, marks)
	p.base.GridList[0].Right = "84"
	p.base.VisualMapList = []opts.VisualMap{{
		Max: 1, Right: "0", Top: "middle", Text: []string{units.Round(high), units.Round(low)},
		InRange: &opts.VisualMapInRange{Color: gantt.Ramp},
	}}
	return p.figure()
}

// sampledAxis has a category for every step-th value of a swept key.
func sampledAxis(swept *experiment.Axis) (sampled axis, step int) {
	sampled.title, step = keyTitle(swept.Key), stride(len(swept.Labels), maxSide)
	for i := 0; i < len(swept.Labels); i += step {
		sampled.categories = append(sampled.categories, swept.Labels[i])
	}
	return sampled, step
}
