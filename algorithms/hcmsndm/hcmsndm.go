// Package hcmsndm clusters storage nodes into groups (the Hierarchical Clustering
// Mechanism), and stores each request on the first node with room in the first
// group that suits it (the Storage Node Decided Mechanism).
//
// See Wang, Lyu, Yan, Chiang and Wang, "Enhancing the Quality of Data Grid Service
// with Node Selection Mechanism". The defaults are those of its digital library.
package hcmsndm

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"schedlab/broker"
)

// factor divides nodes into classes by one of their properties.
type factor struct {
	name       string
	floor      float64 // the lower bound of the first class
	thresholds []threshold
}

// threshold ends a class.
type threshold struct {
	value  float64
	strict bool // a node of just this value is in the next class
}

// group is a leaf of the hierarchy.
type group struct {
	name  string // its class by each factor, such as 3.2
	nodes []*broker.Resource
	// The lower bounds of its classes. A factor that is not in use screens nothing out.
	capacity, bandwidth float64

	shelf           *broker.Shelf
	bySpace, byBoth string // why a request came here
}

// screen is what a request asks of a group.
type screen struct {
	class     int // the first capacity class whose lower bound is enough
	bandwidth bool
}

type sndm struct {
	factors            []*factor
	minNodes, maxNodes int
	spaceOnly          []string
	minBandwidth       float64
	ackTimeout         float64

	bounds  []float64 // the groups' distinct lower bounds of capacity, ascending
	groups  []*group
	groupOf map[*broker.Resource]*group
	table   *broker.Shelf
	screens map[screen]*broker.Shelf // the nodes of the groups that pass, in order
	shelves []*broker.Shelf          // all but the groups' own
	agent   *broker.Monitor
	sent    []*group // by task: where it went last
}

// New returns the broker.
func New(p *broker.Params) broker.Broker {
	b := &sndm{groupOf: map[*broker.Resource]*group{}, screens: map[screen]*broker.Shelf{}}
	order := p.String("factors", "capacity, bandwidth", "what to cluster by, in order: any of capacity, bandwidth and cpu")
	known := map[string]*factor{
		"capacity":  declareFactor(p, "capacity", "10 GB, 20 GB, 30 GB"),
		"bandwidth": declareFactor(p, "bandwidth", "<5 Mbit/s, 10 Mbit/s"),
		"cpu":       declareFactor(p, "cpu", "300 MHz, 400 MHz"),
	}
	known["capacity"].floor = p.Amount("floor", "50 MB", "the lower bound of the first capacity class")
	p.Require(known["capacity"].floor >= 0, "floor", "at least 0")
	history := p.String("history", "", "past requests, such as `45 x 10 MB, 55 x 15 GB`; they set the floor and the capacity thresholds")
	classes := p.Int("classes", 4, "how many capacity classes to derive from the history")
	p.Require(classes >= 1 && classes <= maxThresholds, "classes", fmt.Sprint("from 1 to ", maxThresholds))
	if history != "" {
		p.Require(known["capacity"].learn(history, min(classes, maxThresholds)), "history", "a list such as `45 x 10 MB, 55 x 15 GB`")
	}
	for _, name := range words(strings.ToLower(order)) {
		p.Require(known[name] != nil, "factors", "a list of capacity, bandwidth and cpu, each at most once")
		b.factors = append(b.factors, known[name])
		delete(known, name)
	}
	p.Require(len(b.factors) > 0, "factors", "at least one of capacity, bandwidth and cpu")
	b.minNodes = p.Int("min-nodes", 0, "merge groups with fewer nodes (MinSN); 0 for no limit")
	b.maxNodes = p.Int("max-nodes", 0, "divide groups with more nodes (MaxSN); 0 for no limit")
	p.Require(b.minNodes >= 0, "min-nodes", "at least 0")
	p.Require(b.maxNodes >= 0, "max-nodes", "at least 0")
	b.spaceOnly = words(strings.ToLower(p.String("space-only", "web, backup, data, picture", "the kinds that are screened by space alone")))
	b.minBandwidth = p.Amount("min-bandwidth", "5 Mbit/s", "what every other kind asks of a group")
	p.Require(b.minBandwidth >= 0, "min-bandwidth", "at least 0")
	b.ackTimeout = p.Amount("ack-timeout", "60 s", "seconds without an ACK before the agent asks a silent node, and again before it gives up")
	p.Require(b.ackTimeout > 0 && b.ackTimeout <= 1e30, "ack-timeout", "positive and finite")
	return b
}

func (b *sndm) Schedule(g *broker.Grid) {
	if b.agent == nil {
		b.start(g)
	}
	for _, r := range b.agent.Check() {
		b.groupOf[r].shelf.Update(r, b.agent.Working(r))
		for _, shelf := range b.shelves {
			shelf.Update(r, b.agent.Working(r))
		}
	}
	for _, t := range g.Waiting {
		if t.Store == 0 {
			g.Unsuitable("it places only requests whose `store` is above 0, and that of task " + t.ID + " is not")
			return
		}
		for len(b.sent) <= t.Index {
			b.sent = append(b.sent, nil)
		}
		node, why, examined := b.decide(g, t)
		g.Count("nodes_examined", float64(examined))
		if node == nil {
			g.Reject(t, why)
			continue
		}
		g.Assign(t, node)
		g.Note(t, why)
		b.agent.Watch(t, node)
		b.sent[t.Index] = b.groupOf[node]
	}
}

// decide chooses a request's node, or none.
func (b *sndm) decide(g *broker.Grid, t *broker.Task) (node *broker.Resource, why string, examined int) {
	var more int
	if own := b.sent[t.Index]; own != nil {
		if node, examined = own.shelf.First(t.Store, 0); node != nil {
			return node, "its node failed, and this is the first with room in the same group, " + own.name, examined
		}
	}
	class, _ := slices.BinarySearch(b.bounds, t.Store)
	asked := screen{class, !slices.Contains(b.spaceOnly, strings.ToLower(g.Kind(t)))}
	node, more = b.candidates(g, asked).First(t.Store, 0)
	if examined += more; node != nil && asked.bandwidth {
		return node, b.groupOf[node].byBoth, examined
	} else if node != nil {
		return node, b.groupOf[node].bySpace, examined
	}
	node, more = b.table.First(t.Store, 0)
	if examined += more; node != nil {
		return node, "no qualifying group has room, and this is the first node in the table that has", examined
	}
	if node = b.table.FirstFailed(t.Store); node != nil {
		return node, "only a failed node has room, so it waits for this one", examined
	}
	return nil, "no node has room", examined
}

// candidates returns the nodes of the groups that pass a screen, group by group.
func (b *sndm) candidates(g *broker.Grid, asked screen) *broker.Shelf {
	if shelf := b.screens[asked]; shelf != nil {
		return shelf
	}
	var nodes []*broker.Resource
	for _, c := range b.groups {
		if asked.class < len(b.bounds) && c.capacity >= b.bounds[asked.class] && (!asked.bandwidth || c.bandwidth >= b.minBandwidth) {
			nodes = append(nodes, c.nodes...)
		}
	}
	shelf := broker.NewShelf(g, nodes)
	for _, r := range nodes {
		if !b.agent.Working(r) {
			shelf.Update(r, false)
		}
	}
	b.screens[asked], b.shelves = shelf, append(b.shelves, shelf)
	return shelf
}

// start builds the groups, and records them for the reader.
func (b *sndm) start(g *broker.Grid) {
	b.agent = broker.NewMonitor(g, b.ackTimeout, b.ackTimeout)
	b.agent.Backoff = 2 // storing can take days
	b.table = broker.NewShelf(g, g.Resources)
	b.shelves = append(b.shelves, b.table)
	groups, problem := b.adjust(cluster("", g.Resources, b.factors))
	b.groups = groups
	for _, c := range groups {
		c.capacity, c.bandwidth = b.lowerBound("capacity", c.nodes), b.lowerBound("bandwidth", c.nodes)
		c.shelf = broker.NewShelf(g, c.nodes)
		c.bySpace = "screened by space: " + c.name + " is the first qualifying group with room, and this is its first node that has"
		c.byBoth = strings.Replace(c.bySpace, "space", "space and bandwidth", 1)
		b.bounds = append(b.bounds, c.capacity)
		for _, r := range c.nodes {
			b.groupOf[r] = c
		}
	}
	slices.Sort(b.bounds)
	b.bounds = slices.Compact(b.bounds)
	if g.Self != nil || g.User != nil && g.User.Index > 0 {
		return // one broker's record is enough
	}
	g.Row("groups", "node", "group")
	for _, c := range groups {
		for _, r := range c.nodes {
			g.Row("groups", r.Name, c.name)
		}
	}
	if problem != "" {
		g.Row("warnings", "warning")
		g.Row("warnings", problem)
	}
}

// cluster divides nodes by the first factor, each part by the next, and so on.
func cluster(name string, nodes []*broker.Resource, factors []*factor) []*group {
	if len(nodes) == 0 {
		return nil
	}
	if len(factors) == 0 {
		return []*group{{name: name[1:], nodes: nodes}}
	}
	classes := make([][]*broker.Resource, len(factors[0].thresholds)+1)
	for _, r := range nodes {
		class := factors[0].class(r)
		classes[class] = append(classes[class], r)
	}
	var groups []*group
	for i, members := range classes {
		groups = append(groups, cluster(name+"."+strconv.Itoa(i+1), members, factors[1:])...)
	}
	return groups
}

// adjust merges and divides groups until each has from minNodes to maxNodes.
// Merging goes first, and on until a group can be divided well, so it always ends.
func (b *sndm) adjust(groups []*group) (adjusted []*group, problem string) {
	total := 0
	for _, c := range groups {
		total += len(c.nodes)
	}
	if b.parts(total)*b.minNodes <= total && b.minNodes <= total {
		groups = b.merge(groups)
	} else {
		problem = fmt.Sprintf("min-nodes cannot be met: %d nodes make no groups of at least %d", total, b.minNodes)
		if b.maxNodes > 0 {
			problem += fmt.Sprintf(" and at most %d", b.maxNodes)
		}
		problem += ", so no group was merged"
	}
	for _, c := range groups {
		adjusted = append(adjusted, b.divide(c)...)
	}
	return adjusted, problem
}

// parts is the fewest groups that hold n nodes.
func (b *sndm) parts(n int) int {
	if b.maxNodes == 0 {
		return 1
	}
	return (n-1)/b.maxNodes + 1
}

// merge joins each group that is too small, or would be once divided, with the
// more similar of the two beside it.
func (b *sndm) merge(groups []*group) []*group {
	for i := 0; i < len(groups); {
		if n := len(groups[i].nodes); b.parts(n)*b.minNodes <= n {
			i++
			continue
		}
		if i == len(groups)-1 || i > 0 && b.likeness(groups[i-1], groups[i]) > b.likeness(groups[i], groups[i+1]) {
			i--
		}
		first, second := groups[i], groups[i+1]
		from, _, _ := strings.Cut(first.name, "-")
		first.name = from + "-" + second.name[strings.LastIndex(second.name, "-")+1:]
		first.nodes = append(first.nodes, second.nodes...)
		groups = slices.Delete(groups, i+1, i+2)
	}
	return groups
}

// likeness counts the leading factors on which two groups agree where they meet.
func (b *sndm) likeness(first, second *group) int {
	for i, f := range b.factors {
		if f.class(first.nodes[len(first.nodes)-1]) != f.class(second.nodes[0]) {
			return i
		}
	}
	return len(b.factors)
}

// divide cuts a group that is too large into equal ones, in order of the factors.
// Each has its nodes in table order.
func (b *sndm) divide(whole *group) []*group {
	n, parts := len(whole.nodes), b.parts(len(whole.nodes))
	groups := []*group{whole}
	if parts > 1 {
		slices.SortStableFunc(whole.nodes, func(x, y *broker.Resource) int {
			order := 0
			for _, f := range b.factors {
				order = cmp.Or(order, cmp.Compare(f.value(x), f.value(y)))
			}
			return order
		})
		groups = nil
		for i := range parts {
			groups = append(groups, &group{name: whole.name + "/" + strconv.Itoa(i+1), nodes: whole.nodes[i*n/parts : (i+1)*n/parts]})
		}
	}
	for _, c := range groups {
		slices.SortFunc(c.nodes, func(x, y *broker.Resource) int { return x.Index - y.Index })
	}
	return groups
}

// lowerBound returns where the lowest class of some nodes begins, by one factor.
func (b *sndm) lowerBound(name string, nodes []*broker.Resource) float64 {
	for _, f := range b.factors {
		if f.name != name {
			continue
		}
		lowest := len(f.thresholds)
		for _, r := range nodes {
			lowest = min(lowest, f.class(r))
		}
		if lowest == 0 {
			return f.floor
		}
		return f.thresholds[lowest-1].value
	}
	return math.Inf(1)
}

func (f *factor) value(r *broker.Resource) float64 {
	switch f.name {
	case "capacity":
		return r.Capacity
	case "bandwidth":
		return r.Bandwidth
	}
	return r.CPU
}

// class returns a node's class, from 0.
func (f *factor) class(r *broker.Resource) int {
	v := f.value(r)
	for i, t := range f.thresholds {
		if v < t.value || v == t.value && !t.strict {
			return i
		}
	}
	return len(f.thresholds)
}

// learn sets the lower bounds of the classes to sizes from a history, so that
// each class is the first to qualify for a like share of the requests.
func (f *factor) learn(history string, classes int) bool {
	counts, total := map[float64]float64{}, 0.0
	var sizes []float64
	for _, entry := range words(strings.ReplaceAll(history, "×", "x")) {
		times, text, counted := strings.Cut(entry, "x")
		if !counted {
			times, text = "1", entry
		}
		count, size := broker.ParseAmount(times, "1"), broker.ParseAmount(text, "1 B")
		if !(count > 0 && size > 0) {
			return false
		}
		counts[size] += count
		total += count
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	var bounds []threshold
	served, share := 0.0, 0
	for _, size := range slices.Compact(sizes) {
		served += counts[size]
		if reached := int(served*float64(classes)/total + 1e-9); reached > share {
			bounds, share = append(bounds, threshold{value: size}), reached
		}
	}
	if len(bounds) > 0 {
		f.floor, f.thresholds = bounds[0].value, bounds[1:]
	}
	return len(bounds) > 0
}

const maxThresholds = 32

func declareFactor(p *broker.Params, name, fallback string) *factor {
	f, last := &factor{name: name}, 0.0
	example := words(fallback)[1]
	for _, text := range words(p.String(name, fallback, "where the classes by "+name+" end; a value belongs to the class below unless written with <")) {
		text, strict := strings.CutPrefix(text, "<")
		value := broker.ParseAmount(text, example)
		p.Require(value > last && len(f.thresholds) < maxThresholds, name, fmt.Sprintf("up to %d rising values, such as `%s`", maxThresholds, fallback))
		f.thresholds, last = append(f.thresholds, threshold{value, strict}), value
	}
	return f
}

// words splits a list at its commas.
func words(list string) []string {
	var found []string
	for word := range strings.SplitSeq(list, ",") {
		if word = strings.TrimSpace(word); word != "" {
			found = append(found, word)
		}
	}
	return found
}
