package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"schedlab/experiment"
	"schedlab/fault"
)

// MaxRunningExperiments bounds the experiments that one user has going at once.
const MaxRunningExperiments = 20

// experimentRecord is the content of an experiment. The files that it names are
// contents of their own, which experiments share.
type experimentRecord struct {
	Format   int
	Name     string
	Text     []byte
	Files    map[string]Hash
	Imported bool
}

// StoredExperiment is what an experiment was made from.
type StoredExperiment struct {
	Inputs   experiment.Inputs
	Imported bool // its first results came in a bundle, and were not made here
}

// State is whether an experiment is at work.
type State string

// The states of an experiment.
const (
	Running   State = "running"
	Finished  State = "finished"
	Cancelled State = "cancelled"
	Stopped   State = "stopped" // it could not go on
)

// Progress is how far an experiment has come.
type Progress struct {
	State       State  `json:"state" enum:"running,finished,cancelled,stopped"`
	Problem     string `json:"problem,omitempty" doc:"Why it stopped."`
	Repetitions int    `json:"repetitions"`
	Runs        int    `json:"runs"`
	Finished    int    `json:"finished" doc:"Runs that have ended, well or not."`
}

// CreateExperiment stores an experiment that is ready to run. Imported, unless
// it is nil, holds results of its first runs: it then waits to be resumed.
func (s *Store) CreateExperiment(ctx context.Context, v Viewer, d Draft, plan *experiment.Plan, imported *experiment.Results) (item *Item, err error) {
	if d, err = experimentDraft(d, plan.Inputs, imported != nil); err != nil {
		return nil, err
	}
	err = s.withinQuota(ctx, v, func(tx pgx.Tx) error {
		if item, err = create(ctx, tx, v, d); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `INSERT INTO experiments (id, state, repetitions, runs, batch_size) VALUES ($1, $2, $3, $4, $5)`,
			item.ID, Cancelled, plan.Repetitions, plan.Runs(), len(plan.Algorithms))
		switch {
		case err != nil:
			return err
		case imported == nil:
			return resume(ctx, tx, v, item.ID)
		case imported.Count == 0:
			return nil
		}
		if err := deal(ctx, tx, []Batch{{item.ID, 0, imported.Count}}); err != nil {
			return err
		}
		return finish(ctx, tx, Batch{item.ID, 0, imported.Count}, imported)
	})
	return item, err
}

// experimentDraft gives a draft an experiment's inputs to hold.
func experimentDraft(d Draft, in experiment.Inputs, imported bool) (_ Draft, err error) {
	record := &experimentRecord{recordFormat, in.Name, in.Text, map[string]Hash{}, imported}
	for name, data := range in.Files {
		file, err := Encode(&data)
		if err != nil {
			return d, err
		}
		record.Files[name], d.Keep = file.Hash, append(d.Keep, file)
	}
	d.Kind = Experiment
	d.Content, err = Encode(record)
	return d, err
}

// LoadExperiment returns what an experiment was made from. It checks no rights.
func (s *Store) LoadExperiment(ctx context.Context, id string) (*StoredExperiment, error) {
	version, err := one[Version](ctx, s.pool, "experiment", selectVersions, id)
	if err != nil {
		return nil, err
	}
	record, err := Load[experimentRecord](ctx, s, version.Content)
	if err != nil {
		return nil, err
	}
	if err := checkFormat("experiment", record.Format); err != nil {
		return nil, err
	}
	inputs := experiment.Inputs{Name: record.Name, Text: record.Text, Files: map[string][]byte{}}
	for name, hash := range record.Files {
		data, err := Load[[]byte](ctx, s, hash)
		if err != nil {
			return nil, err
		}
		inputs.Files[name] = *data
	}
	return &StoredExperiment{inputs, record.Imported}, nil
}

// Progress returns how far an experiment has come. It checks no rights.
func (s *Store) Progress(ctx context.Context, id string) (*Progress, error) {
	return one[Progress](ctx, s.pool, "experiment", `SELECT state, problem, repetitions, runs, finished FROM experiments WHERE id = $1`, id)
}

// Halt ends the work on a running experiment, leaving it Cancelled or Stopped.
// Its results stay, and it can be resumed. It checks no rights.
func (s *Store) Halt(ctx context.Context, id string, state State, problem string) error {
	return halt(ctx, s.pool, id, state, problem)
}

func halt(ctx context.Context, q querier, id string, state State, problem string) error {
	_, err := all[struct{}](ctx, q, `UPDATE experiments SET state = $2, problem = $3 WHERE id = $1 AND state = 'running'`, id, state, storable(problem))
	return err
}

// Resume sets the viewer's experiment running again, with at least the repetitions of a plan.
func (s *Store) Resume(ctx context.Context, v Viewer, id string, plan *experiment.Plan) error {
	return s.withinQuota(ctx, v, func(tx pgx.Tx) error {
		if _, err := own(ctx, tx, v, Experiment, id); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE experiments SET repetitions = greatest(repetitions, $2), runs = greatest(runs, $3) WHERE id = $1`,
			id, plan.Repetitions, plan.Runs())
		if err != nil {
			return err
		}
		return resume(ctx, tx, v, id)
	})
}

func resume(ctx context.Context, tx pgx.Tx, v Viewer, id string) error {
	resumed, err := tx.Exec(ctx, `UPDATE experiments SET state = 'running', problem = '' WHERE id = $1 AND state <> 'running' AND finished < runs`, id)
	if err != nil || resumed.RowsAffected() == 0 {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE batches SET job = NULL, losses = 0 WHERE experiment = $1 AND NOT done`, id); err != nil {
		return err
	}
	var running int
	err = tx.QueryRow(ctx, `SELECT count(*) FROM experiments JOIN items USING (id) WHERE state = 'running' AND owner = $1 AND NOT binned`, v.ID).Scan(&running)
	if err == nil && running > MaxRunningExperiments {
		return fault.New(fault.Limit, "you have %d experiments running, which is the limit: wait for one to end, or cancel one", MaxRunningExperiments)
	}
	return err
}
