package broker

// Timeline is a broker's plan for every core, in which a task may be inserted
// into an idle gap. It lasts for the whole run, so the workflows of a stream are
// planned around each other. It knows nothing of other brokers' tasks.
//
// The plan fixes where each task runs and in what order, but not when: a task
// starts as soon as its bytes are there and the one before it has ended.
type Timeline struct {
	g       *Grid
	lanes   byResource[[]lane] // by core
	booked  map[*Task]Slot     // until they are back
	blocked map[*Task]bool     // those of Blocked that could not be planned yet

	child   *Task // the task that was last asked about
	parents []bookedParent
	offers  []offer // scratch
}

// Slot is where and when a task could run.
type Slot struct {
	Task     *Task
	Resource *Resource
	Start    float64
	End      float64
	Back     float64 // when its output has reached its user; +Inf if there is no slot

	lag   float64 // how far behind their plan its cores are, which Back allows for
	core  int     // if it needs one
	cores []int   // if it needs more
}

// Cores returns the numbers of the slot's cores.
func (s Slot) Cores() []int {
	if s.cores != nil {
		return s.cores
	}
	return []int{s.core}
}

type bookedParent struct {
	resource         *Resource
	end, back, bytes float64
}

// NewTimeline returns an empty timeline.
func NewTimeline() *Timeline {
	return &Timeline{booked: map[*Task]Slot{}, blocked: map[*Task]bool{}}
}

// orderOnly shrinks a planned start into a reserved time that is as good as past,
// so that it orders the core's tasks and holds none back. A power of two keeps
// different times different.
const orderOnly = 0x1p-200

// Reserve books a slot and sends its task there. A resource that takes no
// reservations is assigned the task, and runs it by its own rule.
func (tl *Timeline) Reserve(s Slot) {
	if s.Task == nil || s.Back == never {
		panic("Timeline.Reserve: the task has no slot there")
	}
	cores, lanes := s.Cores(), tl.lanesOf(s.Resource)
	for _, core := range cores {
		if !lanes[core].take(s.Start, s.End) {
			panic("Timeline.Reserve: the slot of task " + s.Task.ID + " has been taken since it was found")
		}
	}
	if s.Resource.Policy == "space" && !s.Resource.HasAlgorithm {
		tl.g.Reserve(s.Task, s.Resource, cores, s.Start*orderOnly)
	} else {
		tl.g.Assign(s.Task, s.Resource)
	}
	tl.booked[s.Task], tl.child = s, nil
	delete(tl.blocked, s.Task)
}

func (tl *Timeline) lanesOf(r *Resource) []lane {
	lanes := tl.lanes.at(tl.g, r)
	if *lanes == nil {
		*lanes = make([]lane, r.Cores)
	}
	return *lanes
}

// release ends a task's booking, if it has one.
func (tl *Timeline) release(t *Task, done bool) {
	delete(tl.blocked, t)
	s, booked := tl.booked[t]
	if !booked {
		return
	}
	delete(tl.booked, t)
	lanes := tl.lanesOf(s.Resource)
	for _, core := range s.Cores() {
		if done {
			lanes[core].lag = max(0, tl.g.Now-s.Back+s.lag)
		}
		lanes[core].give(s.Start, s.End, tl.g.Now)
	}
}

// Unplanned takes in the news, and must begin each call of Schedule. It returns
// the waiting and blocked tasks that are to be planned now, each of which must be
// given a slot in this call.
//
// It screens them as Triage does. A blocked task is left for later while it has a
// parent that this broker cannot plan. When a failure sends a task back, its
// descendants are planned again too.
func (tl *Timeline) Unplanned(g *Grid) *Workflow {
	tl.g, tl.child = g, nil
	for _, t := range g.Finished {
		tl.release(t, true)
	}
	for _, t := range g.Failed {
		tl.release(t, false)
	}
	w := &Workflow{g: g}
	if tasks := tl.recallChildren(tl.newcomers()); len(tasks) > 0 {
		tl.gather(w, tasks)
	}
	return w
}

// newcomers returns the waiting tasks, and the blocked ones that are worth a look.
func (tl *Timeline) newcomers() []*Task {
	g := tl.g
	tasks := append([]*Task(nil), g.Waiting...)
	for _, t := range tasks {
		tl.release(t, false)
	}
	if len(g.Blocked) == len(tl.blocked) && len(g.Changed) == 0 {
		return tasks
	}
	for _, t := range g.Blocked {
		if !tl.blocked[t] || len(g.Changed) > 0 {
			tl.release(t, false)
			tl.blocked[t], tasks = true, append(tasks, t)
		}
	}
	return tasks
}

// recallChildren cancels the booked descendants of tasks that have no slot, and
// adds them. Left in place, they could wait on a core for a parent behind them.
func (tl *Timeline) recallChildren(tasks []*Task) []*Task {
	for i := 0; i < len(tasks) && len(tl.booked) > 0; i++ {
		for _, edge := range tl.g.Children(tasks[i]) {
			if _, booked := tl.booked[edge.Task]; booked {
				tl.g.Cancel(edge.Task)
				tl.release(edge.Task, false)
				tl.blocked[edge.Task], tasks = true, append(tasks, edge.Task)
			}
		}
	}
	return tasks
}

// gather fills a workflow, parents first, with the given tasks and those of their
// descendants whose parents are all back, booked or in it.
func (tl *Timeline) gather(w *Workflow, tasks []*Task) {
	g := tl.g
	missing := make(map[*Task]int, len(tasks)) // parents that are none of these
	var ready []*Task
	for _, t := range tasks {
		if missing[t] = g.Unmet(t) - len(tl.bookedParents(t)); missing[t] == 0 {
			ready = append(ready, t)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		t := ready[0]
		if t.Store > 0 && tl.blocked[t] {
			continue // until it is released, and its space is known
		}
		if found := g.screen(t); found != placeable {
			if found == dealtWith {
				delete(tl.blocked, t)
			}
			continue
		}
		children := g.Children(t)
		w.add(t, children)
		for _, edge := range children {
			child := edge.Task
			if !tl.blocked[child] {
				continue
			}
			if _, seen := missing[child]; !seen {
				missing[child] = g.Unmet(child) - len(tl.bookedParents(child))
			}
			if missing[child]--; missing[child] == 0 {
				ready = append(ready, child)
			}
		}
	}
	w.link()
}

// bookedParents returns the parents of a task that have slots. The slice is reused.
func (tl *Timeline) bookedParents(t *Task) []bookedParent {
	if tl.child == t {
		return tl.parents
	}
	tl.child, tl.parents = t, tl.parents[:0]
	for _, edge := range tl.g.Parents(t) {
		if s, booked := tl.booked[edge.Task]; booked {
			tl.parents = append(tl.parents, bookedParent{s.Resource, s.End, s.Back, edge.Bytes})
		}
	}
	return tl.parents
}
