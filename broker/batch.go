package broker

import (
	"maps"
	"slices"
)

// Batch maps a set of tasks one at a time, as min-min and its kin do. A task's
// completion time on a resource is when its cores are free there, plus its Trip.
// Ties go to the task that was given first, then to the first resource.
//
// A Batch holds for one call of Schedule.
type Batch struct {
	*estimates
	times  []float64 // the whole trips
	pools  []pool
	mapped []bool
	left   int
	groups []group // by the cores that their tasks need
}

// group is the tasks of a batch that need one number of cores.
type group struct {
	cores int
	tasks []int
	ready []float64 // by resource: when it has that many free
	// byTime and byRegret index the tasks once they are needed. The second takes
	// each task's times from its least, which leaves their gaps as they are.
	byTime, byRegret *boxTree
	rivalry          *rivalry // takes over from byRegret if that rules out too little
	searches, looks  int      // of byRegret
}

// Choice is a task of a Batch, and the resource that would complete it first.
type Choice struct {
	Task     *Task
	Resource *Resource
	Finish   float64 // its completion time there
	Second   float64 // the next best completion time; +Inf if it fits nothing else

	task, resource int
}

// NewBatch returns a batch of tasks that Triage gave.
func NewBatch(g *Grid, tasks []*Task) *Batch {
	e := newEstimates(g, tasks)
	return e.batch(e.pools)
}

// batch returns a batch that queues its tasks in the given pools.
func (e *estimates) batch(pools []pool) *Batch {
	b := &Batch{estimates: e, times: e.totals(), pools: pools, mapped: make([]bool, len(e.tasks)), left: len(e.tasks)}
	byCores := map[int][]int{}
	for i, t := range e.tasks {
		byCores[t.Cores] = append(byCores[t.Cores], i)
	}
	for _, cores := range slices.Sorted(maps.Keys(byCores)) {
		ready := make([]float64, len(b.pools))
		for j := range ready {
			ready[j] = b.pools[j].start(cores)
		}
		b.groups = append(b.groups, group{cores: cores, tasks: byCores[cores], ready: ready})
	}
	return b
}

// Len returns how many tasks are yet to be assigned.
func (b *Batch) Len() int { return b.left }

// Soonest returns the choice with the least Finish.
func (b *Batch) Soonest() Choice { return b.pick(soonest) }

// Latest returns the choice with the greatest Finish.
func (b *Batch) Latest() Choice { return b.pick(latest) }

// MostSuffering returns the choice whose Second is furthest behind its Finish.
func (b *Batch) MostSuffering() Choice { return b.pick(mostSuffering) }

// Choices returns the choice of each task that is left, for a rule of your own.
func (b *Batch) Choices() []Choice {
	choices := make([]Choice, 0, b.left)
	for i, mapped := range b.mapped {
		if !mapped {
			choices = append(choices, b.choice(i))
		}
	}
	return choices
}

func (b *Batch) pick(aim goal) Choice {
	if b.left == 0 {
		panic("the batch has no task left")
	}
	if b.left == 1 { // as in most batches of a stream, which an index would only slow down
		return b.choice(slices.Index(b.mapped, false))
	}
	best := candidate{score: -never, task: len(b.tasks)}
	for k := range b.groups {
		if gr := &b.groups[k]; aim == mostSuffering {
			b.searchRegret(gr, &best)
		} else {
			if gr.byTime == nil {
				gr.byTime = b.index(gr.tasks, false)
			}
			gr.byTime.search(aim, gr.ready, &best)
		}
	}
	return b.choice(best.task)
}

func (b *Batch) searchRegret(gr *group, best *candidate) {
	if gr.rivalry != nil {
		gr.rivalry.search(gr.ready, best)
		return
	}
	if gr.byRegret == nil {
		gr.byRegret = b.index(gr.tasks, true)
	}
	gr.searches++
	gr.looks += gr.byRegret.search(mostSuffering, gr.ready, best)
	// A rivalry looks at each pair of resources, so it needs more tasks than that to pay.
	if m := len(gr.ready); m > 1 && gr.searches > m && gr.looks/gr.searches > max(m*m/4, len(gr.tasks)/8) {
		gr.byRegret, gr.rivalry = nil, newRivalry(b, gr)
	}
}

func (b *Batch) index(tasks []int, fromLeast bool) *boxTree {
	points := make([]point, 0, len(tasks))
	for _, i := range tasks {
		if b.mapped[i] {
			continue
		}
		times := b.row(b.times, i)
		if fromLeast {
			times = slices.Clone(times)
			least := slices.Min(times)
			for j := range times {
				times[j] -= least
			}
		}
		points = append(points, point{i, times})
	}
	return newBoxTree(points, fromLeast)
}

func (b *Batch) groupOf(task int) *group {
	at, _ := slices.BinarySearchFunc(b.groups, b.tasks[task].Cores, func(gr group, cores int) int { return gr.cores - cores })
	return &b.groups[at]
}

func (b *Batch) choice(task int) Choice {
	ready := b.groupOf(task).ready
	c := Choice{Task: b.tasks[task], task: task, Finish: never, Second: never}
	for j, seconds := range b.row(b.times, task) {
		if finish := ready[j] + seconds; finish < c.Finish {
			c.resource, c.Finish, c.Second = j, finish, c.Finish
		} else {
			c.Second = min(c.Second, finish)
		}
	}
	c.Resource = b.resources[c.resource]
	return c
}

// Assign carries out a choice that this batch gave.
func (b *Batch) Assign(c Choice) {
	if c.task >= len(b.tasks) || c.resource >= len(b.resources) || c.Task != b.tasks[c.task] || c.Resource != b.resources[c.resource] {
		panic("Batch.Assign: the choice was changed, or is not this batch's")
	}
	b.g.Assign(c.Task, c.Resource)
	b.take(c)
}

func (b *Batch) take(c Choice) {
	b.place(b.pools, c.task, c.resource)
	b.mapped[c.task] = true
	b.left--
	for k := range b.groups {
		b.groups[k].ready[c.resource] = b.pools[c.resource].start(b.groups[k].cores)
	}
	gr := b.groupOf(c.task)
	gr.byTime.remove(c.task)
	gr.byRegret.remove(c.task)
}
