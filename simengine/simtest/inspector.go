package simtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"schedlab/broker"
	"schedlab/scenario"
)

// inspector holds a Grid to what package broker promises. A nil one does nothing.
type inspector struct {
	*rand.Rand
	s       *scenario.Resolved
	now     float64
	kept    []*broker.Task // what the last call left in Waiting
	shown   []*broker.Task // Waiting at the start of this call
	blocked []*broker.Task
}

func newInspector(s *scenario.Resolved, id uint64) *inspector {
	return &inspector{Rand: rand.New(rand.NewPCG(id, s.Seed)), s: s}
}

func must(ok bool, promise string, about ...fmt.Stringer) {
	if !ok {
		panic(fmt.Sprint("broken promise: ", promise, " ", about))
	}
}

func distinct(tasks []*broker.Task) bool {
	return !slices.Contains(tasks, nil) && len(slices.Compact(byIndex(tasks))) == len(tasks)
}

// before checks the lists at the start of a call.
func (in *inspector) before(g *broker.Grid) {
	if in == nil {
		return
	}
	must(g.Now >= in.now, "time does not go back")
	must(distinct(slices.Concat(g.Waiting, g.Blocked, g.Finished)), "no task is listed twice")
	old := len(g.Waiting) - len(g.Arrived)
	must(old >= 0 && slices.Equal(g.Waiting[old:], g.Arrived), "Waiting gains new tasks at its end")
	must(slices.Equal(g.Waiting[:old], without(in.kept, g.Failed)), "Waiting keeps its order")
	must(len(without(g.Returned, g.Arrived)) == 0, "Returned is a part of Arrived")
	for _, t := range g.Arrived {
		released := in.s.Submitted(t.Index)
		for _, parent := range g.Parents(t) {
			released = max(released, g.Outcome(parent.Task).Back)
		}
		must(t.Submit == released, "Submit is the time of the release", t)
	}
	for _, t := range g.Finished {
		o := g.Outcome(t)
		must(o.Done && o.Resource != nil && t.Submit <= o.Start && o.Start <= o.End && o.End <= o.Back && o.Back <= g.Now,
			"a finished task has its times", t)
	}
	in.now, in.shown, in.blocked = g.Now, byIndex(g.Waiting), slices.Clone(g.Blocked)
	in.ask(g)
}

// after checks the lists at the end of a call, and then meddles with them.
func (in *inspector) after(g *broker.Grid, dealt []*broker.Task) {
	if in == nil {
		return
	}
	must(slices.Equal(in.shown, byIndex(g.Waiting)) && slices.Equal(in.blocked, g.Blocked), "the lists hold still during a call")
	in.ask(g)
	in.kept = without(g.Waiting, dealt)
	in.meddleWithWaiting(g, dealt)
	switch in.IntN(4) {
	case 0:
		slices.Reverse(g.Blocked)
	case 1:
		g.Blocked = slices.DeleteFunc(g.Blocked, func(*broker.Task) bool { return in.IntN(2) == 0 })
	}
	for _, news := range [][]*broker.Task{g.Arrived, g.Returned, g.Finished, g.Failed} {
		clear(news)
	}
	g.Now = -1
}

// meddleWithWaiting does to Waiting what algorithms do to slices, keeping the order.
func (in *inspector) meddleWithWaiting(g *broker.Grid, dealt []*broker.Task) {
	isDealt := func(t *broker.Task) bool { return slices.Contains(dealt, t) }
	switch in.IntN(8) {
	case 0:
		g.Waiting = slices.DeleteFunc(g.Waiting, isDealt)
	case 1:
		copy(g.Waiting, in.kept)
	case 2:
		g.Waiting = g.Waiting[in.IntN(len(g.Waiting)+1):]
	case 3:
		g.Waiting = g.Waiting[:in.IntN(len(g.Waiting)+1)]
	case 4:
		g.Waiting = append(g.Waiting, g.Arrived...)
	case 5:
		g.Waiting = append(slices.Clone(in.kept), nil, &broker.Task{})
	}
}

// ask asks every question, but not at every call: the engine starts to keep its
// books when it is first asked.
func (in *inspector) ask(g *broker.Grid) {
	if in.IntN(4) > 0 {
		return
	}
	for _, r := range slices.Concat(g.Resources, g.Neighbours) {
		askAboutResource(g, r)
	}
	if tasks := slices.Concat(g.Waiting, g.Blocked); len(tasks) > 0 {
		in.askAboutTask(g, pick(in.Rand, tasks))
	}
}

func askAboutResource(g *broker.Grid, r *broker.Resource) {
	load, free := g.Load(r), g.Free(r)
	must(load.Known || !g.Exact(r), "an exact load is known", r)
	must(load.At <= g.Now && load.Running >= 0 && load.Queued >= 0 && load.Idle >= 0 && load.Idle <= r.Cores, "a load counts", r)
	must(load.Work >= 0 && !math.IsInf(load.Work, 1), "work is an amount", r)
	must(free >= 0 && free <= r.Cores && (free <= load.Idle || !g.Exact(r)), "free cores are idle", r)
	must(g.Space(r) >= 0 && g.Space(r) <= r.Capacity, "space is a part of the capacity", r)
	must(slices.Contains(g.Vacancies(), r) == (free > 0 && g.Up(r) && slices.Contains(g.Resources, r)), "Vacancies have free cores", r)
	must(g.FreeAt(r, 1) >= g.Now && math.IsInf(g.FreeAt(r, r.Cores+1), 1), "cores come free in the future", r)
	must(!g.Tenure(r).Leased || g.Tenure(r).Paid >= g.Now, "a lease is paid up to now", r)
	running := 0
	for _, j := range g.Jobs(r) {
		must(j.Start <= j.End && j.End >= g.Now && !math.IsInf(j.End, 1) && j.Cores > 0 && j.Cores <= r.Cores, "a job has times and cores", r)
		if j.Running {
			running++
		}
	}
	must(running == load.Running || !g.Exact(r), "the running jobs are those of the load", r)
	must(g.Profile(r).Earliest(r.Cores, 1, g.Now) < math.Inf(1), "all cores come free", r)
	must(g.Transfer(r, r, 1) == 0 && g.Transfer(r, g.Resources[0], 1) >= 0, "a transfer takes a time", r)
}

func (in *inspector) askAboutTask(g *broker.Grid, t *broker.Task) {
	var fitting, up []*broker.Resource
	for _, r := range g.Resources {
		if askAboutPair(g, t, r); g.Fits(t, r) {
			if fitting = append(fitting, r); g.Up(r) {
				up = append(up, r)
			}
		}
	}
	if len(up) > 0 {
		fitting = up
	}
	must(slices.Equal(g.Fitting(t), fitting), "Fitting is those that fit, and are up if any is", t)
	var earliest, vacant *broker.Resource
	for _, r := range slices.Backward(fitting) {
		if earliest == nil || g.Finish(t, r) <= g.Finish(t, earliest) {
			earliest = r
		}
		if g.Up(r) && g.HasRoom(t, r) {
			vacant = r
		}
	}
	must(g.Earliest(t) == earliest, "Earliest has the least Finish", t)
	must(g.Vacant(t) == vacant, "Vacant is the first with room", t)
	for _, e := range slices.Concat(g.Parents(t), g.Children(t)) {
		must(in.s.Submitted(e.Task.Index) <= g.Now && e.Task.ID != "", "no task is seen before it is submitted", t)
	}
	must((g.Unmet(t) > 0) == slices.Contains(g.Blocked, t), "just the blocked tasks have unmet parents", t)
	must(g.Terms(t).Budget >= 0 && g.Terms(t).Due >= 0, "terms are amounts", t)
	row, needs := in.s.Application.Tasks.Row(t.Index), g.Needs(t)
	must(needs.Memory == row.Memory && slices.Equal(needs.Labels, row.Requires) && len(needs.Data) == len(row.Data) &&
		g.Kind(t) == row.Kind && g.Attribute(t, "none") == "", "a task is as it was written", t)
	must(!slices.Contains(g.Path(t), nil), "a path is of resources", t)
	g.Note(t, "inspected")
	g.Count("inspections", 1)
	g.Plot("inspections", g.Now, float64(t.Index))
	g.Row("inspections", t.ID, t.User.Name)
}

func askAboutPair(g *broker.Grid, t *broker.Task, r *broker.Resource) {
	fits, finish, ready, time := g.Fits(t, r), g.Finish(t, r), g.Ready(t, r), g.Time(t, r)
	must(fits == (g.Misfit(t, r) == ""), "a misfit has a reason", t, r)
	must(fits == (finish < math.Inf(1)), "just the tasks that fit finish", t, r)
	opening := g.Opening(t, r)
	must(g.HasRoom(t, r) == (fits && g.Free(r) >= t.Cores && opening.At == g.Now), "room is free cores on machines that are open", t, r)
	must(opening.At >= g.Now && fits == (opening.At < math.Inf(1)) && opening.Spare <= r.Cores, "machines open for a task that fits", t, r)
	must(ready >= g.Now && time >= 0 && finish >= ready, "predictions are of the future", t, r)
	must(g.Loading(t, r, g.Now) >= 0 && g.UserTransfer(t.User, r, t.Input) >= 0, "loading and sending take a time", t, r)
	must(fits == (g.Trip(t, r).Total() < math.Inf(1)), "just the tasks that fit make a trip", t, r)
	must(r.Cores == 0 || g.Work(t)/r.Speed <= time*(1+1e-9)+1e-280, "no resource needs less than Work", t, r)
	for core := range r.Cores {
		must(g.TimeOn(t, r, core)*(1+1e-9) >= time, "no core beats the fastest", t, r)
	}
}
