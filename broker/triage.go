package broker

import (
	"math"
	"slices"
)

// Triage returns the waiting tasks that need cores and fit a resource that is up.
// It rejects those that fit no resource, sends those that only store to their
// Earliest, and leaves waiting those whose resources are all down.
func (g *Grid) Triage() []*Task {
	if len(g.Waiting) == 0 || !slices.ContainsFunc(g.Resources, g.Up) {
		return nil
	}
	tasks := make([]*Task, 0, len(g.Waiting))
	for _, t := range g.Waiting {
		if g.screen(t) == placeable {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// verdict is what became of a task that was screened.
type verdict uint8

const (
	dealtWith verdict = iota
	placeable
	allDown
)

// screen deals with a task if there is nothing to decide about it.
func (g *Grid) screen(t *Task) verdict {
	found := dealtWith
	if t.Store > 0 {
		if g.Self == nil && !slices.ContainsFunc(g.Resources, func(r *Resource) bool { return r.Cores > 0 }) {
			g.Unsuitable("it schedules cores, and the testbed has only storage nodes")
		}
		if r := g.Earliest(t); r != nil {
			g.Assign(t, r)
			return dealtWith
		}
	}
	for _, r := range g.Resources {
		if g.Fits(t, r) {
			if found = allDown; g.Up(r) {
				return placeable
			}
		}
	}
	if found == dealtWith {
		g.Reject(t, "it fits no resource")
	}
	return found
}

// Tick reports whether Now is a multiple of interval, as it always is if that is
// 0. Otherwise it asks for a call at the next multiple, if tasks are waiting.
func (g *Grid) Tick(interval float64) bool {
	if interval <= 0 {
		return true
	}
	ticks := math.Round(g.Now / interval)
	if ticks*interval < g.Now {
		ticks++
	}
	next := ticks * interval
	if next <= g.Now || next == never { // the interval is lost in the clock's rounding
		return true
	}
	if len(g.Waiting) > 0 {
		g.WakeAt(next)
	}
	return false
}

// Interval declares the parameter "interval", for Tick, and returns its value.
func (p *Params) Interval() float64 {
	return p.finite("interval", p.Amount("interval", "0 s", "seconds between batches of a stream; 0 maps tasks as they come"))
}

// finite returns a parameter's value, which must be finite and not negative.
func (p *Params) finite(name string, v float64) float64 {
	p.Require(v >= 0 && v <= 1e30, name, "at least 0 and finite")
	return v
}

// FirstFree returns the one of Fitting whose cores come free first for a task,
// the first if several tie, or nil.
func (g *Grid) FirstFree(t *Task) (best *Resource) {
	least := never
	for _, r := range g.Fitting(t) {
		if at := g.FreeAt(r, t.Cores); at < least || best == nil {
			best, least = r, at
		}
		if least <= g.Now {
			break
		}
	}
	return best
}

// Fastest returns the one of Fitting on which a task's Trip is shortest, the first
// if several tie, or nil.
func (g *Grid) Fastest(t *Task) (best *Resource) {
	least, work := never, g.Work(t)
	for _, r := range g.Fitting(t) {
		if noSooner(work, r, least) {
			continue
		}
		if seconds := g.Trip(t, r).Total(); seconds < least || best == nil {
			best, least = r, seconds
		}
	}
	return best
}
