package explain

import (
	"cmp"
	"fmt"
	"math"

	"schedlab/experiment/metrics"
	"schedlab/result"
	"schedlab/units"
)

// maxMovers bounds each list of tasks that fared differently.
const maxMovers = 5

// Diff compares two runs of one scenario, A and B.
type Diff struct {
	Text      string    `json:"text" doc:"Where they part, in words."`
	Names     [2]string `json:"names" doc:"Of A's algorithm and of B's, like each pair here."`
	Decisions [2]int    `json:"decisions" doc:"How many each made."`
	Parting   int       `json:"parting" doc:"The number of the first decision that differs; 0 if none does."`
	Steps     []Step    `json:"steps" doc:"Some decisions, side by side."`
	Figures   []Figure  `json:"figures" doc:"Those of the summary that differ."`

	Sooner Movers `json:"sooner" doc:"The tasks that are back sooner under B."`
	Later  Movers `json:"later" doc:"The tasks that are back later under B."`
	Fates  Movers `json:"fates" doc:"The tasks that end in another way, such as done and rejected."`
}

// Figure is one of the summary's, in both runs.
type Figure struct {
	metrics.Metric
	Values [2]float64 `json:"values"`
}

// Movers is some tasks that fared differently.
type Movers struct {
	Count int     `json:"count"`
	Most  []Mover `json:"most" doc:"Those with the greatest change."`
}

// Mover is how one task fared in both runs.
type Mover struct {
	Task   string     `json:"task"`
	Where  [2]string  `json:"where" doc:"Its resource or, if it was not done, its status."`
	Back   [2]float64 `json:"back"`
	Change float64    `json:"change" doc:"B's back, less A's."`
	Mostly Part       `json:"mostly" doc:"The part of its time that changed most in that direction."`
}

// Step is the decision with one number in both runs.
type Step struct {
	Number int       `json:"number"`
	A      *Decision `json:"a,omitempty" doc:"Left out if A made fewer."`
	B      *Decision `json:"b,omitempty"`
	Same   bool      `json:"same"`
}

// Pair is two runs of the same scenario.
type Pair struct{ A, B *Run }

// Diff says where the runs part, and who gains and loses by it. It has no Steps.
func (p Pair) Diff() *Diff {
	d := &Diff{Names: [2]string{p.A.Name, p.B.Name}, Decisions: [2]int{p.A.Decisions(), p.B.Decisions()}, Figures: []Figure{}}
	if p.A.Name == p.B.Name {
		d.Names = [2]string{p.A.Name + " (A)", p.B.Name + " (B)"}
	}
	for number := 1; d.Parting == 0 && number <= max(d.Decisions[0], d.Decisions[1]); number++ {
		if !p.agree(number) {
			d.Parting = number
		}
	}
	a, b := metrics.SummaryValues(&p.A.Summary), metrics.SummaryValues(&p.B.Summary)
	for i, metric := range metrics.OfSummary() {
		if differ(a[i], b[i]) {
			d.Figures = append(d.Figures, Figure{metric, [2]float64{a[i], b[i]}})
		}
	}
	var sooner, later, fates []int
	for i := range p.A.Result.Tasks {
		switch backA, backB := p.A.Result.Tasks[i].Back, p.B.Result.Tasks[i].Back; {
		case p.A.Result.Status[i] != p.B.Result.Status[i]:
			fates = append(fates, i)
		case p.A.Result.Status[i] != result.Done || !differ(backA, backB):
		case backB < backA:
			sooner = append(sooner, i)
		default:
			later = append(later, i)
		}
	}
	d.Sooner, d.Later, d.Fates = p.movers(sooner), p.movers(later), p.movers(fates)
	d.Text = p.sentence(d)
	return d
}

func differ(a, b float64) bool { return math.Abs(a-b) > rounding*max(math.Abs(a), math.Abs(b)) }

// agree reports whether both runs have a decision with a number, and it is the same.
func (p Pair) agree(number int) bool {
	if number > p.A.Decisions() || number > p.B.Decisions() {
		return false
	}
	a, b := p.A.events[p.A.decisions[number-1]], p.B.events[p.B.decisions[number-1]]
	if a.Verb == result.Forward { // its Detail is a position in a list of its own run
		a.Detail = b.Detail
	}
	if !differ(a.Time, b.Time) && !differ(a.At, b.At) {
		a.Time, a.At = b.Time, b.At
	}
	return a == b
}

// WithSteps returns a copy of the pair's Diff with at most so many decisions of both
// runs, from a number on or, if that is 0, from where they part.
func (p Pair) WithSteps(diff *Diff, from, count int) *Diff {
	d := *diff
	d.Steps = []Step{}
	for number := cmp.Or(from, d.Parting, 1); len(d.Steps) < count && number <= max(d.Decisions[0], d.Decisions[1]); number++ {
		d.Steps = append(d.Steps, Step{number, p.A.decision(number), p.B.decision(number), p.agree(number)})
	}
	return &d
}

func (p Pair) sentence(d *Diff) string {
	moved := d.Sooner.Count+d.Later.Count+d.Fates.Count > 0
	switch {
	case d.Parting == 0 && moved:
		return "They make the same decisions, but other things that they do, such as queries and caps, change the times."
	case d.Parting == 0:
		return fmt.Sprintf("They never part: both make the same %s.", units.Plural(d.Decisions[0], "decision"))
	}
	wording := func(name string, d *Decision) string {
		if d == nil {
			return name + " has no more to make"
		}
		return fmt.Sprintf("at %s %s decides to %s", inSeconds(d.Time), name, d.Text)
	}
	text := fmt.Sprintf("They part at decision %d: %s, and %s.",
		d.Parting, wording(d.Names[0], p.A.decision(d.Parting)), wording(d.Names[1], p.B.decision(d.Parting)))
	if !moved {
		text += " Yet every task is back at the same time."
	}
	return text
}

func (p Pair) change(task int) float64 {
	return p.B.Result.Tasks[task].Back - p.A.Result.Tasks[task].Back
}

func (p Pair) movers(tasks []int) Movers {
	m := Movers{Count: len(tasks), Most: []Mover{}}
	for _, task := range greatest(tasks, maxMovers, func(i int) float64 { return math.Abs(p.change(i)) }) {
		m.Most = append(m.Most, p.mover(task))
	}
	return m
}

func (p Pair) mover(task int) Mover {
	m := Mover{Task: p.A.taskName(task), Change: p.change(task)}
	var seconds [2][partCount]float64
	for side, r := range [...]*Run{p.A, p.B} {
		row := &r.Result.Tasks[task]
		m.Where[side] = cmp.Or(r.resourceName(int(row.Resource)), r.Result.Status[task].String())
		m.Back[side], seconds[side] = row.Back, secondsByPart(r.story(task))
	}
	most := 0.0
	for part := range partCount {
		if change := math.Copysign(1, m.Change) * (seconds[1][part] - seconds[0][part]); change > most {
			m.Mostly, most = parts[part], change
		}
	}
	return m
}
