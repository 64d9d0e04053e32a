package analysis

import (
	"cmp"
	"slices"
)

// Crossing is a place on a numeric axis where the winner changes.
type Crossing struct {
	Axis  int     `json:"axis"`
	At    float64 `json:"at"`    // where the two means meet, by linear interpolation
	Below int     `json:"below"` // the algorithm that wins at lower values
	Above int     `json:"above"`
	Point int     `json:"point"` // the last point before it, which gives its place on the other axes
}

// MainAxis returns the axis along which curves are read: the numeric one with
// the most values, or -1 if none is numeric.
func (a *Analysis) MainAxis() int {
	main := -1
	for i, axis := range a.Axes {
		if axis.Numbers != nil && (main < 0 || len(axis.Numbers) > len(a.Axes[main].Numbers)) {
			main = i
		}
	}
	return main
}

// findCrossings follows each curve along the main axis. Means that swap places
// by chance are no crossing: each side must have a point with a sure winner.
func (x *analyser) findCrossings() {
	axis := x.MainAxis()
	if axis < 0 {
		return
	}
	numbers, stride := x.Axes[axis].Numbers, 1
	for _, faster := range x.Axes[axis+1:] {
		stride *= len(faster.Labels)
	}
	for start := range x.Points {
		if x.Points[start].At[axis] != 0 {
			continue
		}
		curve := make([]int, len(numbers))
		for i := range curve {
			curve[i] = start + i*stride
		}
		slices.SortStableFunc(curve, func(a, b int) int { return cmp.Compare(x.along(axis, a), x.along(axis, b)) })
		decided := -1
		for i, point := range curve {
			winner := x.Points[point].Winner
			if winner < 0 {
				continue
			}
			if decided >= 0 && winner != x.Points[curve[decided]].Winner {
				x.Crossings = append(x.Crossings, x.cross(axis, curve[decided:i+1]))
			}
			decided = i
		}
	}
}

func (x *analyser) along(axis, point int) float64 {
	return x.Axes[axis].Numbers[x.Points[point].At[axis]]
}

// cross finds where the winner of the first point falls behind that of the last.
func (x *analyser) cross(axis int, points []int) Crossing {
	last := points[len(points)-1]
	c := Crossing{axis, x.along(axis, last), x.Points[points[0]].Winner, x.Points[last].Winner, points[0]}
	wasAhead := 0.0
	for _, point := range points {
		below, above := &x.Points[point].Cells[c.Below], &x.Points[point].Cells[c.Above]
		if below.N == 0 || above.N == 0 {
			continue
		}
		ahead := x.Metric.Gain(below.Mean - above.Mean)
		if ahead <= 0 && wasAhead > 0 {
			from := x.along(axis, c.Point)
			c.At = from + (x.along(axis, point)-from)*wasAhead/(wasAhead-ahead)
			break
		}
		c.Point, wasAhead = point, ahead
	}
	return c
}
