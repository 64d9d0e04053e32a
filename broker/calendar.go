package broker

import (
	"container/heap"
	"slices"
)

// Calendar keeps each resource's Profile up to date from call to call, and promises
// start times to tasks that the broker holds. All of a broker's tasks must start
// through it. A promise is put off only if a task overruns, a resource fails,
// another broker takes the cores, or those that are free lack the task's labels or memory.
type Calendar struct {
	g        *Grid
	profiles byResource[*Profile]
	promises map[*Task]*promise // until their tasks are back
	agendas  byResource[agenda] // those whose tasks have not started
	stranded agenda             // those that have no resource
	pending  int                // in all of these
	tickets  uint64
	alarm    float64 // the last call asked for
	lateness int     // calls that have found a promise overdue since the last redraw
}

// NewCalendar returns an empty calendar.
func NewCalendar() *Calendar {
	return &Calendar{promises: map[*Task]*promise{}}
}

// Update takes in the news, and must come first in each call of Schedule. It
// reports whether room may have opened, so that Advance could help.
func (c *Calendar) Update(g *Grid) (opened bool) {
	c.g = g
	for _, gone := range [][]*Task{g.Finished, g.Failed, g.Returned} {
		for _, t := range gone {
			if p := c.promises[t]; p != nil {
				c.drop(p)
				opened = opened || p.end > g.Now*(1+lastDigits)
			}
		}
	}
	if c.next() < g.Now {
		c.lateness++
	}
	if c.outOfDate() {
		c.redraw()
		return true
	}
	return opened
}

// promisesPerLateness keeps the cost of overruns linear. A calendar of no more
// promises than this is redrawn whenever one is overdue; a longer one, once that has
// happened for each so many of them. Until then its tasks start late, in their order.
const promisesPerLateness = 32

func (c *Calendar) outOfDate() bool {
	switch g := c.g; {
	case len(g.Changed) > 0:
		return true
	case c.seesOthers(): // their tasks come and go without news, which matters if there is something to decide
		return len(g.Waiting) > 0 || len(g.Vacancies()) > 0
	}
	return c.lateness > 0 && c.lateness*promisesPerLateness >= c.pending
}

// next returns the earliest start that is promised.
func (c *Calendar) next() float64 {
	first := never
	for i := 0; i < len(c.g.Resources) && c.pending > 0; i++ {
		if a := *c.agendaOf(c.g.Resources[i]); len(a) > 0 && a[0].key < first {
			first = a[0].key
		}
	}
	return first
}

func (c *Calendar) agendaOf(r *Resource) *agenda {
	if r == nil {
		return &c.stranded
	}
	return c.agendas.at(c.g, r)
}

// seesOthers reports whether the broker sees others' tasks.
func (c *Calendar) seesOthers() bool { return c.g.User != nil && c.g.Network == "none" }

// Profile returns a resource's free cores over time, less those that are promised.
// It is the calendar's own, and must not be changed.
func (c *Calendar) Profile(r *Resource) *Profile {
	p := *c.profiles.at(c.g, r)
	if p == nil {
		jobs := c.g.Jobs(r)
		for _, j := range jobs {
			if j.Task != nil {
				c.promises[j.Task] = &promise{rank: rank{key: j.Start}, task: j.Task, resource: r, end: j.End, position: -1}
			}
		}
		p = NewProfile(r.Cores, c.g.Now, jobs...)
		*c.profiles.at(c.g, r) = p
	}
	p.forget(c.g.Now)
	return p
}

// Start assigns a task that has no promise, to start now.
func (c *Calendar) Start(t *Task, r *Resource) {
	if *c.profiles.at(c.g, r) != nil { // one made later will find the task there
		p := &promise{rank: rank{key: c.g.Now}, task: t, resource: r, end: c.g.Now + c.g.Trip(t, r).Total(), position: -1}
		c.mark(p, +1)
		c.promises[t] = p
	}
	c.g.Assign(t, r)
}

// mark takes a promise's cores from its profile or, with a sign of -1, gives them back.
func (c *Calendar) mark(p *promise, sign int) {
	if p.resource != nil {
		c.Profile(p.resource).Take(sign*p.task.Cores, p.key, p.end)
	}
}

func (c *Calendar) drop(p *promise) {
	c.mark(p, -1)
	delete(c.promises, p.task)
	c.unlist(p)
}

func (c *Calendar) list(p *promise) {
	heap.Push(c.agendaOf(p.resource), p)
	c.pending++
}

func (c *Calendar) unlist(p *promise) {
	if p.position >= 0 {
		heap.Remove(c.agendaOf(p.resource), p.position)
		c.pending--
	}
}

// redraw starts again from what is running, and keeps the pending promises in
// their order, each as near to its time as it can be.
func (c *Calendar) redraw() {
	pending := c.stranded
	for i := 0; i < len(c.g.Resources) && len(pending) < c.pending; i++ {
		pending = append(pending, *c.agendaOf(c.g.Resources[i])...)
	}
	slices.SortFunc(pending, func(a, b *promise) int { return a.compare(b.rank) })
	c.profiles.clear()
	c.agendas.clear()
	clear(c.promises)
	c.stranded, c.pending, c.lateness = nil, 0, 0
	for _, p := range pending {
		if p.resource != nil && c.g.Up(p.resource) {
			p.key = c.Profile(p.resource).Earliest(p.task.Cores, p.seconds, p.key)
		} else {
			p.key, p.resource = never, nil
		}
		c.keep(p)
	}
}

func (c *Calendar) keep(p *promise) {
	p.end = p.key + p.seconds
	c.mark(p, +1)
	c.promises[p.task] = p
	c.list(p)
}

// Book promises each task in turn the earliest start that delays no other promise,
// on the first resource that has it. If a task's resources are all down, that
// promise is +Inf, for Advance to better.
func (c *Calendar) Book(tasks []*Task) {
	for _, t := range tasks {
		if old := c.promises[t]; old != nil {
			c.drop(old)
		}
		c.tickets++
		p := &promise{rank: rank{never, c.tickets}, task: t}
		c.improve(p)
		c.keep(p)
	}
}

// Advance moves each task in turn to an earlier start, if there is one that delays
// no other promise. It passes over tasks that have none, or have started.
func (c *Calendar) Advance(tasks []*Task) {
	for _, t := range tasks {
		p := c.promises[t]
		if p == nil || p.position < 0 {
			continue
		}
		better := *p
		if p.resource != nil {
			better.key = c.Profile(p.resource).earliestUntil(t.Cores, p.seconds, c.g.Now, p.key)
		}
		if c.improve(&better); better.key < p.key {
			c.move(p, better)
		}
	}
}

func (c *Calendar) move(p *promise, to promise) {
	c.mark(p, -1)
	if p.resource != to.resource {
		c.unlist(p)
		p.resource, p.seconds = to.resource, to.seconds
		c.list(p)
	}
	p.key, p.end = to.key, to.key+to.seconds
	c.mark(p, +1)
	heap.Fix(c.agendaOf(p.resource), p.position)
}

// improve looks for an earlier start on the resources other than the promise's own.
func (c *Calendar) improve(p *promise) {
	g, own, work := c.g, p.resource, c.g.Work(p.task)*(1-lastDigits)
	for _, r := range g.Resources {
		if p.key <= g.Now {
			return
		}
		if r == own || r.Cores < p.task.Cores {
			continue
		}
		profile := c.Profile(r)
		soonest := profile.Earliest(p.task.Cores, work/r.Speed, g.Now) // rules out most, without asking for the trip
		if soonest >= p.key || !g.Up(r) {
			continue
		}
		if seconds := g.Trip(p.task, r).Total(); seconds < never {
			if start := profile.Earliest(p.task.Cores, seconds, g.Now); start < p.key {
				p.key, p.resource, p.seconds = start, r, seconds
			}
		}
	}
}

// Promised returns when a task is to start, or +Inf if it has no promise.
func (c *Calendar) Promised(t *Task) float64 {
	if p := c.promises[t]; p != nil {
		return p.key
	}
	return never
}

// StartDue assigns and returns the tasks whose time has come and for which there is
// room, and asks for a call when the next is due.
func (c *Calendar) StartDue() (started []*Task) {
	g := c.g
	if c.pending == 0 {
		return nil
	}
	for _, r := range g.Resources {
		if a := *c.agendaOf(r); len(a) > 0 && a[0].key <= g.Now {
			started = c.startDueOn(r, started)
		}
	}
	// One that is still due waits for a task that overruns, whose end is news.
	if next := c.next(); next > g.Now && next != c.alarm && next < never {
		c.alarm = next
		g.WakeAt(next)
	}
	if c.pending > 0 && c.seesOthers() {
		g.Vacancies() // to be called when one of theirs ends early
	}
	return started
}

func (c *Calendar) startDueOn(r *Resource, started []*Task) []*Task {
	g, a := c.g, c.agendaOf(r)
	var passed []*promise
	for len(*a) > 0 && (*a)[0].key <= g.Now {
		p := (*a)[0]
		fits := g.HasRoom(p.task, r)
		if !fits && p.key < g.Now {
			break // the plan is out of date, so those behind might take its cores
		}
		if c.unlist(p); fits {
			g.Assign(p.task, r)
			started = append(started, p.task)
		} else {
			passed = append(passed, p)
		}
	}
	for _, p := range passed {
		c.list(p)
	}
	return started
}
