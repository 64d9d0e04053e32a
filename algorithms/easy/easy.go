// Package easy is first come, first served with EASY backfilling: a later job may
// start early if it does not delay the first one that waits.
//
// See Lifka, "The ANL/IBM SP Scheduling System".
package easy

import (
	"math"

	"schedlab/broker"
)

type easy struct {
	queue    *broker.Queue
	calendar *broker.Calendar
}

// New returns the broker. The queue declares the parameters.
func New(p *broker.Params) broker.Broker {
	return &easy{broker.NewBackfillQueue(p), broker.NewCalendar()}
}

func (b *easy) Schedule(g *broker.Grid) {
	b.calendar.Update(g)
	b.queue.Admit(g)
	for b.queue.Len() > 0 {
		head := b.queue.First()
		r := g.Vacant(head)
		if r == nil {
			b.backfill(g, head)
			return
		}
		b.start(head, r)
	}
}

func (b *easy) start(t *broker.Task, r *broker.Resource) {
	b.queue.Remove(t)
	b.calendar.Start(t, r)
}

func (b *easy) backfill(g *broker.Grid, head *broker.Task) {
	vacancies := g.Vacancies()
	if len(vacancies) == 0 || b.queue.Len() == 1 {
		return
	}
	shadow := b.reserve(g, head)
	for _, r := range vacancies {
		hole := broker.Hole{Resource: r, Cores: g.Free(r), Until: math.Inf(1)}
		if r == shadow.Resource {
			hole.Until, hole.Spare = shadow.Until, shadow.Spare
		}
		for t := b.queue.Filler(hole); t != nil; t = b.queue.Filler(hole) {
			if g.Now+g.Trip(t, r).Total() > hole.Until {
				hole.Spare -= t.Cores
			}
			hole.Cores -= t.Cores
			b.start(t, r)
		}
	}
}

// reserve finds where and when the head can start, and the cores left over then.
func (b *easy) reserve(g *broker.Grid, head *broker.Task) broker.Hole {
	shadow := broker.Hole{Until: math.Inf(1)}
	for _, r := range g.Fitting(head) {
		profile := b.calendar.Profile(r)
		at := profile.Earliest(head.Cores, 0, g.Now)
		spare := profile.Free(at) - head.Cores
		if opening := g.Opening(head, r); opening.At > g.Now { // it waits for labels or memory
			at, spare = math.Max(at, opening.At), opening.Spare
		}
		if at < shadow.Until {
			shadow = broker.Hole{Resource: r, Until: at, Spare: spare}
		}
	}
	return shadow
}
