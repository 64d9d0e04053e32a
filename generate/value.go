package generate

import (
	"math"
	"math/rand/v2"

	"schedlab/scenario"
)

// Value is a fixed number or one distribution. It never gives a negative number.
type Value struct {
	Fixed       scenario.Opt[float64] `json:"fixed,omitzero" short:"true" unit:"inherit" doc:"Always this."`
	Uniform     []float64             `json:"uniform,omitempty" unit:"inherit" doc:"The lowest and the highest."`
	Normal      *Moments              `json:"normal,omitempty" unit:"inherit" doc:"A negative draw is drawn again."`
	Exponential *Exponential          `json:"exponential,omitempty" unit:"inherit"`
	LogNormal   *Moments              `json:"lognormal,omitempty" unit:"inherit" doc:"The mean and sd are those of the values, not of their logarithms."`
	Weibull     *Shaped               `json:"weibull,omitempty" unit:"inherit"`
	Pareto      *Shaped               `json:"pareto,omitempty" unit:"inherit" doc:"The scale is the lowest value."`
	Choice      []float64             `json:"choice,omitempty" unit:"inherit" doc:"One of these, all equally likely."`

	Times scenario.Opt[float64] `json:"times,omitzero" doc:"Multiplies each draw; sweep it to scale a whole distribution."`
	Min   float64               `json:"min,omitempty" unit:"inherit" doc:"A lower value is raised to this."`
	Max   scenario.Opt[float64] `json:"max,omitzero" unit:"inherit" doc:"A higher value is lowered to this."`
}

// Moments are a distribution's mean and standard deviation.
type Moments struct {
	Mean float64 `json:"mean" unit:"inherit" rule:"required"`
	SD   float64 `json:"sd" unit:"inherit" rule:"required"`
}

// Exponential is the distribution of that name.
type Exponential struct {
	Mean float64 `json:"mean" short:"true" unit:"inherit" rule:"required"`
}

// Shaped are the parameters of a Weibull or a Pareto distribution.
type Shaped struct {
	Shape float64 `json:"shape" rule:"required,positive" doc:"The lower, the heavier the tail."`
	Scale float64 `json:"scale" unit:"inherit" rule:"required"`
}

// Fixed returns the Value that is always v.
func Fixed(v float64) *Value { return &Value{Fixed: scenario.Some(v)} }

// Uniform returns the Value that is uniform from low to high.
func Uniform(low, high float64) *Value { return &Value{Uniform: []float64{low, high}} }

// problem says what is wrong with the value, or "".
func (v *Value) problem() string {
	given := 0
	for _, is := range []bool{
		v.Fixed.Given, v.Uniform != nil, v.Normal != nil, v.Exponential != nil,
		v.LogNormal != nil, v.Weibull != nil, v.Pareto != nil, len(v.Choice) > 0,
	} {
		if is {
			given++
		}
	}
	switch {
	case given != 1:
		return "give a number or exactly one of uniform, normal, exponential, lognormal, weibull, pareto and choice"
	case v.Uniform != nil && (len(v.Uniform) != 2 || v.Uniform[0] > v.Uniform[1]):
		return "uniform takes two numbers, the lowest and then the highest"
	case v.Normal != nil && v.Normal.Mean < 0:
		return "the mean of normal must not be negative"
	case v.LogNormal != nil && v.LogNormal.Mean <= 0:
		return "the mean of lognormal must be positive"
	case v.Min > v.Max.Or(v.Min):
		return "min is above max"
	}
	return ""
}

// raw draws from the distribution, before times, min and max.
func (v *Value) raw(rng *rand.Rand, whole bool) float64 {
	switch {
	case v.Uniform != nil && whole: // rounding would halve the chances of the two ends
		low, high := math.Round(v.Uniform[0]), math.Round(v.Uniform[1])
		return low + math.Floor(rng.Float64()*(high-low+1))
	case v.Uniform != nil:
		return v.Uniform[0] + rng.Float64()*(v.Uniform[1]-v.Uniform[0])
	case v.Normal != nil:
		return v.Normal.truncatedNormal(rng)
	case v.Exponential != nil:
		return v.Exponential.Mean * rng.ExpFloat64()
	case v.LogNormal != nil:
		return v.LogNormal.logNormal(rng)
	case v.Weibull != nil:
		return v.Weibull.Scale * min(exp(log(rng.ExpFloat64())/v.Weibull.Shape), math.MaxFloat64)
	case v.Pareto != nil:
		return v.Pareto.Scale * min(exp(rng.ExpFloat64()/v.Pareto.Shape), math.MaxFloat64)
	case len(v.Choice) > 0:
		return v.Choice[rng.IntN(len(v.Choice))]
	}
	return v.Fixed.Value
}

func (m *Moments) truncatedNormal(rng *rand.Rand) float64 {
	for {
		if x := m.Mean + m.SD*rng.NormFloat64(); x >= 0 || math.IsNaN(x) {
			return x
		}
	}
}

func (m *Moments) logNormal(rng *rand.Rand) float64 {
	spread := m.SD / m.Mean
	variance := math.Log1p(spread * spread)
	return m.Mean * exp(math.Sqrt(variance)*rng.NormFloat64()-variance/2)
}

// numbers draws n values for a key. It gives nil if the key was left out or is wrong.
func (d *draft) numbers(key string, v *Value, n int) scenario.Column[float64] {
	return d.draw(key, v, n, false)
}

// counts is numbers for a key that takes whole numbers, from least up.
func (d *draft) counts(key string, v *Value, n, least int) scenario.Column[int32] {
	drawn := d.draw(key, v, n, true)
	if drawn == nil {
		return nil
	}
	counts := make([]int32, n)
	for i, x := range drawn {
		counts[i] = int32(max(float64(least), min(math.Round(x), math.MaxInt32)))
	}
	return counts
}

func (d *draft) draw(key string, v *Value, n int, whole bool) []float64 {
	if v == nil {
		return nil
	}
	if problem := v.problem(); problem != "" {
		d.fail(key, "%s", problem)
		return nil
	}
	rng, drawn := d.stream(key), make([]float64, n)
	times, lowest, highest := v.Times.Or(1), max(v.Min, 0), v.Max.Or(scenario.MaxValue)
	for i := range drawn {
		drawn[i] = max(lowest, min(times*v.raw(rng, whole), highest))
	}
	return drawn
}
