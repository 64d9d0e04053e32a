package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// extraSleep is the paired differences in Student's "The Probable Error of a
// Mean". They have a zero and a tie.
func extraSleep() []float64 { return []float64{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4} }

func TestIntervalOfStudentsSleepData(t *testing.T) {
	s := Describe(extraSleep())
	near(t, "mean", s.Mean, 1.58, 1e-12)
	near(t, "low", s.Low, 0.7001142, 1e-7) // as R's t.test prints them
	near(t, "high", s.High, 2.4598858, 1e-7)
	near(t, "first quartile", s.Q1, 1.05, 1e-12)
	near(t, "median", s.Median, 1.3, 1e-12)
	near(t, "third quartile", s.Q3, 1.7, 1e-12)
	near(t, "t for half a million values", critical(500_000), 1.95997, 1e-5)
}

func TestWilcoxonOnHollanderAndWolfesDepressionScores(t *testing.T) {
	before := []float64{1.83, 0.50, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.30}
	after := []float64{0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.06, 3.14, 1.29}
	for i := range before {
		before[i] -= after[i]
	}
	w := Wilcoxon(before)
	near(t, "V", w.Plus, 40, 0)
	near(t, "p", w.P, 2*0.01953, 1e-5) // R's manual gives it one-sided
	near(t, "effect", w.Effect(), 35.0/45, 1e-12)
}

func TestWilcoxonWithAZeroAndATie(t *testing.T) {
	w := Wilcoxon(extraSleep())
	if w.N != 9 || w.Plus != 45 || w.P != 2.0/512 {
		t.Errorf("got %+v, want 9 positive differences and p = 2/512", w)
	}
	ranks := []float64{1, 2, 3, 4.5, 4.5, 6, 7, 8, 9}
	near(t, "approximate p", 2*normalTail(ranks, 0), 0.009091, 1e-6) // as R's wilcox.test prints it
}

// flipSigns is the definition of the exact p-value, ranks and all.
func flipSigns(differences []float64) float64 {
	differences = slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	ranks, observed := make([]float64, len(differences)), 0.0
	for i, d := range differences {
		ranks[i] = 0.5
		for _, other := range differences {
			if math.Abs(other) < math.Abs(d) {
				ranks[i]++
			} else if math.Abs(other) == math.Abs(d) {
				ranks[i] += 0.5
			}
		}
		observed += math.Copysign(ranks[i], d)
	}
	extreme := 0
	for signs := range 1 << len(ranks) {
		sum := 0.0
		for i, rank := range ranks {
			sum += rank * float64(signs>>i&1*2-1)
		}
		if math.Abs(sum) >= math.Abs(observed) {
			extreme++
		}
	}
	return math.Ldexp(float64(extreme), -len(ranks))
}

func TestWilcoxonAgreesWithFlippingEverySign(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		differences := make([]float64, rng.IntN(12))
		for i := range differences {
			differences[i] = float64(rng.IntN(11) - 4)
		}
		near(t, "p", Wilcoxon(differences).P, flipSigns(differences), 1e-12)
	}
}

func TestErrorRatesUnderChanceAlone(t *testing.T) {
	const trials = 3000
	rng := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{20, 120} { // exact, and approximate
		findings, misses := 0.0, 0.0
		for range trials {
			values := make([]float64, n)
			for i := range values {
				values[i] = rng.NormFloat64()
			}
			if Wilcoxon(values).P < Alpha {
				findings++
			}
			if e := Estimate(values); e.Low > 0 || e.High < 0 {
				misses++
			}
		}
		near(t, "false findings", findings/trials, Alpha, 0.015)
		near(t, "intervals that miss", misses/trials, Alpha, 0.015)
	}
}

func TestFriedmanOnHollanderAndWolfesRoundingTimes(t *testing.T) {
	f := Rank([][]float64{
		{5.40, 5.85, 5.20, 5.55, 5.90, 5.45, 5.40, 5.45, 5.25, 5.85, 5.25, 5.65, 5.60, 5.05, 5.50, 5.45, 5.55, 5.45, 5.50, 5.65, 5.70, 6.30},
		{5.50, 5.70, 5.60, 5.50, 5.85, 5.55, 5.40, 5.50, 5.15, 5.80, 5.20, 5.55, 5.35, 5.00, 5.50, 5.55, 5.55, 5.50, 5.45, 5.60, 5.65, 6.30},
		{5.55, 5.75, 5.50, 5.40, 5.70, 5.60, 5.35, 5.35, 5.00, 5.70, 5.10, 5.45, 5.45, 4.95, 5.40, 5.50, 5.35, 5.55, 5.25, 5.40, 5.55, 6.25},
	})
	near(t, "chi-square", f.ChiSquare, 11.143, 1e-3) // with four ties, as R's friedman.test prints them
	near(t, "p", f.P, 0.003805, 1e-6)
	for j, sum := range []float64{53, 47, 32} {
		near(t, "rank", f.Ranks[j], sum/22, 1e-12)
	}
}

func TestEqualAndTinySamples(t *testing.T) {
	for _, n := range []int{0, 1, 2, 100} {
		same := slices.Repeat([]float64{0.1}, n)
		if s := Describe(same); s.SD != 0 || s.Low != s.Mean || s.High != s.Mean || s.Median != s.Mean {
			t.Errorf("%d equal values give %+v", n, s)
		}
		if w := Wilcoxon(make([]float64, n)); w.P != 1 || w.Effect() != 0 {
			t.Errorf("%d zeros give %+v", n, w)
		}
		if f := Rank([][]float64{same, same}); f.P != 1 || f.Ranks[0] != f.Ranks[1] {
			t.Errorf("%d tied blocks give %+v", n, f)
		}
	}
}
