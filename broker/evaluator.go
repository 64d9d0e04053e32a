package broker

import (
	"fmt"
	"slices"
)

// Evaluator predicts, from estimates, how plans for a set of tasks would turn out.
// It counts its calls and remembers the best plan, and Assign shows both in the
// result, so searches can be compared at equal effort.
//
// A plan is a []int: for each of Tasks, a position in Resources. Each resource
// takes its tasks in the order of Tasks, after the work that is known to be there,
// and transfers have their links to themselves.
//
// An Evaluator holds for one call of Schedule.
type Evaluator struct {
	Tasks     []*Task
	Resources []*Resource // those that are up
	// CostWeight is the seconds of makespan that one unit of cost is worth. See Score.
	CostWeight float64

	known   *estimates
	scratch []pool
	choices [][]int
	calls   int
	best    []int
	records []record // each call that beat all before it
}

// Score is how a plan would turn out. All are +Inf if a task does not fit.
type Score struct {
	Makespan float64 // seconds from now until its last task is back
	Cost     float64
	Value    float64 // Makespan + CostWeight × Cost; the least is the best
}

type record struct {
	call  int
	score Score
}

// NewEvaluator returns an evaluator of plans for tasks that Triage gave.
func NewEvaluator(g *Grid, tasks []*Task) *Evaluator {
	known := newEstimates(g, tasks)
	return &Evaluator{Tasks: slices.Clone(tasks), Resources: slices.Clone(known.resources), known: known}
}

// Evaluate predicts a plan's score, and counts the call.
func (e *Evaluator) Evaluate(plan []int) Score {
	e.calls++
	score := e.predict(plan)
	if _, best := e.Best(); score.Value < best.Value {
		e.best, e.records = append(e.best[:0], plan...), append(e.records, record{e.calls, score})
	}
	return score
}

func (e *Evaluator) predict(plan []int) Score {
	e.check(plan)
	known := e.known
	e.scratch = known.resetPools(e.scratch)
	last, cost := known.g.Now, 0.0
	for i, j := range plan {
		run := known.run[i*len(known.resources)+j]
		if run == never {
			return Score{never, never, never}
		}
		if back := known.place(e.scratch, i, j); back > last {
			last = back
		}
		cost += run * float64(known.tasks[i].Cores) * known.resources[j].Price
	}
	makespan := last - known.g.Now
	return Score{makespan, cost, makespan + e.CostWeight*cost}
}

func (e *Evaluator) check(plan []int) {
	tasks, resources := e.known.tasks, len(e.known.resources)
	if len(plan) != len(tasks) {
		panic(fmt.Sprintf("the plan has %d entries, for %d tasks", len(plan), len(tasks)))
	}
	for i, j := range plan {
		if j < 0 || j >= resources {
			panic(fmt.Sprintf("the plan puts task %q on resource %d, but they run from 0 to %d", tasks[i].ID, j, resources-1))
		}
	}
}

// Calls returns how often Evaluate was called.
func (e *Evaluator) Calls() int { return e.calls }

// Best returns the best plan evaluated so far, or nil, and its score. The slice
// is reused when a better one comes.
func (e *Evaluator) Best() ([]int, Score) {
	if len(e.records) == 0 {
		return nil, Score{never, never, never}
	}
	return e.best, e.records[len(e.records)-1].score
}

// Budget returns limit, or the number of possible plans if that is less, so that a
// search does not dwell on the small batches of a stream.
func (e *Evaluator) Budget(limit int) int {
	plans := 1.0
	for i := 0; i < len(e.known.tasks) && plans < float64(limit); i++ {
		plans *= float64(len(e.Choices(i)))
	}
	return int(min(plans, float64(limit)))
}

// Times returns the seconds for which a task runs on each resource: +Inf where it
// does not fit. The slice must not be changed.
func (e *Evaluator) Times(task int) []float64 { return e.known.row(e.known.run, task) }

// Backlog returns the mean seconds until the cores that the tasks could use on a
// resource are rid of earlier work.
func (e *Evaluator) Backlog(resource int) float64 {
	free, sum := e.known.pools[resource].free, 0.0
	for _, at := range free {
		sum += at - e.known.g.Now
	}
	return sum / float64(len(free))
}

// Choices returns the resources that a task fits. The slice must not be changed.
func (e *Evaluator) Choices(task int) []int {
	if e.choices == nil {
		e.choices = make([][]int, len(e.known.tasks))
	}
	if e.choices[task] != nil {
		return e.choices[task]
	}
	var choices []int
	for j, seconds := range e.Times(task) {
		if seconds < never {
			choices = append(choices, j)
		}
	}
	if task > 0 && slices.Equal(choices, e.choices[task-1]) {
		choices = e.choices[task-1] // most tasks have the same, so keep one copy
	}
	e.choices[task] = choices
	return choices
}

// Draw returns one of a task's Choices at random.
func (e *Evaluator) Draw(task int) int {
	choices := e.Choices(task)
	return choices[e.known.g.Rand.IntN(len(choices))]
}

// Random returns a plan in which each task's resource is drawn.
func (e *Evaluator) Random() []int {
	plan := make([]int, len(e.known.tasks))
	for i := range plan {
		plan[i] = e.Draw(i)
	}
	return plan
}

// MinMin returns the plan that min-min makes, as a good place to start.
func (e *Evaluator) MinMin() []int {
	plan := make([]int, len(e.known.tasks))
	for batch := e.known.batch(e.known.resetPools(nil)); batch.Len() > 0; {
		c := batch.Soonest()
		plan[c.task] = c.resource
		batch.take(c)
	}
	return plan
}

// Assign carries out a plan. It adds the calls to the metric "evaluations" and, for
// two tasks or more, plots the best Value so far against this broker's evaluations.
func (e *Evaluator) Assign(plan []int) {
	e.check(plan)
	g := e.known.g
	for i, j := range plan {
		g.Assign(e.known.tasks[i], e.known.resources[j])
	}
	if len(plan) > 1 && len(e.records) > 0 {
		e.plot()
	}
	g.evaluations += e.calls
	g.Count("evaluations", float64(e.calls))
}

func (e *Evaluator) plot() {
	g, name := e.known.g, "best makespan"
	if e.CostWeight != 0 {
		name = "best makespan + weighted cost"
	}
	name += " by evaluations"
	if g.User != nil {
		name += ", for " + g.User.Name
	} else if g.Self != nil {
		name += ", on " + g.Self.Name
	}
	records := e.records
	if last := records[len(records)-1]; last.call < e.calls {
		records = append(records, record{e.calls, last.score})
	}
	for _, r := range records {
		g.Plot(name, float64(g.evaluations+r.call), r.score.Value)
	}
}

// CostWeight declares the parameter "cost-weight", for an Evaluator, and returns its value.
func (p *Params) CostWeight() float64 {
	return p.finite("cost-weight", p.Float("cost-weight", 0, "seconds of makespan that one unit of cost is worth"))
}
