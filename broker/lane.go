package broker

import (
	"slices"
	"sort"
)

// lane is the plan of one core, kept as the times for which it is idle.
type lane struct {
	gaps    []gap     // ascending, and none empty
	longest []float64 // for the first blocks of gaps: no gap in it is longer
	open    float64   // it is idle from here on
	booked  int       // tasks that are not back
	lag     float64   // how long after its planned time its last task was back
}

type gap struct{ from, to float64 }

// after returns the position of the first gap that ends after a time.
func (l *lane) after(at float64) int {
	return sort.Search(len(l.gaps), func(i int) bool { return l.gaps[i].to > at })
}

// fit returns the first time, not before from, at which the core is idle for that long.
func (l *lane) fit(from, seconds float64) float64 {
	if from >= l.open {
		return from
	}
	for i := l.after(from); i < len(l.gaps); i++ {
		if i%gapBlock == 0 && i+gapBlock <= len(l.gaps) && l.longestIn(i/gapBlock) < seconds {
			i += gapBlock - 1
		} else if start := later(from, l.gaps[i].from); start+seconds <= l.gaps[i].to {
			return start
		}
	}
	return l.open
}

// gapBlock is how many gaps fit passes over at a time. Wide tasks leave thousands of short ones.
const gapBlock = 32

func (l *lane) longestIn(block int) float64 {
	for len(l.longest) <= block {
		longest := 0.0
		for _, g := range l.gaps[len(l.longest)*gapBlock:][:gapBlock] {
			longest = later(longest, g.to*(1+lastDigits)-g.from)
		}
		l.longest = append(l.longest, longest)
	}
	return l.longest[block]
}

// take books an idle time, and reports false if it is not idle.
func (l *lane) take(start, end float64) bool {
	at, around := l.after(start), gap{l.open, never}
	if at < len(l.gaps) {
		around = l.gaps[at]
	}
	if start < around.from || end > around.to {
		return false
	}
	l.booked++
	l.longest = l.longest[:min(len(l.longest), at/gapBlock)]
	if at == len(l.gaps) {
		l.open = end
	} else if l.gaps[at].from = end; end == around.to {
		l.gaps = slices.Delete(l.gaps, at, at+1)
	}
	if around.from < start {
		l.gaps = slices.Insert(l.gaps, at, gap{around.from, start})
	}
	return true
}

// give ends a booking, and forgets the gaps that are past.
func (l *lane) give(start, end, now float64) {
	if l.booked--; l.booked == 0 {
		*l = lane{}
		return
	}
	l.gaps, l.longest = l.gaps[l.after(now):], l.longest[:0]
	if end <= max(start, now) {
		return
	}
	first := l.after(start)
	last := first
	if first > 0 && l.gaps[first-1].to == start {
		first--
		start = l.gaps[first].from
	}
	if last < len(l.gaps) && l.gaps[last].from == end {
		end = l.gaps[last].to
		last++
	}
	if end == l.open {
		l.gaps, l.open = l.gaps[:first], start
	} else {
		l.gaps = slices.Replace(l.gaps, first, last, gap{start, end})
	}
}
