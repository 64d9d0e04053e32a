package simengine

import (
	"cmp"
	"math"
	"slices"

	"schedlab/broker"
	"schedlab/result"
	"schedlab/scenario"
)

// seating is where a ledger's jobs are, or will be, among a resource's machines.
// Forecasts only count cores, so tasks that need labels or memory are judged by this.
type seating struct {
	cores coreSet
	seats []seat // by their ends
	full  bool   // a job has found no seat, and holds back any that come after it
	at    float64
}

type seat struct {
	spans       []result.Span
	memory, end float64
}

// picky reports whether it matters to a task which of a resource's cores are free.
func (r *resource) picky(n needs) bool {
	return r.shared == nil && n.cores > 0 && n.particular() && slices.ContainsFunc(r.spec.Machines, func(m scenario.Machine) bool {
		return !n.labelled(&m) || n.memory > 0 && m.Memory > 0
	})
}

// seated returns the ledger's seating, made anew if it is out of date.
func (l *ledger) seated(e *engine) *seating {
	if l.seating != nil && l.seating.at == e.now {
		return l.seating
	}
	s := &seating{at: e.now}
	s.cores.init(l.r.spec.Machines, l.r.cores)
	l.predict(e, func(j broker.Job) { // those that hold cores come first
		if j.Task == nil || s.full {
			return
		}
		i := int(position(e.views.tasks, j.Task))
		n := e.needs(i)
		var spans []result.Span
		if l.exact && j.Running {
			spans = e.out.Spans(nil, e.rows[i].Place, n.cores)
		} else {
			spans = slices.Clone(s.cores.pickIfFree(n))
		}
		if s.full = spans == nil; !s.full {
			s.cores.occupy(spans, n.memory)
			s.seats = append(s.seats, seat{spans, n.memory, j.End})
		}
	})
	slices.SortFunc(s.seats, func(a, b seat) int { return cmp.Compare(a.end, b.end) })
	l.seating = s
	return s
}

// opens returns when the jobs will have left room for a task that has none now.
func (s *seating) opens(n needs) float64 {
	at, left := s.at, 0
	for ; left < len(s.seats) && (left == 0 || s.cores.pickIfFree(n) == nil); left++ {
		s.cores.free(s.seats[left].spans, s.seats[left].memory)
		at = s.seats[left].end
	}
	for _, gone := range s.seats[:left] {
		s.cores.occupy(gone.spans, gone.memory)
	}
	return max(at, math.Nextafter(s.at, never)) // an overdue job has yet to leave
}

// spare returns how many cores are free, or 0 if the task could use one of them.
func (s *seating) spare(n needs) int {
	for at := s.cores.nextFree(0); at >= 0; {
		entry, _ := s.cores.machineOf(at)
		m := &s.cores.machines[entry]
		if n.labelled(m) && n.room(m, 0) > 0 {
			return 0
		}
		at = s.cores.nextFree(s.cores.firsts[entry] + m.Count*m.Cores)
	}
	return s.cores.idle
}

// hasRoom reports whether a task that fits a resource would start there at once.
func (a *agent) hasRoom(i int, r *resource) bool {
	if a.free(r) < a.e.specs.Width(i) {
		return false
	}
	n := a.e.needs(i)
	return !r.picky(n) || a.ledger(r).hasRoom(a.e, n)
}

func (l *ledger) hasRoom(e *engine, n needs) bool {
	if l.exact && l.cores == l.r.cores-l.r.space.idle { // all its jobs are running, so their seats are known
		return l.r.space.pickIfFree(n) != nil
	}
	s := l.seated(e)
	return !s.full && s.cores.pickIfFree(n) != nil
}

// HasRoom implements broker.Knowledge.
func (a *agent) HasRoom(t *broker.Task, view *broker.Resource) bool {
	i, r := int(a.task("HasRoom", t)), a.resource("HasRoom", view)
	a.watch()
	return a.e.misfit(i, r) == fits && a.hasRoom(i, r)
}

// Opening implements broker.Knowledge.
func (a *agent) Opening(t *broker.Task, view *broker.Resource) broker.Opening {
	e, i, r := a.e, int(a.task("Opening", t)), a.resource("Opening", view)
	n := e.needs(i)
	switch {
	case e.misfit(i, r) != fits:
		return broker.Opening{At: never}
	case !r.picky(n) || a.ledger(r).hasRoom(e, n):
		return broker.Opening{At: e.now}
	}
	s := a.ledger(r).seated(e)
	return broker.Opening{At: s.opens(n), Spare: s.spare(n)}
}
