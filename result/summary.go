package result

import (
	"math"

	"schedlab/scenario"
)

// Summary is the headline figures of a run. Means are over done tasks.
type Summary struct {
	Done                int     `json:"done" doc:"Tasks whose output came back."`
	Rejected            int     `json:"rejected" doc:"Tasks that a broker turned down for good."`
	Failed              int     `json:"failed" doc:"Tasks that could not run."`
	Makespan            float64 `json:"makespan" unit:"time" doc:"From the first release to the last return."`
	Cost                float64 `json:"cost" doc:"Core-seconds held or leased, times their prices."`
	MeanWait            float64 `json:"mean_wait" unit:"time" doc:"From release to start."`
	MeanBoundedSlowdown float64 `json:"mean_bounded_slowdown" doc:"Time from release to end, over the run time or 10 s if that is longer."`
	Utilisation         float64 `json:"utilisation" doc:"The share of all cores that was busy, over the makespan."`
	LowerBound          float64 `json:"lower_bound" unit:"time" doc:"No schedule of the done tasks has a shorter makespan."`
	LostWork            float64 `json:"lost_work" doc:"Core-seconds of work that had to be done again."`
	Late                int     `json:"late" doc:"Tasks that came back after their deadline."`
	Tardiness           float64 `json:"tardiness" unit:"time" doc:"By how much the late tasks were late, in all."`
	SuccessShare        float64 `json:"success_share" doc:"The share of tasks that were done within every deadline and budget on them."`
	Energy              float64 `json:"energy" unit:"energy" doc:"Drawn over the makespan by every core that was up."`
}

// SlowdownFloor is the run time, in seconds, below which a task's slowdown is
// measured as if it had run that long.
const SlowdownFloor = 10

// Wait is the time from the task's release to its start.
func (t *Task) Wait() float64 { return t.Start - t.Submit }

// BoundedSlowdown is the task's time from release to end, relative to its run time.
func (t *Task) BoundedSlowdown() float64 {
	return max(1, (t.End-t.Submit)/max(t.End-t.Start, SlowdownFloor))
}

// Summarize computes the summary of a result that has passed its audit.
func Summarize(s *scenario.Resolved, r *Result) Summary {
	var sum Summary
	first, last := math.Inf(1), math.Inf(-1)
	end := aside(len(r.Tasks), func() float64 { return soonestEnd(s, r) })
	for i := range r.Tasks {
		t := &r.Tasks[i]
		sum.Cost += t.Cost
		first = min(first, t.Submit)
		switch r.Status[i] {
		case Done:
			sum.Done++
			last = max(last, t.Back)
			sum.MeanWait += t.Wait()
			sum.MeanBoundedSlowdown += t.BoundedSlowdown()
		case Rejected:
			sum.Rejected++
		default:
			sum.Failed++
		}
	}
	for _, a := range r.Attempts {
		sum.LostWork += a.Lost() * float64(s.Application.Tasks.Width(int(a.Task)))
	}
	if len(r.Leases) > 0 {
		sum.Cost = 0
		for _, bill := range Bills(s, r) {
			sum.Cost += bill
		}
	}
	if sum.Done > 0 {
		sum.Makespan = last - first
		sum.MeanWait /= float64(sum.Done)
		sum.MeanBoundedSlowdown /= float64(sum.Done)
		sum.judge(s, r)
		sum.Utilisation, sum.Energy = utilisation(s, r, first, last), energy(s, r, first, last)
		sum.LowerBound = lowerBound(first, end(), sum.Makespan)
	}
	return sum
}

// aside starts a computation on another core, if there are tasks enough for that
// to pay. The function that it returns gives the answer.
func aside(tasks int, compute func() float64) func() float64 {
	const worthwhile = 10_000
	if tasks < worthwhile {
		return compute
	}
	answer := make(chan float64, 1)
	go func() { answer <- compute() }()
	return func() float64 { return <-answer }
}
