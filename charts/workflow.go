package charts

import (
	"cmp"
	"fmt"
	"slices"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/gantt"
	"schedlab/scenario"
	"schedlab/units"
)

// The most that a graph shows.
const (
	maxNodes = 1200
	maxLinks = 5000
)

// dag is a workflow with its levels and its critical path.
type dag struct {
	*scenario.Resolved
	tasks *scenario.Tasks

	unit     string    // of weights
	weights  []float64 // of each task
	levels   []int     // the most edges above each task
	previous []int32   // the parent on the heaviest chain to each task, or -1
	critical []bool
	total    float64 // the weight of the critical path
	steps    int     // its tasks
}

// workflow draws the graph of dependencies from left to right, with the heaviest chain picked out.
func workflow(ts *scenario.Tasks) []Figure {
	// Only the edges matter, so they are linked apart from any real testbed.
	edgesOnly := scenario.Scenario{
		Testbed:     scenario.Testbed{Resources: []scenario.Resource{{Machines: []scenario.Machine{{Speed: 1}}}}},
		Application: scenario.Application{Tasks: scenario.Tasks{Len: ts.Len, ID: ts.ID, After: ts.After}},
	}
	if len(ts.After) == 0 {
		return nil
	}
	s, err := edgesOnly.Resolve()
	if err != nil || s.ParentsFirst() == nil {
		return nil
	}
	g := &dag{Resolved: s, tasks: ts}
	g.weigh()
	g.findCriticalPath()
	return []Figure{g.figure()}
}

// weigh takes lengths or, if no task has one, mean run times.
func (g *dag) weigh() {
	byLength := slices.ContainsFunc(g.tasks.Length, func(length float64) bool { return length > 0 })
	g.unit, g.weights = "s", make([]float64, g.tasks.Len)
	for i := range g.weights {
		g.weights[i] = meanOf(g.tasks.Runtimes.At(i))
	}
	if byLength {
		g.unit = "MI"
		clear(g.weights)
		copy(g.weights, g.tasks.Length)
	}
}

func (g *dag) findCriticalPath() {
	n := g.tasks.Len
	g.levels, g.previous, g.critical = make([]int, n), make([]int32, n), make([]bool, n)
	through, last := make([]float64, n), g.ParentsFirst()[0]
	for _, i := range g.ParentsFirst() {
		g.previous[i] = -1
		for _, e := range g.Parents(int(i)) {
			g.levels[i] = max(g.levels[i], g.levels[e.Task]+1)
			if g.previous[i] < 0 || through[e.Task] > through[i] {
				g.previous[i], through[i] = e.Task, through[e.Task]
			}
		}
		if through[i] += g.weights[i]; through[i] >= through[last] {
			last = i
		}
	}
	g.total = through[last]
	for i := last; i >= 0; i = g.previous[i] {
		g.critical[i] = true
		g.steps++
	}
}

// sample returns the tasks to draw, by level: all if they are few, and
// otherwise the critical path and an even share of the rest.
func (g *dag) sample() (levels [][]int, count int) {
	levels = make([][]int, slices.Max(g.levels)+1)
	step, criticalStep := stride(g.tasks.Len, maxNodes), stride(g.steps, maxNodes)
	onPath := 0
	for n, i := range g.ParentsFirst() {
		shown := n%step == 0
		if g.critical[i] {
			shown = onPath%criticalStep == 0
			onPath++
		}
		if shown {
			levels[g.levels[i]] = append(levels[g.levels[i]], int(i))
			count++
		}
	}
	return levels, count
}

// spread gives each task a height from 0 to 1, in the order of its parents' mean heights, so that few edges cross.
func (g *dag) spread(levels [][]int) map[int]float64 {
	heights := map[int]float64{}
	for _, level := range levels {
		pull := map[int]float64{}
		for _, i := range level {
			sum, n := 0.0, 0.0
			for _, e := range g.Parents(i) {
				if h, shown := heights[int(e.Task)]; shown {
					sum, n = sum+h, n+1
				}
			}
			pull[i] = sum / max(n, 1)
		}
		slices.SortStableFunc(level, func(a, b int) int { return cmp.Compare(pull[a], pull[b]) })
		for n, i := range level {
			heights[i] = (float64(n) + 0.5) / float64(len(level))
		}
	}
	return heights
}

func (g *dag) figure() Figure {
	levels, count := g.sample()
	f := Figure{ID: "workflow", Title: "Workflow", Wide: true, Caption: fmt.Sprintf(
		"Parents are to the left. The critical path, in diamonds, is the chain with the most work: %s and %s %s, transfers left out.",
		units.Plural(g.steps, "task"), units.Round(g.total), g.unit)}
	if count < g.tasks.Len {
		f.Caption += fmt.Sprintf(" %d of the %d tasks are drawn.", count, g.tasks.Len)
	}
	p := newPlot(f, axis{}, axis{})
	p.base.XAxisList[0].Show, p.base.YAxisList[0].Show, p.base.YAxisList[0].Inverse = new(false), new(false), new(true)
	p.base.XAxisList[0].Min, p.base.XAxisList[0].Max, p.base.YAxisList[0].Max = -0.3, float64(len(levels))-0.7, 1

	heights, positions := g.spread(levels), map[int]int{}
	var nodes []node
	var marks []Mark
	for _, i := range slices.Concat(levels...) {
		positions[i] = len(nodes)
		nodes = append(nodes, g.node(i, heights[i], count))
		marks = append(marks, Mark{Tip: fmt.Sprintf("Task %s\n%s %s\nparents: %d, children: %d",
			g.tasks.Name(i), units.Round(g.weights[i]), g.unit, len(g.Parents(i)), len(g.Children(i)))})
	}
	links, all := g.links(levels, positions)
	if len(links) < all {
		p.Caption += fmt.Sprintf(" %d of their %d edges are drawn.", len(links), all)
	}
	p.add(echarts.SingleSeries{
		Type: "graph", CoordSystem: "cartesian2d", Data: nodes, Links: links,
		LineStyle: &opts.LineStyle{Color: "#8a94a0", Opacity: opts.Float(0.45)},
		Label:     &opts.Label{Show: new(count <= 40), Position: "bottom", Color: "inherit", Formatter: "{b}"},
	}, marks)
	return p.figure()
}

// node is a task in the graph. Unlike opts.GraphNode, it can be placed on axes.
type node struct {
	Name       string          `json:"name"`
	Value      xy              `json:"value"`
	Symbol     string          `json:"symbol"`
	SymbolSize int             `json:"symbolSize"`
	ItemStyle  *opts.ItemStyle `json:"itemStyle"`
}

func (g *dag) node(task int, height float64, count int) node {
	n := node{g.tasks.Name(task), xy{float64(g.levels[task]), height}, "circle", max(4, 14-count/25), &opts.ItemStyle{Color: colourOf(0)}}
	if g.critical[task] {
		n.Symbol, n.SymbolSize, n.ItemStyle.Color = "diamond", 16, gantt.Alarm
	}
	return n
}

// links returns the edges between the tasks drawn, the critical ones last, and how many there are in all.
func (g *dag) links(levels [][]int, positions map[int]int) (links []opts.GraphLink, all int) {
	var critical []opts.GraphLink
	for _, i := range slices.Concat(levels...) {
		for _, e := range g.Parents(i) {
			parent, shown := positions[int(e.Task)]
			if !shown {
				continue
			}
			all++
			link := opts.GraphLink{Source: parent, Target: positions[i]}
			if g.critical[i] && g.previous[i] == e.Task {
				link.LineStyle = &opts.LineStyle{Color: gantt.Alarm, Width: 2.5, Opacity: opts.Float(1)}
				critical = append(critical, link)
			} else if len(links) < maxLinks {
				links = append(links, link)
			}
		}
	}
	return append(links, critical...), all
}
