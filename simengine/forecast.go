package simengine

import (
	"cmp"
	"slices"
	"sort"

	"schedlab/broker"
)

// forecast predicts when a resource's cores come free, if a ledger's jobs run
// first come, first served. New jobs are added to it as they are assigned.
type forecast struct {
	steps   []step  // by time; nil until it is first needed
	store   []step  // the whole array of which steps is a part
	floor   float64 // the start of the last job, which no later one overtakes
	expires float64 // when its first job would be overdue
	changes int     // news that it does not yet reflect
}

// step is some cores that come free at one time.
type step struct {
	at    float64
	cores int
}

// newsPerRebuild keeps the cost of forecasts linear. One of no more jobs than
// this is made anew after any news; a longer one, once the news amounts to this
// fraction of its jobs.
const newsPerRebuild = 64

// current returns the ledger's forecast, made anew if it is due.
func (l *ledger) current(e *engine) *forecast {
	f := &l.forecast
	if e.now > f.expires {
		f.changes, f.expires = f.changes+1, e.now
	}
	if f.steps == nil || f.changes > 0 && f.changes*newsPerRebuild >= l.live {
		l.predict(e, nil)
	}
	return f
}

// predict makes the forecast anew, and shows each job to visit if that is not nil.
func (l *ledger) predict(e *engine, visit func(broker.Job)) {
	f := &l.forecast
	l.prune()
	if need := 2 * (min(l.live, l.r.cores) + 2); len(f.store) < need {
		f.store = make([]step, need)
	}
	*f = forecast{steps: f.store[:0], store: f.store, expires: never}
	show := func(j *job, start, end float64, running bool) {
		if visit != nil {
			visit(broker.Job{Task: &e.views.tasks[j.task], Cores: int(j.width), Start: start, End: end, Running: running})
		}
	}
	idle := l.r.cores
	for _, j := range l.jobs {
		if start, end, holds := l.holding(e, j); holds {
			idle -= int(j.width)
			f.steps, f.expires = append(f.steps, step{end, int(j.width)}), earlier(f.expires, end)
			show(j, start, end, start <= e.now)
		}
	}
	if idle > 0 {
		f.steps = append(f.steps, step{0, idle})
	}
	slices.SortFunc(f.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	if cores, until := l.reply.others(l.r); until > e.now {
		start := f.start(cores, e.now)
		f.occupy(cores, start+(until-e.now))
		if f.expires = e.now; visit != nil {
			visit(broker.Job{Cores: cores, Start: start, End: start + (until - e.now), Running: start == e.now})
		}
	}
	for _, j := range l.jobs {
		if !l.holds(e, j) {
			start, end := f.append(e, j)
			show(j, start, end, e.tasks[j.task].phase == running && l.exact)
		}
	}
}

// holds reports whether a job is known or presumed to have cores to itself.
func (l *ledger) holds(e *engine, j *job) bool {
	if l.exact {
		return e.tasks[j.task].phase == running && l.r.shared == nil
	}
	return j.start != never
}

// holding returns the expected times of a job that holds cores.
func (l *ledger) holding(e *engine, j *job) (start, end float64, holds bool) {
	switch {
	case !l.holds(e, j):
		return 0, 0, false
	case l.exact:
		return e.rows[j.task].Start, e.expectedEnd(j.task, l.r), true
	}
	return j.start, max(e.now, j.start+e.occupation(int(j.task), l.r, j.start)), true
}

// occupation returns the seconds for which a task is expected to hold cores.
func (e *engine) occupation(i int, r *resource, start float64) float64 {
	if len(e.specs.Data) > 0 {
		return e.expected(i, r, r.mean) + e.loading(i, r, start)
	}
	return e.expected(i, r, r.mean)
}

// expectedEnd returns when a running task should end by its estimate, if it had
// its cores to itself from now on.
func (e *engine) expectedEnd(i int32, r *resource) float64 {
	seconds := e.expected(int(i), r, e.speed(i, r)) + e.out.LoadingOf(int(i))
	if r.shared != nil {
		return e.now + max(0, seconds-e.progress(i, r))
	}
	return max(e.now, e.rows[i].Start+seconds)
}

// append puts a job at the end of the forecast, and returns its predicted times.
func (f *forecast) append(e *engine, j *job) (start, end float64) {
	if f.steps == nil {
		return 0, 0
	}
	l, width := j.ledger, int(j.width)
	start = max(e.now, j.due)
	if claim := e.reservation(j.task); claim != nil {
		start = max(start, claim.at)
		end = start + e.occupation(int(j.task), l.r, start)
		f.occupy(width, max(end, f.start(width, 0)))
		return start, end
	}
	start = f.start(width, start)
	if l.exact && e.tasks[j.task].phase == running {
		end = start + (e.expectedEnd(j.task, l.r) - e.now)
	} else {
		end = start + e.occupation(int(j.task), l.r, start)
	}
	f.floor, f.expires = start, earlier(f.expires, end)
	f.occupy(width, end)
	return start, end
}

// start returns when a job of so many cores could start, not before a time.
func (f *forecast) start(cores int, from float64) float64 {
	for _, s := range f.steps {
		if cores -= s.cores; cores <= 0 {
			return later(later(from, f.floor), s.at)
		}
	}
	return never
}

func later(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// occupy takes the cores that come free first, until a time.
func (f *forecast) occupy(cores int, until float64) {
	for left := cores; left > 0; {
		taken := min(left, f.steps[0].cores)
		if left, f.steps[0].cores = left-taken, f.steps[0].cores-taken; f.steps[0].cores == 0 {
			f.steps = f.steps[1:]
		}
	}
	if len(f.steps) == cap(f.steps) { // move back into the room freed in front
		if need := 2 * (len(f.steps) + 1); len(f.store) < need {
			f.store = make([]step, need)
		}
		f.steps = f.store[:copy(f.store, f.steps)]
	}
	steps := f.steps[:len(f.steps)+1]
	at := len(f.steps)
	if at > shortSteps {
		at = sort.Search(at, func(i int) bool { return steps[i].at > until })
		copy(steps[at+1:], steps[at:])
	} else {
		for ; at > 0 && steps[at-1].at > until; at-- {
			steps[at] = steps[at-1]
		}
	}
	steps[at], f.steps = step{until, cores}, steps
}

// shortSteps is the length up to which a plain loop inserts sooner than a binary search.
const shortSteps = 48
