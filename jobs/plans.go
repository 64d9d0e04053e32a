package jobs

import (
	"context"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/store"
	"schedlab/turns"
)

// Plan is a stored experiment, parsed.
type Plan struct {
	*experiment.Plan
	Imported bool // see store.StoredExperiment
}

// bytes estimates the memory that a plan keeps: its files, and what was read from them.
func (p *Plan) bytes() int {
	const overhead, perByte = 1_000_000, 3
	size := len(p.Inputs.Text)
	for _, data := range p.Inputs.Files {
		size += len(data)
	}
	return overhead + perByte*size
}

// Experiment is one that a viewer may see, as it stood at one instant.
type Experiment struct {
	*Plan
	Item     *store.Item
	Progress *store.Progress
}

// Open returns an experiment that the viewer may see.
func (q *Queue) Open(ctx context.Context, v store.Viewer, id string) (e *Experiment, err error) {
	e = &Experiment{}
	if e.Item, err = q.store.Get(ctx, v, store.Experiment, id); err != nil {
		return nil, err
	}
	if e.Progress, err = q.store.Progress(ctx, id); err != nil {
		return nil, err
	}
	e.Plan, err = q.plan(ctx, id, e.Progress.Repetitions)
	return e, err
}

// Submit stores an experiment and starts it.
func (q *Queue) Submit(ctx context.Context, v store.Viewer, d store.Draft, plan *experiment.Plan) (*store.Item, error) {
	item, err := q.store.CreateExperiment(ctx, v, d, plan, nil)
	if err != nil {
		return nil, err
	}
	q.plans.Put(item.ID, &Plan{Plan: plan})
	q.Wake(ctx, item.ID)
	return item, nil
}

// plan returns an experiment's plan, with some number of repetitions.
func (q *Queue) plan(ctx context.Context, id string, repetitions int) (*Plan, error) {
	stored, err := q.plans.Get(id, func() (*Plan, error) {
		return q.parse(context.WithoutCancel(ctx), id) // Others may be waiting for it.
	})
	if err != nil {
		return nil, err
	}
	plan, err := stored.WithRepetitions(repetitions)
	return &Plan{plan, stored.Imported}, err
}

func (q *Queue) parse(ctx context.Context, id string) (*Plan, error) {
	weight, err := q.store.KeptWeight(ctx, id)
	if err != nil {
		return nil, err
	}
	claim, err := q.memory.Claim(ctx, turns.ToRun(weight))
	if err != nil {
		return nil, err
	}
	defer claim.Release()
	stored, err := q.store.LoadExperiment(ctx, id)
	if err != nil {
		return nil, err
	}
	plan, err := experiment.Parse(stored.Inputs)
	return &Plan{plan, stored.Imported}, err
}

// Analyse answers a question from the runs of a stored experiment that have finished.
func (q *Queue) Analyse(ctx context.Context, id string, plan *experiment.Plan, question experiment.Question) (*analysis.Analysis, error) {
	results, err := q.store.Results(ctx, id, plan, store.Reading{Metrics: plan.Needs(question), Groups: true})
	if err != nil {
		return nil, err
	}
	return analysis.Of(plan, results, question)
}
