package broker

import (
	"cmp"
	"slices"
)

// Preemptor keeps the tasks of least rank running, and suspends others to make
// room for them. A suspended task resumes on the fastest resource with room.
type Preemptor struct {
	g       *Grid
	rank    func(t *Task, left float64) float64
	waiting heapOf[*contender]
	known   map[*Task]*contender
	placed  map[*Resource][]*contender
}

type contender struct {
	task *Task
	rank float64
	left float64 // seconds on its fastest resource, when it was last waiting

	on             *Resource // or nil
	since, seconds float64   // when it was assigned there, and its Time there
}

func (c *contender) Before(other *contender) bool {
	return cmp.Or(cmp.Compare(c.rank, other.rank), cmp.Compare(c.task.Submit, other.task.Submit), c.task.Index-other.task.Index) < 0
}

// NewPreemptor returns a preemptor without tasks.
func NewPreemptor() *Preemptor {
	return &Preemptor{known: map[*Task]*contender{}, placed: map[*Resource][]*contender{}}
}

// Run is a whole call of Schedule. It ranks a task by the given function, which is
// also told the seconds that the task has left on its fastest resource. A task's
// rank must not rise as it runs.
func (p *Preemptor) Run(g *Grid, rank func(t *Task, left float64) float64) {
	p.g, p.rank = g, rank
	for _, news := range [...][]*Task{g.Finished, g.Failed, g.Returned} {
		for _, t := range news {
			p.unplace(p.known[t])
			delete(p.known, t)
		}
	}
	tasks := g.Triage()
	for _, t := range tasks {
		p.admit(t)
	}
	// Only a new task, or one that takes the place of the first, can outrank a running
	// one. A wide task may have outranked too few, until other cores came free.
	for mayOutrank := len(tasks)+len(g.Changed) > 0; len(p.waiting) > 0; mayOutrank = true {
		c := p.waiting[0]
		if g.givenUp(c.task) {
			p.waiting.pop()
			continue
		}
		r := p.vacancy(c.task)
		if r == nil && (mayOutrank || c.task.Cores > 1) {
			r = p.makeRoom(c)
		}
		if r == nil && len(p.placed) == 0 { // others hold the cores, and their ends are no news here
			r = g.Earliest(c.task)
		}
		if r == nil {
			return
		}
		p.waiting.pop()
		c.on, c.since, c.seconds = r, g.Now, g.Time(c.task, r)
		p.placed[r] = append(p.placed[r], c)
		g.Assign(c.task, r)
	}
}

func (p *Preemptor) admit(t *Task) {
	c := &contender{task: t, left: p.g.Time(t, p.g.Fastest(t))}
	c.rank = p.rank(t, c.left)
	if suspended := p.known[t]; suspended != nil { // or it might push out the task that pushed it out
		c.rank = max(c.rank, suspended.rank)
	}
	p.g.Hold(t)
	p.known[t] = c
	p.waiting.push(c)
}

func (p *Preemptor) unplace(c *contender) {
	if c == nil || c.on == nil {
		return
	}
	if p.placed[c.on] = slices.DeleteFunc(p.placed[c.on], func(x *contender) bool { return x == c }); len(p.placed[c.on]) == 0 {
		delete(p.placed, c.on)
	}
	c.on = nil
}

// vacancy returns the fastest resource that has cores free for a task, or nil.
func (p *Preemptor) vacancy(t *Task) (best *Resource) {
	g, least, work := p.g, never, p.g.Work(t)
	for _, r := range g.Vacancies() {
		if noSooner(work, r, least) || g.Free(r) < t.Cores || !g.Fits(t, r) {
			continue
		}
		if seconds := g.Time(t, r); seconds < least {
			best, least = r, seconds
		}
	}
	return best
}

// rerank brings a placed task's rank up to date.
func (p *Preemptor) rerank(c *contender) {
	g := p.g
	left := max(0, c.seconds-(g.Now-c.since))
	if g.Exact(c.on) {
		left = g.Left(c.task)
	}
	if c.seconds > 0 {
		c.rank = min(c.rank, p.rank(c.task, left*(c.left/c.seconds)))
	}
}

// makeRoom suspends tasks that c outranks, on the resource where they rank last,
// and returns that resource or nil.
func (p *Preemptor) makeRoom(c *contender) (best *Resource) {
	g := p.g
	var victims []*contender
	for _, r := range g.Resources {
		if len(p.placed[r]) == 0 || !g.Up(r) || !g.Fits(c.task, r) {
			continue
		}
		if these := p.outranked(c, r); these != nil && (best == nil || these[len(these)-1].rank > victims[len(victims)-1].rank) {
			best, victims = r, these
		}
	}
	for _, v := range victims {
		p.unplace(v)
		g.Suspend(v.task)
	}
	return best
}

// outranked returns the fewest of a resource's last-ranked tasks that leave enough
// cores for c, or nil if c does not outrank so many.
func (p *Preemptor) outranked(c *contender, r *Resource) []*contender {
	var below []*contender
	for _, other := range p.placed[r] {
		if other.rank > c.rank {
			if p.rerank(other); other.rank > c.rank {
				below = append(below, other)
			}
		}
	}
	slices.SortStableFunc(below, func(a, b *contender) int { return cmp.Compare(b.rank, a.rank) })
	free := p.g.Free(r)
	for i, other := range below {
		if free += other.task.Cores; free >= c.task.Cores {
			return below[:i+1]
		}
	}
	return nil
}
