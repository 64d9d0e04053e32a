package generate

import (
	"cmp"

	"schedlab/scenario"
)

// What the other parts of a scenario weigh in memory, in tasks.
const (
	resourceWeight = 8
	entryWeight    = 1.0 / 8 // of a dependency, a run time, a neighbour or a label
)

// Size estimates the memory of s, in tasks, once Apply has filled it in. It draws
// nothing. With a nil Spec it is the size of s as it stands.
func (g *Spec) Size(s *scenario.Scenario) int {
	if g == nil {
		g = &Spec{}
	}
	resources := g.resourcesOf(s)
	tasks, entries := g.workOf(s, resources)
	if g.Overlay != nil {
		entries += resources * float64(4+2*g.Overlay.Far)
	}
	entries += float64(len(g.Labels)) * (resources + tasks)
	size := min(tasks, scenario.MaxTasks) + entryWeight*min(entries, scenario.MaxEdges) + resourceWeight*min(resources, scenario.MaxResources)
	return int(size)
}

// resourcesOf counts resources, and a rented type with all its instances.
func (g *Spec) resourcesOf(s *scenario.Scenario) float64 {
	n := 0.0
	for i := range s.Testbed.Resources {
		n += instances(&s.Testbed.Resources[i])
	}
	switch {
	case g.Testbed != nil:
		n += float64(g.Testbed.Resources)
	case g.Storage != nil:
		n += float64(g.Storage.Nodes)
	case g.ETC != nil && n == 0:
		n = float64(cmp.Or(g.ETC.Machines, defaultMachines))
	}
	return n
}

// workOf counts tasks, and their dependencies and run times.
func (g *Spec) workOf(s *scenario.Scenario, resources float64) (tasks, entries float64) {
	own := &s.Application.Tasks
	tasks, entries = float64(own.Len+g.Tasks.Value), float64(entriesOf(own))
	if g.Rectangles != nil {
		r := g.Rectangles.withDefaults()
		tasks += float64(r.Windows) * float64(r.Tasks) * resources
	}
	if g.ETC != nil {
		entries += tasks * resources
	}
	if g.Workflow != nil {
		entries += tasks * min(tasks, g.Workflow.parents().mean())
	}
	if g.Trace != nil && g.Trace.Resample && own.Len > 0 {
		tasks *= max(1, float64(g.Trace.Weeks)/float64(calendarOf(own).whole()))
	}
	if g.Stream != nil {
		tasks, entries = tasks*float64(g.Stream.Workflows), entries*float64(g.Stream.Workflows)
	}
	return tasks, entries
}

// entriesOf counts the dependencies and run times of some tasks.
func entriesOf(tasks *scenario.Tasks) int {
	n := 0
	for i := range max(len(tasks.After), len(tasks.Runtimes)) {
		n += len(tasks.After.At(i)) + len(tasks.Runtimes.At(i))
	}
	return n
}

// mean estimates the mean of a value from a few draws. It is 0 if the value is wrong.
func (v *Value) mean() float64 {
	const draws = 100
	sum := 0.0
	for _, x := range newDraft(&scenario.Scenario{}).numbers("", v, draws) {
		sum += x
	}
	return sum / draws
}
