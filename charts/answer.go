package charts

import (
	"slices"
	"sync"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
)

// counterpart returns the question that is charted against another: cost
// against makespan, and the reverse.
func counterpart(p *experiment.Plan, q experiment.Question) (other experiment.Question, exists bool) {
	for metric, opposite := range map[string]string{"makespan": "cost", "cost": "makespan"} {
		if slices.Contains(p.Needs(q), metric) {
			return experiment.Question{Metric: opposite}, true
		}
	}
	return other, false
}

// Needs names the columns of results that Answer reads.
func Needs(p *experiment.Plan, q experiment.Question) []string {
	if other, exists := counterpart(p, q); exists {
		return append(p.Needs(q), other.Metric)
	}
	return p.Needs(q)
}

// Answer analyses results and draws all that suits the question.
func Answer(p *experiment.Plan, r *experiment.Results, q experiment.Question) (*analysis.Analysis, []Figure, error) {
	var opposite *analysis.Analysis
	var analysing sync.WaitGroup
	if other, exists := counterpart(p, q); exists {
		analysing.Go(func() { opposite, _ = analysis.Of(p, r, other) }) // It fails only if the question below does.
	}
	a, err := analysis.Of(p, r, q)
	if analysing.Wait(); err != nil {
		return nil, nil, err
	}
	figures := Of(a)
	switch {
	case opposite == nil:
	case a.Metric.Name == "makespan":
		figures = append(figures, tradeOff(a, opposite)...)
	default:
		figures = append(figures, tradeOff(opposite, a)...)
	}
	return a, figures, nil
}
