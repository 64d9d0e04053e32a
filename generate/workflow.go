package generate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"schedlab/scenario"
)

// Workflow splits the tasks, in order, into layers of equal size, and gives
// each task parents in the layer above it.
type Workflow struct {
	Layers  int     `json:"layers,omitempty" rule:"positive" doc:"The square root of the number of tasks if left out."`
	Parents *Value  `json:"parents,omitempty" doc:"For each task below the first layer; uniform from 1 to 3 if left out."`
	CCR     float64 `json:"ccr,omitempty" doc:"An edge's mean transfer time over a task's mean run time, on this testbed."`
}

func (g *Workflow) apply(d *draft) {
	n := d.tasks.Len
	if g == nil || n == 0 {
		return
	}
	if len(d.tasks.After) > 0 {
		d.fail("workflow", "the tasks have dependencies already")
		return
	}
	layers := min(n, cmp.Or(g.Layers, int(math.Round(math.Sqrt(float64(n))))))
	parents := d.counts("workflow.parents", g.parents(), n, 1)
	edges := 0
	for _, count := range parents {
		edges += min(int(count), n/layers+1)
	}
	if edges > scenario.MaxEdges {
		d.fail("workflow.parents", "about %d dependencies are more than the limit of %d", edges, scenario.MaxEdges)
	}
	if d.err != nil {
		return
	}
	rng := d.stream("workflow")
	d.tasks.After = make([][]scenario.Dependency, n)
	for layer := 1; layer < layers; layer++ {
		first, end := layer*n/layers, (layer+1)*n/layers
		var above []string
		for i := (layer - 1) * n / layers; i < first; i++ {
			above = append(above, d.tasks.Name(i))
		}
		for i := first; i < end; i++ {
			d.tasks.After[i] = pickParents(rng, above, int(parents[i]))
		}
	}
	if g.CCR > 0 && layers > 1 {
		g.weighEdges(d)
	}
}

func (g *Workflow) parents() *Value { return cmp.Or(g.Parents, Uniform(1, 3)) }

// pickParents draws distinct ids by shuffling the front of above.
func pickParents(rng *rand.Rand, above []string, count int) []scenario.Dependency {
	picked := make([]scenario.Dependency, min(count, len(above)))
	for i := range picked {
		j := i + rng.IntN(len(above)-i)
		above[i], above[j] = above[j], above[i]
		picked[i].Task = above[i]
	}
	return picked
}

// weighEdges gives the edges uniform sizes, scaled so that the CCR is met exactly.
func (g *Workflow) weighEdges(d *draft) {
	perByte := secondsPerByte(&d.Testbed)
	if perByte == 0 {
		d.fail("workflow.ccr", "transfers take no time here: a ccr needs a network, and two or more resources with a bandwidth")
		return
	}
	var compute, weights, edges float64
	seconds, _ := d.meanRuntimes()
	rng := d.stream("workflow.ccr")
	for i, after := range d.tasks.After {
		compute += seconds[i]
		for j := range after {
			after[j].Bytes = 1 - rng.Float64()
			weights += after[j].Bytes
			edges++
		}
	}
	meanBytes := g.CCR * compute / float64(d.tasks.Len) / perByte
	for _, after := range d.tasks.After {
		for j := range after {
			after[j].Bytes *= meanBytes * edges / weights
		}
	}
}

// secondsPerByte is the mean over all pairs of resources that have cores, latency
// left out. A rented type counts with all its instances.
func secondsPerByte(t *scenario.Testbed) float64 {
	type alike struct{ bandwidth, count float64 }
	var kinds []alike
	var n, sum float64
	for i := range t.Resources {
		if r := &t.Resources[i]; r.Cores() > 0 {
			kinds, n = append(kinds, alike{scenario.Limit(r.Bandwidth), instances(r)}), n+instances(r)
		}
	}
	if t.Network == scenario.NoNetwork || n < 2 {
		return 0
	}
	slices.SortFunc(kinds, func(a, b alike) int { return cmp.Compare(a.bandwidth, b.bandwidth) })
	faster := n
	for _, k := range kinds { // it is the slower end among its own, and towards each later one
		faster -= k.count
		sum += 8 / k.bandwidth * (k.count*(k.count-1)/2 + k.count*faster)
	}
	return sum / (n * (n - 1) / 2)
}
