package charts

import (
	"fmt"
	"math"
	"slices"
	"strings"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/result"
	"schedlab/scenario"
	"schedlab/units"
)

// The most that the picture of storage nodes shows.
const (
	maxStorageBars = 160
	maxLeaves      = 64
)

func storageNodes(s *scenario.Resolved, r *result.Result) []Figure {
	stored := result.Stored(s, r)
	if stored == nil {
		return nil
	}
	return OfStorage(s.Testbed.Resources, stored, r.Records.Groups())
}

// shelf is a group of storage nodes, by position, and the bars that show them.
type shelf struct {
	name        string
	nodes       []int
	first, bars int
}

// OfStorage draws each storage node's capacity and the bytes stored on it, which
// may be nil, above the tree of their groups, if there are any.
func OfStorage(resources []scenario.Resource, stored scenario.Column[float64], groups []result.Group) []Figure {
	shelves, total, largest := shelvesOf(resources, groups), 0, 0.0
	for _, s := range shelves {
		for _, i := range s.nodes {
			total, largest = total+1, max(largest, resources[i].Capacity.Value)
		}
	}
	if total == 0 {
		return nil
	}
	power := max(0, min(5, int(math.Log10(max(largest, 1))/3)))
	step, unit := stride(total, maxStorageBars), math.Pow(1000, float64(power))
	labels := []string{}
	var used, free []float64
	var marks []Mark
	for k := range shelves {
		s := &shelves[k]
		if k > 0 { // a gap between groups
			labels, used, free, marks = append(labels, ""), append(used, 0), append(free, 0), append(marks, Mark{})
		}
		s.first = len(labels)
		for nodes := range slices.Chunk(s.nodes, step) {
			held, capacity, tip := describeNodes(resources, stored, nodes, s.name)
			labels, marks = append(labels, resources[nodes[0]].Name), append(marks, Mark{Tip: tip})
			used, free = append(used, held/unit), append(free, (capacity-held)/unit)
			s.bars++
		}
	}
	f := Figure{ID: "storage", Title: "Storage nodes", Wide: true, Caption: "Each bar is a node's capacity."}
	if step > 1 {
		f.Caption = fmt.Sprintf("Each bar is the mean of up to %d nodes.", step)
	}
	p := newPlot(f, axis{categories: labels}, axis{title: [...]string{"B", "kB", "MB", "GB", "TB", "PB"}[power]})
	p.base.XAxisList[0].AxisLabel = &opts.AxisLabel{Show: new(step == 1), Interval: "0", HideOverlap: new(true), FontSize: 10}
	if stored != nil {
		p.add(echarts.SingleSeries{Type: "bar", Name: "stored", Stack: "node", Data: used, Color: colourOf(0), BarCategoryGap: "15%"}, marks)
	}
	p.add(echarts.SingleSeries{Type: "bar", Name: "free", Stack: "node", Data: free, Color: "#8a94a066", BarCategoryGap: "15%"}, marks)
	if shelves[0].name != "" {
		p.addGroupTree(shelves, len(labels))
	}
	return []Figure{p.figure()}
}

// shelvesOf returns the nodes that have a capacity, by group. Groups that are too
// many to draw give way to their parents.
func shelvesOf(resources []scenario.Resource, groups []result.Group) []shelf {
	positions, all := map[string]int{}, shelf{}
	for i := range resources {
		if resources[i].Capacity.Given {
			positions[resources[i].Name], all.nodes = i, append(all.nodes, i)
		}
	}
	var shelves []shelf
	for _, g := range groups {
		s := shelf{name: g.Name}
		for _, name := range g.Nodes {
			if i, known := positions[name]; known {
				s.nodes = append(s.nodes, i)
			}
		}
		if len(s.nodes) > 0 {
			shelves = append(shelves, s)
		}
	}
	for len(shelves) > maxLeaves {
		var parents []shelf
		for _, s := range shelves {
			if name := parentGroup(s.name); len(parents) == 0 || parents[len(parents)-1].name != name {
				parents = append(parents, shelf{name: name})
			}
			last := &parents[len(parents)-1]
			last.nodes = append(last.nodes, s.nodes...)
		}
		shelves = parents
	}
	if len(shelves) == 0 {
		return []shelf{all}
	}
	return shelves
}

// parentGroup returns the group above one. That of 2.1/3, a part of a divided group,
// is 2.1; that of 2.1 and of the merged 2.1-2.2 is 2; and that of 2 is "", the root.
func parentGroup(name string) string {
	if at := strings.LastIndex(name, "/"); at >= 0 {
		return name[:at]
	}
	name, _, _ = strings.Cut(name, "-")
	return name[:max(0, strings.LastIndex(name, "."))]
}

// describeNodes returns the means of the nodes of one bar, and its tip.
func describeNodes(resources []scenario.Resource, stored scenario.Column[float64], nodes []int, group string) (held, capacity float64, tip string) {
	for _, i := range nodes {
		held += stored.At(i)
		capacity += resources[i].Capacity.Value
	}
	first, n := &resources[nodes[0]], float64(len(nodes))
	if tip = "Node " + first.Name; n > 1 {
		tip += fmt.Sprintf(" and %d more", len(nodes)-1)
	}
	if group != "" {
		tip += ", in group " + group
	}
	tip += fmt.Sprintf("\n%s stored of %s", units.Show(held, units.Bytes), units.Show(capacity, units.Bytes))
	if n == 1 && first.Bandwidth > 0 {
		tip += "\n" + units.Show(first.Bandwidth, units.Bandwidth)
	}
	return held / n, capacity / n, tip
}

// branch is a group in the tree.
type branch struct {
	name     string
	from, to float64 // the bars above it
	nodes    int
	height   int // of the tree that grows from it
}

// maxDepth bounds the levels of a tree of groups.
const maxDepth = 8

// branchesOf returns the groups and their ancestors, with an edge from each to its parent.
func branchesOf(shelves []shelf) (branches []branch, links []opts.GraphLink) {
	positions := map[string]int{}
	for _, s := range shelves {
		child := -1
		for name, height := s.name, 0; height < maxDepth; name, height = parentGroup(name), height+1 {
			at, known := positions[name]
			if !known {
				at = len(branches)
				positions[name], branches = at, append(branches, branch{name: name, from: float64(s.first)})
			}
			b := &branches[at]
			b.to, b.nodes, b.height = float64(s.first+s.bars), b.nodes+len(s.nodes), max(b.height, height)
			if child >= 0 {
				links = append(links, opts.GraphLink{Source: child, Target: at})
			}
			if child = at; known {
				child = -1
			}
			if name == "" {
				break
			}
		}
	}
	return branches, links
}

// addGroupTree draws the tree below the bars, with its root lowest.
func (p *plot) addGroupTree(shelves []shelf, bars int) {
	p.Title, p.Caption = "Storage nodes and their groups", p.Caption+" Below the nodes is the tree of their groups."
	branches, links := branchesOf(shelves)
	var nodes []node
	var marks []Mark
	for _, b := range branches {
		nodes = append(nodes, node{b.name, xy{(b.from + b.to) / 2, float64(b.height)}, "circle", 8, &opts.ItemStyle{Color: colourOf(0)}})
		tip := "Group " + b.name + "\n" + units.Plural(b.nodes, "node")
		if b.name == "" {
			tip = units.Plural(b.nodes, "node") + " in all"
		}
		marks = append(marks, Mark{Tip: tip})
	}
	// Both grids have fixed sides, so that the tree lines up with the bars.
	p.base.GridList = []opts.Grid{{Left: "64", Right: "40", Top: "16", Bottom: "40%"}, {Left: "64", Right: "40", Top: "70%", Bottom: "12"}}
	p.base.XAxisList = append(p.base.XAxisList, opts.XAxis{Type: "value", GridIndex: 1, Show: new(false), Min: 0, Max: bars})
	p.base.YAxisList = append(p.base.YAxisList, opts.YAxis{Type: "value", GridIndex: 1, Show: new(false), Inverse: new(true), Max: "dataMax"})
	p.add(echarts.SingleSeries{
		Type: "graph", CoordSystem: "cartesian2d", XAxisIndex: 1, YAxisIndex: 1, Data: nodes, Links: links,
		LineStyle: &opts.LineStyle{Color: "#8a94a0"},
		Label:     &opts.Label{Show: new(len(shelves) <= 32), Position: "right", Color: "inherit", Formatter: "{b}"},
	}, marks)
}
