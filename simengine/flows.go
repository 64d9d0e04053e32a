package simengine

import "math/bits"

// flows is the transfers that share links at max-min fair rates.
//
// All the flows between two nodes have one rate, so they are one route. A route
// is owned by the link that is its bottleneck, and all the flows that a link owns
// have one rate too: its level. So each link keeps a single clock of the bits
// that each such flow has received, and a change of level touches no flow.
// maxmin.go and filling.go compute the levels.
type flows struct {
	links  []link // a node's uplink, then its downlink
	routes pool[route]
	slots  []int32 // of the routes in their owners' timers
	ends   timers  // the next end of a flow, by link
	dirty  []*link // tight links whose flows have changed
	solver solver
}

type link struct {
	index    int32
	flows    int32
	capacity float64
	routes   []*route

	// A tight link may be a bottleneck. A slack one is left out of the sharing,
	// which is sound while no flow through it is faster than its allowance.
	tight     bool
	dirty     bool
	allowance float64    // while slack
	ceiling   float64    // while tight: no slack neighbour's allowance is lower
	coupled   []coupling // while tight: its routes to other tight links

	level   float64 // bit/s for each flow that it owns
	clock   float64 // bits for each, up to updated
	updated float64
	owned   timers // its routes, by the clock at which their next flows end
}

// coupling is what the solver reads of a route between two tight links. Each of
// them has a copy, so that the solver runs through memory in order.
type coupling struct {
	other   int32 // link
	flows   int32
	route   int32
	foreign int32 // 1 if the other link owns the route, else 0
}

type route struct {
	index     int32
	links     [2]*link // the uplink and the downlink
	at        [2]int32 // its positions in their routes
	coupledAt [2]int32 // and in their coupled
	owner     *link
	offset    float64 // the owner's clock, less the route's own
	flows     agenda  // parcels, by the route's own clock at their ends
}

// side returns a link's position in each of its routes' links.
func (l *link) side() int32 { return l.index & 1 }

func (r *route) other(l *link) *link { return r.links[1-l.side()] }

func (f *flows) init(nodes []node) {
	f.links = make([]link, 2*len(nodes))
	for i := range f.links {
		capacity := nodes[i/2].bandwidth
		f.links[i] = link{index: int32(i), capacity: capacity, allowance: capacity, owned: timers{slots: &f.slots}}
	}
	f.ends = newTimers(len(f.links))
	f.solver.filling = make([]filling, len(f.links))
}

// start adds a flow. Its rate is set by the next reshare.
func (f *flows) start(now float64, order uint32, t approach) {
	up, down := &f.links[2*t.from], &f.links[2*t.to+1]
	up.flows++
	down.flows++
	narrow, wide := up, down
	if up.capacity*float64(down.flows) > down.capacity*float64(up.flows) {
		narrow, wide = down, up
	}
	if !narrow.tight && (!wide.tight || wide.dwarfs(narrow)) {
		f.tighten(narrow, now)
	}
	r := findRoute(up, down)
	if r == nil {
		r = f.open(up, down)
	}
	for _, l := range r.links {
		if l.tight {
			f.touch(l)
		} else if l.allowance*float64(l.flows) > l.capacity {
			f.allow(l)
		}
	}
	r.owner.advance(now)
	if r.flows.len() == 0 {
		r.offset = 0
	}
	r.flows.push(newEntry(later(0, r.owner.clock-r.offset)+t.bits, order, int32(t.parcel)))
	if r.recount(); r.flows.first().tie() == order {
		r.post()
	}
}

// allow sets a slack link's allowance, with room for up to twice its flows so
// that it is seldom set, and tells its neighbours.
func (f *flows) allow(l *link) {
	l.allowance = l.fairShare()
	for _, r := range l.routes {
		other := r.other(l)
		if other.ceiling = earlier(other.ceiling, l.allowance); other.level > other.ceiling {
			f.touch(other)
		}
	}
}

// dwarfs reports whether a link is so much faster than another that a flow between
// them would lose its digits on the faster one's clock.
func (l *link) dwarfs(other *link) bool { return l.capacity > 64*other.capacity*float64(l.flows) }

func (l *link) fairShare() float64 {
	return l.capacity / float64(uint64(1)<<bits.Len32(uint32(max(l.flows, 1)-1)))
}

func findRoute(up, down *link) *route {
	routes := up.routes
	if len(down.routes) < len(routes) {
		routes = down.routes
	}
	for _, r := range routes {
		if r.links[0] == up && r.links[1] == down {
			return r
		}
	}
	return nil
}

// open makes a route between two links, of which one at least is tight.
func (f *flows) open(up, down *link) *route {
	index := f.routes.take()
	if int(index) == len(f.slots) {
		f.slots = append(f.slots, 0)
	}
	r := f.routes.at(index)
	r.index, r.links, r.owner = index, [2]*link{up, down}, up
	for side, l := range r.links {
		r.at[side] = int32(len(l.routes))
		l.routes = append(l.routes, r)
	}
	switch {
	case !up.tight:
		r.owner, down.ceiling = down, earlier(down.ceiling, up.allowance)
	case !down.tight:
		up.ceiling = earlier(up.ceiling, down.allowance)
	default:
		if up.dwarfs(down) {
			r.owner = down
		}
		r.couple()
	}
	return r
}

func (f *flows) close(r *route) {
	if r.links[0].tight && r.links[1].tight {
		f.uncouple(r)
	}
	for side, l := range r.links {
		last := l.routes[len(l.routes)-1]
		l.routes[r.at[side]], last.at[side] = last, r.at[side]
		l.routes = l.routes[:len(l.routes)-1]
		if l.flows == 0 {
			l.tight, l.allowance = false, l.capacity
		}
	}
	f.routes.give(r.index)
}

func (r *route) couple() {
	for side, l := range r.links {
		r.coupledAt[side] = int32(len(l.coupled))
		l.coupled = append(l.coupled, coupling{other: r.other(l).index, route: r.index})
	}
	r.recount()
}

// recount brings a route's couplings, if it has any, up to date.
func (r *route) recount() {
	if !r.links[0].tight || !r.links[1].tight {
		return
	}
	for side, l := range r.links {
		c := &l.coupled[r.coupledAt[side]]
		if c.flows, c.foreign = int32(r.flows.len()), 0; r.owner != l {
			c.foreign = 1
		}
	}
}

func (f *flows) uncouple(r *route) {
	for side, l := range r.links {
		last := l.coupled[len(l.coupled)-1]
		l.coupled[r.coupledAt[side]], f.routes.at(last.route).coupledAt[side] = last, r.coupledAt[side]
		l.coupled = l.coupled[:len(l.coupled)-1]
	}
}

// post tells the owner when the route's next flow ends.
func (r *route) post() { r.owner.owned.set(r.index, later(0, r.flows.next()+r.offset)) }

// advance brings the link's clock up to now. An idle one starts again from zero,
// which keeps it precise.
func (l *link) advance(now float64) {
	if len(l.owned.heap) == 0 {
		l.clock = 0
	} else if now > l.updated {
		l.clock += l.level * (now - l.updated)
	}
	l.updated = now
}

// end hands over the flows that end now on the first link that is due.
func (f *flows) end(e *engine) {
	now := e.now
	l := &f.links[f.ends.first()]
	f.ends.set(l.index, never)
	f.touch(l)
	l.clock, l.updated = l.owned.next(), now
	for l.owned.next() <= l.clock {
		r := f.routes.at(l.owned.first())
		flow, following := r.flows.pop()
		for _, next := range following {
			if p := parcel(next.ref()); p.kind() <= taskOutput {
				e.warm(p.number())
			}
		}
		e.net.timed.push(newEntry(now, flow.tie(), flow.ref()))
		r.post()
		r.recount()
		for _, end := range r.links {
			if end.flows--; end.tight {
				f.touch(end)
			}
		}
		if r.flows.len() == 0 {
			f.close(r)
		}
	}
}

func (f *flows) touch(l *link) {
	if !l.dirty {
		l.dirty = true
		f.dirty = append(f.dirty, l)
	}
}
