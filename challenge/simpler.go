package challenge

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// move yields scenarios that differ from one in some way.
type move func(draft) iter.Seq[draft]

// roughness orders scenarios by tasks, then resources, then edges and numbers.
func (s *space) roughness(d draft) float64 {
	sum := 1e7*float64(len(d.tasks)) + 1e5*float64(len(d.resources))
	for _, k := range s.varied {
		for _, r := range d.rows(k) {
			if k == after {
				sum += float64(bits.OnesCount64(r.parents))
			} else {
				sum += s.keys[k].roughness(r.values[k])
			}
		}
	}
	return sum
}

// smaller yields a scenario without each of its tasks and resources in turn.
func (d draft) smaller() iter.Seq[draft] {
	return func(yield func(draft) bool) {
		for i := range d.tasks {
			if len(d.tasks) > 1 && !yield(d.withoutTask(i)) {
				return
			}
		}
		for i := range d.resources {
			if len(d.resources) > 1 && !yield(d.withoutResource(i)) {
				return
			}
		}
	}
}

// simplifications lists the moves that may make a scenario simpler, the boldest first.
func (s *space) simplifications() []move {
	return []move{s.levelled, draft.smaller, s.merged, s.rescaled, draft.unlinked, s.rounded}
}

// merged yields the scenario with two tasks made one.
func (s *space) merged(d draft) iter.Seq[draft] {
	return func(yield func(draft) bool) {
		key := &s.keys[length]
		for gone := range d.tasks {
			for i := range gone {
				next := d.withoutTask(gone)
				next.tasks[i].values[length] = key.snap(d.tasks[i].values[length]+d.tasks[gone].values[length], key.step())
				if !yield(next) {
					return
				}
			}
		}
	}
}

// mapped returns a scenario in which a key's values have been changed by a function.
func (d draft) mapped(k key, change func(float64) float64) draft {
	d = d.clone()
	rows := d.rows(k)
	for i := range rows {
		rows[i].values[k] = change(rows[i].values[k])
	}
	return d
}

// levelled yields the scenario with all its values plain, and then those of each
// key. The first saves many runs of an algorithm that fails slowly.
func (s *space) levelled(d draft) iter.Seq[draft] {
	level := func(keys ...key) draft {
		next := d.clone()
		for _, k := range keys {
			for i := range next.rows(k) {
				r := &next.rows(k)[i]
				if r.values[k] = s.keys[k].plain; k == after {
					r.parents = 0
				}
			}
		}
		return next
	}
	return func(yield func(draft) bool) {
		if !yield(level(s.varied...)) {
			return
		}
		for _, k := range s.varied {
			if !yield(level(k)) {
				return
			}
		}
	}
}

// rescaled yields the scenario with a key's values in the ratios of small whole
// numbers. Lengths take the other times with them.
func (s *space) rescaled(d draft) iter.Seq[draft] {
	const largest = 12
	return func(yield func(draft) bool) {
		for _, k := range s.varied {
			greatest := 0.0
			for _, r := range d.rows(k) {
				greatest = max(greatest, r.values[k])
			}
			unit := max(s.keys[k].step(), math.Pow10(int(math.Log10(max(s.keys[k].low, 1e-20)))))
			for n := 1.0; n <= largest && greatest > 0; n++ {
				if !yield(s.scaled(d, k, n*unit/greatest, unit)) {
					return
				}
			}
		}
	}
}

func (s *space) scaled(d draft, k key, factor, unit float64) draft {
	d = d.mapped(k, func(v float64) float64 { return s.keys[k].snap(v*factor, unit) })
	for _, other := range s.varied {
		if key := &s.keys[other]; k == length && other != length && key.timed {
			d = d.mapped(other, func(v float64) float64 { return key.snap(v*factor, key.step()) })
		}
	}
	return d
}

// unlinked yields the scenario without each of its edges in turn.
func (d draft) unlinked() iter.Seq[draft] {
	return func(yield func(draft) bool) {
		for i, t := range d.tasks {
			for left := t.parents; left != 0; left &= left - 1 {
				next := d.clone()
				next.tasks[i].parents &^= left & -left
				if !yield(next) {
					return
				}
			}
		}
	}
}

// rounded yields the scenario with a value made rounder: wherever it stands, and
// then in each single place.
func (s *space) rounded(d draft) iter.Seq[draft] {
	return func(yield func(draft) bool) {
		for _, k := range s.varied {
			for i, r := range d.rows(k) {
				for _, round := range s.keys[k].rounder(r.values[k]) {
					everywhere := d.mapped(k, func(v float64) float64 {
						if v == r.values[k] {
							return round
						}
						return v
					})
					here := d.clone()
					here.rows(k)[i].values[k] = round
					if !yield(everywhere) || !slices.Equal(here.rows(k), everywhere.rows(k)) && !yield(here) {
						return
					}
				}
			}
		}
	}
}

// rounder returns values to try in place of one.
func (k *Key) rounder(v float64) []float64 {
	if v == k.plain {
		return nil
	}
	values := []float64{k.plain}
	for step := max(k.step(), math.Pow10(int(math.Floor(math.Log10(max(v, k.step())))))); step >= k.step()/2; step /= 10 {
		values = append(values, k.snap(v/2, step), k.snap(v-step*0.6, step), k.snap(v, step), k.snap(v+step*0.5, step))
	}
	return slices.Compact(values)
}
