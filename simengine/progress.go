package simengine

import (
	"math"

	"schedlab/result"
	"schedlab/scenario"
)

// resume is the progress that a task keeps from earlier attempts.
type resume struct {
	left, whole float64 // seconds of computing, on the cores where it last ran
	first       int     // the position in Result.Attempts of its first piece
}

// speed returns the speed of the cores that a task has.
func (e *engine) speed(i int32, r *resource) float64 {
	if r.mean == r.fastest || r.shared != nil {
		return r.mean
	}
	r.space.spans = e.out.Spans(r.space.spans[:0], e.rows[i].Place, e.specs.Width(int(i)))
	return r.space.slowest(r.space.spans)
}

// runtime returns the true seconds for which a whole task computes, alone at a speed.
func (e *engine) runtime(i int, r *resource, speed float64) float64 {
	if len(e.specs.Runtimes) > 0 {
		if seconds, listed := e.s.Runtime(i, int(r.index)); listed {
			return seconds
		}
	}
	return e.specs.Length.At(i) / speed
}

// remainder returns the seconds that a task needs to resume, if it does, and those
// of its whole run time that it has yet to compute.
func (e *engine) remainder(i int, whole float64) (overhead, left float64) {
	kept := e.resumes.At(i)
	switch {
	case kept == nil:
		return 0, whole
	case whole/kept.whole == never:
		return e.s.Preemption.Overhead, kept.left / kept.whole * whole
	}
	return e.s.Preemption.Overhead, min(whole, kept.left*(whole/kept.whole)) // exact on cores of the same speed
}

// duration returns the true seconds for which a task that starts now runs alone
// at a speed, and records the part of them that is spent loading data.
func (e *engine) duration(i int, r *resource, speed float64) float64 {
	setup, left := e.remainder(i, e.runtime(i, r, speed))
	if len(e.s.Data(i)) > 0 {
		loading := e.loading(i, r, e.now)
		(*scenario.Column[float64])(&e.out.Loading).Set(i, loading)
		setup += loading
	}
	return setup + left
}

// progress returns the seconds of its duration that a running task has got through.
func (e *engine) progress(i int32, r *resource) float64 {
	if r.shared == nil {
		return e.now - e.rows[i].Start
	}
	overhead, left := e.remainder(int(i), e.runtime(int(i), r, r.mean))
	done := overhead + e.out.LoadingOf(int(i)) + left - r.shared.left(e.now, i)
	return min(max(0, done), e.now-e.rows[i].Start) // a long task's rounding can dwarf a short stay
}

// cutShort stops a running task, records the attempt, and keeps what it may of
// the task's progress.
func (e *engine) cutShort(i int32, r *resource, cause result.Cause) {
	whole := e.runtime(int(i), r, e.speed(i, r))
	overhead, left := e.remainder(int(i), whole)
	row := &e.rows[i]
	a := result.Attempt{
		Assigned: row.Assigned, Arrive: row.Arrive, Start: row.Start, End: e.now,
		Progress: e.progress(i, r), Setup: overhead + e.out.LoadingOf(int(i)),
		Task: i, Resource: r.index, Place: row.Place, Cause: cause,
	}
	computed := min(left, max(0, a.Progress-a.Setup))
	switch every := e.s.Preemption.Checkpoint; {
	case cause == result.Completed:
		a.Kept = left
	case cause == result.Suspended:
		a.Kept = computed
	case every > 0: // one that falls on this instant is made, whatever the rounding
		a.Kept = min(computed, every*math.Floor((computed+e.now*0x1p-50)/every))
	}
	e.halt(i, r)
	e.spend()
	if int(i) < len(e.out.Loading) { // it is in the attempt's Setup
		e.out.Loading[i] = 0
	}
	if a.Kept > 0 && cause != result.Completed {
		if e.resumes.At(int(i)) == nil {
			e.resumes.Set(int(i), &resume{first: len(e.out.Attempts)})
		}
		e.resumes[i].left, e.resumes[i].whole = left-a.Kept, whole
		delete(e.failures.losses, i) // it is getting somewhere
	}
	e.out.Attempts = append(e.out.Attempts, a)
}

// completePieces ends the last piece of a resumed task, and makes its row span them all.
func (e *engine) completePieces(i int32, r *resource) {
	e.cutShort(i, r, result.Completed)
	row, first := &e.rows[i], &e.out.Attempts[e.resumes[i].first]
	row.Assigned, row.Arrive, row.Start, row.Place = first.Assigned, first.Arrive, first.Start, result.Pieces
	e.resumes[i] = nil
}
