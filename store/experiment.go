package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
	"schedlab/fault"
)

// MaxRunningExperiments bounds the experiments that one user has going at once.
const MaxRunningExperiments = 20

// ExperimentRecord is the content of an experiment.
type ExperimentRecord struct {
	Format   int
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
	d.Kind = Experiment
	if d.Content, err = Encode(&ExperimentRecord{recordFormat, plan.Inputs, imported != nil}); err != nil {
		return nil, err
	}
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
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
		if err := finish(ctx, tx, Batch{item.ID, 0, imported.Count}, imported); err != nil {
			return err
		}
		return checkQuota(ctx, tx, v.ID)
	})
	return item, err
}

// LoadExperiment returns the record stored under the hash of an experiment's item.
func (s *Store) LoadExperiment(ctx context.Context, content Hash) (*ExperimentRecord, error) {
	record, err := Load[ExperimentRecord](ctx, s, content)
	if err != nil {
		return nil, err
	}
	return record, checkFormat("experiment", record.Format)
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
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := own(ctx, tx, v, Experiment, id); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE experiments SET repetitions = greatest(repetitions, $2), runs = greatest(runs, $3) WHERE id = $1`,
			id, plan.Repetitions, plan.Runs())
		if err != nil {
			return err
		}
		if err := checkQuota(ctx, tx, v.ID); err != nil {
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

// Reading says which of an experiment's results are wanted.
type Reading struct {
	Metrics  []string // nil for all
	Groups   bool     // whether to read those metrics by group too, such as "mean_wait[user=U0]"
	Failures bool     // whether to read why runs failed
}

// Results returns what there is of a plan's runs, as of one instant. It checks no rights.
func (s *Store) Results(ctx context.Context, id string, plan *experiment.Plan, r Reading) (*experiment.Results, error) {
	results := plan.NewResults()
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return results, pgx.BeginTxFunc(ctx, s.pool, snapshot, func(tx pgx.Tx) error {
		if err := readMeasurements(ctx, tx, id, r, results); err != nil || !r.Failures {
			return err
		}
		return readFailures(ctx, tx, id, results)
	})
}

func readMeasurements(ctx context.Context, tx pgx.Tx, id string, r Reading, results *experiment.Results) error {
	var names [][]byte
	for _, name := range r.Metrics {
		if names = append(names, []byte(name)); r.Groups {
			names = append(names, []byte(name+"["))
		}
	}
	rows, err := tx.Query(ctx, `
		SELECT metric, first, data FROM measurements
		WHERE experiment = $1 AND first < $2 AND ($3::bytea[] IS NULL OR metric = ANY($3)
			OR substr(metric, 1, position('[' IN metric)) = ANY($3))`, id, results.Count, names)
	if err != nil {
		return err
	}
	var name, data []byte
	var first int
	_, err = pgx.ForEachRow(rows, []any{&name, &first, &data}, func() error {
		column := experiment.ColumnOf(string(name), data)
		// Repetitions may have been added since the plan was read.
		count := min(len(column.Values), results.Count-first)
		return results.Add(&experiment.Results{First: first, Count: count, Columns: []experiment.Column{column}})
	})
	return err
}

func readFailures(ctx context.Context, tx pgx.Tx, id string, results *experiment.Results) error {
	rows, err := all[struct{ Failures []byte }](ctx, tx, `SELECT failures FROM batches WHERE experiment = $1 AND failures IS NOT NULL ORDER BY first`, id)
	for _, row := range rows {
		var failures []experiment.Failure
		if err := json.Unmarshal(row.Failures, &failures); err != nil {
			return err
		}
		for _, f := range failures {
			if f.Run < results.Count {
				results.Failures = append(results.Failures, f)
			}
		}
	}
	return err
}

// FirstFailure returns the first failed run of an experiment, or nil. It checks no rights.
func (s *Store) FirstFailure(ctx context.Context, id string) (*experiment.Failure, error) {
	rows, err := all[struct{ Failures []byte }](ctx, s.pool, `
		SELECT failures FROM batches WHERE experiment = $1 AND failures IS NOT NULL ORDER BY first LIMIT 1`, id)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var first [1]experiment.Failure
	return &first[0], json.Unmarshal(rows[0].Failures, &first)
}

// Metrics names the metrics that some run of an experiment has. It checks no rights.
func (s *Store) Metrics(ctx context.Context, id string) ([]metrics.Metric, error) {
	rows, err := all[struct{ Name []byte }](ctx, s.pool, `SELECT DISTINCT metric FROM measurements WHERE experiment = $1`, id)
	if err != nil {
		return nil, err
	}
	var named experiment.Results // of no runs: it only puts the names in order
	for _, row := range rows {
		if err := named.Add(&experiment.Results{Columns: []experiment.Column{{Name: string(row.Name)}}}); err != nil {
			return nil, err
		}
	}
	return named.Metrics(), nil
}
