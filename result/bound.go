package result

import (
	"math"

	"schedlab/scenario"
)

// lowerBound returns a makespan that no schedule can beat, from the first release
// and the soonest end.
func lowerBound(first, end, makespan float64) float64 {
	bound := max(0, end-first)
	if bound > makespan && bound-makespan <= 1e-9*end { // a tight bound, but for rounding
		return makespan
	}
	return bound
}

// soonestEnd returns a time before which no schedule has the done tasks back. It is
// the latest of three limits: each task and chain of tasks on the best resource; the
// work of the last so many tasks, spread over all cores; and each user's inputs, one
// after another on their uplink.
func soonestEnd(s *scenario.Resolved, r *Result) float64 {
	best, tasks, users := s.Ideal(), &s.Application.Tasks, s.Application.Users
	contended := s.Testbed.Network == scenario.Shared || s.Testbed.Network == scenario.Queued
	last, work, since := 0.0, 0.0, math.Inf(1)
	raise := func(time float64) {
		if time > last {
			last = time
		}
	}
	for _, back := range best.Chains(func(i int) bool { return r.Status[i] == Done }) {
		raise(back)
	}
	bits := make([]float64, len(users))
	for i := tasks.Len - 1; i >= 0; i-- {
		if r.Status[i] != Done {
			continue
		}
		submitted, least := s.Submitted(i), best.Task(i)
		if work += least.Work; submitted < since {
			since = submitted
		}
		raise(submitted + least.In + least.Seconds + least.Out)
		raise(since + best.Spread(work))
		if contended {
			bits[s.Owner(i)] += 8 * (tasks.Input.At(i) + tasks.Store.At(i))
		}
	}
	for u := range users {
		raise(since + bits[u]/scenario.Limit(users[u].Bandwidth))
	}
	return last
}
