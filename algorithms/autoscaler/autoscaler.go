// Package autoscaler serves a queue in order on rented instances. It leases another
// whenever the queue is too long for the cores that it has, and releases an idle
// one when the time that is paid for runs out.
package autoscaler

import (
	"math"
	"slices"

	"schedlab/broker"
)

type autoscaler struct {
	threshold, linger float64

	queue     []*broker.Task
	wanted    int                          // cores, by the queue
	releaseAt map[*broker.Resource]float64 // of idle instances
}

// New returns the broker.
func New(p *broker.Params) broker.Broker {
	b := &autoscaler{
		threshold: p.Float("threshold", 1, "lease more while the queue wants over this many cores for each core at hand"),
		linger:    p.Amount("linger", "0 s", "seconds to keep an idle instance, at the least"),
		releaseAt: map[*broker.Resource]float64{},
	}
	p.Require(b.threshold >= 0, "threshold", "at least 0")
	p.Require(b.linger >= 0 && b.linger <= 1e30, "linger", "at least 0 and finite")
	return b
}

func (b *autoscaler) Schedule(g *broker.Grid) {
	if g.User != nil || g.Self != nil {
		g.Unsuitable("it scales the whole testbed, so it must be the central broker")
	}
	for _, t := range g.Failed {
		if i := slices.Index(b.queue, t); i >= 0 {
			b.queue, b.wanted = slices.Delete(b.queue, i, i+1), b.wanted-t.Cores
		}
	}
	for _, t := range g.Triage() {
		g.Hold(t)
		b.queue, b.wanted = append(b.queue, t), b.wanted+t.Cores
	}
	for b.dispatch(g); b.scaleUp(g); {
		b.dispatch(g)
	}
	b.scaleDown(g)
}

// dispatch starts tasks from the head of the queue on cores that are ready.
func (b *autoscaler) dispatch(g *broker.Grid) {
	for started := true; started && len(b.queue) > 0; {
		t := b.queue[0]
		started = false
		for _, r := range g.Resources {
			if lease := g.Tenure(r); lease.Leased && lease.Ready <= g.Now && g.HasRoom(t, r) && g.Up(r) {
				g.Assign(t, r)
				b.queue, b.wanted, started = b.queue[1:], b.wanted-t.Cores, true
				break
			}
		}
	}
}

// scaleUp leases the instance that does the first task most cheaply, if the queue
// calls for one, and reports whether it did.
func (b *autoscaler) scaleUp(g *broker.Grid) bool {
	if len(b.queue) == 0 {
		return false
	}
	t, cores, booting := b.queue[0], 0, 0
	var cheapest *broker.Resource
	for _, r := range g.Fitting(t) {
		switch lease := g.Tenure(r); {
		case !g.Up(r):
		case lease.Leased && lease.Ready > g.Now:
			cores, booting = cores+r.Cores, booting+r.Cores
		case lease.Leased:
			cores += r.Cores
		case cheapest == nil || r.Price*g.Time(t, r) < cheapest.Price*g.Time(t, cheapest):
			cheapest = r
		}
	}
	if cheapest == nil || cores > 0 && float64(b.wanted-booting) <= b.threshold*float64(cores) {
		return false
	}
	g.Lease(cheapest)
	return true
}

func (b *autoscaler) scaleDown(g *broker.Grid) {
	for _, r := range g.Resources {
		lease := g.Tenure(r)
		idle := r.Rental.Type != "" && lease.Leased && lease.Tasks == 0 && len(b.queue) == 0
		at, planned := b.releaseAt[r]
		if !idle {
			delete(b.releaseAt, r)
			continue
		}
		if !planned {
			at = lease.Paid
			if short := g.Now + b.linger - at; short > 0 && r.Rental.Interval > 0 {
				at += math.Ceil(short/r.Rental.Interval) * r.Rental.Interval
			} else if short > 0 {
				at += short
			}
			b.releaseAt[r] = at
			g.WakeAt(at)
		}
		if at <= g.Now {
			g.Release(r)
			delete(b.releaseAt, r)
		}
	}
}
