package experiment

import (
	"context"
	"errors"
	"strings"

	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/generate"
	"schedlab/plugins"
	"schedlab/scenario"
)

// maxMessage bounds the bytes kept of why a run failed.
const maxMessage = 1000

// seedOf gives a repetition its seed, whatever the point and the algorithm. The
// first has the file's own. The others fit a float64, and so any JSON reader.
func seedOf(seed uint64, repetition int) uint64 {
	if repetition == 0 {
		return seed
	}
	return generate.Mix(generate.Mix(seed, 0), uint64(repetition)) >> 11
}

// instance is what all algorithms get at one point and repetition.
type instance struct {
	setting
	point    []int
	scenario scenario.Scenario
	resolved *scenario.Resolved
	err      error // why there is none
}

func (p *Plan) instance(run Run) *instance {
	in := &instance{point: p.Point(run.Point)}
	if in.setting, in.err = p.settings.at(in.point); in.err != nil {
		return in
	}
	in.scenario = in.world.Scenario
	in.scenario.Seed = seedOf(in.scenario.Seed, run.Repetition)
	if in.err = in.Generate.Apply(&in.scenario); in.err == nil {
		in.resolved, in.err = in.scenario.Resolve()
	}
	return in
}

// Scenario returns the input of one run. Simulating it repeats the run exactly.
func (p *Plan) Scenario(ctx context.Context, runner *plugins.Runner, run int) (*scenario.Scenario, error) {
	if run < 0 || run >= p.Runs() {
		return nil, fault.New(fault.NotFound, "there is no run %d: they are numbered from 0 to %d", run, p.Runs()-1)
	}
	place := p.Locate(run)
	in := p.instance(place)
	if in.err == nil {
		in.scenario.Algorithm, in.err = p.entrants.at(ctx, runner, in.point, place.Algorithm)
	}
	if in.err != nil {
		return nil, in.err
	}
	return &in.scenario, nil
}

// Run makes count runs, from the one numbered first. A run that fails is among
// the results. An error means that the batch was cancelled or that the machine
// is in trouble, and it is worth trying again.
func (p *Plan) Run(ctx context.Context, runner *plugins.Runner, first, count int) (*Results, error) {
	if first < 0 || count < 0 || first+count > p.Runs() {
		return nil, fault.New(fault.Internal, "runs %d to %d are not of this experiment", first, first+count-1)
	}
	b := &batch{Results: Results{First: first, Count: count}, byName: map[string][]float64{}}
	var in *instance
	for run := first; run < first+count && b.err == nil; run++ {
		place := p.Locate(run)
		if in == nil || place.Algorithm == 0 {
			in = p.instance(place)
		}
		b.row = run - first
		outcome, err := p.attempt(ctx, runner, in, place)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			in.Measure(in.resolved, outcome.Result, &outcome.Summary, b.put)
			b.put(metrics.ComputingTime, outcome.Elapsed.Seconds())
			for _, text := range outcome.Result.Records.Warnings() {
				b.warn(Warning{run, place.Algorithm, text})
			}
		case isTrouble(err):
			return nil, err
		default:
			b.fail(err)
		}
	}
	if b.err != nil {
		return nil, b.err
	}
	return &b.Results, nil
}

// isTrouble reports whether an error is the machine's, and might not come again.
func isTrouble(err error) bool {
	_, unsound := errors.AsType[auditError](err)
	return err != nil && fault.KindOf(err) == fault.Internal && !unsound
}

func (p *Plan) simulate(ctx context.Context, runner *plugins.Runner, in *instance, algorithm int) (*Outcome, error) {
	if in.err != nil {
		return nil, in.err
	}
	a, err := p.entrants.at(ctx, runner, in.point, algorithm)
	if err != nil {
		return nil, err
	}
	return Simulate(ctx, runner, in.resolved, a)
}

// batch is results that are being filled in, a row at a time.
type batch struct {
	Results
	row    int
	byName map[string][]float64
	err    error
}

func (b *batch) put(name string, v float64) {
	values := b.byName[name]
	if values == nil && b.err == nil {
		values, b.err = b.column(name)
		b.byName[name] = values
	}
	if values != nil {
		values[b.row] = v
	}
}

func (b *batch) fail(err error) {
	message := err.Error()
	if len(message) > maxMessage {
		message = message[:maxMessage] + "…"
	}
	b.put(metrics.Work, metrics.FailedWork)
	b.Failures = append(b.Failures, Failure{
		Run: b.First + b.row, Kind: fault.KindOf(err), Message: strings.ToValidUTF8(message, ""), Overran: isOverrun(err),
	})
}
