package generate

import (
	"slices"
	"strconv"

	"schedlab/scenario"
)

// Stream repeats a workflow: the application's own, or one that is drawn anew each time.
type Stream struct {
	Workflows int `json:"workflows" rule:"required,positive" doc:"How many."`
	Arrivals
}

// applyWork makes the tasks, as a stream if there is one.
func (g *Spec) applyWork(d *draft) {
	if g.Stream == nil {
		_ = d.run(g.workSteps()) // d keeps the error
		return
	}
	var all scenario.Application
	var ends []int // of each workflow's tasks
	for w := range g.Stream.Workflows {
		one := *d.Scenario
		one.Seed = Mix(d.Seed, uint64(w))
		if d.err = newDraft(&one).run(g.workSteps()); d.err == nil && w == 0 {
			g.Stream.checkSize(d, &one.Application.Tasks)
		}
		if d.err != nil {
			return
		}
		all.Users = one.Application.Users
		if n := len(all.Users); g.Tasks.Given && n > 1 { // a whole workflow has one owner
			one.Application.Tasks.User = column([]string{nameOr(all.Users[w%n].Name, "U", w%n)}, g.Tasks.Value, func(int) int { return 0 })
		}
		appendWorkflow(&all, &one.Application, "w"+strconv.Itoa(w+1))
		ends = append(ends, all.Tasks.Len)
	}
	d.Application = all
	first := 0
	for w, arrives := range g.Stream.times(d, "stream", len(ends)) {
		for i := first; i < ends[w]; i++ {
			d.tasks.Submit.Set(i, d.tasks.Submit.At(i)+arrives)
		}
		first = ends[w]
	}
}

// checkSize judges the whole stream by its first workflow.
func (g *Stream) checkSize(d *draft, one *scenario.Tasks) {
	switch {
	case one.Len == 0:
		d.fail("stream", "this needs tasks: an application, or the key tasks")
	case g.Workflows > scenario.MaxTasks/one.Len || g.Workflows > scenario.MaxEdges/max(entriesOf(one), 1):
		d.fail("stream.workflows", "%d workflows of %d tasks pass the limit of %d tasks, or of %d dependencies and run times",
			g.Workflows, one.Len, scenario.MaxTasks, scenario.MaxEdges)
	}
}

// appendWorkflow puts a name before each id and workflow of one, so that they stay its own.
func appendWorkflow(all, one *scenario.Application, name string) {
	for _, terms := range one.Workflows {
		terms.Name = name + "/" + terms.Name
		all.Workflows = append(all.Workflows, terms)
	}
	for i := range one.Tasks.Len {
		t := one.Tasks.Row(i)
		t.ID, t.After = name+"/"+one.Tasks.Name(i), slices.Clone(t.After)
		for j := range t.After {
			t.After[j].Task = name + "/" + t.After[j].Task
		}
		if t.Workflow == "" {
			t.Workflow = name
		} else {
			t.Workflow = name + "/" + t.Workflow
		}
		all.Tasks.Append(t)
	}
}
