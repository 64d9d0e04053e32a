package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"schedlab/experiment"
	"schedlab/fault"
)

const (
	// Silence is how long a batch's worker may miss its beats before another takes over.
	Silence = 10 * time.Second

	// maxLosses bounds the workers that one batch may take down with it.
	maxLosses = 6
)

// Batch is consecutive runs of an experiment.
type Batch struct {
	Experiment string `json:"experiment"`
	First      int    `json:"first"`
	Count      int    `json:"count"`
}

// Enqueue adds a job for each batch within a transaction, and returns their ids.
type Enqueue func(context.Context, pgx.Tx, []Batch) ([]int64, error)

// RunningExperiments returns the ids of the experiments that want work done.
func (s *Store) RunningExperiments(ctx context.Context) ([]string, error) {
	rows, err := s.pool.Query(ctx, `SELECT id FROM experiments JOIN items USING (id) WHERE state = 'running' AND NOT binned`)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// Replenish gives a running experiment its share of the queue: new jobs for the
// batches whose jobs were lost, and then new batches. It may be called at any
// time, by any process.
func (s *Store) Replenish(ctx context.Context, id string, enqueue Enqueue) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error { return replenish(ctx, tx, id, enqueue) })
}

// supply is what decides an experiment's next batches.
type supply struct {
	Runs, Dealt, BatchSize int
	Siblings               int // its owner's running experiments
	Busy                   int // workers that are at a batch of anyone's
}

// share is how many batches an experiment may have in the queue or at work.
// Since the queue is first in, first out, equal shares give users equal turns.
// It exceeds the busy workers, so that idle ones find work and raise it.
func (s supply) share() int { return max(1, (s.Busy+s.Busy/2+2)/max(s.Siblings, 1)) }

// openBatch is one that is not done.
type openBatch struct {
	First, Count, Losses int
	Jobless, Lost        bool
}

func replenish(ctx context.Context, tx pgx.Tx, id string, enqueue Enqueue) error {
	supplies, err := all[supply](ctx, tx, `
		SELECT runs, dealt, batch_size,
			(SELECT count(*) FROM experiments JOIN items other USING (id) WHERE state = 'running' AND other.owner = items.owner AND NOT other.binned),
			(SELECT count(*) FROM batches JOIN river_job ON river_job.id = job WHERE NOT done AND river_job.state = 'running')
		FROM experiments JOIN items USING (id) WHERE id = $1 AND state = 'running' AND NOT binned FOR UPDATE OF experiments`, id)
	if err != nil || len(supplies) == 0 {
		return err
	}
	open, err := all[openBatch](ctx, tx, `
		SELECT first, count, losses, job IS NULL,
			job IS NOT NULL AND (river_job.id IS NULL OR finalized_at IS NOT NULL
				OR state = 'running' AND greatest(beat, attempted_at) < now() - $2::interval)
		FROM batches LEFT JOIN river_job ON river_job.id = job WHERE experiment = $1 AND NOT done ORDER BY first`, id, Silence)
	if err != nil {
		return err
	}
	var again []Batch
	for _, b := range open {
		if b.Lost && b.Losses+1 >= maxLosses {
			return halt(ctx, tx, id, Stopped, fmt.Sprintf(
				"runs %d to %d were begun %d times and never ended; the workers' logs say why", b.First, b.First+b.Count-1, maxLosses))
		}
		if b.Jobless || b.Lost {
			again = append(again, Batch{id, b.First, b.Count})
		}
	}
	fresh := supplies[0].next(id, supplies[0].share()-len(open))
	if err := deal(ctx, tx, fresh); err != nil {
		return err
	}
	return assign(ctx, tx, slices.Concat(again, fresh), enqueue)
}

// next returns up to n batches of the runs that have not been dealt.
func (s supply) next(id string, n int) []Batch {
	var batches []Batch
	for first := s.Dealt; first < s.Runs && len(batches) < n; first += s.BatchSize {
		batches = append(batches, Batch{id, first, min(s.BatchSize, s.Runs-first)})
	}
	return batches
}

// deal records new batches.
func deal(ctx context.Context, tx pgx.Tx, batches []Batch) error {
	var statements pgx.Batch
	for _, b := range batches {
		statements.Queue(`INSERT INTO batches (experiment, first, count) VALUES ($1, $2, $3)`, b.Experiment, b.First, b.Count)
		statements.Queue(`UPDATE experiments SET dealt = greatest(dealt, $2) WHERE id = $1`, b.Experiment, b.First+b.Count)
	}
	return tx.SendBatch(ctx, &statements).Close()
}

// assign gives each batch a new job.
func assign(ctx context.Context, tx pgx.Tx, batches []Batch, enqueue Enqueue) error {
	if len(batches) == 0 {
		return nil
	}
	jobs, err := enqueue(ctx, tx, batches)
	if err != nil {
		return err
	}
	var statements pgx.Batch
	for i, b := range batches {
		statements.Queue(`UPDATE batches SET losses = losses + (job IS NOT NULL)::int, job = $3, beat = NULL WHERE experiment = $1 AND first = $2`,
			b.Experiment, b.First, jobs[i])
	}
	return tx.SendBatch(ctx, &statements).Close()
}

// wanted picks the batches, with their experiments, that still wait for their jobs.
const wanted = ` experiments.id = experiment AND items.id = experiment AND NOT done AND state = 'running' AND NOT binned `

// Assignment returns the repetitions of a job's experiment, if the job is still wanted.
func (s *Store) Assignment(ctx context.Context, job int64) (repetitions int, isWanted bool, err error) {
	err = s.pool.QueryRow(ctx, `SELECT coalesce(max(repetitions), 0) FROM batches, experiments, items WHERE job = $1 AND`+wanted, job).Scan(&repetitions)
	return repetitions, repetitions > 0, err
}

// Beat notes that a job is still at work, and reports whether it is still wanted.
func (s *Store) Beat(ctx context.Context, job int64) (bool, error) {
	noted, err := s.pool.Exec(ctx, `UPDATE batches SET beat = now() FROM experiments, items WHERE job = $1 AND`+wanted, job)
	return noted.RowsAffected() > 0, err
}

// FinishBatch stores the results of a batch's first runs, or of all, and
// replenishes its experiment with batches of a new size. It reports whether the
// experiment is finished. Results of a batch that is done already are dropped,
// so it does no harm if two jobs make the same runs.
func (s *Store) FinishBatch(ctx context.Context, b Batch, results *experiment.Results, nextSize int, enqueue Enqueue) (finished bool, err error) {
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// These take the locks under which batches change, in the order in which deleting does.
		if _, err := tx.Exec(ctx, `SELECT FROM items WHERE id = $1 FOR NO KEY UPDATE`, b.Experiment); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE experiments SET batch_size = $2 WHERE id = $1`, b.Experiment, nextSize); err != nil {
			return err
		}
		if err := finish(ctx, tx, b, results); err != nil {
			return err
		}
		if err := haltPastQuota(ctx, tx, b.Experiment); err != nil {
			return err
		}
		if err := replenish(ctx, tx, b.Experiment, enqueue); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM experiments WHERE id = $1 AND state = 'finished')`, b.Experiment).Scan(&finished)
	})
	return finished, err
}

// haltPastQuota stops an experiment whose owner has passed a quota.
func haltPastQuota(ctx context.Context, tx pgx.Tx, id string) error {
	owners, err := all[Member](ctx, tx, selectMembers+` WHERE users.id = (SELECT owner FROM items WHERE id = $1)`, id)
	if err != nil || len(owners) == 0 || owners[0].passed() == "" {
		return err
	}
	return halt(ctx, tx, id, Stopped, fmt.Sprintf("its results have passed your quota of %s: %s", owners[0].passed(), quotaAdvice))
}

func finish(ctx context.Context, tx pgx.Tx, b Batch, results *experiment.Results) error {
	if results.First != b.First || results.Count < 1 || results.Count > b.Count {
		return fault.New(fault.Internal, "%d results from run %d do not belong to %+v", results.Count, results.First, b)
	}
	failures, err := jsonOrNull(results.Failures)
	if err != nil {
		return err
	}
	warnings, err := jsonOrNull(results.Warnings)
	if err != nil {
		return err
	}
	closed, err := tx.Exec(ctx, `
		UPDATE batches SET done = true, count = $3, failures = $4, warnings = $5 WHERE experiment = $1 AND first = $2 AND NOT done`,
		b.Experiment, b.First, results.Count, failures, warnings)
	if err != nil || closed.RowsAffected() == 0 {
		return err
	}
	var statements pgx.Batch
	for _, c := range results.Columns {
		c.Values = c.Values[:results.Count]
		statements.Queue(`INSERT INTO measurements VALUES ($1, $2, $3, $4)`, b.Experiment, []byte(c.Name), b.First, c.Bytes())
	}
	statements.Queue(`UPDATE experiments SET finished = finished + $2 WHERE id = $1`, b.Experiment, results.Count)
	statements.Queue(`UPDATE experiments SET state = 'finished', problem = '' WHERE id = $1 AND finished = runs`, b.Experiment)
	statements.Queue(`UPDATE items SET size = size + $2 WHERE id = $1`, b.Experiment, 8*results.Count*len(results.Columns)+len(failures))
	if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
		return err
	}
	return deal(ctx, tx, b.rest(results.Count))
}

func jsonOrNull[T any](list []T) ([]byte, error) {
	if len(list) == 0 {
		return nil, nil
	}
	return json.Marshal(list)
}

// rest returns the runs after the first done, in two halves so that two workers can share them.
func (b Batch) rest(done int) []Batch {
	left := supply{Runs: b.First + b.Count, Dealt: b.First + done, BatchSize: (b.Count - done + 1) / 2}
	return left.next(b.Experiment, 2)
}
