package simengine

import (
	"fmt"
	"slices"

	"schedlab/broker"
	"schedlab/result"
	"schedlab/scenario"
)

// misfit is why a task cannot be assigned to a resource.
type misfit uint8

const (
	fits misfit = iota
	tooWide
	tooBig
	noRuntime
	wrongMachines
)

func (e *engine) misfit(i int, r *resource) misfit {
	if e.plain && r.cores > 0 && int(e.specs.Cores.At(i)) <= r.cores {
		return fits
	}
	return e.findMisfit(i, r)
}

func (e *engine) findMisfit(i int, r *resource) misfit {
	if store := e.specs.Store.At(i); store > 0 {
		if store > r.capacity*snug-r.stored {
			return tooBig
		}
		return fits
	}
	switch n := e.needs(i); {
	case n.cores > r.cores:
		return tooWide
	case len(e.specs.Runtimes) > 0 && e.expected(i, r, 1) == never:
		return noRuntime
	case n.particular() && !r.provides(n):
		return wrongMachines
	}
	return fits
}

// provides reports whether a resource could meet a task's needs if it were idle.
// Time-shared machines are one pool: all must have the labels.
func (r *resource) provides(n needs) bool {
	cores := 0
	for k := range r.spec.Machines {
		switch m := &r.spec.Machines[k]; {
		case n.labelled(m):
			cores += m.Count * n.room(m, 0)
		case r.shared != nil:
			return false
		}
	}
	if r.shared != nil {
		return n.memory*float64(n.cores) <= r.shared.memory
	}
	return cores >= n.cores
}

func (e *engine) wordMisfit(i int, r *resource, why misfit) string {
	n, task, name := e.needs(i), e.specs.Name(i), r.spec.Name
	switch why {
	case tooWide:
		return fmt.Sprintf("task %q needs %d cores, but resource %q has %d", task, n.cores, name, r.cores)
	case tooBig:
		return fmt.Sprintf("task %q must store %g bytes, but resource %q has %g free", task, e.specs.Store.At(i), name, r.capacity-r.stored)
	case noRuntime:
		return fmt.Sprintf("task %q has no length, and its runtimes leave out resource %q", task, name)
	case wrongMachines:
		return fmt.Sprintf("task %q requires %d cores with %g bytes of memory each and the labels %q, which resource %q cannot give",
			task, n.cores, n.memory, n.labels, name)
	default:
		return ""
	}
}

// expected returns the seconds for which brokers expect a task to run at a speed.
// They know how much work a resumed one has done, but not how much is left.
func (e *engine) expected(i int, r *resource, speed float64) float64 {
	seconds := e.expectedWhole(i, r, speed)
	if e.resumes.At(i) == nil || seconds == never {
		return seconds
	}
	whole := e.runtime(i, r, speed)
	overhead, left := e.remainder(i, whole)
	return overhead + max(0, left+(seconds-whole))
}

func (e *engine) expectedWhole(i int, r *resource, speed float64) float64 {
	if len(e.s.Timings(i)) > 0 {
		seconds, listed := e.s.Runtime(i, int(r.index))
		switch length, estimate := e.specs.Length.At(i), e.specs.Estimate.At(i); {
		case listed && estimate.Given:
			return seconds * min(estimate.Value/length, scenario.MaxValue/scenario.MinRate) // a tiny length must not overflow it
		case listed:
			return seconds
		case length == 0:
			return never
		}
	}
	if r.cores == 0 {
		if e.specs.Width(i) == 0 {
			return 0
		}
		return never
	}
	return e.estimate(i) / speed
}

// Time implements broker.Facts.
func (a *agent) Time(t *broker.Task, view *broker.Resource) float64 {
	r := a.resource("Time", view)
	return a.e.expected(int(a.task("Time", t)), r, r.fastest)
}

// TimeOn implements broker.Facts.
func (a *agent) TimeOn(t *broker.Task, view *broker.Resource, core int) float64 {
	e, i, r := a.e, int(a.task("TimeOn", t)), a.resource("TimeOn", view)
	if core < 0 || core >= r.cores {
		a.illegal("TimeOn: resource %q has %d cores, numbered from 0, and no core %d", r.spec.Name, r.cores, core)
	}
	if e.plain && r.mean == r.fastest {
		return e.expected(i, r, r.mean)
	}
	n := e.needs(i)
	switch {
	case r.shared != nil && n.particular() && !r.provides(n):
		return never
	case r.shared != nil, r.mean == r.fastest && !n.particular():
		return e.expected(i, r, r.mean)
	}
	entry, _ := r.space.machineOf(core)
	if m := &r.spec.Machines[entry]; n.labelled(m) && n.room(m, 0) > 0 {
		return e.expected(i, r, m.Speed)
	}
	return never
}

// Work implements broker.Facts.
func (a *agent) Work(t *broker.Task) float64 {
	e, i := a.e, int(a.task("Work", t))
	timings, work := e.s.Timings(i), e.estimate(i)
	if len(timings) > 0 && e.specs.Length.At(i) == 0 {
		work = never
	}
	lower := func(r *resource) {
		if r.cores > 0 {
			work = min(work, e.expected(i, r, r.fastest)*r.fastest)
		}
	}
	for _, timing := range timings {
		lower(&e.resources[timing.Resource])
	}
	for k := 0; e.resumes.At(i) != nil && k < len(e.resources); k++ {
		lower(&e.resources[k])
	}
	return work
}

// Fits implements broker.Facts.
func (a *agent) Fits(t *broker.Task, r *broker.Resource) bool {
	return a.e.misfit(int(a.task("Fits", t)), a.resource("Fits", r)) == fits
}

// Misfit implements broker.Facts.
func (a *agent) Misfit(t *broker.Task, view *broker.Resource) string {
	i, r := int(a.task("Misfit", t)), a.resource("Misfit", view)
	return a.e.wordMisfit(i, r, a.e.misfit(i, r))
}

// Transfer implements broker.Facts.
func (a *agent) Transfer(from, to *broker.Resource, bytes float64) float64 {
	n := &a.e.net
	return n.alone(n.node(a.resource("Transfer", from).index), n.node(a.resource("Transfer", to).index), bytes)
}

// UserTransfer implements broker.Facts.
func (a *agent) UserTransfer(u *broker.User, r *broker.Resource, bytes float64) float64 {
	user := position(a.e.views.users, u)
	if user < 0 {
		a.foreign("UserTransfer", "user", u == nil)
	}
	return a.e.net.alone(user, a.e.net.node(a.resource("UserTransfer", r).index), bytes)
}

// Parents implements broker.Facts.
func (a *agent) Parents(t *broker.Task) []broker.Edge {
	return a.e.visible(a.e.s.Parents(int(a.task("Parents", t))))
}

// Children implements broker.Facts.
func (a *agent) Children(t *broker.Task) []broker.Edge {
	return a.e.visible(a.e.s.Children(int(a.task("Children", t))))
}

// visible returns the edges to the tasks that brokers have been shown.
func (e *engine) visible(edges []scenario.Edge) []broker.Edge {
	shown := slices.Grow([]broker.Edge(nil), len(edges))
	for _, edge := range edges {
		if t := &e.tasks[edge.Task]; t.has(isShown) {
			shown = append(shown, broker.Edge{Task: &e.views.tasks[edge.Task], Bytes: edge.Bytes})
		}
	}
	return shown
}

// Unmet implements broker.Facts.
func (a *agent) Unmet(t *broker.Task) int {
	return int(scenario.Column[int32](a.e.workflow.unmet).At(int(a.task("Unmet", t))))
}

// Kind implements broker.Facts.
func (a *agent) Kind(t *broker.Task) string { return a.e.specs.Kind.At(int(a.task("Kind", t))) }

// Needs implements broker.Facts.
func (a *agent) Needs(t *broker.Task) broker.Needs {
	e, i := a.e, int(a.task("Needs", t))
	n := e.needs(i)
	return broker.Needs{Memory: n.memory, Labels: slices.Clone(n.labels), Data: pointers(e.views.datasets, e.s.Data(i))}
}

// Attribute implements broker.Facts.
func (a *agent) Attribute(t *broker.Task, column string) string {
	i := a.task("Attribute", t)
	for _, attribute := range a.e.specs.Attributes {
		if attribute.Name == column {
			return attribute.Values.At(int(i))
		}
	}
	return ""
}

// Outcome implements broker.Facts.
func (a *agent) Outcome(view *broker.Task) broker.Outcome {
	e, i := a.e, a.task("Outcome", view)
	t, row := &e.tasks[i], &e.rows[i]
	if t.stamp == 0 {
		return broker.Outcome{GivenUp: t.phase == final}
	}
	on := &e.views.resources[row.Resource]
	if e.out.Status[i] == result.Done {
		return broker.Outcome{Done: true, Resource: on, Start: row.Start, End: row.End, Back: row.Back, Cost: row.Cost}
	}
	if a.level == localLevel && t.phase == returning { // it is done here, whenever it gets back
		return broker.Outcome{Done: true, Resource: on, Start: row.Start, End: row.End, Back: row.End, Cost: row.Cost}
	}
	return broker.Outcome{Resource: on}
}
