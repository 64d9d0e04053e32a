package broker

// Facts answers questions about tasks whose answers do not depend on load.
type Facts interface {
	// Time returns the estimated seconds for which a task runs on a resource's
	// fastest cores, alone. It is +Inf if the task has no run time there. For one
	// that is to resume, it is the rest of that time and the overhead.
	Time(t *Task, r *Resource) float64

	// TimeOn is Time on one numbered core. It is +Inf if that core's machine lacks
	// the labels or the memory that the task needs.
	TimeOn(t *Task, r *Resource, core int) float64

	// Work returns a task's Length or, if it lists run times, the least MI that
	// any of them or its length stands for. For a task that is to resume, it is
	// what is left. Time is never less than Work / Speed.
	Work(t *Task) float64

	// Fits reports whether a task may be assigned to a resource: it has the cores,
	// memory, labels or free space, and the task has a run time there.
	Fits(t *Task, r *Resource) bool

	// Misfit says why a task does not fit a resource, or returns "" if it does.
	Misfit(t *Task, r *Resource) string

	// Transfer returns the seconds that bytes take between two resources, with
	// the links to themselves.
	Transfer(from, to *Resource, bytes float64) float64

	// UserTransfer is Transfer between a user and a resource, either way.
	UserTransfer(u *User, r *Resource, bytes float64) float64

	// Parents returns the edges from the submitted tasks that t comes after.
	Parents(t *Task) []Edge

	// Children returns the edges to the submitted tasks that come after t.
	Children(t *Task) []Edge

	// Unmet counts a task's parents that are not back, submitted or not.
	Unmet(t *Task) int

	// Kind returns the task's free text, such as "multimedia".
	Kind(t *Task) string

	// Needs returns what a task requires besides cores.
	Needs(t *Task) Needs

	// Attribute returns the task's cell in a column of your own, or "".
	Attribute(t *Task, column string) string

	// Terms returns the deadline and the budget that hold for a task now.
	Terms(t *Task) Terms

	// Path returns the resources whose brokers have forwarded a task, in order.
	Path(t *Task) []*Resource

	// Outcome returns what this broker knows of how a task has fared.
	Outcome(t *Task) Outcome
}

// Terms is the tightest of a task's own terms, its workflow's and its user's.
type Terms struct {
	Due      float64 // the time by which it should be back, or +Inf
	Budget   float64 // what is left after the costs so far and the caps in force, or +Inf
	Share    float64 // its part of that, by its estimated work among the known tasks without a cap
	Workflow string  // the one that it names
}

// Outcome is how a task has fared. Start, End, Back and Cost are known once it is done.
type Outcome struct {
	Done     bool
	GivenUp  bool      // it was rejected, or it failed
	Resource *Resource // where it is assigned or was done, or nil
	Start    float64
	End      float64
	Back     float64
	Cost     float64
}

// Knowledge answers questions about load, from what this broker knows: the tasks
// that it assigned, until they are back, and the last reply to Query. Under the
// network "none", and about its own resource, a broker knows everything.
//
// Predictions use estimates, take queues as first come, first served, take cores
// at their mean speed, and treat an overdue task as ending now. They count what
// was assigned earlier in the same call.
type Knowledge interface {
	// Up reports whether a resource is up. A silent one always seems to be.
	Up(r *Resource) bool

	// Exact reports whether this broker sees a resource's load without asking.
	Exact(r *Resource) bool

	// Load returns a resource's load: as it is now if Exact, else as last replied.
	Load(r *Resource) Load

	// Free returns how many of a resource's cores no known task holds or waits for.
	// A broker that asks this, HasRoom, Vacant or Vacancies is called again when it sees
	// cores come free, even another broker's.
	Free(r *Resource) int

	// FreeAt predicts when that many of a resource's cores are free for a task that
	// joins its queue now. It is +Inf if the resource has fewer.
	FreeAt(r *Resource, cores int) float64

	// Space returns how many more bytes a resource can store. It is always exact.
	Space(r *Resource) float64

	// Fitting returns the resources that a task fits: those that are up or, if
	// none of them is, all of them. The slice is reused by the next call.
	Fitting(t *Task) []*Resource

	// HasRoom reports whether a task fits a resource that has enough Free cores for
	// it, on machines with its labels and with memory left for it.
	HasRoom(t *Task, r *Resource) bool

	// Opening predicts when a resource's machines have room for a task that needs
	// labels or memory. The other predictions count cores, and do not tell them apart.
	Opening(t *Task, r *Resource) Opening

	// Vacant returns the first resource that is up and HasRoom for a task, or nil.
	Vacant(t *Task) *Resource

	// Vacancies returns the resources that are up and have Free cores. The slice is
	// reused by the next call.
	Vacancies() []*Resource

	// Trip predicts how long a task's stay on a resource takes, queueing aside.
	Trip(t *Task, r *Resource) Trip

	// Ready predicts when a task could start on a resource, if assigned now.
	Ready(t *Task, r *Resource) float64

	// Finish predicts when a task would be back from a resource, if assigned now.
	// It is +Inf if the task does not fit.
	Finish(t *Task, r *Resource) float64

	// Earliest returns the one of Fitting with the least Finish, the first if
	// several tie, or nil if the task fits nowhere.
	Earliest(t *Task) *Resource

	// Jobs returns the known tasks on a resource, running ones first, with their
	// predicted times.
	Jobs(r *Resource) []Job

	// Profile returns a resource's predicted free cores over time, from Jobs.
	Profile(r *Resource) *Profile

	// Left returns the estimated seconds that an assigned task has yet to run, with
	// its cores to itself. Out of sight, it is as if the task had not started.
	Left(t *Task) float64

	// Tenure returns the state of an instance's lease.
	Tenure(r *Resource) Tenure

	// Loading returns the seconds that a task would spend loading its data sets on
	// a resource, holding its cores, if it started at the given time.
	Loading(t *Task, r *Resource, at float64) float64

	// Cached returns the data sets in one of a resource's caches, oldest first.
	Cached(r *Resource, cache int) []*Dataset
}

// Trip is the seconds that a task needs on a resource, if it need not queue.
type Trip struct {
	In  float64 // for its input, the bytes of those parents that are assigned, and an instance's boot
	Run float64 // holding its cores; +Inf if it does not fit
	Out float64 // for its output
}

// Total returns the seconds from assigning the task to having it back.
func (t Trip) Total() float64 { return t.In + t.Run + t.Out }

// Opening is when the machines that a task needs have room for it.
type Opening struct {
	At    float64 // Now if they have, or if any of the resource's cores would do; +Inf if it does not fit
	Spare int     // until then, the free cores that other tasks can take without delaying it
}

// Load is the state of a resource at one time.
type Load struct {
	Known   bool    // false until the first reply
	At      float64 // when it was read; its age is g.Now - At
	Up      bool
	Running int     // tasks
	Queued  int     // tasks that have arrived and not started
	Idle    int     // cores that run no task
	Work    float64 // estimated core-seconds left in those tasks
}

// Tenure is the state of an instance's lease. A resource that is not rented
// counts as leased for ever.
type Tenure struct {
	Leased bool
	Since  float64
	Ready  float64 // when it takes tasks or, if it is not leased, would if leased now
	Paid   float64 // releasing it before this time saves nothing
	Tasks  int     // assigned to it, by any broker, and not ended; 0 if it is not rented
}

// Job is a task on a resource, with its predicted times.
type Job struct {
	Task    *Task // nil for the work of other brokers that a reply told of
	Cores   int
	Start   float64
	End     float64
	Running bool
}
