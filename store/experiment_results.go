package store

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
)

// Reading says which of an experiment's results are wanted.
type Reading struct {
	Metrics  []string // nil for all
	Groups   bool     // whether to read those metrics by group too, such as "mean_wait[user=U0]"
	Failures bool     // whether to read why runs failed, and what they warned of
}

// Results returns what there is of a plan's runs, as of one instant. It checks no rights.
func (s *Store) Results(ctx context.Context, id string, plan *experiment.Plan, r Reading) (*experiment.Results, error) {
	results := plan.NewResults()
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return results, pgx.BeginTxFunc(ctx, s.pool, snapshot, func(tx pgx.Tx) error {
		if err := readMeasurements(ctx, tx, id, r, results); err != nil || !r.Failures {
			return err
		}
		return readRemarks(ctx, tx, id, results)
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

// readRemarks adds the runs' failures and warnings.
func readRemarks(ctx context.Context, tx pgx.Tx, id string, results *experiment.Results) error {
	failures, err := lists[experiment.Failure](ctx, tx, selectFailures, id)
	if err != nil {
		return err
	}
	results.Failures = slices.DeleteFunc(failures, func(f experiment.Failure) bool { return f.Run >= results.Count })
	results.Warnings, err = warnings(ctx, tx, id)
	return err
}

const selectFailures = `SELECT failures FROM batches WHERE experiment = $1 AND failures IS NOT NULL ORDER BY first`

// FirstFailure returns the first failed run of an experiment, or nil. It checks no rights.
func (s *Store) FirstFailure(ctx context.Context, id string) (*experiment.Failure, error) {
	failures, err := lists[experiment.Failure](ctx, s.pool, selectFailures+` LIMIT 1`, id)
	if len(failures) == 0 {
		return nil, err
	}
	return &failures[0], err
}

// Warnings returns what each algorithm of an experiment first warned of. It checks no rights.
func (s *Store) Warnings(ctx context.Context, id string) ([]experiment.Warning, error) {
	return warnings(ctx, s.pool, id)
}

func warnings(ctx context.Context, q querier, id string) ([]experiment.Warning, error) {
	found, err := lists[experiment.Warning](ctx, q, `SELECT warnings FROM batches WHERE experiment = $1 AND warnings IS NOT NULL ORDER BY first`, id)
	if err != nil {
		return nil, err
	}
	var first experiment.Results // of no runs: it only drops the later warnings
	err = first.Add(&experiment.Results{Warnings: found})
	return first.Warnings, err
}

// lists joins the JSON lists that a query finds.
func lists[T any](ctx context.Context, q querier, sql string, args ...any) (joined []T, err error) {
	rows, err := all[struct{ Text []byte }](ctx, q, sql, args...)
	for _, row := range rows {
		var list []T
		if err := json.Unmarshal(row.Text, &list); err != nil {
			return nil, err
		}
		joined = append(joined, list...)
	}
	return joined, err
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
