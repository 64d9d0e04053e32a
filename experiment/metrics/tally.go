package metrics

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"schedlab/experiment/stats"
	"schedlab/result"
	"schedlab/scenario"
)

// groupings name the group of a task, for each value of the key `by`.
var groupings = map[string]func(s *scenario.Resolved, task int) string{
	"user":     func(s *scenario.Resolved, i int) string { return s.Application.Users[s.Owner(i)].Name },
	"priority": func(s *scenario.Resolved, i int) string { return strconv.Itoa(s.Priority(i)) },
	"kind":     func(s *scenario.Resolved, i int) string { return s.Application.Tasks.Kind.At(i) },
	"size":     sizeClass,
	"cores":    coresClass,
}

// sizeClass is the power of ten of a task's work in MI, or of the bytes it stores.
func sizeClass(s *scenario.Resolved, i int) string {
	ts := &s.Application.Tasks
	length := ts.Length.At(i)
	if timings := s.Timings(i); length == 0 { // its mean listed run time, at 1000 MIPS
		for _, t := range timings {
			length += 1000 * t.Seconds / float64(len(timings))
		}
	}
	size := length*float64(ts.Width(i)) + ts.Store.At(i)
	power := 0
	for size >= math.Pow10(power+1) {
		power++
	}
	if power == 0 {
		return "0-1e1"
	}
	return fmt.Sprintf("1e%d-1e%d", power, power+1)
}

// coresClass is the power of two of a task's cores: 1, 2, 3-4, 5-8 and so on.
func coresClass(s *scenario.Resolved, i int) string {
	cores := s.Application.Tasks.Width(i)
	if cores <= 2 {
		return strconv.Itoa(cores)
	}
	most := 1 << bits.Len(uint(cores-1))
	return fmt.Sprintf("%d-%d", most/2+1, most)
}

// tallying is a run whose tasks are being counted.
type tallying struct {
	s       *scenario.Resolved
	r       *result.Result
	steady  float64 // when the warm-up ends
	refused scenario.Column[bool]
	charges []float64 // by task, with the leases shared out; nil if there were none
}

func newTallying(s *scenario.Resolved, r *result.Result, warmup float64) *tallying {
	run := &tallying{s: s, r: r}
	if warmup > 0 {
		run.steady = math.Inf(1)
		for i := range r.Tasks {
			run.steady = min(run.steady, s.Submitted(i)+warmup)
		}
	}
	if len(r.Leases) > 0 {
		run.charges = result.Charges(s, r)
	}
	for _, refusal := range r.Refusals {
		run.refused.Set(int(refusal.Task), true)
	}
	return run
}

// counts reports whether a task is done and past the warm-up. That goes by the
// scenario's times, so that every algorithm is measured on the same tasks.
func (run *tallying) counts(i int) bool {
	return run.r.Status[i] == result.Done && (run.steady == 0 || run.s.Submitted(i) >= run.steady)
}

func (run *tallying) cost(i int) float64 {
	if run.charges != nil {
		return run.charges[i]
	}
	return run.r.Tasks[i].Cost
}

func (run *tallying) whole() *tally {
	t := run.newTally(len(run.r.Tasks))
	for i := range run.r.Tasks {
		run.add(t, i)
	}
	return t
}

func (run *tallying) groups(by string) map[string]*tally {
	groups, groupOf := map[string]*tally{}, groupings[by]
	for i := range run.r.Tasks {
		name := groupOf(run.s, i)
		if groups[name] == nil {
			groups[name] = run.newTally(0)
		}
		run.add(groups[name], i)
	}
	return groups
}

func (run *tallying) userFairness() float64 {
	users := make([]jain, len(run.s.Application.Users))
	for i := range run.r.Tasks {
		if run.counts(i) {
			users[run.s.Owner(i)].add(run.r.Tasks[i].BoundedSlowdown())
		}
	}
	var all jain
	for _, u := range users {
		if u.n > 0 {
			all.add(u.mean())
		}
	}
	return all.index()
}

// tally sums up a set of tasks.
type tally struct {
	ended       [result.Failed + 1]float64 // by status
	refused     float64
	cost        float64
	first, last float64

	steady     float64 // when the warm-up ends; the rest leaves it out
	returns    float64
	waits      []float64
	turnaround float64
	slowdowns  jain
}

func (run *tallying) newTally(tasks int) *tally {
	return &tally{first: math.Inf(1), steady: run.steady, waits: make([]float64, 0, tasks)}
}

func (run *tallying) add(t *tally, i int) {
	task, status := &run.r.Tasks[i], run.r.Status[i]
	t.ended[status]++
	t.cost += run.cost(i)
	t.first = min(t.first, task.Submit)
	if run.refused.At(i) {
		t.refused++
	}
	if status == result.Done && task.Back >= t.steady {
		t.returns++
	}
	if status == result.Done {
		t.last = max(t.last, task.Back)
	}
	if run.counts(i) {
		t.waits = append(t.waits, task.Wait())
		t.turnaround += task.Back - task.Submit
		t.slowdowns.add(task.BoundedSlowdown())
	}
}

// putAll gives every figure of a group.
func (t *tally) putAll(put func(string, float64)) {
	put("done", t.ended[result.Done])
	put("rejected", t.ended[result.Rejected])
	put("failed", t.ended[result.Failed])
	put("cost", t.cost)
	put("makespan", max(0, t.last-t.first))
	t.putSteady(put, true)
}

// putSteady gives the figures that the summary lacks and, if asked, its two
// means as well. A mean of no tasks is NaN.
func (t *tally) putSteady(put func(string, float64), summaryMeans bool) {
	meanWait, p95, longest, throughput := math.NaN(), math.NaN(), math.NaN(), math.NaN()
	if len(t.waits) > 0 {
		slices.Sort(t.waits)
		meanWait, p95, longest = stats.Mean(t.waits), stats.Quantile(t.waits, 0.95), t.waits[len(t.waits)-1]
	}
	if span := t.last - max(t.first, t.steady); span > 0 {
		throughput = min(t.returns/span, Largest)
	}
	if summaryMeans {
		put("mean_wait", meanWait)
		put("mean_bounded_slowdown", t.slowdowns.mean())
	}
	put("mean_turnaround", t.turnaround/t.slowdowns.n)
	put("p95_wait", p95)
	put("max_wait", longest)
	put("throughput", throughput)
	put("fairness", t.slowdowns.index())
	put("refused", t.refused)
}

// jain gathers values for their mean and Jain's index of fairness.
type jain struct{ n, sum, squares float64 }

func (j *jain) add(v float64)  { j.n, j.sum, j.squares = j.n+1, j.sum+v, j.squares+v*v }
func (j *jain) mean() float64  { return j.sum / j.n }
func (j *jain) index() float64 { return j.sum * j.sum / (j.n * j.squares) }
