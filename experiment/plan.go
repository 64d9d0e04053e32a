// Package experiment runs simulations, one at a time or by the thousand.
// The command line, the web and the workers all call it.
//
// Parse turns Inputs into a Plan, whose runs are numbered. Plan.Run runs any
// range of them anywhere and gives the same Results. Package analysis answers
// a Question from the results that there are so far.
package experiment

import (
	"fmt"
	"strings"

	"schedlab/fault"
)

// The limits of an experiment.
const (
	MaxRuns       = 1_000_000
	MaxPoints     = 100_000
	MaxAlgorithms = 200
)

// Plan is a checked experiment. It is safe for concurrent use.
type Plan struct {
	About
	Inputs      Inputs
	Algorithms  []string // their labels, all different
	Axes        []Axis
	Repetitions int
	Question    Question // the one that the file asks
	Warnings    []string

	size       int
	settings   *settings
	entrants   *entrants
	probations []probation // by algorithm
}

// Axis is a swept key with its values.
type Axis struct {
	Key     string    `json:"key"`
	Labels  []string  `json:"labels"`
	Numbers []float64 `json:"numbers,omitempty"` // nil unless every value is a number
}

// InstanceAxis is the key of the axis that a list of `instances` makes.
const InstanceAxis = "instance"

// Run places one simulation in its experiment. All three count from 0.
type Run struct{ Point, Repetition, Algorithm int }

// Points counts the combinations of swept values: 1 if nothing is swept.
func (p *Plan) Points() int {
	n := 1
	for _, a := range p.Axes {
		n *= len(a.Labels)
	}
	return n
}

// Runs counts the simulations.
func (p *Plan) Runs() int { return p.Repetitions * p.Points() * len(p.Algorithms) }

// Size estimates the memory of the largest run, in tasks.
func (p *Plan) Size() int { return p.size }

// Index returns a run's number. Repetitions are outermost, so more of them only
// append numbers, and a part of an experiment covers all points evenly.
func (p *Plan) Index(r Run) int {
	return (r.Repetition*p.Points()+r.Point)*len(p.Algorithms) + r.Algorithm
}

// Locate is the inverse of Index.
func (p *Plan) Locate(run int) Run {
	instance := run / len(p.Algorithms)
	return Run{instance % p.Points(), instance / p.Points(), run % len(p.Algorithms)}
}

// Point returns a point's position on each axis. The last axis turns fastest.
func (p *Plan) Point(point int) []int {
	at := make([]int, len(p.Axes))
	for i := len(at) - 1; i >= 0; i-- {
		n := len(p.Axes[i].Labels)
		at[i], point = point%n, point/n
	}
	return at
}

// PointLabel words a point, as in "generate.tasks = 20, seed = 3".
func (p *Plan) PointLabel(point int) string {
	var parts []string
	for i, at := range p.Point(point) {
		parts = append(parts, p.Axes[i].Key+" = "+p.Axes[i].Labels[at])
	}
	return strings.Join(parts, ", ")
}

// RunLabel words a run, as in "random at generate.tasks = 20, repetition 3".
func (p *Plan) RunLabel(run int) string {
	place := p.Locate(run)
	label := p.Algorithms[place.Algorithm]
	if len(p.Axes) > 0 {
		label += " at " + p.PointLabel(place.Point)
	}
	return fmt.Sprintf("%s, repetition %d", label, place.Repetition+1)
}

// WithRepetitions returns the same experiment with n repetitions. The runs that
// both have keep their numbers and their results.
func (p *Plan) WithRepetitions(n int) (*Plan, error) {
	if n < 1 {
		return nil, fault.At(fault.Place{Key: "repetitions"}, "must be at least 1, not %d", n)
	}
	if err := checkSize(len(p.Algorithms), float64(p.Points()), n); err != nil {
		return nil, err
	}
	more := *p
	more.Repetitions = n
	return &more, nil
}

// checkSize takes the points as a float, since their number may overflow.
func checkSize(algorithms int, points float64, repetitions int) error {
	switch runs := float64(algorithms) * points * float64(repetitions); {
	case runs > MaxRuns:
		return fault.New(fault.Limit, "%.0f runs (%d algorithms × %.0f points × %d repetitions) are more than the limit of %d",
			runs, algorithms, points, repetitions, MaxRuns)
	case points > MaxPoints:
		return fault.New(fault.Limit, "%.0f points are more than the limit of %d", points, MaxPoints)
	case algorithms > MaxAlgorithms:
		return fault.New(fault.Limit, "%d algorithms are more than the limit of %d", algorithms, MaxAlgorithms)
	}
	return nil
}
