package simengine

import "schedlab/broker"

// reading is a resource's load as one broker is told of it.
type reading struct {
	load    broker.Load
	foreign tally // the part that is other brokers'
}

// others returns other brokers' work as one job: so many cores, until a time.
func (rd *reading) others(r *resource) (cores int, until float64) {
	if cores = min(rd.foreign.cores, r.cores); cores == 0 {
		return 0, 0
	}
	return cores, rd.load.At + rd.foreign.work/float64(cores)
}

// read measures a resource's load now.
func (a *agent) read(r *resource) reading {
	e, c := a.e, &a.e.books.census[r.index]
	all, own := c.queued, a.ledger(r).queued
	busy := 0
	for _, i := range c.running {
		cores, seconds := e.specs.Width(int(i)), e.expectedEnd(i, r)-e.now
		busy += cores
		if all.add(+1, cores, seconds); e.tasks[i].agent == a.index {
			own.add(+1, cores, seconds)
		}
	}
	rd := reading{load: broker.Load{
		Known: true, At: e.now, Up: !r.down, Running: len(c.running), Queued: c.queued.tasks,
		Idle: max(0, r.cores-busy), Work: max(0, all.work),
	}}
	if central := a.user < 0 && a.self == nil; !central && !a.sees(r) {
		rd.foreign = tally{all.tasks - own.tasks, all.cores - own.cores, max(0, all.work-own.work)}
	}
	return rd
}

// up reports whether the agent takes a resource to be up. A peer hears of others
// only by asking.
func (a *agent) up(r *resource) bool {
	if r.outages == nil || a.self != r && r.spec.Silent {
		return true
	}
	if a.self != nil && !a.sees(r) {
		last := &a.ledger(r).reply.load
		return last.Up || !last.Known
	}
	return !r.down
}

// Up implements broker.Knowledge.
func (a *agent) Up(r *broker.Resource) bool { return a.up(a.resource("Up", r)) }

// Exact implements broker.Knowledge.
func (a *agent) Exact(r *broker.Resource) bool { return a.sees(a.resource("Exact", r)) }

// Load implements broker.Knowledge.
func (a *agent) Load(view *broker.Resource) broker.Load {
	r := a.resource("Load", view)
	if l := a.ledger(r); !l.exact {
		return l.reply.load
	}
	load := a.read(r).load
	load.Up = a.up(r)
	return load
}

// Space implements broker.Knowledge.
func (a *agent) Space(view *broker.Resource) float64 {
	r := a.resource("Space", view)
	return max(0, r.capacity-r.stored)
}

// candidates returns the usable resources that task i fits: those that are up or,
// if none of them is, the others. The slice is reused.
func (a *agent) candidates(i int) []int32 {
	e, c := a.e, &a.suited
	width := e.specs.Width(i)
	if e.plain && len(e.failures.fallible) == 0 && width == c.width {
		return c.resources
	}
	c.resources, c.width = c.resources[:0], width
	first, end := a.reach()
	for _, anyState := range [2]bool{false, true} {
		for k := first; k < end; k++ {
			if r := &e.resources[k]; e.misfit(i, r) == fits && (r.outages == nil || anyState || a.up(r)) {
				c.resources = append(c.resources, k)
			}
		}
		if len(c.resources) > 0 || len(e.failures.fallible) == 0 {
			break
		}
	}
	return c.resources
}

// Fitting implements broker.Knowledge.
func (a *agent) Fitting(t *broker.Task) []*broker.Resource {
	fitting, views := a.fitting[:0], a.e.views.resources
	for _, k := range a.candidates(int(a.task("Fitting", t))) {
		fitting = append(fitting, &views[k])
	}
	a.fitting = fitting
	return fitting
}

// arrival predicts when a task that is assigned at a time reaches a resource.
func (a *agent) arrival(i int, r *resource, assigned float64) float64 {
	e := a.e
	ready := assigned
	if r.rented {
		ready = later(ready, e.readyAt(r))
	}
	if e.net.instant || a.level == localLevel {
		return ready
	}
	to := e.net.node(r.index)
	longest := e.net.alone(e.userNode(int32(i)), to, e.specs.Input.At(i)+e.specs.Store.At(i))
	for _, edge := range e.s.Parents(i) {
		if e.tasks[edge.Task].stamp != 0 {
			longest = later(longest, e.net.alone(e.net.node(e.rows[edge.Task].Resource), to, edge.Bytes))
		}
	}
	return later(ready, assigned+longest)
}

func (a *agent) ready(i int, r *resource) float64 {
	at := a.arrival(i, r, a.e.now)
	if width := a.e.specs.Width(i); width > 0 {
		return a.ledger(r).current(a.e).start(width, at)
	}
	return at
}

func (a *agent) finish(i int, r *resource) float64 {
	e, start := a.e, a.ready(i, r)
	end := start + e.occupation(i, r, start)
	if e.net.instant || a.level == localLevel {
		return end
	}
	return end + e.net.alone(e.net.node(r.index), e.userNode(int32(i)), e.specs.Output.At(i))
}

// Trip implements broker.Knowledge.
func (a *agent) Trip(t *broker.Task, view *broker.Resource) broker.Trip {
	e, i, r := a.e, int(a.task("Trip", t)), a.resource("Trip", view)
	if e.misfit(i, r) != fits {
		return broker.Trip{Run: never}
	}
	trip := broker.Trip{In: a.arrival(i, r, 0), Run: e.occupation(i, r, e.now)}
	if r.rented { // its boot ends at a time, and a trip is in seconds from now
		trip.In = a.arrival(i, r, e.now) - e.now
	}
	if !e.net.instant && a.level == brokerLevel {
		trip.Out = e.net.alone(e.net.node(r.index), e.userNode(int32(i)), e.specs.Output.At(i))
	}
	return trip
}

// FreeAt implements broker.Knowledge.
func (a *agent) FreeAt(view *broker.Resource, cores int) float64 {
	r, from := a.resource("FreeAt", view), a.e.now
	if r.rented {
		from = later(from, a.e.readyAt(r))
	}
	return a.ledger(r).current(a.e).start(cores, from)
}

// Ready implements broker.Knowledge.
func (a *agent) Ready(t *broker.Task, r *broker.Resource) float64 {
	return a.ready(int(a.task("Ready", t)), a.resource("Ready", r))
}

// Finish implements broker.Knowledge.
func (a *agent) Finish(t *broker.Task, view *broker.Resource) float64 {
	i, r := int(a.task("Finish", t)), a.resource("Finish", view)
	if a.e.misfit(i, r) != fits {
		return never
	}
	return a.finish(i, r)
}

// Earliest implements broker.Knowledge.
func (a *agent) Earliest(t *broker.Task) (best *broker.Resource) {
	e, i, least := a.e, int(a.task("Earliest", t)), never
	width, length := e.specs.Width(i), e.estimate(i)
	byLength := e.plain && e.resumes.At(i) == nil
	for _, k := range a.candidates(i) {
		r := &e.resources[k]
		if byLength && a.ledger(r).current(e).start(width, e.now)+length/r.mean >= least {
			continue // it is too late even without its transfers
		}
		if end := a.finish(i, r); end < least {
			best, least = &e.views.resources[k], end
		}
	}
	return best
}

// Left implements broker.Knowledge.
func (a *agent) Left(view *broker.Task) float64 {
	e, i := a.e, a.task("Left", view)
	t := &e.tasks[i]
	if t.phase == final || t.phase == returning && a.sees(&e.resources[e.rows[i].Resource]) {
		return 0
	}
	if t.stamp == 0 {
		a.illegal("Left: task %q is not assigned; Time tells how long it would run on a resource", e.specs.Name(int(i)))
	}
	r := &e.resources[e.rows[i].Resource]
	if t.phase == running && a.sees(r) {
		return e.expectedEnd(i, r) - e.now
	}
	return e.occupation(int(i), r, e.now)
}

// Jobs implements broker.Knowledge.
func (a *agent) Jobs(r *broker.Resource) []broker.Job {
	l := a.ledger(a.resource("Jobs", r))
	jobs := make([]broker.Job, 0, l.live+1)
	l.predict(a.e, func(j broker.Job) { jobs = append(jobs, j) })
	return jobs
}

// Profile implements broker.Knowledge.
func (a *agent) Profile(view *broker.Resource) *broker.Profile {
	r := a.resource("Profile", view)
	return broker.NewProfile(r.cores, a.e.now, a.Jobs(view)...)
}
