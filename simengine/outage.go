package simengine

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"schedlab/result"
)

// failures is the outages of all resources.
type failures struct {
	events   heap // see outageKind
	fallible []*resource
	losses   map[int32]int // by task: times that a failure has cut it short
}

// outageKind is the tie-break of an outage's event. Failures come first, so
// outages that touch are one.
type outageKind = uint32

const (
	finalFailure outageKind = iota
	listedFailure
	randomFailure
	listedRepair
	randomRepair
)

// outages is the state of a resource that can fail.
type outages struct {
	causes int  // outages that cover this moment
	gone   bool // one of them never ends
	record int  // the present one's position in Result.Outages
	rand   *rand.Rand
}

// draw returns an exponential time. Unlike ExpFloat64, Log1p has the same last bit on every processor.
func (o *outages) draw(mean float64) float64 { return -math.Log1p(-o.rand.Float64()) * mean }

func (e *engine) planOutages() {
	f := &e.failures
	f.losses = map[int32]int{}
	for i := range e.resources {
		r := &e.resources[i]
		if len(r.spec.Outages) == 0 && r.spec.MTBF == 0 {
			continue
		}
		r.outages = &outages{}
		f.fallible = append(f.fallible, r)
		for _, o := range r.spec.Outages {
			if !o.To.Given {
				f.events.push(newEntry(o.From, finalFailure, r.index))
				continue
			}
			f.events.push(newEntry(o.From, listedFailure, r.index))
			f.events.push(newEntry(o.To.Value, listedRepair, r.index))
		}
		if r.spec.MTBF > 0 { // the seed and the name decide it: not the algorithm, nor other resources
			name := fnv.New64a()
			_, _ = name.Write([]byte(r.spec.Name)) // a hash takes any bytes
			r.outages.rand = newRand(e.s.Seed, name.Sum64())
			f.events.push(newEntry(r.outages.draw(r.spec.MTBF), randomFailure, r.index))
		}
	}
}

func (e *engine) applyOutage(event entry) {
	r := &e.resources[event.ref()]
	o, kind := r.outages, event.tie()
	e.spend()
	switch kind {
	case finalFailure:
		o.gone = true
	case randomFailure:
		e.failures.events.push(newEntry(e.now+o.draw(r.spec.MTTR), randomRepair, r.index))
	case randomRepair:
		if !o.gone {
			e.failures.events.push(newEntry(e.now+o.draw(r.spec.MTBF), randomFailure, r.index))
		}
	}
	if kind <= randomFailure {
		if o.causes++; o.causes == 1 {
			e.fail(r)
		}
	} else if o.causes--; o.causes == 0 {
		e.repair(r)
	}
}

func (e *engine) fail(r *resource) {
	o := r.outages
	r.down, o.record = true, len(e.out.Outages)
	e.out.Outages = append(e.out.Outages, result.Outage{From: e.now, Resource: r.index, Open: true})
	e.announce(r, false)
	r.queue = r.queue[:0] // all leave it, so spare each the search for its place
	for _, s := range r.tasks.current(e) {
		t := &e.tasks[s.task]
		if !t.placed() || r.spec.Silent && t.phase == assigned {
			continue
		}
		e.watch.action = e.now
		if t.phase == running || t.phase == assigned && t.has(isReleased) { // one that only queued has lost nothing
			e.failures.losses[s.task]++
		}
		if e.dislodge(s.task, result.ResourceDown); !r.spec.Silent {
			e.lose(s.task)
		}
	}
}

func (e *engine) repair(r *resource) {
	o := r.outages
	r.down = false
	e.out.Outages[o.record].To, e.out.Outages[o.record].Open = e.now, false
	e.announce(r, false)
	for _, s := range r.tasks.current(e) {
		switch t := &e.tasks[s.task]; {
		case t.phase == stranded:
			e.watch.action = e.now
			e.lose(s.task)
		case t.phase == assigned && t.pending == 0:
			e.arrive(s.task)
		}
	}
}

// lose returns a stranded task to its broker, unless that has happened too often.
func (e *engine) lose(i int32) {
	t := &e.tasks[i]
	if e.failures.losses[i] >= MaxLosses {
		e.giveUp(i, result.Failed, fmt.Sprintf("failures of its resource cut it short %d times", MaxLosses))
		return
	}
	e.withdraw(i, result.ResourceDown)
	t.flags |= isReturned
	e.takeBack(i)
}

// announce tells of a resource going down, coming back or having booted: its own
// agents always, and brokers with a view of all resources unless it is silent.
func (e *engine) announce(r *resource, booted bool) {
	var told []agent
	if e.agents[0].isPeer() {
		told = e.agents[r.index : r.index+1]
	} else if !r.spec.Silent || booted {
		told = e.agents[:e.brokers()]
	}
	tell := func(a *agent) {
		a.changed = append(a.changed, &e.views.resources[r.index])
		e.wake(a)
	}
	for i := range told {
		tell(&told[i])
	}
	if r.local != nil {
		tell(r.local)
	}
}

// brokers counts the agents that are not a resource's own algorithm.
func (e *engine) brokers() int {
	switch first := &e.agents[0]; {
	case first.user >= 0:
		return len(e.views.users)
	case first.self != nil:
		return len(e.resources)
	}
	return 1
}

// awaitsRepair reports whether a resource will come back that is worth
// waiting for. Random failures never end, so such a resource must have been down
// since anything else last happened.
func (e *engine) awaitsRepair() bool {
	return slices.ContainsFunc(e.failures.fallible, func(r *resource) bool {
		return r.down && !r.outages.gone && (r.spec.MTBF == 0 || e.out.Outages[r.outages.record].From <= e.watch.action)
	})
}

// doomed says why a task can never run for want of a resource, or returns "".
func (e *engine) doomed(i int32) string {
	t := &e.tasks[i]
	if len(e.failures.fallible) == 0 {
		return ""
	}
	if t.placed() {
		if r := &e.resources[e.rows[i].Resource]; r.gone() {
			return fmt.Sprintf("resource %q, to which it was assigned, is down for good", r.spec.Name)
		}
	}
	if t.phase != waiting {
		return ""
	}
	if r := e.agents[t.agent].self; r != nil && r.gone() {
		return fmt.Sprintf("resource %q, whose broker had it, is down for good", r.spec.Name)
	}
	suited, others := false, false
	for k := range e.resources {
		r := &e.resources[k]
		suits := e.misfit(int(i), r) == fits
		if suits && !r.gone() {
			return ""
		}
		suited, others = suited || suits, others || !r.gone()
	}
	if !suited && others { // its broker should have rejected it
		return ""
	}
	return "every resource that it fits is down for good"
}

func (r *resource) gone() bool { return r.outages != nil && r.outages.gone }
