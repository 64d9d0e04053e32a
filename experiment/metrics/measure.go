package metrics

import (
	"math"

	"schedlab/result"
	"schedlab/scenario"
)

// measure is a metric that is computed from a whole run.
type measure struct {
	Metric
	of func(*scenario.Resolved, *result.Result) float64 // NaN where it does not apply
}

// measures lists them. One more entry here reaches every table, chart and export.
var measures = append([]measure{
	{Metric{Name: "imbalance", EqualWork: true,
		Doc: "The busiest resource's core-seconds per core less the idlest one's, over their mean."}, imbalance},
}, resultMeasures()...)

// resultMeasures are result.Measures, as metrics of experiments.
func resultMeasures() []measure {
	var list []measure
	for _, m := range result.Measures() {
		list = append(list, measure{Metric{Name: m.Name, Unit: m.Unit, Doc: m.Doc, Higher: m.Higher, EqualWork: m.EqualWork}, m.Of})
	}
	return list
}

// Measuring says which tasks the metrics cover.
type Measuring struct {
	Warmup float64  `json:"warmup,omitempty" unit:"time" doc:"Tasks submitted in these first seconds are left out of waits, slowdowns, turnaround and fairness."`
	By     []string `json:"by,omitempty" enum:"user,priority,size,cores,kind" doc:"Also measure each group of tasks on its own."`
}

// Largest bounds a metric, so that sums of squares stay finite.
const Largest = 1e150

// Measure passes each metric of a run to put. A later value replaces an earlier one.
func (m Measuring) Measure(s *scenario.Resolved, r *result.Result, sum *result.Summary, put func(string, float64)) {
	for i, v := range SummaryValues(sum) {
		put(All()[i].Name, v)
	}
	run := newTallying(s, r, m.Warmup)
	whole := run.whole()
	whole.putSteady(put, m.Warmup > 0)
	put("user_fairness", run.userFairness())
	for _, by := range m.By {
		for name, group := range run.groups(by) {
			group.putAll(func(metric string, v float64) { put(metric+"["+by+"="+name+"]", v) })
		}
	}
	for _, m := range measures {
		if v := m.of(s, r); !math.IsNaN(v) {
			put(m.Name, v)
		}
	}
	for _, recorded := range r.Records.Metrics {
		if math.Abs(recorded.Value) <= Largest {
			put(recordedName(recorded.Name), recorded.Value)
		}
	}
	put(Work, WorkOf(r))
}

func imbalance(s *scenario.Resolved, r *result.Result) float64 {
	busiest, idlest, sum, n := 0.0, math.Inf(1), 0.0, 0.0
	for i, busy := range result.Busy(s, r) {
		if cores := s.Testbed.Resources[i].Cores(); cores > 0 {
			busy /= float64(cores)
			busiest, idlest, sum, n = max(busiest, busy), min(idlest, busy), sum+busy, n+1
		}
	}
	if sum == 0 {
		return 0
	}
	return (busiest - idlest) / (sum / n)
}
