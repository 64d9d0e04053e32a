package broker

import "math"

// Task is a piece of work. Facts has what is rarer: its kind, its needs, its
// parents and your own columns.
type Task struct {
	ID       string
	Index    int       // its position in the task list, from 0
	User     *User     // its owner
	Submit   float64   // when it was released or, while it is blocked, submitted
	Length   float64   // the estimated MI for each of its cores; see Facts.Time
	Cores    int       // held all at once; 0 if it stores
	Input    float64   // bytes sent to the resource before it starts
	Output   float64   // bytes sent back after it ends
	Store    float64   // bytes that stay on the resource
	Priority int       // higher goes first
	Resource *Resource // the one that the task list names, or nil
}

// String returns the task's ID.
func (t Task) String() string { return t.ID }

// User owns tasks.
type User struct {
	Name      string
	Index     int     // its position among the users, from 0
	Bandwidth float64 // +Inf if unlimited
	Latency   float64
	Priority  int
}

// String returns the user's name.
func (u User) String() string { return u.Name }

// Resource is what never changes about a cluster or a storage node. Knowledge
// has its load.
type Resource struct {
	Name      string
	Index     int     // its position in the testbed, from 0
	Speed     float64 // of its fastest core
	Cores     int     // of all its machines together
	Price     float64 // per core-second
	Policy    string  // "space", "time" or "time-per-core"
	Bandwidth float64 // +Inf if unlimited
	Latency   float64
	Capacity  float64 // bytes that it can store; +Inf if unlimited
	CPU       float64 // classifies a storage node
	Silent    bool    // it would not tell if it went down; see Monitor
	// HasAlgorithm says that it orders its own queue, and so takes no reservations.
	HasAlgorithm bool
	Rental       Rental
	Machines     []Machine
	Caches       []Cache
	Attributes   map[string]string // the testbed's own columns
}

// String returns the resource's name.
func (r Resource) String() string { return r.Name }

// Machine is Count alike machines. A resource's cores are numbered from 0, in
// the order of its machines.
type Machine struct {
	Count  int
	Cores  int // in each
	Speed  float64
	Memory float64 // bytes in each; +Inf if unlimited
	Labels []string
	// IdlePower and BusyPower are the watts that one core draws.
	IdlePower, BusyPower float64
}

// Rental is the terms on which an instance is rented.
type Rental struct {
	Type     string  // "" if the resource is not rented
	Boot     float64 // seconds from Lease until it takes tasks
	Interval float64 // a lease is billed in whole intervals, or exactly if this is 0
}

// Billed returns the seconds that are paid for in a lease from one time to another.
func (r Rental) Billed(from, to float64) float64 {
	if r.Interval == 0 {
		return to - from
	}
	const rounding = 0x1p-48 // of the clock: a lease that ends with an interval does not start the next
	return r.Interval * max(1, math.Ceil((to-from-to*rounding)/r.Interval))
}

// Cache keeps copies of data sets near a resource.
type Cache struct {
	Capacity float64 // bytes
	Load     float64 // seconds to load a data set from it
}

// Dataset is data that tasks load as they start.
type Dataset struct {
	Name     string
	Index    int         // its position in the testbed, from 0
	Size     float64     // bytes
	Replicas []*Resource // the resources that always hold it
}

// String returns the data set's name.
func (d Dataset) String() string { return d.Name }

// Edge is a dependency seen from one end. Task is the other end.
type Edge struct {
	Task  *Task
	Bytes float64
}

// Needs is what a task requires besides cores.
type Needs struct {
	Memory float64    // bytes for each of its cores
	Labels []string   // that its machines must have
	Data   []*Dataset // that it loads as it starts
}
