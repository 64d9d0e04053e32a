package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"schedlab/experiment"
	"schedlab/fault"
	"schedlab/store"
	"schedlab/turns"
)

const (
	turn      = 250 * time.Millisecond // what a batch is sized to take
	longTurn  = 4 * turn               // past this, a batch hands back the runs that it has not begun
	pieces    = 8                      // how often a batch looks at the clock
	maxGrowth = 16                     // from one batch to the next, since later points may be slower
	beatEvery = store.Silence / 10
)

var errUnwanted = errors.New("the batch is wanted no more")

// work makes one batch.
func (q *Queue) work(ctx context.Context, job *river.Job[batchArgs]) error {
	repetitions, wanted, err := q.store.Assignment(ctx, job.ID)
	if err != nil || !wanted {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go q.beat(ctx, job.ID, cancel)

	b := job.Args
	switch err = q.settle(ctx, b, repetitions); {
	case err == nil || errors.Is(context.Cause(ctx), errUnwanted):
		return nil
	case fault.KindOf(err) != fault.Internal: // Trying again would end in the same way.
		return q.store.Halt(ctx, b.Experiment, store.Stopped, err.Error())
	case ctx.Err() == nil:
		slog.ErrorContext(ctx, "batch failed", "experiment", b.Experiment, "first", b.First, "error", err)
	}
	return err
}

// beat tells the others that a job is alive, and cancels it once it is not
// wanted. A database that does not answer is no reason to stop.
func (q *Queue) beat(ctx context.Context, job int64, cancel context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(beatEvery):
		}
		if wanted, err := q.store.Beat(ctx, job); err == nil && !wanted {
			cancel(errUnwanted)
		}
	}
}

// settle makes a batch's runs and stores them.
func (q *Queue) settle(ctx context.Context, b batchArgs, repetitions int) error {
	plan, err := q.plan(ctx, b.Experiment, repetitions)
	if err != nil {
		return err
	}
	claim, err := q.memory.Claim(ctx, turns.ToRun(plan.Size()))
	if err != nil {
		return err
	}
	defer claim.Release()
	began := time.Now()
	results, err := q.run(ctx, plan.Plan, b.Batch)
	if err != nil {
		return err
	}
	took := time.Since(began)
	finished, err := q.store.FinishBatch(ctx, b.Batch, results, nextSize(plan.Plan, results.Count, took), q.after(b.Spent+took))
	if err != nil || !finished {
		return err
	}
	return q.conclude(context.WithoutCancel(ctx), b.Experiment, plan.Plan)
}

// run makes a batch's runs or, if they prove slow, the first of them.
func (q *Queue) run(ctx context.Context, plan *experiment.Plan, b store.Batch) (*experiment.Results, error) {
	results := &experiment.Results{First: b.First, Count: b.Count}
	piece, done := wholeInstances(plan, max(1, b.Count/pieces)), 0
	for began := time.Now(); done < b.Count && (done == 0 || time.Since(began) < longTurn); {
		part, err := plan.Run(ctx, q.runner, b.First+done, min(piece, b.Count-done))
		if err == nil {
			err = results.Add(part)
		}
		if err != nil {
			return nil, err
		}
		done += part.Count
	}
	results.Count = done
	return results, nil
}

// wholeInstances rounds a number of runs down so that all algorithms share each
// generated workload, unless it is too few for one.
func wholeInstances(plan *experiment.Plan, runs int) int {
	if runs < len(plan.Algorithms) {
		return runs
	}
	return runs - runs%len(plan.Algorithms)
}

// nextSize is the runs that would take one turn, going by the last batch.
func nextSize(plan *experiment.Plan, runs int, took time.Duration) int {
	const fewestBatches = 8 // so that a small experiment is shared out too
	size := float64(runs) * min(maxGrowth, turn.Seconds()/took.Seconds())
	return wholeInstances(plan, max(1, min(int(size), plan.Runs()/fewestBatches)))
}

// conclude puts a finished experiment's verdict in the lists.
func (q *Queue) conclude(ctx context.Context, id string, plan *experiment.Plan) error {
	answer, err := q.Analyse(ctx, id, plan, experiment.Question{})
	if err != nil {
		return err
	}
	return q.store.SetSummary(ctx, id, answer.Verdict)
}
