package generate

import "slices"

// maxLabels bounds the labels that are drawn, each of which takes a pass over all resources and tasks.
const maxLabels = 100

// Label is a type of resource that only some resources have.
type Label struct {
	Name      string  `json:"name" rule:"required"`
	Resources float64 `json:"resources" rule:"required" doc:"The share of resources whose machines get it; at least one does."`
	Tasks     float64 `json:"tasks,omitempty" doc:"The chance that a task requires it."`
}

func (g *Spec) applyLabels(d *draft) {
	if len(g.Labels) == 0 || !d.needTestbed("labels") {
		return
	}
	if len(g.Labels) > maxLabels {
		d.fail("labels", "%d labels are more than the limit of %d", len(g.Labels), maxLabels)
		return
	}
	resources := slices.Clone(d.Testbed.Resources)
	d.Testbed.Resources, d.tasks.Requires = resources, slices.Clone(d.tasks.Requires)
	for _, label := range g.Labels {
		if !d.isShare("labels", label.Resources) || !d.isShare("labels", label.Tasks) {
			return
		}
		rng := d.stream("labels." + label.Name)
		for _, i := range rng.Perm(len(resources))[:max(1, int(label.Resources*float64(len(resources))+0.5))] {
			resources[i].Machines = slices.Clone(resources[i].Machines)
			for k, m := range resources[i].Machines {
				resources[i].Machines[k].Labels = append(slices.Clip(m.Labels), label.Name)
			}
		}
		for i := range d.tasks.Len {
			if rng.Float64() < label.Tasks {
				d.tasks.Requires.Set(i, append(slices.Clip(d.tasks.Requires.At(i)), label.Name))
			}
		}
	}
}

// isShare reports whether v is from 0 to 1, as a key needs it to be.
func (d *draft) isShare(key string, v float64) bool {
	if !(v >= 0 && v <= 1) {
		d.fail(key, "%v is not a share from 0 to 1", v)
	}
	return d.err == nil
}
