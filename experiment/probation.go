package experiment

import (
	"context"
	"sync"
	"sync/atomic"

	"schedlab/fault"
	"schedlab/plugins"
)

// probation keeps an algorithm that loops from paying its time limit on every
// run. Two of its runs are trials, and if it passes a limit in both, all its other
// runs fail at once. The trials are fixed by the plan, so no result depends on the
// order of the runs or on where they are made.
type probation [2]trial

// trial is a run whose outcome decides about others.
type trial struct {
	running sync.Mutex
	over    atomic.Bool
	overrun error // set before over, if it passed a limit
}

// trialRuns returns the first repetition at the first and at the last point or,
// where those are one, the first two repetitions.
func (p *Plan) trialRuns(algorithm int) [2]Run {
	first := Run{Algorithm: algorithm}
	return [2]Run{first, p.Locate(p.Index(first) + max(1, p.Points()-1)*len(p.Algorithms))}
}

// attempt makes a run, unless its algorithm is given up.
func (p *Plan) attempt(ctx context.Context, runner *plugins.Runner, in *instance, run Run) (*Outcome, error) {
	trials := &p.probations[run.Algorithm]
	simulate := func() (*Outcome, error) { return p.simulate(ctx, runner, in, run.Algorithm) }
	for i, trialRun := range p.trialRuns(run.Algorithm) {
		if run == trialRun {
			trials[i].running.Lock()
			defer trials[i].running.Unlock()
			return trials[i].take(ctx, simulate)
		}
	}
	if trials[0].failed() {
		if err := p.judge(ctx, runner, run.Algorithm); err != nil {
			return nil, err
		}
	}
	outcome, err := simulate() // while the trials may still be running, so that no core is idle
	if verdict := p.judge(ctx, runner, run.Algorithm); verdict != nil {
		return nil, verdict
	}
	return outcome, err
}

// judge returns an error if an algorithm is given up. It makes the trials that it needs.
func (p *Plan) judge(ctx context.Context, runner *plugins.Runner, algorithm int) error {
	trials, runs := &p.probations[algorithm], p.trialRuns(algorithm)
	for i, run := range runs {
		err := trials[i].await(ctx, func() (*Outcome, error) { return p.simulate(ctx, runner, p.instance(run), algorithm) })
		if !trials[i].failed() {
			return err
		}
	}
	return fault.New(fault.Algorithm, "given up, since it passed a limit in two other runs: %s, and %s",
		p.RunLabel(p.Index(runs[0])), p.RunLabel(p.Index(runs[1])))
}

func (t *trial) failed() bool { return t.over.Load() && t.overrun != nil }

// take makes the run, unless it is known to pass a limit. The caller holds the lock.
func (t *trial) take(ctx context.Context, simulate func() (*Outcome, error)) (*Outcome, error) {
	if t.failed() {
		return nil, t.overrun
	}
	outcome, err := simulate()
	if !t.over.Load() && ctx.Err() == nil && !isTrouble(err) {
		if isOverrun(err) {
			t.overrun = err
		}
		t.over.Store(true)
	}
	return outcome, err
}

// await returns once the trial is over, or with the reason why it could not be made.
func (t *trial) await(ctx context.Context, simulate func() (*Outcome, error)) error {
	if t.over.Load() {
		return nil
	}
	t.running.Lock()
	defer t.running.Unlock()
	if t.over.Load() {
		return nil
	}
	if _, err := t.take(ctx, simulate); !t.over.Load() {
		return err
	}
	return nil
}
