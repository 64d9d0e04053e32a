// Package icpcp runs workflows on rented instances as cheaply as their deadlines
// allow. Working back from the last tasks, it gives each partial critical path to
// one instance: the one that adds least to the bill and still ends every task of
// the path by its latest finish time.
//
// See Abrishami, Naghibzadeh and Epema, "Deadline-constrained workflow scheduling
// algorithms for Infrastructure as a Service Clouds".
package icpcp

import (
	"cmp"
	"math"
	"slices"

	"schedlab/broker"
)

// node is a task in a plan.
type node struct {
	task              *broker.Task
	parents, children []link
	before, after     *node     // its neighbours on its instance
	on                *instance // nil until it is placed
	seconds           float64   // there, or on its fastest resource
	input, output     float64   // seconds of its transfers from and to its user
	due               float64
	start, latest     memo // its earliest start and its latest finish
	sendAt            float64
}

// memo is a time that is worked out only when it is needed.
type memo struct {
	at    float64
	known bool
}

type link struct {
	node    *node
	seconds float64 // between two instances
}

type instance struct {
	resource    *broker.Resource
	first, last *node   // of the plan that is being made
	from, until float64 // the time that earlier plans keep it for
	unsent      int
	follows     bool // its last task must wait for the path that is being placed
}

type icPCP struct {
	g         *broker.Grid
	instances []*instance
	nodes     map[*broker.Task]*node // planned, and not over
	plan      []*node                // the one that is being made
	unsent    []*node                // by sendAt
	timed     bool                   // some task has had a deadline
}

// New returns the broker, which has no parameters.
func New(*broker.Params) broker.Broker { return &icPCP{nodes: map[*broker.Task]*node{}} }

func (b *icPCP) Schedule(g *broker.Grid) {
	if b.g = g; g.User != nil || g.Self != nil {
		g.Unsuitable("it rents for the whole testbed, so it must be the central broker")
	}
	for _, r := range g.Resources[len(b.instances):] {
		b.instances = append(b.instances, &instance{resource: r})
	}
	for _, t := range slices.Concat(g.Finished, g.Failed, g.Returned) {
		delete(b.nodes, t)
	}
	for _, t := range g.Arrived {
		if b.nodes[t] != nil {
			g.Hold(t) // it has its plan, and send will see to it
		}
	}
	if slices.ContainsFunc(g.Waiting, func(t *broker.Task) bool { return b.nodes[t] == nil }) {
		b.makePlan()
	}
	b.send()
	b.release()
}

// makePlan plans the waiting and blocked tasks that have no plan yet.
func (b *icPCP) makePlan() {
	g := b.g
	b.plan = nil
	for _, t := range slices.Concat(g.Triage(), g.Blocked) {
		if b.nodes[t] != nil || t.Cores == 0 {
			continue
		}
		if r := g.Fastest(t); r != nil {
			n := &node{task: t, seconds: g.Time(t, r), due: g.Terms(t).Due}
			n.input, n.output = g.UserTransfer(t.User, r, t.Input), g.UserTransfer(t.User, r, t.Output)
			b.nodes[t], b.plan = n, append(b.plan, n)
		}
	}
	b.timed = b.timed || slices.ContainsFunc(b.plan, func(n *node) bool { return !math.IsInf(n.due, 1) })
	if !b.timed && len(b.plan) > 0 {
		g.Unsuitable("it needs a deadline, such as terms: {workflows: {deadline_factor: 2}}")
	}
	exit := &node{}
	for _, n := range b.plan {
		exit.parents = append(exit.parents, link{node: n})
		for _, e := range g.Parents(n.task) {
			if p := b.nodes[e.Task]; p != nil && p.on == nil {
				seconds := g.Transfer(g.Resources[0], g.Resources[len(g.Resources)-1], e.Bytes)
				n.parents, p.children = append(n.parents, link{p, seconds}), append(p.children, link{n, seconds})
			}
		}
	}
	b.placeParents(exit)
	b.commit()
}

// placeParents places the partial critical paths that end in a node's parents.
func (b *icPCP) placeParents(n *node) {
	for {
		var path []*node
		for at := b.criticalParent(n); at != nil; at = b.criticalParent(at) {
			path = append(path, at)
		}
		if path == nil {
			return
		}
		slices.Reverse(path)
		b.place(path)
		for _, at := range path {
			b.placeParents(at)
		}
	}
}

// criticalParent returns the unplaced parent whose data comes last, or nil.
func (b *icPCP) criticalParent(n *node) *node {
	var critical *node
	last := math.Inf(-1)
	for _, p := range n.parents {
		if p.node.on == nil && b.end(p.node)+p.seconds > last {
			critical, last = p.node, b.end(p.node)+p.seconds
		}
	}
	return critical
}

// lag returns the seconds from a parent's end to its child's start.
func lag(parent *node, edge float64, together bool) float64 {
	if together {
		return parent.output
	}
	return max(parent.output, edge)
}

// start returns a node's earliest start.
func (b *icPCP) start(n *node) float64 {
	if n.start.known {
		return n.start.at
	}
	at := b.g.Now + n.input
	if n.on != nil {
		at = max(at, b.readyAt(n.on))
	}
	if n.before != nil {
		at = max(at, b.end(n.before))
	}
	for _, p := range n.parents {
		at = max(at, b.end(p.node)+lag(p.node, p.seconds, n.on != nil && n.on == p.node.on))
	}
	n.start = memo{at, true}
	return at
}

func (b *icPCP) end(n *node) float64 { return b.start(n) + n.seconds }

// latest returns a node's latest finish.
func latest(n *node) float64 {
	if n.latest.known {
		return n.latest.at
	}
	at := n.due - n.output
	if n.after != nil {
		at = min(at, latest(n.after)-n.after.seconds)
	}
	for _, c := range n.children {
		at = min(at, latest(c.node)-c.node.seconds-lag(n, c.seconds, n.on != nil && n.on == c.node.on))
	}
	n.latest = memo{at, true}
	return at
}

// forgetStart forgets the start of a node, and of all that must wait for it.
func forgetStart(n *node) {
	if n != nil && n.start.known {
		n.start.known = false
		forgetStart(n.after)
		for _, c := range n.children {
			forgetStart(c.node)
		}
	}
}

// forgetLatest forgets the latest finish of a node, and of all that it must wait for.
func forgetLatest(n *node) {
	if n != nil && n.latest.known {
		n.latest.known = false
		forgetLatest(n.before)
		for _, p := range n.parents {
			forgetLatest(p.node)
		}
	}
}

func (b *icPCP) readyAt(in *instance) float64 {
	return max(in.until, b.g.Tenure(in.resource).Ready)
}

// markFollowers finds the instances whose last tasks must wait for a node: those
// whose starts are forgotten with its own.
func (b *icPCP) markFollowers(n *node) {
	for _, in := range b.instances {
		if in.last != nil {
			b.start(in.last)
		}
	}
	forgetStart(n)
	for _, in := range b.instances {
		in.follows = in.last != nil && !in.last.start.known
	}
}

// place puts a path at the end of the instance that suits it best. If none can take
// it whole, each task goes to its fastest resource.
func (b *icPCP) place(path []*node) {
	b.markFollowers(path[0])
	var best *instance
	var leastLate, leastCost float64
	tried := map[string]bool{} // unused instances of one type are alike
	for _, in := range b.instances {
		kind, unused := in.resource.Rental.Type, in.last == nil && in.until <= b.g.Now && !b.g.Tenure(in.resource).Leased
		if unused && tried[kind] || in.follows || !b.g.Up(in.resource) {
			continue
		}
		tried[kind] = tried[kind] || unused
		late, cost := b.try(path, in)
		if !math.IsInf(late, 1) && (best == nil || late < leastLate || late == leastLate && cost < leastCost) {
			best, leastLate, leastCost = in, late, cost
		}
	}
	forgetStart(path[0])
	for _, n := range path {
		forgetLatest(n)
		if best == nil { // it goes beside an instance's sequence, wherever it fits
			n.on = b.instances[b.g.Fastest(n.task).Index]
			continue
		}
		n.on, n.before, n.seconds = best, best.last, b.g.Time(n.task, best.resource)
		if best.last == nil {
			best.first = n
		} else {
			forgetLatest(best.last)
			best.last.after = n
		}
		best.last = n
	}
}

// try returns by how much a path would be late at the end of an instance, and what
// it would add to the bill.
func (b *icPCP) try(path []*node, in *instance) (late, cost float64) {
	g, r := b.g, in.resource
	free, from, until := b.readyAt(in), in.from, in.until
	if in.last != nil {
		free = b.end(in.last)
		if until = free; in.until <= g.Now {
			from = b.start(in.first) - r.Rental.Boot
		}
	}
	kept, end := until > g.Now, free
	for i, n := range path {
		if !g.Fits(n.task, r) {
			return math.Inf(1), 0
		}
		start := max(end, g.Now+n.input)
		for _, p := range n.parents {
			if i > 0 && p.node == path[i-1] {
				start = max(start, end+p.node.output)
			} else {
				start = max(start, b.end(p.node)+lag(p.node, p.seconds, p.node.on == in))
			}
		}
		if i == 0 && !kept {
			from = start - r.Rental.Boot
		}
		end = start + g.Time(n.task, r)
		late = max(late, end-latest(n)*(1+1e-13))
	}
	seconds := r.Rental.Billed(from, end)
	if kept {
		seconds -= r.Rental.Billed(from, until)
	}
	return late, seconds * float64(r.Cores) * r.Price
}

// commit fixes when each task of the plan is to be sent: just in time to start as
// planned, so that no instance is leased early.
func (b *icPCP) commit() {
	g := b.g
	slices.SortStableFunc(b.plan, func(x, y *node) int { return cmp.Compare(b.start(x), b.start(y)) })
	for _, n := range b.plan {
		in, lead := n.on, n.input
		for _, p := range n.parents {
			if p.node.on != in {
				lead = max(lead, p.seconds)
			}
		}
		if in.until <= g.Now && n.before == nil {
			lead = max(lead, in.resource.Rental.Boot)
			in.from = b.start(n) - lead
		}
		n.sendAt = max(g.Now, b.start(n)-lead)
		in.unsent++
		g.WakeAt(n.sendAt)
	}
	for _, n := range b.plan {
		n.on.first, n.on.last, n.on.until = nil, nil, max(n.on.until, b.end(n))
	}
	b.unsent = append(b.unsent, b.plan...)
	slices.SortStableFunc(b.unsent, func(x, y *node) int { return cmp.Compare(x.sendAt, y.sendAt) })
}

func (b *icPCP) send() {
	for len(b.unsent) > 0 && b.unsent[0].sendAt <= b.g.Now {
		n := b.unsent[0]
		b.unsent = b.unsent[1:]
		if n.on.unsent--; b.nodes[n.task] == n && !b.g.Outcome(n.task).GivenUp {
			b.g.Assign(n.task, n.on.resource)
		}
	}
}

func (b *icPCP) release() {
	for _, in := range b.instances {
		if lease := b.g.Tenure(in.resource); in.resource.Rental.Type != "" && lease.Leased && lease.Tasks == 0 && in.unsent == 0 {
			b.g.Release(in.resource)
			in.until = 0
		}
	}
}
