package simengine

import (
	"math/bits"

	"schedlab/broker"
)

// want changes how many cores a ledger's jobs want.
func (l *ledger) want(cores int) {
	l.cores += cores
	l.seating = nil
	if l.list.full == nil {
		return
	}
	word, bit := &l.list.full[l.r.index/64], uint64(1)<<(l.r.index%64)
	if *word &^= bit; l.cores >= l.r.cores {
		*word |= bit
	}
}

// nextOpen returns the first resource from k on that the agent's jobs do not
// fill. It may be past the last.
func (a *agent) nextOpen(k int32) int32 {
	if a.ledgers == nil || a.ledgers.full == nil {
		return k
	}
	for full := a.ledgers.full; int(k/64) < len(full); k = (k/64 + 1) * 64 {
		if open := ^full[k/64] >> (k % 64); open != 0 {
			return k + int32(bits.TrailingZeros64(open))
		}
	}
	return k
}

// watch has a broker that sees other brokers' tasks called when the next of them
// leaves its cores. It would otherwise wait for them for ever.
func (a *agent) watch() {
	if a.user >= 0 && a.e.net.instant && !a.watching {
		a.watching = true
		a.e.books.watchers = append(a.e.books.watchers, a)
	}
}

func (e *engine) wakeWatchers() {
	for _, a := range e.books.watchers {
		a.watching = false
		e.wake(a)
	}
	e.books.watchers = e.books.watchers[:0]
}

func (a *agent) free(r *resource) int {
	l := a.ledger(r)
	free := r.cores - l.cores
	if cores, until := l.reply.others(r); until > a.e.now {
		free -= cores
	}
	return max(0, free)
}

// Free implements broker.Knowledge.
func (a *agent) Free(r *broker.Resource) int {
	a.watch()
	return a.free(a.resource("Free", r))
}

// Vacant implements broker.Knowledge.
func (a *agent) Vacant(t *broker.Task) *broker.Resource {
	e, i := a.e, int(a.task("Vacant", t))
	first, end := a.reach()
	for k, width := first, e.specs.Width(i); k < end; k++ {
		if width > 0 {
			if k = a.nextOpen(k); k >= end {
				break
			}
		}
		if r := &e.resources[k]; e.misfit(i, r) == fits && a.hasRoom(i, r) && a.up(r) {
			return &e.views.resources[k]
		}
	}
	a.watch()
	return nil
}

// Vacancies implements broker.Knowledge.
func (a *agent) Vacancies() []*broker.Resource {
	a.watch()
	a.vacancies = a.vacancies[:0]
	first, end := a.reach()
	for k := a.nextOpen(first); k < end; k = a.nextOpen(k + 1) {
		if r := &a.e.resources[k]; a.free(r) > 0 && a.up(r) {
			a.vacancies = append(a.vacancies, &a.e.views.resources[k])
		}
	}
	return a.vacancies
}
