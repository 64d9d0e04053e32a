package stats

import (
	"fmt"
	"math"
	"testing"
)

// The figures in this file are those of R 4.2.2: wilcox.test, t.test, quantile,
// p.adjust and friedman.test.

// sequence is ((1:n) * 37) %% modulus - shift.
func sequence(n, modulus int, shift float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64((i+1)*37%modulus) - shift
	}
	return values
}

func agree(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	for i, v := range want {
		near(t, fmt.Sprintf("%s, figure %d", what, i+1), got[i], v, 1e-10*math.Abs(v))
	}
}

func TestWilcoxonAgreesWithR(t *testing.T) {
	for _, c := range []struct {
		what        string
		differences []float64
		p           float64
	}{
		{"exact", sequence(40, 101, 37.75), 0.00665787360231},
		{"the largest exact", sequence(50, 101, 39.75), 0.0201206436346},
		{"the smallest approximate", sequence(51, 101, 39.75), 0.0149985258258},
		{"ties and zeros", sequence(200, 11, 4), 1.89681279233e-05},
		{"far in the tail", sequence(3000, 101, 30), 1.47579260677e-200},
	} {
		agree(t, c.what, []float64{Wilcoxon(c.differences).P}, c.p)
	}
}

func TestIntervalsAndQuantilesAgreeWithR(t *testing.T) {
	for n, want := range map[int][]float64{
		2:    {-217.564787619, 252.564787619, 26.1629509039, 8.25, 17.5, 34.15},
		3:    {-77.4818734663, 82.148540133, 32.1299444963, -14.5, -1, 32.3},
		30:   {2.61601444395, 24.7173188894, 29.5941901723, -11, 13.5, 57.65},
		1000: {10.2347572338, 13.8532427662, 29.1556189115, -13, 12, 57.05},
	} {
		values := sequence(n, 101, 38)
		s := Describe(values)
		agree(t, fmt.Sprint(n, " values"), []float64{s.Low, s.High, s.SD, s.Q1, s.Median, Quantile(values, 0.95)}, want...)
	}
}

func TestHolmAgreesWithR(t *testing.T) {
	agree(t, "p", Holm([]float64{0.04, 0.001, 0.3, 0.011, 0.011, 0.012, 0.6, 0}), 0.12, 0.007, 0.6, 0.066, 0.066, 0.066, 0.6, 0)
	agree(t, "a capped p", Holm([]float64{0.6, 0.7}), 1, 1)
}

func TestFriedmanAgreesWithR(t *testing.T) {
	treatments := make([][]float64, 5)
	for j := 1; j <= len(treatments); j++ {
		for block := 1; block <= 12; block++ {
			treatments[j-1] = append(treatments[j-1], float64(block*(j*j+2)%7+j/2))
		}
	}
	f := Rank(treatments)
	agree(t, "the test", []float64{f.ChiSquare, f.P}, 13.5545851528, 0.00886110063701)
	agree(t, "the ranks", f.Ranks, 2.20833333333, 2.625, 2.41666666667, 3.70833333333, 4.04166666667)
}
