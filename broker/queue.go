package broker

import (
	"cmp"
	"slices"
	"strings"
)

// Queue is a batch system's queue. It keeps its tasks in the order that the run's
// parameters choose, and finds the first, or one to backfill, without going through them.
type Queue struct {
	g          *Grid
	order      string
	backfill   string // "" if it does not backfill
	starvation float64

	entries map[*Task]*entry
	tickets uint64
	line    *node    // in the queue's order
	classes []class  // narrowest first, and none empty
	aging   []*entry // those not yet starved, oldest first, among some that have left
}

// entry is a task in a Queue.
type entry struct {
	inLine, inClass node
	shape           shape // if the queue backfills
	joined          float64
	queued          bool
}

// class is the tasks of one shape, in backfilling order.
type class struct {
	shape
	tasks *node
}

// shape is what decides where a task can start.
type shape struct {
	cores  int
	memory float64 // 0 if no machine limits it
	labels string
}

func (q *Queue) shapeOf(t *Task) shape {
	needs := q.g.Needs(t)
	limits := func(r *Resource) bool {
		return slices.ContainsFunc(r.Machines, func(m Machine) bool { return m.Memory < never })
	}
	if needs.Memory > 0 && !slices.ContainsFunc(q.g.Resources, limits) {
		needs.Memory = 0
	}
	return shape{t.Cores, needs.Memory, strings.Join(needs.Labels, "\x00")}
}

func orders() []string {
	return []string{"arrival", "shortest", "longest", "narrowest", "widest", "smallest", "largest", "priority"}
}

// key places a task in one of the orders: the least goes first.
func key(order string, t *Task, work float64) float64 {
	switch cores := float64(t.Cores); order {
	case "shortest":
		return work
	case "longest":
		return -work
	case "narrowest":
		return cores
	case "widest":
		return -cores
	case "smallest":
		return work * cores
	case "largest":
		return -work * cores
	case "priority":
		return -float64(t.Priority)
	}
	return 0
}

// NewQueue returns an empty queue, and declares the parameters "order" and
// "starvation".
func NewQueue(p *Params) *Queue {
	q := &Queue{
		order:      p.Choice("order", orders(), "which job is first in the queue; smallest and largest go by cores × time"),
		starvation: p.Amount("starvation", "0 s", "seconds of waiting after which a job goes to the front, oldest first; 0 for never"),
		entries:    map[*Task]*entry{},
	}
	p.Require(q.starvation >= 0, "starvation", "at least 0")
	return q
}

// NewBackfillQueue is NewQueue with a second order, the parameter "backfill", in
// which Filler and Fillers offer the tasks.
func NewBackfillQueue(p *Params) *Queue {
	q := NewQueue(p)
	q.backfill = p.Choice("backfill", append([]string{"queue"}, orders()...), "which job is offered a gap first")
	return q
}

// Admit takes in the news, and must begin each call of Schedule. It moves the
// waiting tasks into the queue, except for those that Triage would deal with, and
// returns them in the queue's order.
func (q *Queue) Admit(g *Grid) []*Task {
	q.g = g
	for _, t := range g.Failed {
		q.Remove(t)
	}
	var admitted []*Task
	for _, t := range g.Waiting {
		if g.screen(t) != dealtWith {
			g.Hold(t)
			q.add(t)
			admitted = append(admitted, t)
		}
	}
	if q.order != "arrival" {
		slices.SortStableFunc(admitted, func(a, b *Task) int {
			return cmp.Compare(q.entries[a].inLine.rank.key, q.entries[b].inLine.rank.key)
		})
	}
	for ; len(q.aging) > 0 && g.Now-q.aging[0].joined >= q.starvation; q.aging = q.aging[1:] {
		if e := q.aging[0]; e.queued {
			q.unlink(e)
			q.link(e, -never)
		}
	}
	return admitted
}

func (q *Queue) add(t *Task) {
	q.tickets++
	n := node{rank: rank{ticket: q.tickets}, task: t, work: q.g.Work(t)}
	e := &entry{inLine: n, inClass: n, joined: q.g.Now}
	if q.entries[t] = e; q.backfill != "" {
		e.shape = q.shapeOf(t)
	}
	q.link(e, key(q.order, t, n.work))
	if q.starvation > 0 {
		q.aging = append(q.aging, e)
	}
}

func (q *Queue) link(e *entry, place float64) {
	e.queued, e.inLine.rank.key = true, place
	q.line = q.line.insert(&e.inLine)
	if q.backfill == "" {
		return
	}
	n := &e.inClass
	if n.rank.key = place; q.backfill != "queue" {
		n.rank.key = key(q.backfill, n.task, n.work)
	}
	at, found := q.classOf(e.shape)
	if !found {
		q.classes = slices.Insert(q.classes, at, class{shape: e.shape})
	}
	q.classes[at].tasks = q.classes[at].tasks.insert(n)
}

func (q *Queue) unlink(e *entry) {
	e.queued = false
	q.line = q.line.remove(&e.inLine)
	if at, found := q.classOf(e.shape); found {
		c := &q.classes[at]
		if c.tasks = c.tasks.remove(&e.inClass); c.tasks == nil {
			q.classes = slices.Delete(q.classes, at, at+1)
		}
	}
}

func (q *Queue) classOf(s shape) (at int, found bool) {
	return slices.BinarySearchFunc(q.classes, s, func(c class, s shape) int {
		if c.cores != s.cores {
			return c.cores - s.cores
		}
		return cmp.Or(cmp.Compare(c.memory, s.memory), cmp.Compare(c.labels, s.labels))
	})
}

// Len returns the number of tasks in the queue.
func (q *Queue) Len() int { return len(q.entries) }

// First returns the task at the head of the queue, or nil if it is empty.
func (q *Queue) First() *Task {
	if q.line == nil {
		return nil
	}
	return q.line.first().task
}

// Remove takes a task out of the queue, if it is there. The broker must still deal with it.
func (q *Queue) Remove(t *Task) {
	if e := q.entries[t]; e != nil {
		q.unlink(e)
		delete(q.entries, t)
	}
}

// Hole is room for backfilling: Cores of a resource that are free until a time, of
// which Spare stay free after it.
type Hole struct {
	Resource *Resource
	Cores    int
	Until    float64
	Spare    int
}

// Filler returns the first task in backfilling order that can start in a hole: it
// fits, and either is back by Until or needs only Spare cores. It is nil if none can.
func (q *Queue) Filler(h Hole) *Task {
	g, r := q.g, h.Resource
	// No task with more work than this ends in time; the margin is for rounding.
	mostWork := (h.Until*(1+1e-12) - g.Now) * r.Speed
	var best *node
	for _, c := range q.backfillClasses() {
		if c.cores > h.Cores {
			break
		}
		if first := c.tasks.task; (c.memory > 0 || c.labels != "") && g.Time(first, r) < never && !g.HasRoom(first, r) {
			continue // and so it is with the rest of them
		}
		work, until := mostWork, h.Until
		if c.cores <= h.Spare {
			work, until = never, never
		}
		beaten := func(n *node) bool { return best != nil && best.rank.before(n.rank) }
		found := c.tasks.find(work, func(n *node) bool {
			if beaten(n) {
				return true // and so are the rest
			}
			back := g.Now + g.Trip(n.task, r).Total()
			return back <= until && back < never && g.HasRoom(n.task, r)
		})
		if found != nil && !beaten(found) {
			best = found
		}
	}
	if best == nil {
		return nil
	}
	return best.task
}

// Fillers returns all the tasks, in backfilling order.
func (q *Queue) Fillers() []*Task {
	classes, tasks := q.backfillClasses(), make([]*Task, 0, q.Len())
	if q.backfill == "queue" {
		q.line.each(func(n *node) { tasks = append(tasks, n.task) })
		return tasks
	}
	nodes := make([]*node, 0, q.Len())
	for _, c := range classes {
		c.tasks.each(func(n *node) { nodes = append(nodes, n) })
	}
	slices.SortFunc(nodes, func(a, b *node) int { return a.rank.compare(b.rank) })
	for _, n := range nodes {
		tasks = append(tasks, n.task)
	}
	return tasks
}

func (q *Queue) backfillClasses() []class {
	if q.backfill == "" {
		panic("only a queue from NewBackfillQueue has fillers")
	}
	return q.classes
}
