package broker

import (
	"fmt"
	"slices"
	"sort"
)

// MaxPairs bounds the tasks of one Batch, Evaluator or table of a Workflow, times
// the resources, since they keep estimates for every pair.
const MaxPairs = 50_000_000

// estimates is what a broker expects of some tasks on the resources that are up.
// Tasks and resources are known by their positions here.
type estimates struct {
	g         *Grid
	tasks     []*Task
	resources []*Resource
	run       []float64 // a row for each task
	in, out   []float64 // likewise; nil if transfers take no time
	pools     []pool    // by resource
}

// pool is a resource's cores, given out first come, first served.
type pool struct {
	free  []float64 // when each comes free, ascending; those never needed are left out
	floor float64   // the last start, which no later task overtakes
}

func (g *Grid) upResources() []*Resource {
	return slices.DeleteFunc(slices.Clone(g.Resources), func(r *Resource) bool { return r.Cores == 0 || !g.Up(r) })
}

func (g *Grid) requirePairs(tasks, resources int) {
	if tasks*resources > MaxPairs {
		g.Unsuitable(fmt.Sprintf("it weighs each of %d tasks on each of %d resources at once, and the limit is %d such pairs",
			tasks, resources, MaxPairs))
	}
}

func newEstimates(g *Grid, tasks []*Task) *estimates {
	e := &estimates{g: g, tasks: slices.Clone(tasks)}
	if len(tasks) == 0 {
		return e
	}
	e.resources = g.upResources()
	g.requirePairs(len(tasks), len(e.resources))
	pairs, wanted := len(tasks)*len(e.resources), 0
	if e.run = make([]float64, pairs); g.Network != "none" {
		e.in, e.out = make([]float64, pairs), make([]float64, pairs)
	}
	for i, t := range tasks {
		wanted += t.Cores
		e.fillRow(i, t)
	}
	e.pools = newPools(len(e.resources), func(j int) int { return min(e.resources[j].Cores, wanted) })
	for j, r := range e.resources {
		for k := range e.pools[j].free {
			e.pools[j].free[k] = g.FreeAt(r, k+1)
		}
	}
	return e
}

// newPools returns n pools of the given numbers of cores, cut from one array.
func newPools(n int, cores func(pool int) int) []pool {
	total := 0
	for j := range n {
		total += cores(j)
	}
	pools, room := make([]pool, n), make([]float64, total)
	for j := range pools {
		pools[j].free, room = room[:cores(j)], room[cores(j):]
	}
	return pools
}

func (e *estimates) fillRow(i int, t *Task) {
	least := never
	for j, r := range e.resources {
		trip, at := e.g.Trip(t, r), i*len(e.resources)+j
		if e.run[at] = trip.Run; e.in != nil {
			e.in[at], e.out[at] = trip.In, trip.Out
		}
		least = min(least, trip.Run)
	}
	if least == never || t.Cores == 0 {
		panic("task " + t.ID + " needs no core or fits no resource that is up: take the tasks from Triage")
	}
}

// row returns one task's part of a table.
func (e *estimates) row(table []float64, task int) []float64 {
	return table[task*len(e.resources) : (task+1)*len(e.resources)]
}

// totals returns the table of whole trips.
func (e *estimates) totals() []float64 {
	if e.in == nil {
		return e.run
	}
	totals := make([]float64, len(e.run))
	for at := range totals {
		totals[at] = e.in[at] + e.run[at] + e.out[at]
	}
	return totals
}

// resetPools makes pools a copy of the resources' state, reusing its memory.
func (e *estimates) resetPools(pools []pool) []pool {
	if pools == nil {
		pools = newPools(len(e.pools), func(j int) int { return len(e.pools[j].free) })
	}
	for j := range pools {
		copy(pools[j].free, e.pools[j].free)
		pools[j].floor = 0
	}
	return pools
}

// place queues a task on a resource that it fits, and returns when it is back.
func (e *estimates) place(pools []pool, task, resource int) float64 {
	at, p, cores := task*len(e.resources)+resource, &pools[resource], e.tasks[task].Cores
	if e.in == nil {
		return p.take(cores, 0, e.run[at])
	}
	return p.take(cores, e.g.Now+e.in[at], e.run[at]) + e.out[at]
}

// start returns when that many cores are free.
func (p *pool) start(cores int) float64 {
	if cores > len(p.free) {
		return never
	}
	return max(p.free[cores-1], p.floor)
}

// take gives a task the cores that are free first, and returns when it ends.
func (p *pool) take(cores int, arrive, seconds float64) (end float64) {
	free := p.free
	start := later(later(free[cores-1], p.floor), arrive)
	p.floor, end = start, start+seconds
	sooner := 0 // the other cores that are free before then move to the front
	if rest := free[cores:]; len(rest) > shortPool {
		sooner = copy(free, rest[:sort.SearchFloat64s(rest, end)])
	} else {
		for ; sooner < len(rest) && rest[sooner] < end; sooner++ {
			free[sooner] = rest[sooner]
		}
	}
	for k := range cores {
		free[sooner+k] = end
	}
	return end
}

// shortPool is the number of cores up to which a plain loop beats a binary search.
const shortPool = 48
