package experiment

import (
	"cmp"
	"slices"

	"schedlab/experiment/metrics"
	"schedlab/fault"
)

// Question is what to ask of the results. An empty part is the experiment
// file's or, failing that, the default.
type Question struct {
	Metric   string `json:"metric,omitempty" doc:"What to compare; makespan if left out."`
	Baseline string `json:"baseline,omitempty" doc:"The algorithm that the others are compared with; the first if left out."`
	Better   string `json:"better,omitempty" enum:"lower,higher" doc:"Which way wins, for a metric that an algorithm records; lower if left out."`
}

// Ask fills in what a question leaves out.
func (p *Plan) Ask(q Question) Question {
	q.Baseline = cmp.Or(q.Baseline, p.Question.Baseline, p.Algorithms[0])
	if q.Metric = cmp.Or(q.Metric, p.Question.Metric, "makespan"); q.Metric == p.Question.Metric {
		q.Better = cmp.Or(q.Better, p.Question.Better)
	}
	return q
}

// Needs names the columns that an analysis reads. It covers groups too if it is
// given theirs, whose names begin with the metric's and a "[".
func (p *Plan) Needs(q Question) []string {
	metric := p.Ask(q).Metric
	if metric == "makespan" {
		return []string{metrics.Work, metric, "lower_bound"}
	}
	return []string{metrics.Work, metric}
}

// CheckQuestion reports what is wrong with a question whatever the results.
func (p *Plan) CheckQuestion(q Question) error {
	if q = p.Ask(q); !slices.Contains(p.Algorithms, q.Baseline) {
		return fault.At(fault.Place{Key: "baseline"}, "%s", fault.Unknown("algorithm", q.Baseline, p.Algorithms))
	}
	if !slices.Contains([]string{"", "lower", "higher"}, q.Better) {
		return fault.At(fault.Place{Key: "better"}, "%q is neither lower nor higher", q.Better)
	}
	return nil
}
