package charts

import (
	"fmt"
	"slices"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/experiment/analysis"
	"schedlab/units"
)

// byGroup draws the means of each user, priority or other group that was
// measured, if there are few enough points for each to have its figure.
func byGroup(a *analysis.Analysis) []Figure {
	var kinds []string
	for _, g := range a.Groups {
		if !slices.Contains(kinds, g.By) {
			kinds = append(kinds, g.By)
		}
	}
	if len(kinds)*len(a.Points) > maxPanels {
		return nil
	}
	var figures []Figure
	for _, by := range kinds {
		groups := slices.DeleteFunc(slices.Clone(a.Groups), func(g analysis.Group) bool { return g.By != by })
		for point := range a.Points {
			figures = append(figures, groupsAt(a, groups, point))
		}
	}
	return figures
}

func groupsAt(a *analysis.Analysis, groups []analysis.Group, point int) Figure {
	by := groups[0].By
	f := Figure{
		ID: fmt.Sprintf("by-%s-%d", by, point+1), Title: units.Capitalised(a.Metric.Label) + " by " + by,
		Caption: "Means. Each group is in the legend's order; the tables have the intervals." + caveats(a),
	}
	if label := labelWithout(a, a.Points[point].At, -1); label != "" {
		f.Title += " at " + label
	}
	if room := max(1, maxBoxes/len(a.Algorithms)); len(groups) > room {
		f.Caption += fmt.Sprintf(" The first %d of %d groups are drawn.", room, len(groups))
		groups = groups[:room]
	}
	x := axis{title: by}
	for _, g := range groups {
		x.categories = append(x.categories, g.Name)
	}
	p := newPlot(f, x, axis{title: a.Metric.Title()})
	for j, name := range a.Algorithms {
		data, marks := make([]opts.BarData, len(groups)), make([]Mark, len(groups))
		for i, g := range groups {
			if mean := g.Means[point][j]; mean.N > 0 {
				data[i].Value, marks[i] = mean.Mean, mark(a, point, j, by+" "+g.Name, meanText(a, mean))
			}
		}
		p.add(echarts.SingleSeries{Type: "bar", Name: name, Data: data, Color: colourOf(j), BarGap: "10%"}, marks)
	}
	return p.figure()
}
