package broker

import (
	"math"
	"slices"
)

// boxTree is a k-d tree of tasks, each a point whose coordinates are its times on
// the resources. A box bounds the score of every task in it, so a search for the
// best task skips most of them, where the textbook looks at all in every step.
type boxTree struct {
	root     *box
	leaves   map[int]*box // by task
	sides    []int        // scratch
	measured bool         // its boxes know their thickness, which only mostSuffering uses
}

type point struct {
	task  int
	times []float64
}

type box struct {
	low, high   []float64 // by resource, over its points
	thickness   float64   // how far they can be from the line from low to high
	first       int       // the lowest task among them, or noTask
	parent      *box
	left, right *box    // nil in a leaf
	points      []point // in a leaf
}

const (
	noTask   = math.MaxInt
	leafSize = 8
)

// goal is what a search maximises.
type goal uint8

const (
	soonest       goal = iota // minus the least completion time
	latest                    // the least completion time
	mostSuffering             // the second least, less the least
)

// candidate is a task with its score, or the most that a box could offer.
type candidate struct {
	score float64
	task  int
}

func (c candidate) Before(other candidate) bool {
	return c.score > other.score || c.score == other.score && c.task < other.task
}

// query is one search of a tree, on the resources from first on.
type query struct {
	aim   goal
	first int
	ready []float64 // when each of them has the cores
	best  *candidate
	looks int // tasks looked at
}

// bound returns the best score of any point in a box. For one point it is exact.
func (q *query) bound(low, high []float64, thickness float64) float64 {
	switch q.aim {
	case soonest:
		return -leastSum(q.ready, low[q.first:q.first+len(q.ready)])
	case latest:
		return leastSum(q.ready, high)
	default:
		return widestGap(q.ready, low, high, thickness)
	}
}

func leastSum(ready, times []float64) float64 {
	least := never
	for j, at := range ready[:len(times)] {
		if sum := at + times[j]; sum < least {
			least = sum
		}
	}
	return least
}

// widestGap bounds the gap between the two least completion times in a box.
func widestGap(ready, low, high []float64, thickness float64) float64 {
	least, second := never, never
	best, rival := 0, 0
	for j, at := range ready[:len(high)] {
		if sum := at + high[j]; sum < least {
			least, second, best, rival = sum, least, j, best
		} else if sum < second {
			second, rival = sum, j
		}
	}
	if &low[0] == &high[0] {
		return second - least
	}
	leastAtLow := leastSum(ready, low)
	acrossBox := second - leastAtLow
	// The later of two fixed resources less the earliest of all is convex, so along
	// a line it is greatest at an end. Times that scale with length lie on a line.
	const rounding = 0x1p-48
	gapAtLow := max(ready[best]+low[best], ready[rival]+low[rival]) - leastAtLow
	if alongLine := max(gapAtLow, second-least) + 2*thickness + rounding*second; alongLine < acrossBox {
		return alongLine
	}
	return acrossBox
}

func newBoxTree(points []point, measured bool) *boxTree {
	t := &boxTree{leaves: make(map[int]*box, len(points)), measured: measured}
	if len(points) > 0 {
		t.root = t.build(points, nil)
	}
	return t
}

func (t *boxTree) build(points []point, parent *box) *box {
	n := len(points[0].times)
	bounds := make([]float64, 2*n)
	b := &box{low: bounds[:n], high: bounds[n:], parent: parent, points: points}
	b.shrink()
	side := b.longestSide()
	if b.thickness = never; t.measured {
		b.thickness = 2 * b.farthestFromLine(side) // as the box shrinks, the line moves by as much again
	}
	if len(points) <= leafSize {
		for _, p := range points {
			t.leaves[p.task] = b
		}
		return b
	}
	cut := b.partition(side)
	b.left, b.right, b.points = t.build(points[:cut], b), t.build(points[cut:], b), nil
	return b
}

func (b *box) longestSide() (side int) {
	longest := 0.0
	for j := range b.low {
		if length := b.high[j] - b.low[j]; length > longest {
			side, longest = j, length
		}
	}
	return side
}

// farthestFromLine returns the most by which a time differs from the line from low
// to high, at the place that the point has on one side. It is NaN or +Inf if a time is +Inf.
func (b *box) farthestFromLine(side int) (farthest float64) {
	length := max(b.high[side]-b.low[side], math.SmallestNonzeroFloat64)
	for _, p := range b.points {
		along := (p.times[side] - b.low[side]) / length
		for j, seconds := range p.times {
			farthest = max(farthest, math.Abs(b.low[j]+along*(b.high[j]-b.low[j])-seconds))
		}
	}
	return farthest
}

// partition splits a box's points across a side, and returns where.
func (b *box) partition(side int) (cut int) {
	points, mean := b.points, 0.0
	for _, p := range points {
		mean += p.times[side] / float64(len(points))
	}
	for i, p := range points {
		if p.times[side] < mean {
			points[i], points[cut] = points[cut], p
			cut++
		}
	}
	if least := len(points)/8 + 1; cut < least || cut > len(points)-least {
		return len(points) / 2 // keeps the tree shallow
	}
	return cut
}

// shrink fits a box to its points.
func (b *box) shrink() {
	for j := range b.low {
		b.low[j], b.high[j] = never, -never
	}
	b.first = noTask
	for _, p := range b.points {
		b.first = min(b.first, p.task)
		low, high := b.low[:len(p.times)], b.high[:len(p.times)]
		for j, v := range p.times {
			low[j], high[j] = min(low[j], v), max(high[j], v)
		}
	}
}

// remove takes a task out of a tree, which may be nil.
func (t *boxTree) remove(task int) {
	if t == nil {
		return
	}
	b := t.leaves[task]
	at := slices.IndexFunc(b.points, func(p point) bool { return p.task == task })
	times, sides := b.points[at].times, t.sides[:0]
	for j, v := range times {
		if v == b.low[j] || v == b.high[j] {
			sides = append(sides, j)
		}
	}
	t.sides, b.points = sides, slices.Delete(b.points, at, at+1)
	b.shrink()
	for b = b.parent; b != nil; b = b.parent { // only sides that the task touched can move
		b.first = min(b.left.first, b.right.first)
		moved := sides[:0]
		for _, j := range sides {
			low, high := min(b.left.low[j], b.right.low[j]), max(b.left.high[j], b.right.high[j])
			if low != b.low[j] || high != b.high[j] {
				b.low[j], b.high[j], moved = low, high, append(moved, j)
			}
		}
		sides = moved
	}
}

// search replaces best by the tree's best task, if that beats it. It returns how
// many tasks it had to look at.
func (t *boxTree) search(aim goal, ready []float64, best *candidate) (looks int) {
	q := query{aim: aim, ready: ready, best: best}
	if t.root == nil {
		return 0
	}
	hope := q.hope(t.root)
	if !hope.Before(*best) {
		return 0
	}
	if aim == soonest { // some task meets this hope, so only the resources that could do so matter
		last := len(ready) - 1
		for ready[q.first]+t.root.low[q.first] > -hope.score {
			q.first++
		}
		for ready[last]+t.root.low[last] > -hope.score {
			last--
		}
		q.ready = ready[q.first : last+1]
	}
	q.search(t.root)
	return q.looks
}

func (q *query) hope(b *box) candidate {
	if b.first == noTask {
		return candidate{-never, noTask}
	}
	return candidate{q.bound(b.low, b.high, b.thickness), b.first}
}

func (q *query) search(b *box) {
	if b.left == nil {
		for _, p := range b.points {
			if c := (candidate{q.bound(p.times, p.times, 0), p.task}); c.Before(*q.best) {
				*q.best = c
			}
		}
		q.looks += len(b.points)
		return
	}
	first, second := b.left, b.right
	firstHope, secondHope := q.hope(first), q.hope(second)
	if secondHope.Before(firstHope) {
		first, second, firstHope, secondHope = second, first, secondHope, firstHope
	}
	if firstHope.Before(*q.best) {
		q.search(first)
	}
	if secondHope.Before(*q.best) {
		q.search(second)
	}
}
