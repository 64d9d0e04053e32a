package broker

import (
	"cmp"
	"slices"
	"sort"
)

// Profile is a count of free cores over time, on which to plan. Taking cores
// from it changes nothing but the Profile.
type Profile struct {
	times []float64 // ascending
	free  []int     // from each time to the next

	// misses holds what Earliest found for each count of cores, by ascending seconds
	// and start. Until cores are given back, no job as long starts sooner.
	misses map[int][]miss
}

type miss struct {
	seconds, start float64
}

// NewProfile returns the profile, from a time on, of cores that are free except
// for the given jobs.
func NewProfile(cores int, from float64, jobs ...Job) *Profile {
	type change struct {
		at    float64
		cores int
	}
	changes := make([]change, 0, 2*len(jobs))
	for _, j := range jobs {
		if j.End <= max(j.Start, from) {
			continue
		}
		if changes = append(changes, change{j.End, j.Cores}); j.Start <= from {
			cores -= j.Cores
		} else {
			changes = append(changes, change{j.Start, -j.Cores})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	p := &Profile{times: append(make([]float64, 0, len(changes)+1), from), free: append(make([]int, 0, len(changes)+1), cores)}
	for i, c := range changes {
		if cores += c.cores; i+1 == len(changes) || changes[i+1].at > c.at {
			p.times, p.free = append(p.times, c.at), append(p.free, cores)
		}
	}
	return p
}

// step returns the position of the step that holds a time.
func (p *Profile) step(at float64) int {
	return max(sort.Search(len(p.times), func(i int) bool { return p.times[i] > at })-1, 0)
}

// Free returns how many cores are free at a time.
func (p *Profile) Free(at float64) int { return p.free[p.step(at)] }

// Earliest returns the first time, not before from, at which that many cores are
// free and stay so for that many seconds. It is +Inf if there is none.
func (p *Profile) Earliest(cores int, seconds, from float64) float64 {
	const short = 32 // steps, for which remembering does not pay
	if from > p.times[0] || len(p.times) < short {
		return p.earliestUntil(cores, seconds, from, never)
	}
	misses := p.misses[cores]
	longer := sort.Search(len(misses), func(i int) bool { return misses[i].seconds > seconds })
	if longer > 0 {
		from = misses[longer-1].start
	}
	start := p.earliestUntil(cores, seconds, from, never)
	if start > from {
		outdone := longer
		for outdone < len(misses) && misses[outdone].start <= start {
			outdone++
		}
		if longer > 0 && misses[longer-1].seconds == seconds {
			longer--
		}
		if p.misses == nil {
			p.misses = map[int][]miss{}
		}
		p.misses[cores] = slices.Replace(misses, longer, outdone, miss{seconds, start})
	}
	return start
}

// earliestUntil is Earliest for a job that is sure of its cores from a time on,
// which is thus the latest answer.
func (p *Profile) earliestUntil(cores int, seconds, from, sure float64) float64 {
	start := max(from, p.times[0])
	for i := p.step(start); i+1 < len(p.times) && start < sure; i++ {
		switch next := p.times[i+1]; {
		case p.free[i] < cores:
			start = next
		case next >= start+seconds || next >= sure:
			return start
		}
	}
	if p.free[len(p.free)-1] < cores {
		return sure
	}
	return min(start, sure)
}

// forget drops what lies before a time.
func (p *Profile) forget(before float64) {
	if p.times[0] < before {
		i := p.step(before)
		p.times, p.free = p.times[i:], p.free[i:]
		p.times[0] = before
	}
}

// Take marks cores as busy from start to end. A negative count gives them back.
func (p *Profile) Take(cores int, start, end float64) {
	if start = max(start, p.times[0]); end <= start {
		return
	}
	if cores < 0 {
		p.misses = nil
	}
	first, last := p.split(start), p.split(end)
	steps := p.free[first:last]
	for i := range steps {
		steps[i] -= cores
	}
	p.join(last)
	p.join(first)
}

// split makes a step begin at a time, and returns its position.
func (p *Profile) split(at float64) int {
	i := p.step(at)
	if p.times[i] == at {
		return i
	}
	p.times = slices.Insert(p.times, i+1, at)
	p.free = slices.Insert(p.free, i+1, p.free[i])
	return i + 1
}

// join removes step i if it is no different from the one before.
func (p *Profile) join(i int) {
	if i > 0 && p.free[i] == p.free[i-1] {
		p.times = slices.Delete(p.times, i, i+1)
		p.free = slices.Delete(p.free, i, i+1)
	}
}
