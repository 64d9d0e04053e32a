package charts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/gantt"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/units"
)

// The most that the picture of peers shows.
const (
	maxLatticeSide  = 100
	maxOverlayLinks = 1500
	maxPathNodes    = 100
)

// lattice lays the resources out row by row, in squares of block × block if they are many.
type lattice struct {
	s                    *scenario.Resolved
	columns, rows, block int
}

func (l lattice) cell(resource int) (x, y int) {
	return resource % l.columns / l.block, resource / l.columns / l.block
}

func (l lattice) node(resource int, name string, size int, colour string) node {
	x, y := l.cell(resource)
	return node{name, xy{float64(x), float64(y)}, "circle", size, &opts.ItemStyle{Color: colour, BorderColor: "#000", BorderWidth: float32(size / 12)}}
}

// OfPeers draws the peers' mean loads as a heat map, with their overlay and the path of one task.
// For a task of -1 it picks one that went far.
func OfPeers(s *scenario.Resolved, r *result.Result, task int) Figure {
	n := len(s.Testbed.Resources)
	l := lattice{s: s, columns: scenario.LatticeColumns(n)}
	l.rows, l.block = stride(n, l.columns), stride(l.columns, maxLatticeSide)
	f := Figure{ID: "peers", Title: "Load of the peers", Caption: "Each square is a peer, row by row, coloured by its mean requests for each core."}
	if l.block > 1 {
		f.Caption = fmt.Sprintf("Each square is up to %d peers, coloured by their mean requests for each core.", l.block*l.block)
	}
	p := newPlot(f, axis{categories: make([]string, stride(l.columns, l.block))}, axis{categories: make([]string, stride(l.rows, l.block))})
	p.base.XAxisList[0].Show, p.base.YAxisList[0].Show, p.base.YAxisList[0].Inverse = new(false), new(false), new(true)
	p.base.GridList[0] = opts.Grid{Left: "4", Right: "84", Top: "16", Bottom: "8"}
	l.addLoads(p, result.MeanLoads(s, r))
	l.addOverlay(p)
	if task < 0 {
		task = farthest(r)
	}
	if task >= 0 {
		l.addPath(p, r, task)
	}
	return p.figure()
}

func (l lattice) addLoads(p *plot, loads []float64) {
	type square struct {
		first, peers int
		load         float64
	}
	across := stride(l.columns, l.block)
	squares := make([]square, across*stride(l.rows, l.block))
	for i, load := range slices.Backward(loads) {
		x, y := l.cell(i)
		q := &squares[y*across+x]
		q.first, q.peers = i, q.peers+1
		q.load += (load - q.load) / float64(q.peers)
	}
	squares = slices.DeleteFunc(squares, func(q square) bool { return q.peers == 0 })
	highest := slices.MaxFunc(squares, func(a, b square) int { return cmp.Compare(a.load, b.load) }).load
	data, marks := make([][3]float64, len(squares)), make([]Mark, len(squares))
	for i, q := range squares {
		x, y := l.cell(q.first)
		name := l.s.Testbed.Resources[q.first].Name
		if q.peers > 1 {
			name += fmt.Sprintf(" and %d more", q.peers-1)
		}
		data[i] = [3]float64{float64(x), float64(y), q.load / cmp.Or(highest, 1)}
		marks[i].Tip = fmt.Sprintf("%s\nmean load %s", name, units.Round(q.load))
	}
	p.add(echarts.SingleSeries{Type: "heatmap", Data: data}, marks)
	p.base.VisualMapList = []opts.VisualMap{{
		Max: 1, Right: "0", Top: "middle", Text: []string{units.Round(highest), "0"}, InRange: &opts.VisualMapInRange{Color: gantt.Ramp},
	}}
}

func (l lattice) addOverlay(p *plot) {
	var links []opts.GraphLink
	for i := range l.s.Testbed.Resources {
		for _, j := range l.s.Neighbours(i) {
			if int(j) > i || !slices.Contains(l.s.Neighbours(int(j)), int32(i)) {
				links = append(links, opts.GraphLink{Source: i, Target: int(j)})
			}
		}
		if len(links) > maxOverlayLinks || i > maxOverlayLinks {
			p.Caption += " The overlay is too large to draw."
			return
		}
	}
	p.Caption += " Thin lines join neighbours."
	nodes := make([]node, len(l.s.Testbed.Resources))
	for i := range nodes {
		nodes[i] = l.node(i, l.s.Testbed.Resources[i].Name, 3, "#fff")
	}
	p.add(echarts.SingleSeries{
		Type: "graph", CoordSystem: "cartesian2d", Data: nodes, Links: links, LineStyle: &opts.LineStyle{Color: "#fff", Opacity: opts.Float(0.3)},
	}, p.Marks[0])
}

// farthest returns the last of the tasks that were forwarded most often, or -1 if there are no tasks.
func farthest(r *result.Result) int {
	hops, task := make([]int, len(r.Tasks)), len(r.Tasks)-1
	for _, h := range r.Hops {
		if hops[h.Task]++; hops[h.Task] >= hops[task] {
			task = int(h.Task)
		}
	}
	return task
}

func (l lattice) addPath(p *plot, r *result.Result, task int) {
	var nodes []node
	var marks []Mark
	var links []opts.GraphLink
	var names []string
	visit := func(resource int, what string, at float64) {
		name := l.s.Testbed.Resources[resource].Name
		nodes, names = append(nodes, l.node(resource, fmt.Sprint(len(nodes)), 16, "#fff")), append(names, name)
		marks = append(marks, Mark{Tip: fmt.Sprintf("%s\n%s at %s s", name, what, units.Round(at))})
	}
	visit(l.s.Home(task), "entered", r.Tasks[task].Submit)
	here := 0
	for _, h := range r.Hops {
		if int(h.Task) != task || len(nodes) == maxPathNodes {
			continue
		}
		links = append(links, opts.GraphLink{Source: here, Target: len(nodes)})
		if h.Bounced {
			visit(int(h.To), "found down", h.Arrived)
			names[len(names)-1] += " (down)"
		} else {
			here = len(nodes)
			visit(int(h.To), "arrived", h.Arrived)
		}
	}
	p.Caption += fmt.Sprintf(" The arrows are request %s: %s, where it was %s.", l.s.Application.Tasks.Name(task), strings.Join(names, " → "), r.Status[task])
	p.add(echarts.SingleSeries{
		Type: "graph", CoordSystem: "cartesian2d", Data: nodes, Links: links, EdgeSymbol: []string{"none", "arrow"},
		LineStyle: &opts.LineStyle{Color: "#fff", Width: 3, Opacity: opts.Float(1)},
		Label:     &opts.Label{Show: new(true), Color: "#000", FontSize: 10, Formatter: "{b}"},
	}, marks)
}
