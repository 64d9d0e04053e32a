package broker

import (
	"cmp"
	"math"
	"slices"
)

// Lobby holds tasks whose users send them again at a fixed period until a full
// broker takes them. It has the effect of calling Retry each time, without the
// cost of the tries that are bound to fail.
type Lobby struct {
	g       *Grid
	period  float64
	cohorts map[float64]*cohort // by phase
	phases  *node               // of the cohorts, in order
	tickets uint64
	alarm   float64 // the latest time for which it asked for a call
}

// cohort is the tasks that are sent at the same instants, in order of Precedence.
type cohort struct {
	phase node // its key is those instants, modulo the period
	tasks []*Task
}

// NewLobby returns an empty lobby, whose tasks are sent every period seconds.
func NewLobby(g *Grid, period float64) *Lobby {
	return &Lobby{g: g, period: period, cohorts: map[float64]*cohort{}}
}

// Precedence orders tasks by falling priority, and then as they are listed.
func Precedence(a, b *Task) int { return cmp.Or(cmp.Compare(b.Priority, a.Priority), a.Index-b.Index) }

// Add holds a task that was sent now, and found no room.
func (l *Lobby) Add(t *Task) {
	l.g.Hold(t)
	phase := math.Mod(l.g.Now, l.period)
	c := l.cohorts[phase]
	if c == nil {
		l.tickets++
		c = &cohort{phase: node{rank: rank{phase, l.tickets}}}
		l.cohorts[phase], l.phases = c, l.phases.insert(&c.phase)
	}
	turn, _ := slices.BinarySearchFunc(c.tasks, t, Precedence)
	c.tasks = slices.Insert(c.tasks, turn, t)
}

// Take removes and returns up to n of the tasks that are sent now, by Precedence.
func (l *Lobby) Take(n int) []*Task {
	var tasks []*Task
	for len(tasks) < n && len(l.cohorts) > 0 {
		phase, at := l.next(l.g.Now)
		if at > l.g.Now {
			break
		}
		c := l.cohorts[phase]
		taken := min(n-len(tasks), len(c.tasks))
		if tasks, c.tasks = append(tasks, c.tasks[:taken]...), c.tasks[taken:]; len(c.tasks) == 0 {
			delete(l.cohorts, phase)
			l.phases = l.phases.remove(&c.phase)
		}
	}
	return tasks
}

// Wake asks for a call of Schedule when a task is next sent. Call it while there is room.
func (l *Lobby) Wake() {
	if len(l.cohorts) == 0 {
		return
	}
	if _, at := l.next(l.g.Now); at != l.alarm || at == l.g.Now {
		l.alarm = at
		l.g.WakeAt(at)
	}
}

// next returns the phase of the cohort that is sent first from a time on, and when.
func (l *Lobby) next(from float64) (phase, at float64) {
	for _, offset := range [...]float64{-1, 0, 1} { // the division may round either way
		begin := (math.Floor(from/l.period) + offset) * l.period
		if n := l.phases.search(func(phase float64) bool { return begin+phase >= from }); n != nil {
			return n.rank.key, min(begin+n.rank.key, from+l.period)
		}
	}
	return l.phases.first().rank.key, from // the period is lost in the rounding of the clock
}
