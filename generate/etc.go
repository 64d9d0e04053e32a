package generate

import (
	"cmp"
	"slices"

	"schedlab/scenario"
)

const (
	defaultMachines = 16
	maxETCCells     = 50_000_000 // tasks × machines
)

// ETC draws a matrix of expected times to compute, by the range-based method of
// Braun et al., "A Comparison of Eleven Static Heuristics for Mapping a Class of
// Independent Tasks onto Heterogeneous Distributed Computing Systems".
type ETC struct {
	Machines             int    `json:"machines,omitempty" rule:"positive" doc:"How many one-core resources to make when there is no testbed; 16 if left out."`
	TaskHeterogeneity    string `json:"task_heterogeneity,omitempty" enum:"high,low" doc:"A task's base time is uniform from 1 to 3000 (high) or 100 (low)."`
	MachineHeterogeneity string `json:"machine_heterogeneity,omitempty" enum:"high,low" doc:"Each machine multiplies it by 1 to 1000 (high) or 10 (low)."`
	Consistency          string `json:"consistency,omitempty" enum:"inconsistent,consistent,semi-consistent" doc:"Whether a machine that is faster for one task is faster for all; semi-consistent holds for every other machine."`
}

// applyTestbed makes the matrix's machines, unless there is a testbed.
func (g *ETC) applyTestbed(d *draft) {
	if g == nil || g.Machines == 0 && len(d.Testbed.Resources) > 0 {
		return
	}
	if n := cmp.Or(g.Machines, defaultMachines); d.canMakeResources("etc.machines", n) {
		(&Testbed{Resources: n, Network: cmp.Or(d.Testbed.Network, scenario.NoNetwork)}).apply(d)
	}
}

func (g *ETC) apply(d *draft) {
	if g == nil {
		return
	}
	names, n := d.resourceNames(), d.tasks.Len
	if n*len(names) > maxETCCells {
		d.fail("etc", "%d tasks on %d machines are more than the limit of %d run times", n, len(names), maxETCCells)
		return
	}
	taskRange, machineRange := 3000.0, 1000.0
	if g.TaskHeterogeneity == "low" {
		taskRange = 100
	}
	if g.MachineHeterogeneity == "low" {
		machineRange = 10
	}
	rng, row := d.stream("etc"), make([]float64, len(names))
	d.tasks.Runtimes = make([]scenario.Runtimes, n)
	for i := range n {
		base := 1 + rng.Float64()*(taskRange-1)
		for j := range row {
			row[j] = base * (1 + rng.Float64()*(machineRange-1))
		}
		g.order(row)
		d.tasks.Runtimes[i] = make(scenario.Runtimes, len(row))
		for j, seconds := range row {
			d.tasks.Runtimes[i][j] = scenario.Runtime{Resource: names[j], Seconds: seconds}
		}
	}
}

// order sorts as much of a row as the consistency asks for.
func (g *ETC) order(row []float64) {
	switch g.Consistency {
	case "consistent":
		slices.Sort(row)
	case "semi-consistent":
		even := make([]float64, (len(row)+1)/2)
		for j := range even {
			even[j] = row[2*j]
		}
		slices.Sort(even)
		for j, seconds := range even {
			row[2*j] = seconds
		}
	}
}
