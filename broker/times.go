package broker

import "math"

var never = math.Inf(1)

// lastDigits is by how much, relatively, a prediction may differ from the outcome
// through rounding alone.
const lastDigits = 1e-13

// later is max without its care for NaN and -0, which no time here is.
func later(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// noSooner reports whether a task with that much Work is sure to run on a resource
// for more than the given seconds. It spares asking about the slow ones.
func noSooner(work float64, r *Resource, seconds float64) bool {
	return work > seconds*r.Speed*(1+lastDigits)
}
