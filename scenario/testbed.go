package scenario

import "math"

// Testbed is the grid: resources and the network between them and the users.
type Testbed struct {
	Network   Network    `json:"network,omitempty" enum:"shared,queued,dedicated,none" doc:"How transfers contend for links."`
	Resources []Resource `json:"resources"`
	Datasets  []Dataset  `json:"datasets,omitempty" doc:"Data that tasks load as they start."`
}

// Network names a model of transfers. The zero value means Shared.
type Network string

// The networks.
const (
	Shared    Network = "shared"
	Queued    Network = "queued"
	Dedicated Network = "dedicated"
	NoNetwork Network = "none"
)

// Policy says how tasks share a resource's cores. The zero value means Space.
type Policy string

// The policies.
const (
	Space       Policy = "space"
	Time        Policy = "time"
	TimePerCore Policy = "time-per-core"
)

// Resource is a cluster or, with a capacity and no machines, a storage node.
type Resource struct {
	Name       string            `json:"name" doc:"Unique; R and its position from 0 if left out."`
	Policy     Policy            `json:"policy,omitempty" enum:"space,time,time-per-core" doc:"How tasks share the cores."`
	Bandwidth  float64           `json:"bandwidth,omitempty" unit:"bandwidth" rule:"positive" doc:"Of its uplink and of its downlink, in bit/s; unlimited if left out."`
	Latency    float64           `json:"latency,omitempty" unit:"time" doc:"Seconds that it adds to each transfer."`
	Price      float64           `json:"price,omitempty" doc:"Per core-second."`
	Machines   []Machine         `json:"machines,omitempty"`
	Algorithm  Algorithm         `json:"algorithm,omitzero" doc:"Orders its own queue; first come, first served if left out."`
	Capacity   Opt[float64]      `json:"capacity,omitzero" unit:"bytes" doc:"Bytes that it can store; unlimited if left out."`
	CPU        float64           `json:"cpu,omitempty" unit:"frequency" doc:"Classifies a storage node, and nothing else."`
	Caches     []Cache           `json:"caches,omitempty" doc:"Where algorithms can keep copies of data sets."`
	Neighbours []string          `json:"neighbours,omitempty" doc:"The resources that its broker knows at the start."`
	Rental     Rental            `json:"rental,omitzero" doc:"Makes it a type of which brokers lease instances."`
	Outages    []Outage          `json:"outages,omitempty" doc:"When it is down."`
	MTBF       float64           `json:"mtbf,omitempty" unit:"time" rule:"positive" doc:"Mean seconds up between random failures."`
	MTTR       float64           `json:"mttr,omitempty" unit:"time" rule:"positive" doc:"Mean seconds down after a random failure."`
	Silent     bool              `json:"silent,omitempty" doc:"Brokers are not told when it goes down."`
	Attributes map[string]string `json:"attributes,omitempty" doc:"Values of your own, for algorithms to read."`
}

// Machine is Count alike machines, whose cores have one speed.
type Machine struct {
	Count     int      `json:"count,omitempty" rule:"positive" doc:"How many such machines; 1 if left out."`
	Cores     int      `json:"cores,omitempty" rule:"positive" doc:"In each machine; 1 if left out."`
	Speed     float64  `json:"speed" unit:"speed" rule:"required,positive" doc:"MIPS of one core."`
	Memory    float64  `json:"memory,omitempty" unit:"bytes" rule:"positive" doc:"Bytes in each machine; unlimited if left out."`
	Labels    []string `json:"labels,omitempty" doc:"What tasks can require, such as an OS or a package."`
	IdlePower float64  `json:"idle_power,omitempty" unit:"power" doc:"Watts that one idle core draws."`
	BusyPower float64  `json:"busy_power,omitempty" unit:"power" doc:"Watts that one busy core draws."`
}

// Dataset is data that tasks load as they start, holding their cores.
type Dataset struct {
	Name     string   `json:"name" rule:"required" doc:"Unique."`
	Size     float64  `json:"size,omitempty" unit:"bytes" doc:"Bytes that a copy takes."`
	Load     float64  `json:"load,omitempty" unit:"time" doc:"Seconds to load it from its origin, besides size / bandwidth."`
	Replicas []string `json:"replicas,omitempty" doc:"The resources that always hold it, and load it in no time."`
}

// Cache keeps copies of data sets near a resource.
type Cache struct {
	Capacity float64 `json:"capacity" unit:"bytes" rule:"required" doc:"Bytes that it holds."`
	Load     float64 `json:"load,omitempty" unit:"time" doc:"Seconds to load a data set from it."`
}

// Rental says how a type of resource is rented. Resolve turns a type with a limit
// above 1 into that many instances, named TYPE#1, TYPE#2 and so on.
type Rental struct {
	Limit    int     `json:"limit" rule:"required,positive" doc:"How many instances can be leased at once."`
	Boot     float64 `json:"boot,omitempty" unit:"time" doc:"Seconds from leasing an instance until it takes tasks."`
	Interval float64 `json:"interval,omitempty" unit:"time" doc:"A lease is billed in whole intervals of so many seconds; exactly if left out."`
	Type     string  `json:"type,omitempty" doc:"What its instances are a type of; the resource's name if left out."`
}

// Rented reports whether the resource must be leased.
func (r *Resource) Rented() bool { return r.Rental.Limit > 0 }

// Outage is a time for which a resource is down.
type Outage struct {
	From float64      `json:"from" unit:"time" doc:"When it goes down."`
	To   Opt[float64] `json:"to,omitzero" unit:"time" doc:"When it is back; never if left out."`
}

// Cores counts the cores of all its machines.
func (r *Resource) Cores() int {
	n := 0
	for _, m := range r.Machines {
		n += max(m.Count, 1) * max(m.Cores, 1)
	}
	return n
}

// Speeds returns the least, the mean and the greatest speed of its cores. They
// are exactly equal if the cores are alike, and 0 if there are none.
func (r *Resource) Speeds() (slowest, mean, fastest float64) {
	for i, m := range r.Machines {
		if fastest = max(fastest, m.Speed); i == 0 || m.Speed < slowest {
			slowest = m.Speed
		}
		mean += float64(max(m.Count, 1)*max(m.Cores, 1)) * m.Speed
	}
	if slowest == fastest {
		return slowest, slowest, slowest
	}
	return slowest, mean / float64(r.Cores()), fastest
}

// TimeShared reports whether its tasks share cores.
func (r *Resource) TimeShared() bool { return r.Policy == Time || r.Policy == TimePerCore }

// Limit turns a bandwidth or a memory that was left out into infinity.
func Limit(v float64) float64 {
	if v == 0 {
		return math.Inf(1)
	}
	return v
}
