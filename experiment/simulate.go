package experiment

import (
	"context"
	"errors"
	"math"
	"runtime"

	"schedlab/checker"
	"schedlab/experiment/metrics"
	"schedlab/plugins"
	"schedlab/result"
	"schedlab/scenario"
)

// Outcome is a run that has passed its audit.
type Outcome struct {
	plugins.Outcome
	Summary result.Summary
}

// auditError is a fault of the product that, unlike trouble of the machine,
// would come again if the run were repeated.
type auditError struct{ error }

func (e auditError) Unwrap() error { return e.error }

// overrunError is the failure of an algorithm that passed a limit.
type overrunError struct{ error }

func (e overrunError) Unwrap() error { return e.error }

func isOverrun(err error) bool {
	_, overran := errors.AsType[overrunError](err)
	return overran
}

// largeRun is the number of tasks from which a run's memory matters.
const largeRun = 500_000

// Simulate runs an algorithm on a scenario, audits the result and sums it up.
// With an error it returns an outcome too, which holds only what was printed.
func Simulate(ctx context.Context, runner *plugins.Runner, s *scenario.Resolved, algorithm scenario.Algorithm) (*Outcome, error) {
	ran, err := runner.Run(ctx, s, algorithm)
	if err == nil {
		if len(ran.Result.Tasks) >= largeRun {
			runtime.GC() // quick now that the engine is gone, and what follows reuses its memory
		}
		if err = checker.Audit(s, ran.Result); err != nil {
			err = auditError{err}
		}
	}
	if ran.Overran {
		err = overrunError{err}
	}
	if err != nil {
		ran.Result = nil
		return &Outcome{Outcome: ran}, err
	}
	return &Outcome{ran, result.Summarize(s, ran.Result)}, nil
}

// Value returns one metric of a run, by the name of its column, or NaN if the run has none.
func (o *Outcome) Value(s *scenario.Resolved, metric string) float64 {
	if at := metrics.Position(metric); at < len(metrics.OfSummary()) {
		return metrics.SummaryValues(&o.Summary)[at]
	}
	value := math.NaN()
	metrics.Measuring{}.Measure(s, o.Result, &o.Summary, func(name string, v float64) {
		if name == metric {
			value = v
		}
	})
	return value
}

// SameWork reports whether two runs of a scenario did the same tasks.
func (o *Outcome) SameWork(other *Outcome) bool {
	return metrics.WorkOf(o.Result) == metrics.WorkOf(other.Result)
}
