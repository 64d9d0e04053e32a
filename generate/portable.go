package generate

import "math"

// math.Exp and math.Log, and so math.Pow, are in assembly whose last bit differs
// between processors. These stand on Expm1 and Log1p, which are plain Go, so that
// a seed draws the same workload everywhere.

func exp(x float64) float64 {
	if x < 0 {
		return 1 / (1 + math.Expm1(-x))
	}
	return 1 + math.Expm1(x)
}

func log(x float64) float64 {
	fraction, power := math.Frexp(x)
	return math.Log1p(fraction-1) + float64(power)*math.Ln2
}
