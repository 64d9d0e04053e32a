package broker

import (
	"math"
	"slices"
)

// Market is what the economic brokers share. It asks about load, makes offers
// within a task's deadline and budget, and sees to it that no budget is passed,
// whatever the estimates.
type Market struct {
	// Frugal says that cost matters even without a budget. Then, as under a budget,
	// tasks do not share the cores of a time-shared resource, where each would pay
	// for all the time that it is there.
	Frugal bool

	g                *Grid
	patience, margin float64
	runLate          bool

	awaited  int     // replies that are still to come
	giveUpAt float64 // when to stop waiting for them

	offers   []Offer
	short    bool // the last task had a resource in time, but not the money
	deals    map[*Task]*deal
	fresh    []*deal // made in this call
	capped   int     // deals that hold money back
	counters map[*Resource]*counter
	unfunded []*Task // tasks that wait for money to be freed
}

// Offer is a resource that can do a task within its terms.
type Offer struct {
	Resource *Resource
	Finish   float64 // when the task would be back
	Cost     float64
	// Fair says that the cost is within the task's share of the budget.
	Fair bool
}

type deal struct {
	task    *Task
	offer   Offer
	cap     float64 // or 0
	floor   float64 // what to expect the task to cost there next time, at the least
	seconds float64
	counter *counter
	counted bool // among its counter's busy cores
	open    bool
}

// counter is the tasks that take turns on a time-shared resource.
type counter struct {
	resource *Resource
	busy     int // cores
	line     []*deal
	backlog  float64 // core-seconds in line
}

// NewMarket returns a market, and declares the parameters "late", "margin" and "patience".
func NewMarket(p *Params) *Market {
	m := &Market{
		runLate:  p.Choice("late", []string{"reject", "run"}, "what to do with a task that cannot meet its deadline") == "run",
		margin:   p.Float("margin", 2, "how many times its predicted cost a task may spend, if the budget has room"),
		patience: p.Amount("patience", "3600 s", "seconds to wait for replies, since a silent resource may send none"),
		deals:    map[*Task]*deal{},
		counters: map[*Resource]*counter{},
	}
	p.Require(m.margin >= 1 && m.margin <= 1e30, "margin", "at least 1 and finite")
	p.Require(m.patience > 0 && m.patience <= 1e30, "patience", "positive and finite")
	return m
}

// Trade is a whole call of Schedule. It queries the resources that are out of
// sight and, once they have replied, gives each waiting task the offer that it
// prefers to all others; of equal ones, the first. A task without offers is rejected.
func (m *Market) Trade(g *Grid, prefers func(a, b Offer) bool) {
	m.g = g
	var retry []*Task
	if m.settle() {
		retry, m.unfunded = slices.DeleteFunc(m.unfunded, g.givenUp), nil
	}
	if m.informed() {
		retry = append(retry, g.Waiting...)
	}
	for _, t := range retry {
		offers := m.quote(t)
		if len(offers) == 0 {
			m.decline(t)
			continue
		}
		best := offers[0]
		for _, o := range offers[1:] {
			if prefers(o, best) {
				best = o
			}
		}
		m.accept(t, best)
	}
	for _, d := range m.fresh { // what the batch leaves over is its room for error
		d.cap += min(g.Terms(d.task).Budget, d.offer.Cost*(m.margin-1))
		g.Cap(d.task, d.cap)
	}
	m.fresh = m.fresh[:0]
}

// informed asks about load if tasks are waiting, and reports whether all is in.
func (m *Market) informed() bool {
	g := m.g
	if m.awaited > 0 {
		if m.awaited = max(0, m.awaited-len(g.Replies)); g.Now >= m.giveUpAt {
			m.awaited = 0
		}
		return m.awaited == 0
	}
	if len(g.Waiting) == 0 || g.Network == "none" || g.Self != nil {
		return true
	}
	for _, r := range g.Resources {
		g.Query(r)
	}
	m.awaited, m.giveUpAt = len(g.Resources), g.Now+m.patience
	g.WakeAt(m.giveUpAt)
	return false
}

// settle closes the deals that are over, and reports whether that freed money.
func (m *Market) settle() (freed bool) {
	for _, news := range [...][]*Task{m.g.Finished, m.g.Failed, m.g.Returned} {
		for _, t := range news {
			d := m.deals[t]
			if d == nil || !d.open {
				continue
			}
			if d.open = false; d.cap > 0 {
				m.capped--
				freed = true
				if d.floor = 0; m.g.Up(d.offer.Resource) { // then it was the cap that sent it back
					d.floor = 1.5 * d.cap
				}
			}
			if d.counted {
				d.counter.busy -= t.Cores
				m.serve(d.counter)
			}
		}
	}
	for _, t := range m.g.Finished {
		delete(m.deals, t)
	}
	return freed
}

func (m *Market) quote(t *Task) []Offer {
	g, terms := m.g, m.g.Terms(t)
	m.offers, m.short = m.offers[:0], false
	last := m.deals[t]
	for _, inTime := range [...]bool{true, false} {
		for _, r := range g.Fitting(t) {
			if r.Rental.Type != "" && terms.Budget < never {
				g.Unsuitable("it cannot keep a budget on rented instances, whose idle time is billed")
			}
			o := Offer{Resource: r, Finish: g.Finish(t, r)}
			if r.Price > 0 {
				o.Cost = max(last.floorOn(r), (g.Time(t, r)+g.Loading(t, r, g.Now))*float64(t.Cores)*r.Price)
			}
			if c := m.counters[r]; c != nil {
				o.Finish += c.backlog / float64(r.Cores)
			}
			switch o.Fair = o.Cost <= terms.Share*(1+lastDigits); {
			case inTime && o.Finish > terms.Due*(1+lastDigits):
			case o.Cost > terms.Budget*(1+lastDigits):
				m.short = true
			default:
				m.offers = append(m.offers, o)
			}
		}
		if len(m.offers) > 0 || !m.runLate {
			break
		}
	}
	return m.offers
}

// floorOn returns the least that the task of a past deal, if there was one, is
// expected to cost on a resource: the same work, at that resource's rate.
func (d *deal) floorOn(r *Resource) float64 {
	if d == nil || d.floor == 0 {
		return 0
	}
	was := d.offer.Resource
	return d.floor * (r.Price / was.Price) * (was.Speed / r.Speed)
}

func (m *Market) decline(t *Task) {
	switch g := m.g; {
	case m.short && m.capped > 0:
		g.Hold(t)
		m.unfunded = append(m.unfunded, t)
	case m.short:
		g.Reject(t, "what is left of its budget does not cover it")
	case len(g.Fitting(t)) > 0:
		g.Reject(t, "no resource can return it by its deadline")
	default:
		g.Reject(t, "it fits no resource")
	}
}

func (m *Market) accept(t *Task, o Offer) {
	g, r := m.g, o.Resource
	budget := g.Terms(t).Budget
	takesTurns := r.Policy != "space" && r.Price > 0 && t.Cores > 0 && (m.Frugal || budget < never)
	if !takesTurns && (budget == never || r.Price == 0 || t.Cores == 0) {
		g.Assign(t, r)
		return
	}
	d := &deal{task: t, offer: o, seconds: g.Time(t, r), open: true}
	if m.deals[t] = d; budget < never {
		d.cap = max(min(budget, o.Cost), math.SmallestNonzeroFloat64)
		if o.Cost == 0 { // an estimate of nothing tells nothing
			d.cap = max(d.cap, g.Terms(t).Share, budget/1000)
		}
		g.Cap(t, d.cap)
		m.capped++
		m.fresh = append(m.fresh, d)
	}
	if !takesTurns {
		g.Assign(t, r)
		return
	}
	if d.counter = m.counters[r]; d.counter == nil {
		d.counter = &counter{resource: r}
		m.counters[r] = d.counter
	}
	g.Hold(t)
	d.counter.line = append(d.counter.line, d)
	d.counter.backlog += d.seconds * float64(t.Cores)
	m.serve(d.counter)
}

// serve sends on the tasks in line for which there are cores.
func (m *Market) serve(c *counter) {
	for len(c.line) > 0 && c.busy+c.line[0].task.Cores <= c.resource.Cores {
		d := c.line[0]
		c.line, c.busy = c.line[1:], c.busy+d.task.Cores
		if c.backlog -= d.seconds * float64(d.task.Cores); len(c.line) == 0 {
			c.backlog = 0
		}
		if m.g.givenUp(d.task) {
			c.busy -= d.task.Cores
		} else {
			d.counted = true
			m.g.Assign(d.task, c.resource)
		}
	}
}

// Cheaper reports whether an offer costs less than another, by more than rounding.
func (o Offer) Cheaper(than Offer) bool { return o.Cost < than.Cost*(1-lastDigits) }

func (g *Grid) givenUp(t *Task) bool { return g.Outcome(t).GivenUp }
