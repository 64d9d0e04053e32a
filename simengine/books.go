package simengine

import (
	"slices"
)

// books is what brokers know of load. Nothing is booked until one of them asks,
// so an algorithm that never does pays nothing.
type books struct {
	open   bool
	jobs   [2][]*job // by level and task
	spare  []job     // not yet used
	census []census  // by resource
	slot   []int32   // by running task: its position in its census

	watchers []*agent // to be called when cores come free; see watch
}

// job is a task on a resource, as one agent knows it.
type job struct {
	task   int32
	width  int32
	ledger *ledger // nil once it is struck off
	due    float64 // when it is expected to arrive
	start  float64 // out of sight: when it is presumed to have started, or never
}

// ledger is the tasks that an agent has put on one resource. Per-user brokers
// that see everything share theirs.
type ledger struct {
	r     *resource
	list  *ledgerList
	exact bool
	jobs  []*job // in order of assignment, among some that were struck off
	live  int
	cores int // wanted by the live jobs

	// Out of sight, jobs are presumed to start in order as earlier ones come back.
	presumed      int // jobs before this position have started
	presumedCores int
	queued        tally // of a per-user broker: its part of the resource's census
	reply         reading

	forecast forecast
	seating  *seating // nil until it is asked for, and after any change
}

// ledgerList finds an agent's ledgers by resource.
type ledgerList struct {
	all  []*ledger // if the agent may use all resources
	full []uint64  // with all: a bit for each resource whose jobs want every core
	some map[int32]*ledger
}

// census is the true load of a resource.
type census struct {
	queued  tally
	running []int32
}

// tally sums up some tasks.
type tally struct {
	tasks, cores int
	work         float64 // estimated core-seconds
}

func (t *tally) add(sign, cores int, seconds float64) {
	t.tasks += sign
	t.cores += sign * cores
	if t.work += float64(sign*cores) * seconds; t.tasks == 0 {
		t.work = 0 // so that rounding does not build up
	}
}

// sees reports whether the agent knows a resource's load without asking.
func (a *agent) sees(r *resource) bool { return a.e.net.instant || a.self == r }

func (a *agent) ledger(r *resource) *ledger {
	if a.ledgers != nil && a.ledgers.all != nil && a.ledgers.all[r.index] != nil {
		return a.ledgers.all[r.index]
	}
	return a.findLedger(r)
}

func (a *agent) findLedger(r *resource) *ledger {
	e := a.e
	e.openBooks()
	if e.net.instant && a.level == brokerLevel { // one that sees all sees the others' tasks too
		if a.isPeer() {
			a = &e.agents[r.index]
		} else if a.index > 0 {
			l := e.agents[0].ledger(r)
			a.ledgers = e.agents[0].ledgers
			return l
		}
	}
	if a.ledgers == nil && a.self == nil {
		a.ledgers = &ledgerList{all: make([]*ledger, len(e.resources)), full: make([]uint64, len(e.resources)/64+1)}
	} else if a.ledgers == nil {
		a.ledgers = &ledgerList{some: map[int32]*ledger{}}
	}
	l := a.ledgers.some[r.index]
	if a.ledgers.all != nil {
		l = a.ledgers.all[r.index]
	}
	if l != nil {
		return l
	}
	l = &ledger{r: r, list: a.ledgers, exact: a.sees(r)}
	if a.ledgers.all != nil {
		a.ledgers.all[r.index] = l
	} else {
		a.ledgers.some[r.index] = l
	}
	return l
}

// openBooks starts the bookkeeping, from the tasks that are under way.
func (e *engine) openBooks() {
	b := &e.books
	if b.open {
		return
	}
	b.open, b.census, b.slot = true, make([]census, len(e.resources)), make([]int32, len(e.tasks))
	var underWay []int32
	for i := range e.tasks {
		if t := &e.tasks[i]; t.placed() || t.phase == returning {
			underWay = append(underWay, int32(i))
		}
	}
	slices.SortFunc(underWay, e.byStamp)
	for _, i := range underWay {
		t, r := &e.tasks[i], &e.resources[e.rows[i].Resource]
		if a := &e.agents[t.agent]; t.phase != returning || !a.sees(r) {
			e.enter(a, i, r)
		}
		if r.local != nil && (t.phase == queued || t.phase == running) {
			e.enter(r.local, i, r)
		}
		if t.phase >= pooled && t.phase <= running {
			e.countQueued(i, +1)
		}
		if t.phase == running {
			e.countStart(i, r)
		}
	}
}

// enter books a task that an agent has put on a resource.
func (e *engine) enter(a *agent, i int32, r *resource) {
	b, width := &e.books, e.specs.Width(int(i))
	if width == 0 {
		return
	}
	if b.jobs[a.level] == nil {
		b.jobs[a.level] = make([]*job, len(e.tasks))
	}
	if len(b.spare) == 0 {
		b.spare = make([]job, poolBlock)
	}
	l, j := a.ledger(r), &b.spare[0]
	*j = job{task: i, width: int32(width), ledger: l, due: a.arrival(int(i), r, e.rows[i].Assigned), start: never}
	b.spare, b.jobs[a.level][i] = b.spare[1:], j
	l.jobs = append(l.jobs, j)
	l.live++
	l.want(width)
	l.presume(e, 0)
	l.forecast.append(e, j)
}

// strike takes a task off the ledger of its broker, or of its resource's algorithm.
func (e *engine) strike(i int32, of level) {
	jobs := e.books.jobs[of]
	if jobs == nil || jobs[i] == nil {
		return
	}
	j, l := jobs[i], jobs[i].ledger
	jobs[i], j.ledger = nil, nil
	l.live--
	l.want(-int(j.width))
	e.wakeWatchers()
	l.forecast.changes++
	if j.start != never {
		l.presumedCores -= int(j.width)
	}
	freed := e.now
	if e.tasks[i].phase == final {
		freed = e.rows[i].End
	}
	if l.presume(e, freed); len(l.jobs) > 2*l.live+poolBlock {
		l.prune()
	}
}

// strikeEnded takes an ended task off the ledgers of those who see it end.
func (e *engine) strikeEnded(i int32) {
	e.strike(i, localLevel)
	if jobs := e.books.jobs[brokerLevel]; jobs != nil && jobs[i] != nil && jobs[i].ledger.exact {
		e.strike(i, brokerLevel)
	}
}

func (l *ledger) prune() {
	kept, presumed := l.jobs[:0], 0
	for at, j := range l.jobs {
		if j.ledger != nil {
			if kept = append(kept, j); at < l.presumed {
				presumed = len(kept)
			}
		}
	}
	l.jobs, l.presumed = kept, presumed
}

// presume starts, in the broker's mind, the jobs for which its own leave room.
func (l *ledger) presume(e *engine, from float64) {
	for ; !l.exact && l.presumed < len(l.jobs); l.presumed++ {
		j := l.jobs[l.presumed]
		if j.ledger == nil {
			continue
		}
		if l.presumedCores+int(j.width) > l.r.cores {
			return
		}
		j.start = max(from, j.due)
		if claim := e.reservation(j.task); claim != nil {
			j.start = max(j.start, claim.at)
		}
		l.presumedCores += int(j.width)
	}
}

// countQueued adds a task to its resource's census of queued ones, or takes it off.
func (e *engine) countQueued(i int32, sign int) {
	r := &e.resources[e.rows[i].Resource]
	cores, seconds := e.specs.Width(int(i)), e.expected(int(i), r, r.mean)
	e.books.census[r.index].queued.add(sign, cores, seconds)
	if a := &e.agents[e.tasks[i].agent]; a.user >= 0 && !e.net.instant {
		a.ledger(r).queued.add(sign, cores, seconds)
	}
}

func (e *engine) countStart(i int32, r *resource) {
	c := &e.books.census[r.index]
	e.countQueued(i, -1)
	e.books.slot[i] = int32(len(c.running))
	c.running = append(c.running, i)
	for _, jobs := range e.books.jobs {
		if jobs != nil && jobs[i] != nil && jobs[i].ledger.exact {
			jobs[i].ledger.forecast.changes++
			jobs[i].ledger.seating = nil
		}
	}
}

func (e *engine) countHalt(i int32, r *resource) {
	c, slot := &e.books.census[r.index], e.books.slot
	last := c.running[len(c.running)-1]
	c.running[slot[i]], slot[last] = last, slot[i]
	c.running = c.running[:len(c.running)-1]
}
