package challenge

import (
	"context"
	"errors"
	"math"
	"regexp"
	"strings"
	"sync"
	"time"

	"schedlab/experiment"
	"schedlab/fault"
)

// trial is a scenario, and what the algorithms made of it.
type trial struct {
	draft
	space  *space
	values [2]float64 // of the metric, for A and B
	// gap is the logarithm of how many times worse A is. It is +Inf if the better
	// figure is 0 or an algorithm failed, and -Inf if there is nothing to compare.
	gap float64

	failure error
	culprit int // 0 for A, 1 for B
}

func (t *trial) failed() bool { return t.failure != nil }

// crumb is a gap that rounding explains.
const crumb = 1e-9

// try runs the algorithms on a scenario. Its error ends the search.
func (s *search) try(ctx context.Context, d draft) (*trial, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !s.deadline.IsZero() && time.Now().After(s.deadline) {
		return nil, errHurried
	}
	s.trials++
	s.meter.count()
	t := &trial{draft: d, space: s.space, gap: math.Inf(-1)}
	err := s.compare(ctx, t)
	switch kind := fault.KindOf(err); {
	case err == nil:
		s.ran++
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case kind == fault.Algorithm:
		t.failure, t.gap = err, math.Inf(1)
	case kind != fault.Input:
		return nil, err
	case s.refusal == nil: // the scenario does not suit an algorithm
		s.refusal = err
	}
	return t, nil
}

func (s *search) compare(ctx context.Context, t *trial) error {
	resolved, err := s.space.scenario(t.draft).Resolve()
	if err != nil {
		return err
	}
	var outcomes [2]*experiment.Outcome
	for i, algorithm := range s.algorithms() {
		if outcomes[i], err = experiment.Simulate(ctx, s.runner, resolved, algorithm); err != nil {
			t.culprit = i
			return err
		}
		t.values[i] = outcomes[i].Value(resolved, s.Metric)
	}
	switch {
	case outcomes[1] == nil:
	case s.metric.EqualWork && !outcomes[0].SameWork(outcomes[1]):
		s.unequal++
	case s.metric.Higher:
		t.gap = gap(t.values[1], t.values[0])
	default:
		t.gap = gap(t.values[0], t.values[1])
	}
	return nil
}

// gap returns the logarithm of a ratio of figures that are not negative.
func gap(more, less float64) float64 {
	switch {
	case math.IsNaN(more + less):
		return math.Inf(-1)
	case math.Abs(more-less) <= crumb:
		return 0
	case less <= crumb*more:
		return math.Inf(1)
	}
	return math.Log(max(more/less, crumb))
}

// particulars matches what differs between two cases of one failure.
var particulars = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|-?[0-9][0-9.e+-]*`) })

// symptom is what two failures have in common if they have one cause.
type symptom struct {
	culprit int
	line    int
	message string
}

// symptom is the zero value if no algorithm failed.
func (t *trial) symptom() symptom {
	e, failed := errors.AsType[*fault.Error](t.failure)
	if !failed || len(e.Problems) == 0 {
		return symptom{}
	}
	message, _, _ := strings.Cut(e.Problems[0].Message, "\n")
	return symptom{t.culprit, e.Problems[0].Line, particulars().ReplaceAllString(message, "_")}
}
