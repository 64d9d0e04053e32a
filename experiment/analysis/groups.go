package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
	"schedlab/experiment/stats"
	"schedlab/tabular"
	"schedlab/units"
)

// maxGroupCells bounds groups × points × algorithms. Past it an analysis lists
// no groups, and each can still be asked about as a metric of its own.
const maxGroupCells = 100_000

// Group is the metric of one group of tasks.
type Group struct {
	By    string             `json:"by"` // such as "user"
	Name  string             `json:"name"`
	Means [][]stats.Interval `json:"means"` // by point, then algorithm
}

// analyseGroups takes those columns of the metric's groups that the results hold.
func (x *analyser) analyseGroups(r *experiment.Results) {
	prefix, k := x.Metric.Name+"[", len(x.Algorithms)
	columns := slices.DeleteFunc(slices.Clone(r.Columns), func(c experiment.Column) bool { return !strings.HasPrefix(c.Name, prefix) })
	if metrics.Position(x.Metric.Name) == len(metrics.All()) || len(columns)*len(x.Points)*k > maxGroupCells {
		return
	}
	for _, c := range columns {
		g := Group{Means: make([][]stats.Interval, len(x.Points))}
		g.By, g.Name, _ = strings.Cut(strings.TrimSuffix(c.Name[len(prefix):], "]"), "=")
		for i := range g.Means {
			for j := range k {
				g.Means[i] = append(g.Means[i], stats.Estimate(slices.DeleteFunc(x.repetitions(c.Values, i, j), math.IsNaN)))
			}
		}
		x.Groups = append(x.Groups, g)
	}
	slices.SortStableFunc(x.Groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(a.By, b.By), cmp.Compare(units.NameKey(a.Name), units.NameKey(b.Name)))
	})
}

func (a *Analysis) groups() tabular.Table {
	t := tabular.Table{
		Name: "groups", Title: "Means of " + a.Metric.Title() + " by group, with 95% confidence intervals",
		Header: a.pointHeader("group", "runs", "mean", "low", "high"),
	}
	for i := range a.Points {
		for j := range a.Algorithms {
			for _, g := range a.Groups {
				row := append(a.pointRow(&a.Points[i], j), tabular.Text(g.By+" "+g.Name))
				t.Rows = append(t.Rows, append(row, intervalEntries(g.Means[i][j])...))
			}
		}
	}
	return t
}
