package simengine

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"schedlab/result"
	"schedlab/scenario"
)

// needs is what a task asks of the machines that it runs on.
type needs struct {
	cores  int
	memory float64 // for each core
	labels []string
}

func (e *engine) needs(i int) needs {
	return needs{e.specs.Width(i), e.specs.Memory.At(i), e.specs.Requires.At(i)}
}

func (n needs) particular() bool { return n.memory > 0 || len(n.labels) > 0 }

func (n needs) labelled(m *scenario.Machine) bool {
	return !slices.ContainsFunc(n.labels, func(label string) bool { return !slices.Contains(m.Labels, label) })
}

// snug stretches a memory or a disk so that sizes which add up to it on paper fit
// it, as 0.1 and 0.2 fit 0.3. Below 100 TB it adds less than a byte.
const snug = 1 + 1e-14

// room returns on how many cores of one machine the task could run, with some
// of that machine's memory in use.
func (n needs) room(m *scenario.Machine, used float64) int {
	if n.memory == 0 || m.Memory == 0 {
		return m.Cores
	}
	return int(max(0, min(float64(m.Cores), math.Floor((m.Memory*snug-used)/n.memory))))
}

// coreSet is the cores of a space-shared resource.
type coreSet struct {
	idle     int
	words    []uint64 // a bit for each free core
	summary  []uint64 // a bit for each word that is not zero
	spans    []result.Span
	machines []scenario.Machine
	firsts   []int           // the first core of each entry of machines
	used     map[int]holding // memory, by the first core of a single machine
}

type holding struct {
	bytes float64
	cores int
}

func (c *coreSet) init(machines []scenario.Machine, cores int) {
	if cores == 0 {
		return
	}
	words := (cores + 63) / 64
	bitmap := make([]uint64, words+(words+63)/64)
	c.words, c.summary, c.machines = bitmap[:words], bitmap[words:], machines
	c.firsts = make([]int, len(machines))
	for i, m := range machines[:len(machines)-1] {
		c.firsts[i+1] = c.firsts[i] + m.Count*m.Cores
	}
	c.flip(result.Span{Count: int32(cores)})
	c.idle = cores
}

// flip turns free cores busy, or busy ones free.
func (c *coreSet) flip(s result.Span) {
	for at, end := uint(s.First), uint(s.First+s.Count); at < end; {
		w, n := at/64, min(end-at, 64-at%64)
		c.words[w] ^= ^uint64(0) >> (64 - n) << (at % 64)
		if c.words[w] == 0 {
			c.summary[w/64] &^= 1 << (w % 64)
		} else {
			c.summary[w/64] |= 1 << (w % 64)
		}
		at += n
	}
}

func (c *coreSet) isFree(core int32) bool { return c.words[core/64]&(1<<(core%64)) != 0 }

// nextFree returns the first free core from a number on, or -1.
func (c *coreSet) nextFree(from int) int {
	w := from / 64
	if w >= len(c.words) {
		return -1
	}
	if rest := c.words[w] >> (from % 64); rest != 0 {
		return from + bits.TrailingZeros64(rest)
	}
	for w++; w < len(c.words); w = (w/64 + 1) * 64 {
		if rest := c.summary[w/64] >> (w % 64); rest != 0 {
			w += bits.TrailingZeros64(rest)
			return w*64 + bits.TrailingZeros64(c.words[w])
		}
	}
	return -1
}

// gather adds up to want free cores, of those from at up to end, to c.spans and
// returns how many it found.
func (c *coreSet) gather(at, end, want int) (found int) {
	for found < want {
		if at = c.nextFree(at); at < 0 || at >= end {
			break
		}
		n := min(bits.TrailingZeros64(^(c.words[at/64] >> (at % 64))), want-found, end-at)
		c.spans = extend(c.spans, at, n)
		at, found = at+n, found+n
	}
	return found
}

// extend adds cores to ascending spans.
func extend(spans []result.Span, first, count int) []result.Span {
	if n := len(spans) - 1; n >= 0 && int(spans[n].First+spans[n].Count) == first {
		spans[n].Count += int32(count)
		return spans
	}
	return append(spans, result.Span{First: int32(first), Count: int32(count)})
}

// pickAny returns the first free cores, of which there must be enough. The slice
// is reused.
func (c *coreSet) pickAny(cores int) []result.Span {
	c.spans = c.spans[:0]
	c.gather(0, math.MaxInt, cores)
	return c.spans
}

// pick is pickAny among the cores that meet a task's needs. It returns nil if
// those are too few.
func (c *coreSet) pick(n needs) []result.Span {
	if !n.particular() {
		return c.pickAny(n.cores)
	}
	c.spans = c.spans[:0]
	for at, want := c.nextFree(0), n.cores; at >= 0; {
		entry, first := c.machineOf(at)
		m := &c.machines[entry]
		end := c.firsts[entry] + m.Count*m.Cores // of the cores that this step rules on
		if n.labelled(m) && n.room(m, 0) > 0 {
			end = first + m.Cores
			if want -= c.gather(at, end, min(want, n.room(m, c.used[first].bytes))); want == 0 {
				return c.spans
			}
		}
		at = c.nextFree(end)
	}
	return nil
}

// pickIfFree is pick where there may be too few free cores of any sort.
func (c *coreSet) pickIfFree(n needs) []result.Span {
	if n.cores > c.idle {
		return nil
	}
	return c.pick(n)
}

// machineOf returns a core's entry of machines, and the first core of its machine.
func (c *coreSet) machineOf(core int) (entry, first int) {
	entry = sort.SearchInts(c.firsts, core+1) - 1
	return entry, core - (core-c.firsts[entry])%c.machines[entry].Cores
}

// eachMachine visits the machines that spans touch, with the count of their cores there.
func (c *coreSet) eachMachine(spans []result.Span, visit func(m *scenario.Machine, first, cores int)) {
	var m *scenario.Machine
	current, cores := -1, 0
	for _, s := range spans {
		for at, end := int(s.First), int(s.First+s.Count); at < end; {
			entry, first := c.machineOf(at)
			if first != current && cores > 0 {
				visit(m, current, cores)
				cores = 0
			}
			m, current = &c.machines[entry], first
			n := min(end, first+m.Cores) - at
			at, cores = at+n, cores+n
		}
	}
	visit(m, current, cores)
}

// suits reports whether chosen cores meet a task's needs: with the memory that
// is in use now, or on idle machines.
func (c *coreSet) suits(spans []result.Span, n needs, now bool) bool {
	ok := true
	if n.particular() {
		c.eachMachine(spans, func(m *scenario.Machine, first, cores int) {
			used := 0.0
			if now {
				used = c.used[first].bytes
			}
			ok = ok && n.labelled(m) && n.room(m, used) >= cores
		})
	}
	return ok
}

func (c *coreSet) slowest(spans []result.Span) float64 {
	speed := never
	for _, s := range spans {
		entry, _ := c.machineOf(int(s.First))
		for ; entry < len(c.firsts) && c.firsts[entry] < int(s.First+s.Count); entry++ {
			speed = min(speed, c.machines[entry].Speed)
		}
	}
	return speed
}

func (c *coreSet) occupy(spans []result.Span, memory float64) { c.change(spans, memory, +1) }
func (c *coreSet) free(spans []result.Span, memory float64)   { c.change(spans, memory, -1) }

func (c *coreSet) change(spans []result.Span, memory float64, sign int) {
	for _, s := range spans {
		c.flip(s)
		c.idle -= sign * int(s.Count)
	}
	if memory == 0 {
		return
	}
	if c.used == nil {
		c.used = map[int]holding{}
	}
	c.eachMachine(spans, func(_ *scenario.Machine, first, cores int) {
		h := c.used[first]
		h.bytes, h.cores = h.bytes+float64(sign*cores)*memory, h.cores+sign*cores
		if c.used[first] = h; h.cores == 0 { // so that rounding does not build up
			delete(c.used, first)
		}
	})
}
