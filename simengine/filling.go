package simengine

// solver finds max-min levels by filling: all rates rise together from 0, and a
// link's are fixed as it becomes full.
//
// It repeats only as much of the last filling as a change disturbs. A link fills as
// it did before, at its old level, until one of its flows gets another rate than it
// had. Only then does the link join the group that is worked out anew.
type solver struct {
	now     float64
	level   float64   // that the rising rates have reached
	group   []*link   // those whose levels or routes may have changed
	filling []filling // by link
	met     []int32   // the links that have a stage
	queue   heap      // links, by the level at which something next happens to them
}

// filling is a link's state in one round of the solver.
type filling struct {
	spare  float64 // capacity that the flows with fixed rates leave
	level  float64 // 0 until it is fixed
	open   int32   // the other flows
	stage  stage
	listed bool // it is in the group
}

// stage is how far a link has come in a round. It is also the tie-break in the queue,
// so a link that has joined disturbs its neighbours before they fill at the same level.
type stage uint8

// The stages. Their bits let the loops over couplings do without branches, which
// would go either way.
const (
	unmet     stage = 0
	rising    stage = 1 // it has joined, and its flows have the rates that they had
	risen     stage = 3 // it has joined, and is past its old level
	bordering stage = 4 // a neighbour has joined
	fixed     stage = 8
)

func (s stage) isJoined() int32 { return int32(s & 1) }
func (s stage) isFixed() int32  { return int32(s >> 3) }

func (s *filling) share() float64 { return s.spare / float64(s.open) }

// fill sets the levels of the dirty links, and of those that they disturb.
func (f *flows) fill(now float64) {
	s := &f.solver
	s.now, s.level, s.group = now, never, s.group[:0]
	for _, l := range f.dirty { // below this none of them was or can be full, so nothing changes
		if l.tight {
			s.level = earlier(s.level, earlier(l.level, l.capacity/float64(l.flows)))
		}
	}
	for _, l := range f.dirty {
		if l.dirty = false; l.tight {
			f.join(l)
		} else {
			f.ends.set(l.index, never)
		}
	}
	f.dirty = f.dirty[:0]
	for len(s.queue) > 0 {
		next := s.queue.pop()
		l, state := &f.links[next.ref()], &s.filling[next.ref()]
		switch {
		case stage(next.tie()) != state.stage: // it has joined since it was queued
		case state.stage == bordering:
			f.fix(l, l.level)
		case state.open == 0:
			state.stage, l.level = fixed, never
		case state.share() <= next.at():
			s.level = later(s.level, state.share()) // rounding must not let it fall
			if state.stage == rising && s.level != l.level {
				f.disturb(l)
			}
			f.fix(l, s.level)
		case state.stage == rising && l.level <= next.at():
			s.level, state.stage = later(s.level, l.level), risen
			f.disturb(l)
			s.enqueue(l)
		default: // shares only grow, so the queue is mended lazily
			s.enqueue(l)
		}
	}
	for _, index := range s.met {
		s.filling[index].stage, s.filling[index].level, s.filling[index].listed = unmet, 0, false
	}
	s.met = s.met[:0]
}

// join has a link's level worked out anew, from the level that has been reached.
func (f *flows) join(l *link) {
	s := &f.solver
	l.advance(s.now)
	s.group = append(s.group, l)
	states, spare, open := s.filling, l.capacity, l.flows
	for _, c := range l.coupled {
		other := &states[c.other]
		if other.stage == unmet {
			s.meet(&f.links[c.other])
		}
		spare -= float64(c.flows) * other.level
		open -= c.flows * other.stage.isFixed()
		if other.stage.isFixed()&^c.foreign != 0 {
			f.give(c.route, &f.links[c.other])
		}
	}
	if states[l.index].stage == unmet {
		s.met = append(s.met, l.index)
	}
	states[l.index] = filling{spare: spare, open: open, stage: rising, listed: true}
	s.enqueue(l)
}

// meet takes note of a neighbour of the group, which fills at its old level unless it joins.
func (s *solver) meet(l *link) {
	s.met = append(s.met, l.index)
	state := &s.filling[l.index]
	if l.level < s.level {
		state.stage, state.level = fixed, l.level
	} else if state.stage = bordering; l.level < never {
		s.queue.push(newEntry(l.level, uint32(bordering), l.index))
	}
}

func (s *solver) enqueue(l *link) {
	state, at := &s.filling[l.index], s.level
	if state.open > 0 {
		at = later(at, state.share())
	}
	if state.stage == rising {
		at = earlier(at, l.level)
	}
	s.queue.push(newEntry(at, uint32(state.stage), l.index))
}

// disturb has the neighbours of a link join, since its open flows get new rates.
func (f *flows) disturb(l *link) {
	states := f.solver.filling
	for _, c := range l.coupled {
		if states[c.other].stage == bordering {
			f.join(&f.links[c.other])
		}
	}
}

// fix gives a link its level, and with it all its flows that are still open.
func (f *flows) fix(l *link, level float64) {
	s := &f.solver
	states := s.filling
	states[l.index].stage, states[l.index].level = fixed, level
	l.level, s.level = level, later(s.level, level)
	for _, c := range l.coupled {
		other := &states[c.other] // changing one that has not joined does no harm
		other.spare -= float64(c.flows) * level
		other.open -= c.flows
		if c.foreign&other.stage.isJoined() != 0 {
			f.give(c.route, l)
		}
	}
}

// give moves a route from a link that has joined to its other one.
func (f *flows) give(index int32, owner *link) {
	s, r := &f.solver, f.routes.at(index)
	if state := &s.filling[owner.index]; !state.listed {
		owner.advance(s.now)
		s.group, state.listed = append(s.group, owner), true
	}
	r.owner.owned.set(r.index, never)
	r.offset += owner.clock - r.owner.clock
	r.owner = owner
	r.post()
	r.recount()
}
