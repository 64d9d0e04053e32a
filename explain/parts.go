package explain

import "schedlab/units"

// part is what a stretch of a task's time was spent on.
type part uint8

const (
	unsubmitted part = iota
	parents
	broker
	asking
	refused
	forwarding
	input
	booting
	down
	reserved
	queue
	setup
	execution
	sharing
	lost
	output
	partCount
)

// Part names what time was spent on.
type Part struct {
	Part  string `json:"part" doc:"One of the keys in docs/explaining.md, such as queue."`
	Label string `json:"label" doc:"The same, in words."`
}

var parts = [partCount]Part{
	unsubmitted: {"unsubmitted", "not yet submitted"},
	parents:     {"parents", "waiting for parents"},
	broker:      {"broker", "held by the broker"},
	asking:      {"replies", "waiting for replies"},
	refused:     {"refused", "turned away"},
	forwarding:  {"forwarding", "being forwarded"},
	input:       {"input", "network, inbound"},
	booting:     {"booting", "instance booting"},
	down:        {"down", "resource down"},
	reserved:    {"reserved", "before its reserved time"},
	queue:       {"queue", "in the queue"},
	setup:       {"setup", "loading or resuming"},
	execution:   {"execution", "execution"},
	sharing:     {"sharing", "slowed by sharing cores"},
	lost:        {"lost", "work that was lost"},
	output:      {"output", "network, outbound"},
}

// segment is a stretch of one task's time. Its resource may be -1.
type segment struct {
	from, to       float64
	task, resource int32
	part           part
}

// Stretch is a time that a task spent on one thing.
type Stretch struct {
	Part
	Task     string  `json:"task"`
	Resource string  `json:"resource,omitempty"`
	From     float64 `json:"from"`
	To       float64 `json:"to"`
}

// Total is all the time that was spent on one thing.
type Total struct {
	Part
	Seconds float64 `json:"seconds"`
	Share   float64 `json:"share" doc:"Of all the totals beside it, from 0 to 1."`
}

func (r *Run) stretches(segments []segment) []Stretch {
	stretches := make([]Stretch, len(segments))
	for i, s := range segments {
		if s.part == broker || s.part == asking { // it is not there yet
			s.resource = -1
		}
		stretches[i] = Stretch{parts[s.part], r.taskName(int(s.task)), r.resourceName(int(s.resource)), s.from, s.to}
	}
	return stretches
}

func secondsByPart(segments []segment) (seconds [partCount]float64) {
	for _, s := range segments {
		seconds[s.part] += s.to - s.from
	}
	return seconds
}

// totals sums up segments that follow one another.
func totals(segments []segment) []Total {
	list := []Total{}
	for p, seconds := range secondsByPart(segments) {
		if seconds > 0 {
			list = append(list, Total{parts[p], seconds, seconds / (segments[len(segments)-1].to - segments[0].from)})
		}
	}
	return list
}

// largest returns the greatest of some totals, of which there is at least one.
func largest(totals []Total) Total {
	best := totals[0]
	for _, t := range totals {
		if t.Seconds > best.Seconds {
			best = t
		}
	}
	return best
}

// inSeconds words a time or a duration.
func inSeconds(v float64) string { return units.Round(v) + " s" }
