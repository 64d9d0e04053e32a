package broker

import (
	"slices"
)

// Earliest returns the slot from which a task is back first, on the first
// resource that has it. The task's parents must have their slots.
func (tl *Timeline) Earliest(t *Task) Slot {
	best := Slot{Task: t, Start: never, End: never, Back: never}
	work, released := tl.g.Work(t), tl.g.Now
	for _, p := range tl.bookedParents(t) {
		released = max(released, p.back)
	}
	for _, r := range tl.g.Resources {
		if noSooner(work, r, best.Back*(1+lastDigits)-released) || tl.tooBusy(r, t.Cores, released, work/r.Speed, best.Back) {
			continue
		}
		if s := tl.On(t, r); s.Back < best.Back {
			best = s
		}
	}
	return best
}

// tooBusy reports whether a resource lacks that many cores which could each work for
// so many seconds between two times. It is much quicker than looking for a slot.
func (tl *Timeline) tooBusy(r *Resource, cores int, from, seconds, until float64) bool {
	if until == never {
		return false
	}
	seconds *= 1 - lastDigits
	lanes := tl.lanesOf(r)
	for i := 0; i < len(lanes) && cores > 0; i++ {
		if lanes[i].fit(from, seconds)+seconds < until {
			cores--
		}
	}
	return cores > 0
}

// On is Earliest on one resource. The slot's times are +Inf if the resource is
// down or the task does not fit it.
func (tl *Timeline) On(t *Task, r *Resource) Slot {
	g, parents := tl.g, tl.bookedParents(t)
	if len(parents) < g.Unmet(t) {
		panic("task " + t.ID + " has a parent without a slot: plan the tasks in a Workflow's Order")
	}
	s := Slot{Task: t, Resource: r, Start: never, End: never, Back: never}
	trip := g.Trip(t, r)
	if trip.Run == never || !g.Up(r) {
		return s
	}
	ready := g.Now + trip.In
	for _, p := range parents {
		ready = max(ready, p.back, p.end+g.Transfer(p.resource, r, p.bytes))
	}
	if t.Cores == 1 {
		tl.oneCore(&s, ready)
	} else {
		tl.manyCores(&s, ready)
	}
	s.Back = s.End + s.lag + trip.Out
	return s
}

// eachMachine visits the entries of a resource's Machines on which a task can run,
// with the first of their cores and the seconds for which it would hold them.
func (g *Grid) eachMachine(t *Task, r *Resource, visit func(m *Machine, first int, seconds float64)) {
	first, loading := 0, 0.0
	if len(g.Datasets) > 0 {
		loading = g.Loading(t, r, g.Now)
	}
	for k := range r.Machines {
		m := &r.Machines[k]
		if seconds := g.TimeOn(t, r, first); seconds < never {
			visit(m, first, seconds+loading)
		}
		first += m.Count * m.Cores
	}
}

// oneCore puts a slot on the core where it ends first, allowing for how far each
// has fallen behind its plan.
func (tl *Timeline) oneCore(s *Slot, ready float64) {
	lanes := tl.lanesOf(s.Resource)
	tl.g.eachMachine(s.Task, s.Resource, func(m *Machine, first int, seconds float64) {
		for core := first; core < first+m.Count*m.Cores && ready+seconds < s.End+s.lag; core++ {
			l := &lanes[core]
			if start := l.fit(ready, seconds); start+seconds+l.lag < s.End+s.lag {
				s.Start, s.End, s.core, s.lag = start, start+seconds, core, l.lag
			}
		}
	})
}

// offer is a core that a wide task could use.
type offer struct {
	core    int
	machine int // its machine's first core
	room    int // the most of that machine's cores that the task may take, for their memory
	seconds float64
	start   float64
}

// manyCores is oneCore for a wide task. As that runs at the pace of its slowest
// core, it tries each pace with the cores that can keep it.
func (tl *Timeline) manyCores(s *Slot, ready float64) {
	t, lanes, offers := s.Task, tl.lanesOf(s.Resource), tl.offers[:0]
	memory := tl.g.Needs(t).Memory
	var paces []float64
	tl.g.eachMachine(t, s.Resource, func(m *Machine, first int, seconds float64) {
		room := t.Cores
		if s.Resource.Policy == "space" && memory*float64(m.Cores) > m.Memory {
			room = int(m.Memory / memory)
		}
		for machine := first; machine < first+m.Count*m.Cores; machine += m.Cores {
			for k := range m.Cores {
				offers = append(offers, offer{core: machine + k, machine: machine, room: room, seconds: seconds})
			}
		}
		paces = append(paces, seconds)
	})
	tl.offers = offers
	slices.Sort(paces)
	for _, seconds := range slices.Backward(slices.Compact(paces)) {
		offers = slices.DeleteFunc(offers, func(o offer) bool { return o.seconds > seconds })
		if start, cores := together(lanes, offers, t.Cores, ready, seconds); cores != nil && start+seconds <= s.End {
			s.Start, s.End, s.cores = start, start+seconds, cores
		}
	}
	for _, core := range s.cores {
		s.lag = max(s.lag, lanes[core].lag)
	}
}

// insertionTries bounds the gaps in which a wide task is tried before it goes at
// the end of the plan, so that planning stays linear.
const insertionTries = 16

// together finds a start, not before from, at which that many of the offered cores
// are idle for that long. The cores are nil if there are too few.
func together(lanes []lane, offers []offer, count int, from, seconds float64) (start float64, cores []int) {
	enough := count
	if slices.ContainsFunc(offers, func(o offer) bool { return o.room < count }) {
		enough = len(offers) // some may have to be passed over
	}
	for try := 0; ; try++ {
		for i := range offers {
			o, l := &offers[i], &lanes[offers[i].core]
			if try >= insertionTries {
				o.start = max(from, l.open)
			} else if try == 0 || o.start < from {
				o.start = l.fit(from, seconds)
			}
		}
		if start, cores = firstOffers(soonestOffers(offers, enough), count, cores[:0]); cores == nil || start == from {
			return start, cores
		}
		from = start
	}
}

// Before puts the latest offer on top of a heap.
func (o offer) Before(other offer) bool {
	return o.start > other.start || o.start == other.start && o.core > other.core
}

// soonestOffers returns, soonest first, up to so many of the offers.
func soonestOffers(offers []offer, count int) []offer {
	kept := make(heapOf[offer], 0, min(count, len(offers)))
	for _, o := range offers {
		if len(kept) == count {
			if o.start >= kept[0].start { // offers are in order of their cores
				continue
			}
			kept.pop()
		}
		kept.push(o)
	}
	sorted := kept
	for i := len(sorted) - 1; i > 0; i-- {
		sorted[i] = kept.pop()
	}
	return sorted
}

// firstOffers appends the first cores that memory allows, and returns the last one's start.
func firstOffers(offers []offer, count int, cores []int) (float64, []int) {
	used := map[int]int{}
	for _, o := range offers {
		if o.room < count {
			if used[o.machine]++; used[o.machine] > o.room {
				continue
			}
		}
		if cores = append(cores, o.core); len(cores) == count {
			return o.start, cores
		}
	}
	return never, nil
}
