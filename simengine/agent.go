package simengine

import (
	"cmp"
	"slices"

	"schedlab/broker"
)

// level tells a broker from a resource's own algorithm. A task can be in the
// hands of one of each.
type level uint8

const (
	brokerLevel level = iota
	localLevel
)

// agent is the engine's side of one broker.Broker. Its exported methods are
// those of the broker's Grid.
type agent struct {
	e      *engine
	index  int32
	level  level
	name   string    // of its algorithm
	self   *resource // the one resource that it may use, or nil for all
	user   int32     // its owner, or -1
	node   int32     // its end of the network
	broker broker.Broker
	grid   *broker.Grid
	asleep bool

	queue        waitingList
	blocked      []*broker.Task
	blockedOrder []int32 // the same tasks, out of the broker's reach
	reblocked    []int32 // tasks that may have to join or leave blocked

	news                // since its last call
	told    news        // the buffers of its last call, for reuse
	ledgers *ledgerList // see books
	fitting []*broker.Resource
	suited  suited

	vacancies []*broker.Resource
	watching  bool // it is among the books' watchers
}

// suited is the last answer of candidates, which often holds for the next task too.
type suited struct {
	width     int
	resources []int32
}

type news struct {
	fresh             []int32 // tasks that are to join Waiting
	arrived, returned []*broker.Task
	finished, failed  []*broker.Task
	replies, changed  []*broker.Resource
	messages          []broker.Message
}

// firstAgent returns the broker to which a task is submitted.
func (e *engine) firstAgent(i int) int32 {
	switch first := &e.agents[0]; {
	case first.user >= 0:
		return int32(e.s.Owner(i))
	case first.self != nil:
		return int32(e.s.Home(i))
	}
	return 0
}

func (a *agent) isPeer() bool { return a.self != nil && a.level == brokerLevel }

// reach returns the range of resources that the agent may use.
func (a *agent) reach() (first, end int32) {
	if a.self != nil {
		return a.self.index, a.self.index + 1
	}
	return 0, int32(len(a.e.resources))
}

func (a *agent) usable() []broker.Resource {
	first, end := a.reach()
	return a.e.views.resources[first:end]
}

// wake has an agent called in the next step of its level.
func (e *engine) wake(a *agent) {
	if !a.asleep {
		return
	}
	a.asleep = false
	if a.level == localLevel {
		e.awakeLocal = append(e.awakeLocal, a.index)
	} else {
		e.awake = append(e.awake, a.index)
	}
}

// call calls each of the listed agents once, in order. One whose resource is
// down keeps its news until that is back.
func (e *engine) call(list *[]int32) {
	n := len(*list)
	if n > 1 {
		slices.Sort(*list)
	}
	for _, i := range (*list)[:n] {
		a := &e.agents[i]
		if a.asleep = true; a.self == nil || !a.self.down {
			a.schedule()
		}
	}
	*list = append((*list)[:0], (*list)[n:]...)
}

func (a *agent) schedule() {
	e := a.e
	if a.grid == nil {
		a.grid = a.newGrid()
	}
	g, told := a.grid, &a.told
	if len(a.reblocked) > 0 {
		a.updateBlocked()
	}
	a.admit()
	g.Now, g.Waiting, g.Blocked = e.now, slices.Clip(a.queue.tasks), slices.Clip(a.blocked)
	tell(&g.Arrived, &a.arrived, &told.arrived)
	tell(&g.Returned, &a.returned, &told.returned)
	tell(&g.Finished, &a.finished, &told.finished)
	tell(&g.Failed, &a.failed, &told.failed)
	tell(&g.Replies, &a.replies, &told.replies)
	tell(&g.Changed, &a.changed, &told.changed)
	tell(&g.Messages, &a.messages, &told.messages)

	e.calling = a
	a.broker.Schedule(g)
	if e.calling = nil; e.stopped != nil {
		panic(e.stopped)
	}
	a.adopt(g.Waiting)
	a.proofread()
}

// tell shows the gathered news, and gathers the next in the spare buffer.
func tell[T any](shown, gathered, spare *[]T) {
	if len(*gathered) > 0 {
		*shown, *gathered, *spare = *gathered, (*spare)[:0], *gathered
	} else if *shown != nil {
		*shown = nil
	}
}

// admit brings Waiting up to date. New tasks join a broker's in the order of the
// task list, and a resource's in the order in which they were assigned.
func (a *agent) admit() {
	a.sweep()
	if len(a.fresh) == 0 {
		return
	}
	e := a.e
	if a.level == localLevel {
		slices.SortFunc(a.fresh, e.byStamp)
	} else if !slices.IsSorted(a.fresh) {
		slices.Sort(a.fresh)
	}
	a.queue.makeRoom(len(a.fresh))
	before := len(a.queue.tasks)
	for _, i := range a.fresh {
		if t := &e.tasks[i]; a.holds(i) && !t.has(a.bit()) {
			t.flags |= a.bit()
			a.queue.sum += digest(i)
			a.queue.tasks = append(a.queue.tasks, &e.views.tasks[i])
			if t.has(isReturned) {
				t.flags &^= isReturned
				a.returned = append(a.returned, &e.views.tasks[i])
			}
		}
	}
	a.fresh = a.fresh[:0]
	a.arrived = append(a.arrived, a.queue.tasks[before:]...)
}

func (e *engine) byStamp(i, j int32) int { return cmp.Compare(e.tasks[i].stamp, e.tasks[j].stamp) }

// holds reports whether a released task is this agent's to deal with.
func (a *agent) holds(i int32) bool {
	t := &a.e.tasks[i]
	if a.level == localLevel {
		return t.phase == pooled && a.e.rows[i].Resource == a.self.index
	}
	return t.phase == waiting && t.agent == a.index
}

// pool hands a task that has arrived to its resource's own algorithm.
func (e *engine) pool(i int32, r *resource) {
	e.tasks[i].phase = pooled
	r.local.fresh = append(r.local.fresh, i)
	e.wake(r.local)
}
