package simengine

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"schedlab/broker"
	"schedlab/scenario"
)

// views are the copies that brokers see. The engine never reads them: it knows
// one by its address alone, so no write to a field can mislead it.
type views struct {
	tasks     []broker.Task
	users     []broker.User
	resources []broker.Resource
	datasets  []broker.Dataset
	batches   chan struct{} // see prepareViews
}

// position returns the index of the element of all that p points to, or -1.
func position[T any](all []T, p *T) int32 {
	offset := uintptr(unsafe.Pointer(p)) - uintptr(unsafe.Pointer(unsafe.SliceData(all)))
	if i := offset / unsafe.Sizeof(*p); i < uintptr(len(all)) {
		return int32(i)
	}
	return -1
}

// pointers returns the addresses of the elements at the given positions.
func pointers[T any](all []T, positions []int32) []*T {
	if len(positions) == 0 {
		return nil
	}
	ps := make([]*T, len(positions))
	for i, at := range positions {
		ps[i] = &all[at]
	}
	return ps
}

// everyPointer appends the addresses of all the elements to ps.
func everyPointer[T any](ps []*T, all []T) []*T {
	ps = slices.Grow(ps, len(all))
	for i := range all {
		ps = append(ps, &all[i])
	}
	return ps
}

func (e *engine) buildViews() {
	bed, users := &e.s.Testbed, e.s.Application.Users
	e.views = views{
		make([]broker.Task, len(e.tasks)), make([]broker.User, len(users)),
		make([]broker.Resource, len(bed.Resources)), make([]broker.Dataset, len(bed.Datasets)), nil,
	}
	for i, u := range users {
		e.views.users[i] = broker.User{
			Name: u.Name, Index: i, Bandwidth: scenario.Limit(u.Bandwidth), Latency: u.Latency, Priority: u.Priority,
		}
	}
	for i := range e.resources {
		e.views.resources[i] = e.resources[i].view()
	}
	for i, d := range bed.Datasets {
		e.views.datasets[i] = broker.Dataset{
			Name: d.Name, Index: i, Size: d.Size, Replicas: pointers(e.views.resources, e.s.Replicas(i)),
		}
	}
}

func (r *resource) view() broker.Resource {
	spec := r.spec
	v := broker.Resource{
		Name: spec.Name, Index: int(r.index), Speed: r.fastest, Cores: r.cores, Price: spec.Price,
		Policy: string(spec.Policy), Bandwidth: scenario.Limit(spec.Bandwidth), Latency: spec.Latency,
		Capacity: r.capacity, CPU: spec.CPU, Silent: spec.Silent, HasAlgorithm: spec.Algorithm.Name != "",
		Attributes: maps.Clone(spec.Attributes),
		Rental:     r.rental(),
	}
	for _, m := range spec.Machines {
		v.Machines = append(v.Machines, broker.Machine{
			Count: m.Count, Cores: m.Cores, Speed: m.Speed, Memory: scenario.Limit(m.Memory), Labels: slices.Clone(m.Labels),
			IdlePower: m.IdlePower, BusyPower: m.BusyPower,
		})
	}
	for _, c := range spec.Caches {
		v.Caches = append(v.Caches, broker.Cache(c))
	}
	return v
}

// viewBatch is how many tasks' views are filled in at a time.
const viewBatch = 1 << 13

// prepareViews fills in the tasks' views, in order of submission. A large run
// has that done on another core, and waits for each batch as it comes to it. A
// broker cannot reach a view before its task is submitted.
func (e *engine) prepareViews() {
	n := len(e.tasks)
	if n <= viewBatch {
		e.fillViews(0, n)
		return
	}
	e.views.batches = make(chan struct{}, n/viewBatch+1)
	go func() {
		for first := 0; first < n; first += viewBatch {
			e.fillViews(first, min(n, first+viewBatch))
			e.views.batches <- struct{}{}
		}
	}()
}

func (e *engine) fillViews(first, end int) {
	ts := e.specs
	var numbers strings.Builder // default ids, in one allocation
	if e.submits.order == nil {
		prefault(e.views.tasks[first:end])
	}
	for k := first; k < end; k++ {
		i := int(e.submits.task(k))
		v := &e.views.tasks[i]
		if v.ID = ts.ID.At(i); v.ID == "" {
			var digits [8]byte
			if numbers.Len() == 0 {
				numbers.Grow(len(digits) * (end - k))
			}
			before := numbers.Len()
			numbers.Write(strconv.AppendInt(digits[:0], int64(i+1), 10))
			v.ID = numbers.String()[before:]
		}
		v.Index, v.User = i, &e.views.users[e.s.Owner(i)]
		v.Submit, v.Length, v.Cores = e.s.Submitted(i), e.estimate(i), ts.Width(i)
		v.Input, v.Output, v.Store, v.Priority = ts.Input.At(i), ts.Output.At(i), ts.Store.At(i), e.s.Priority(i)
		if home := e.s.Home(i); home >= 0 {
			v.Resource = &e.views.resources[home]
		}
	}
}

func (e *engine) estimate(i int) float64 { return e.specs.Estimate.At(i).Or(e.specs.Length.At(i)) }
