// Package runs makes single runs for a lab's users, stores them and loads them again.
package runs

import (
	"context"
	"errors"
	"sync"

	"schedlab/charts"
	"schedlab/experiment"
	"schedlab/fault"
	"schedlab/gantt"
	"schedlab/jobs"
	"schedlab/memo"
	"schedlab/plugins"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/turns"
	"schedlab/web"
)

// Config is what a Keeper works with.
type Config struct {
	Store  *store.Store
	Runner *plugins.Runner
	Jobs   *jobs.Queue
	Memory *turns.Memory
	Line   *turns.Line // in which each run waits
}

// Keeper makes runs, and keeps those that were used last in memory.
type Keeper struct {
	Config
	loaded *memo.Cache[key, *Run]
}

// key names a loaded run: a stored one, or one of an experiment's.
type key struct {
	content store.Hash
	number  int // within the experiment
}

// New returns a Keeper with nothing loaded.
func New(config Config) *Keeper {
	return &Keeper{config, memo.New[key](config.Memory.ForCache(), (*Run).bytes)}
}

// Run is a run in memory, ready for questions. Nothing changes it.
type Run struct {
	web.Run
	Written *scenario.Scenario // before it was resolved

	// These are nil if the run failed.
	Chart   *gantt.Chart
	Figures func() []charts.Figure
}

func newRun(record *store.RunRecord, written *scenario.Scenario, s *scenario.Resolved, r *result.Result) *Run {
	run := &Run{Run: web.Run{Record: record, Scenario: s, Result: r}, Written: written}
	if r != nil {
		run.Chart, run.Measured = gantt.New(s, r), result.Measured(s, r)
		run.Figures = sync.OnceValue(func() []charts.Figure { return charts.OfRun(s, r) })
	}
	return run
}

// bytes estimates the memory that a run keeps.
func (run *Run) bytes() int {
	const overhead, perRow = 300_000, 300
	rows := run.Scenario.Application.Tasks.Len + len(run.Scenario.Testbed.Resources)
	if r := run.Result; r != nil {
		rows += len(r.Attempts) + len(r.Queries) + len(r.Notes) + len(r.Hops)
	}
	return overhead + rows*perRow + len(run.Record.Log)
}

// Turn waits until a user may run so many tasks. Call leave afterwards.
func (k *Keeper) Turn(ctx context.Context, v store.Viewer, tasks int) (leave func(), err error) {
	leaveLine, err := k.Line.Wait(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	claim, err := k.Memory.Claim(ctx, turns.ToRun(tasks))
	if err != nil {
		leaveLine()
		return nil, err
	}
	return func() {
		claim.Release()
		leaveLine()
	}, nil
}

// Try simulates a scenario and stores nothing.
func (k *Keeper) Try(ctx context.Context, v store.Viewer, whole *scenario.Scenario) (*Run, error) {
	leave, err := k.Turn(ctx, v, whole.Application.Tasks.Len+len(whole.Testbed.Resources))
	if err != nil {
		return nil, err
	}
	defer leave()
	return k.runUnstored(ctx, recordOf(whole, ""), whole)
}

func (k *Keeper) runUnstored(ctx context.Context, record store.RunRecord, whole *scenario.Scenario) (*Run, error) {
	resolved, r, err := k.simulate(ctx, &record, whole)
	if err != nil {
		return nil, err
	}
	return newRun(&record, whole, resolved, r), nil
}

// simulate completes a record. A failure of the algorithm, or of the audit, is
// part of the record and leaves no result; bad input is an error.
func (k *Keeper) simulate(ctx context.Context, record *store.RunRecord, whole *scenario.Scenario) (*scenario.Resolved, *result.Result, error) {
	resolved, err := whole.Resolve()
	if err != nil {
		return nil, nil, err
	}
	outcome, err := experiment.Simulate(ctx, k.Runner, resolved, record.Settings.Algorithm)
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Kind != fault.Input && ctx.Err() == nil {
		record.Failure, err = failure.Problems, nil
	}
	if err != nil {
		return nil, nil, err
	}
	record.Summary, record.Log, record.Mode, record.Elapsed = outcome.Summary, outcome.Log, string(outcome.Mode), outcome.Elapsed
	return resolved, outcome.Result, nil
}

// recordOf begins the record of a scenario whose parts all go by one name.
func recordOf(whole *scenario.Scenario, name string) store.RunRecord {
	record := store.RunRecord{
		Settings: *whole, Testbed: store.Input{Name: name}, Application: store.Input{Name: name},
		Algorithm: store.Input{Name: whole.Algorithm.Name},
	}
	record.Settings.Testbed, record.Settings.Application = scenario.Testbed{}, scenario.Application{}
	return record
}

// ClaimToLoad waits until there is memory for some stored contents.
func (k *Keeper) ClaimToLoad(ctx context.Context, contents ...store.Hash) (*turns.Claim, error) {
	tasks, err := k.Store.Weight(ctx, contents...)
	if err != nil {
		return nil, err
	}
	return k.Memory.Claim(ctx, turns.ToHold(tasks))
}
