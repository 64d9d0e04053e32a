package simengine

import "slices"

// agenda is a heap that stays quick when it is long. With many long heaps side
// by side, each step down one misses the cache. So a heap that has grown long is
// sorted in one go, while it is in the cache, and then read in order.
type agenda struct {
	heap   heap
	sorted []entry // latest first
}

// longHeap is the length from which sorting pays.
const longHeap = 256

func (a *agenda) len() int     { return len(a.heap) + len(a.sorted) }
func (a *agenda) push(x entry) { a.heap.push(x) }
func (a *agenda) clear()       { a.heap, a.sorted = a.heap[:0], nil }

func (a *agenda) sortedFirst() bool {
	n := len(a.sorted)
	return n > 0 && (len(a.heap) == 0 || a.sorted[n-1].before(a.heap[0]) == 1)
}

// first returns the earliest entry of an agenda that is not empty.
func (a *agenda) first() entry {
	if a.sortedFirst() {
		return a.sorted[len(a.sorted)-1]
	}
	return a.heap[0]
}

func (a *agenda) next() float64 {
	if n := len(a.sorted); n > 0 {
		return earlier(a.sorted[n-1].at(), a.heap.next())
	}
	return a.heap.next()
}

// pop takes the earliest entry. Now and then it also returns the few that are to
// follow, for the caller to warm.
func (a *agenda) pop() (first entry, following []entry) {
	if len(a.heap) >= longHeap && len(a.sorted) == 0 {
		a.sorted = a.heap
		for n := len(a.heap) - 1; n >= 0; n-- {
			a.sorted[n] = a.heap.pop()
		}
		a.heap = nil
	}
	if !a.sortedFirst() {
		return a.heap.pop(), nil
	}
	n := len(a.sorted) - 1
	if first, a.sorted = a.sorted[n], a.sorted[:n]; n%warmAhead == 0 {
		following = a.sorted[max(0, n-warmAhead):]
	}
	return first, following
}

func (a *agenda) expect(entries int) { a.heap = slices.Grow(a.heap, entries) }

// warmAhead is how many tasks are warmed at a time.
const warmAhead = 16

// warm reads what a task's next event will need. The tasks of a large run lie far
// apart in memory, and fetching several at once takes hardly longer than one.
func (e *engine) warm(task int32) {
	i := int(task)
	e.warmth += e.specs.Length.At(i) + e.rows[i].Arrive + float64(e.tasks[i].stamp) + float64(e.out.Status[i])
	if !e.net.instant {
		e.warmth += e.specs.Output.At(i) + float64(e.s.Owner(i))
	}
}
