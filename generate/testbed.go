package generate

import (
	"cmp"

	"schedlab/scenario"
)

// nominalSpeed is the MIPS at which a run time in seconds stands for a length.
const nominalSpeed = 1000

// Testbed draws resources R0, R1 and so on, each of alike machines.
type Testbed struct {
	Resources int              `json:"resources" rule:"required,positive" doc:"How many."`
	Machines  *Value           `json:"machines,omitempty" doc:"In each resource; 1 if left out."`
	Cores     *Value           `json:"cores,omitempty" doc:"In each machine; 1 if left out."`
	Speed     *Value           `json:"speed,omitempty" unit:"speed" doc:"MIPS of one core; 1000 if left out."`
	Bandwidth *Value           `json:"bandwidth,omitempty" unit:"bandwidth" doc:"In bit/s; unlimited if left out."`
	Latency   *Value           `json:"latency,omitempty" unit:"time" doc:"Seconds that a resource adds to each transfer."`
	Price     *Value           `json:"price,omitempty" doc:"Per core-second."`
	Capacity  *Value           `json:"capacity,omitempty" unit:"bytes" doc:"Bytes that a resource can store; unlimited if left out."`
	MTBF      *Value           `json:"mtbf,omitempty" unit:"time" doc:"Mean seconds up between random failures."`
	MTTR      *Value           `json:"mttr,omitempty" unit:"time" doc:"Mean seconds down after a random failure."`
	Policy    scenario.Policy  `json:"policy,omitempty" enum:"space,time,time-per-core" doc:"How tasks share the cores."`
	Network   scenario.Network `json:"network,omitempty" enum:"shared,queued,dedicated,none" doc:"How transfers contend for links."`
}

func (g *Testbed) apply(d *draft) {
	if g == nil || !d.canMakeResources("testbed.resources", g.Resources) {
		return
	}
	n := g.Resources
	var (
		machines  = d.counts("testbed.machines", g.Machines, n, 1)
		cores     = d.counts("testbed.cores", g.Cores, n, 1)
		speed     = d.numbers("testbed.speed", cmp.Or(g.Speed, Fixed(nominalSpeed)), n)
		bandwidth = d.numbers("testbed.bandwidth", g.Bandwidth, n)
		latency   = d.numbers("testbed.latency", g.Latency, n)
		price     = d.numbers("testbed.price", g.Price, n)
		capacity  = d.numbers("testbed.capacity", g.Capacity, n)
		mtbf      = d.numbers("testbed.mtbf", g.MTBF, n)
		mttr      = d.numbers("testbed.mttr", g.MTTR, n)
	)
	resources := make([]scenario.Resource, n)
	for i := range resources {
		if bandwidth != nil && bandwidth[i] == 0 { // which would stand for unlimited
			d.fail("testbed.bandwidth", "must be positive; leave it out for no limit")
		}
		resources[i] = scenario.Resource{
			Name: nameOr("", "R", i), Policy: g.Policy, Price: price.At(i),
			Bandwidth: bandwidth.At(i), Latency: latency.At(i), MTBF: mtbf.At(i), MTTR: mttr.At(i),
			Capacity: scenario.Opt[float64]{Value: capacity.At(i), Given: capacity != nil},
			Machines: []scenario.Machine{{Count: int(machines.At(i)), Cores: int(cores.At(i)), Speed: speed.At(i)}},
		}
	}
	d.Testbed.Network, d.Testbed.Resources = cmp.Or(g.Network, d.Testbed.Network), resources
}

// canMakeResources reports whether a key may give the scenario n resources.
func (d *draft) canMakeResources(key string, n int) bool {
	switch {
	case len(d.Testbed.Resources) > 0:
		d.fail(key, "there is a testbed already: keep that or draw a new one, not both")
	case n < 1 || n > scenario.MaxResources:
		d.fail(key, "%d is not from 1 to the limit of %d", n, scenario.MaxResources)
	}
	return d.err == nil
}

// needTestbed reports whether there is a testbed, without which key is wrong.
func (d *draft) needTestbed(key string) bool {
	if len(d.Testbed.Resources) == 0 {
		d.fail(key, "this needs a testbed")
	}
	return d.err == nil
}

func (d *draft) resourceNames() []string {
	names := make([]string, len(d.Testbed.Resources))
	for i := range names {
		names[i] = nameOr(d.Testbed.Resources[i].Name, "R", i)
	}
	return names
}

// instances counts a resource as 1, and a rented type as many as can be leased.
func instances(r *scenario.Resource) float64 { return float64(max(r.Rental.Limit, 1)) }

// allCores counts the cores of all a resource's instances.
func allCores(r *scenario.Resource) float64 { return float64(r.Cores()) * instances(r) }

// meanRuntimes returns how long each task runs on average over the testbed's
// cores, each weighted by its rate of work. That is the mean which makes a load
// of 1 just keep every core busy.
func (d *draft) meanRuntimes() (seconds []float64, cores float64) {
	var mips float64
	for i := range d.Testbed.Resources {
		r := &d.Testbed.Resources[i]
		_, speed, _ := r.Speeds()
		cores += allCores(r)
		mips += allCores(r) * speed
	}
	seconds = make([]float64, d.tasks.Len)
	if mips == 0 {
		return seconds, cores
	}
	coresOf := map[string]float64{}
	if len(d.tasks.Runtimes) > 0 {
		for i, name := range d.resourceNames() {
			coresOf[name] = allCores(&d.Testbed.Resources[i])
		}
	}
	for i := range seconds {
		seconds[i] = d.tasks.Length.At(i) * cores / mips
		var listed, rate float64
		for _, r := range d.tasks.Runtimes.At(i) {
			listed += coresOf[r.Resource]
			rate += coresOf[r.Resource] / r.Seconds
		}
		if rate > 0 {
			seconds[i] = listed / rate
		}
	}
	return seconds, cores
}

// demand returns for how long the tasks would keep the whole testbed busy.
func (d *draft) demand(key string) float64 {
	seconds, cores := d.meanRuntimes()
	var total float64
	for i, s := range seconds {
		total += s * float64(d.tasks.Width(i))
	}
	if total == 0 {
		d.fail(key, "a load needs a testbed with cores, and tasks that use them")
		return 0
	}
	return total / cores
}
