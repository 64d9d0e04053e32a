package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
)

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
