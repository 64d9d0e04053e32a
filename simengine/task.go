package simengine

import (
	"slices"

	"schedlab/result"
)

// phase is how far a task has come.
type phase uint8

const (
	unsubmitted phase = iota
	blocked           // submitted, with a parent that is not back
	waiting           // with its broker
	away              // turned away for a while, or on its way to a peer
	assigned          // on its way to its resource
	pooled            // with its resource's own algorithm
	queued
	running
	stranded  // on a silent resource when that went down
	returning // ended, with its output on its way
	final
)

// task is the engine's state of a task. Its times are in its row of the result.
type task struct {
	stamp   uint32 // numbers its assignment among all; 0 while it has none
	pending int32  // transfers and the release that it needs before it can arrive; then see perCoreShare
	agent   int32  // its broker
	phase   phase
	flags   flags
}

// flags are the yes-or-no parts of a task's state.
type flags uint8

const (
	inWaiting      flags = 1 << iota // it stands in its broker's Waiting
	inLocalWaiting                   // or in that of its resource's algorithm
	isShown                          // it was submitted to its broker
	isReleased
	isReturned // it was sent back, and its broker is yet to hear
	isPlain    // it counts in its resource's plain
)

func (t *task) has(f flags) bool { return t.flags&f != 0 }

// placed reports whether the task is assigned and has not ended.
func (t *task) placed() bool { return t.phase >= assigned && t.phase <= stranded }

// stamped is one assignment of a task. It is stale once the task has another.
type stamped struct {
	task  int32
	stamp uint32
}

// submit shows a task to its broker.
func (e *engine) submit(i int32) {
	t := &e.tasks[i]
	if t.phase == final { // a parent was given up
		return
	}
	t.agent = e.firstAgent(int(i))
	t.flags |= isShown
	if e.purse.open != nil {
		e.weigh(i, +1)
	}
	e.watch.progress(e)
	if e.workflow.unmet != nil && e.workflow.unmet[i] > 0 {
		t.phase = blocked
		e.block(i)
		return
	}
	e.release(i)
}

func (e *engine) release(i int32) {
	t := &e.tasks[i]
	t.flags |= isReleased
	e.rows[i].Submit = e.now
	if t.phase == assigned {
		e.supply(i)
		return
	}
	if t.phase == blocked {
		e.unblock(i)
	}
	e.offer(i)
}

// offer puts a released task in its broker's hands.
func (e *engine) offer(i int32) {
	t := &e.tasks[i]
	t.phase = waiting
	a := &e.agents[t.agent]
	a.fresh = add(a.fresh, i)
	e.wake(a)
}

// assign sends a task's bytes to a resource.
func (e *engine) assign(i int32, r *resource) {
	t, row := &e.tasks[i], &e.rows[i]
	t.phase, t.stamp, t.pending = assigned, e.nextStamp(), 1
	row.Assigned, row.Resource, row.Place = e.now, r.index, result.NoCores
	store := e.specs.Store.At(int(i))
	r.stored += store
	if r.outages != nil || r.rented {
		r.tasks.enrol(e, stamped{i, t.stamp})
	}
	if r.rented {
		e.takeLease(r)
		r.lease.tasks++
	}
	if e.workflow.unmet != nil {
		e.fetchEdges(i)
	}
	if e.net.instant {
		e.supply(i)
		return
	}
	e.send(e.userNode(i), e.net.node(r.index), e.specs.Input.At(int(i))+store, taskBytes.of(i))
}

// supply notes that one more of the things that a task needs to arrive has happened.
func (e *engine) supply(i int32) {
	if e.tasks[i].pending--; e.tasks[i].pending == 0 {
		e.arrive(i)
	}
}

func (e *engine) arrive(i int32) {
	row := &e.rows[i]
	r := &e.resources[row.Resource]
	if r.down || r.rented && r.lease.booting { // it arrives when the resource is ready
		e.traceUnready(i, r)
		return
	}
	row.Arrive = e.now
	if e.specs.Store.At(int(i)) > 0 {
		row.Start, row.End = e.now, e.now
		e.tasks[i].phase = returning
		e.ended = append(e.ended, i)
		return
	}
	if e.books.open {
		e.countQueued(i, +1)
	}
	if r.local != nil {
		e.pool(i, r)
		return
	}
	e.enqueue(i, r)
}

// begin marks a task as running.
func (e *engine) begin(i int32, r *resource) {
	e.tasks[i].phase = running
	e.rows[i].Start = e.now
	e.running++
	if e.purse.caps != nil {
		e.watchCap(i, r)
	}
	if e.books.open {
		e.countStart(i, r)
	}
}

// halt takes a running task off its cores, and bills it.
func (e *engine) halt(i int32, r *resource) {
	row, width := &e.rows[i], e.specs.Width(int(i))
	r.vacate(e, i, width)
	row.End = e.now
	cost := (row.End - row.Start) * float64(width) * r.price
	if row.Cost += cost; e.purse.spent != nil {
		e.charge(i, cost)
	}
	e.running--
	if e.books.open {
		e.countHalt(i, r)
	}
}

// ripen ends a running task, unless its event is stale.
func (e *engine) ripen(i int32) {
	if e.endsAt(i, e.now) {
		e.complete(i)
	}
}

// endsAt reports whether a task is running on cores of its own until a time.
func (e *engine) endsAt(i int32, at float64) bool {
	row := &e.rows[i]
	return e.tasks[i].phase == running && row.End == at && row.Place != result.NoCores
}

func (e *engine) complete(i int32) {
	r := &e.resources[e.rows[i].Resource]
	if e.resumes.At(int(i)) != nil {
		e.completePieces(i, r)
	} else {
		e.halt(i, r)
	}
	e.unhold(i, r)
	e.tasks[i].phase = returning
	e.ended = append(e.ended, i)
}

// endTasks sends the outputs of the tasks that have ended, in list order.
func (e *engine) endTasks() {
	if len(e.ended) > 1 {
		slices.Sort(e.ended)
	}
	ended := len(e.ended)
	for _, i := range e.ended[:ended] { // an ended parent can let a child that stores end too
		r := &e.resources[e.rows[i].Resource]
		e.leave(i, r)
		if r.local != nil && e.specs.Store.At(int(i)) == 0 {
			r.local.finished = append(r.local.finished, &e.views.tasks[i])
			e.wake(r.local)
		}
		if e.books.open {
			e.strikeEnded(i)
		}
		if e.net.instant {
			e.comeBack(i)
		} else {
			e.send(e.net.node(r.index), e.userNode(i), e.specs.Output.At(int(i)), taskOutput.of(i))
		}
		if e.workflow.unmet != nil {
			e.pushEdges(i)
		}
	}
	e.ended = append(e.ended[:0], e.ended[ended:]...)
}

// leave settles the accounts of an assignment that is over.
func (e *engine) leave(i int32, r *resource) {
	if r.rented {
		r.lease.tasks--
	}
	if e.purse.caps != nil {
		e.liftCap(i)
	}
}

func (e *engine) comeBack(i int32) {
	t := &e.tasks[i]
	e.rows[i].Back = e.now
	e.conclude(i, result.Done)
	if e.books.open {
		e.strike(i, brokerLevel)
	}
	a := &e.agents[t.agent]
	a.finished = append(a.finished, &e.views.tasks[i])
	e.wake(a)
	if e.workflow.unmet != nil {
		e.releaseChildren(i)
	}
}

func (e *engine) conclude(i int32, status result.Status) {
	e.tasks[i].phase = final
	e.out.Status[i] = status
	e.left--
	if e.purse.open != nil && e.tasks[i].has(isShown) {
		e.weigh(i, -1)
	}
	e.watch.progress(e)
}
