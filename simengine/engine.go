// Package simengine runs a scenario under a broker and returns what happened.
//
// Event times are computed in closed form; docs/model.md states the rules. A run
// does no I/O, and the same inputs give the same result.
package simengine

import (
	"context"
	"math"

	"schedlab/broker"
	"schedlab/result"
	"schedlab/scenario"
)

var never = math.Inf(1)

// Finder returns the New of an algorithm. Run asks it for the brokers' algorithm
// and for those of the resources that have their own.
type Finder = func(scenario.Algorithm) (broker.Factory, error)

// Run simulates a scenario under an algorithm, in place of the scenario's own.
func Run(ctx context.Context, s *scenario.Resolved, alg scenario.Algorithm, find Finder) (res *result.Result, err error) {
	e := newEngine(s)
	defer func() {
		if v := recover(); v != nil {
			res, err = nil, e.recovered(v)
		}
	}()
	if err := e.hire(alg, find); err != nil {
		return nil, err
	}
	for round := 0; e.left > 0; round++ {
		if round%roundsPerPoll == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		e.advance()
		e.round()
	}
	e.call(&e.awake) // the last task's return is news too
	return e.finish(), nil
}

// roundsPerPoll is how often a run looks whether it was cancelled.
const roundsPerPoll = 256

type engine struct {
	s     *scenario.Resolved
	specs *scenario.Tasks
	plain bool // no task asks for anything but cores
	out   *result.Result
	now   float64

	tasks     []task
	rows      []result.Task // out.Tasks
	left      int           // tasks that are not final
	running   int
	stamps    uint32 // see nextStamp
	submits   submissions
	workflow  workflow
	resources []resource
	net       network

	ends    heap    // of tasks on space-shared cores, some of them stale
	sharing timers  // the next end on each time-shared resource
	alarms  heap    // what brokers asked for; see alarmKind
	ended   []int32 // tasks whose end is yet to be acted on
	stirred []int32 // resources on which something may start

	warmth float64 // keeps the compiler from dropping the reads of warm

	views      views
	agents     []agent // the brokers, then the resources' own algorithms
	awake      []int32 // brokers with news
	awakeLocal []int32 // resources' algorithms with news
	calling    *agent  // whose code is running, if anyone's
	stopped    error   // why the run must end, in case a broker recovers the panic

	reservations reservations
	failures     failures
	resumes      scenario.Column[*resume] // by task, if it has progress kept
	purse        purse
	books        books
	post         post
	records      records
	watch        watch
	tracer       tracer
}

func newEngine(s *scenario.Resolved) *engine {
	n := s.Application.Tasks.Len
	e := &engine{
		s: s, specs: &s.Application.Tasks, left: n, tasks: make([]task, n),
		out: &result.Result{Tasks: make([]result.Task, n), Status: make([]result.Status, n)},
	}
	e.rows = e.out.Tasks
	e.tracer.on = s.Tracing != scenario.Tracing{}
	e.plain = len(e.specs.Store)+len(e.specs.Runtimes)+len(e.specs.Memory)+len(e.specs.Requires) == 0
	e.buildResources()
	e.buildViews()
	e.net.init(s)
	e.orderSubmissions()
	e.prepareViews()
	e.workflow.init(s)
	e.planOutages()
	return e
}

// nextWork returns the time of the next event other than an outage.
func (e *engine) nextWork() float64 {
	if len(e.awake)+len(e.awakeLocal)+len(e.ended)+len(e.stirred) > 0 {
		return e.now
	}
	return earlier(earlier(e.ends.next(), e.submits.due), earlier(e.net.next(e.now), earlier(e.sharing.next(), e.alarms.next())))
}

// earlier is min without its care for NaN and -0, which no time here is.
func earlier(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// advance moves the clock to the next event.
func (e *engine) advance() {
	for len(e.out.Attempts) > 0 && len(e.ends) > 0 && !e.endsAt(e.ends[0].ref(), e.ends.next()) {
		e.ends.pop() // the end of an attempt that was cut short is no event
	}
	next := e.nextWork()
	if next == never && !e.awaitsRepair() || e.watch.circles(e, next) {
		e.giveUpOrStall()
		return
	}
	outage := e.failures.events.next()
	if next > e.now && next <= outage {
		e.watch.action = next
	}
	e.now = earlier(next, outage)
}

// round takes the three steps of an instant once.
func (e *engine) round() {
	e.settle()
	if len(e.awake) > 0 {
		e.call(&e.awake)
		e.settle()
	}
	if len(e.awakeLocal) > 0 {
		e.call(&e.awakeLocal)
	}
	e.startQueued()
}

// settle lets all that is due now happen. Ends come first, so a task that ends as
// its resource fails is done.
func (e *engine) settle() {
	for {
		switch now := e.now; {
		case e.ends.next() <= now:
			e.ripen(e.ends.pop().ref())
		case e.sharing.next() <= now:
			e.resources[e.sharing.first()].ripenShared(e)
		case len(e.ended) > 0:
			e.endTasks()
		case e.net.next(now) <= now:
			e.deliverDue()
		case e.submits.due <= now:
			e.submit(e.takeSubmission())
		case e.failures.events.next() <= now:
			e.applyOutage(e.failures.events.pop())
		case e.alarms.next() <= now:
			e.ring(e.alarms.pop())
		default:
			return
		}
	}
}

// finish closes what the end of the run leaves open.
func (e *engine) finish() *result.Result {
	for i := range e.resources {
		if r := &e.resources[i]; r.rented && r.lease.held {
			e.endLease(r)
		}
	}
	for i := range e.out.Outages {
		if o := &e.out.Outages[i]; o.Open {
			o.To = e.now
		}
	}
	for i := range e.out.Copies {
		if c := &e.out.Copies[i]; c.Open {
			c.To = e.now
		}
	}
	for i := range e.out.Queries {
		if q := &e.out.Queries[i]; !q.Answered {
			q.Read = q.Sent
		}
	}
	return e.out
}

// alarmKind is the tie-break of an alarm, and says what it refers to.
type alarmKind = uint32

const (
	wakeAlarm    alarmKind = iota // an agent
	retryAlarm                    // a task that was turned away
	reserveAlarm                  // a task whose reserved time has come
	bootAlarm                     // a resource
	capAlarm                      // a task that may have cost all that it is allowed
)

func (e *engine) ring(alarm entry) {
	switch i := alarm.ref(); alarm.tie() {
	case wakeAlarm:
		e.watch.woke(e)
		e.wake(&e.agents[i])
	case retryAlarm:
		e.offer(i)
	case reserveAlarm:
		e.proposeReserved(i)
	case bootAlarm:
		e.booted(&e.resources[i])
	case capAlarm:
		e.enforceCap(i)
	}
}
