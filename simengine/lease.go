package simengine

import (
	"schedlab/broker"
	"schedlab/result"
)

// lease is the state of a rented instance.
type lease struct {
	held    bool
	booting bool
	record  int // its position in Result.Leases
	tasks   int // assigned, and not ended
}

func (r *resource) rental() broker.Rental {
	terms := &r.spec.Rental
	return broker.Rental{Type: terms.Type, Boot: terms.Boot, Interval: terms.Interval}
}

func (e *engine) takeLease(r *resource) {
	if r.lease.held {
		return
	}
	e.spend()
	ready := e.readyAt(r)
	r.lease = lease{held: true, booting: ready > e.now, record: len(e.out.Leases)}
	e.out.Leases = append(e.out.Leases, result.Lease{From: e.now, Ready: ready, Resource: r.index})
	if r.lease.booting {
		e.alarms.push(newEntry(ready, bootAlarm, r.index))
	}
}

// readyAt returns when an instance takes tasks, or would if it were leased now.
func (e *engine) readyAt(r *resource) float64 {
	if r.lease.held {
		return e.out.Leases[r.lease.record].Ready
	}
	return e.now + r.spec.Rental.Boot
}

// booted lets in the tasks that waited for an instance, unless the alarm is that
// of a lease which has ended.
func (e *engine) booted(r *resource) {
	if !r.lease.booting || e.readyAt(r) != e.now {
		return
	}
	r.lease.booting = false
	e.announce(r, true)
	for _, s := range r.tasks.current(e) {
		if t := &e.tasks[s.task]; t.phase == assigned && t.pending == 0 {
			e.arrive(s.task)
		}
	}
}

func (e *engine) endLease(r *resource) {
	l := &e.out.Leases[r.lease.record]
	l.To, r.lease = e.now, lease{}
	l.Cost = r.rental().Billed(l.From, l.To) * float64(r.cores) * r.price
}

func (a *agent) instance(verb string, view *broker.Resource) *resource {
	r := a.resource(verb, view)
	switch {
	case !r.rented:
		a.illegal("%s: resource %q is not rented", verb, r.spec.Name)
	case a.level == localLevel || a.self != nil && a.self != r:
		a.illegal("%s: only a broker that may use resource %q may rent it", verb, r.spec.Name)
	}
	return r
}

// Lease implements broker.Actions.
func (a *agent) Lease(view *broker.Resource) {
	if r := a.instance("Lease", view); !r.lease.held {
		a.decide(result.Rent, -1, r.index, 0, 0)
		a.e.takeLease(r)
	}
}

// Release implements broker.Actions.
func (a *agent) Release(view *broker.Resource) {
	r := a.instance("Release", view)
	if r.lease.tasks > 0 {
		a.illegal("Release: instance %q still holds %d tasks", r.spec.Name, r.lease.tasks)
	}
	if r.lease.held {
		a.decide(result.Release, -1, r.index, 0, 0)
		a.e.endLease(r)
	}
}

// Tenure implements broker.Knowledge.
func (a *agent) Tenure(view *broker.Resource) broker.Tenure {
	e, r := a.e, a.resource("Tenure", view)
	switch {
	case !r.rented:
		return broker.Tenure{Leased: true, Paid: never}
	case !r.lease.held:
		return broker.Tenure{Ready: e.readyAt(r)}
	}
	l := &e.out.Leases[r.lease.record]
	return broker.Tenure{
		Leased: true, Since: l.From, Ready: l.Ready, Tasks: r.lease.tasks,
		Paid: max(e.now, l.From+r.rental().Billed(l.From, e.now)),
	}
}
