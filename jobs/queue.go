// Package jobs runs experiments on River, in batches, on every process that
// shares the database.
//
// An experiment never has more than a few batches in the queue, each sized to
// take a fraction of a second, and the end of one adds the next. So a newcomer
// waits for one round of batches, however long the other experiments are, and
// its first seconds of work go ahead of theirs.
//
// Nothing is kept in memory that a crash could lose. A worker beats while it
// works; any process replaces the job of a batch that has fallen silent; and
// the store takes each batch's results once.
package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"schedlab/memo"
	"schedlab/plugins"
	"schedlab/store"
	"schedlab/turns"
)

const (
	headStart   = 2 * time.Second // of work, for each of a new experiment's chains of batches
	patrolEvery = 2 * time.Second
)

// Queue hands out experiments' batches and, once started, makes them.
type Queue struct {
	store   *store.Store
	runner  *plugins.Runner
	memory  *turns.Memory
	workers int
	client  *river.Client[pgx.Tx]
	plans   *memo.Cache[string, *Plan] // by the experiment's id
}

// New returns a queue that makes up to some batches at once. With no workers it
// leaves them all to other processes.
func New(db *store.Store, runner *plugins.Runner, memory *turns.Memory, workers int) (*Queue, error) {
	q := &Queue{store: db, runner: runner, memory: memory, workers: workers, plans: memo.New[string](memory.ForCache(), (*Plan).bytes)}
	config := &river.Config{
		FetchCooldown: 2 * time.Millisecond, FetchPollInterval: 200 * time.Millisecond,
		JobTimeout:                  -1, // each run has its own limit
		MaxAttempts:                 1,  // Replenish gives a batch its next job, sooner than River would
		CompletedJobRetentionPeriod: 10 * time.Minute,
		Workers:                     river.NewWorkers(),
		Logger:                      slog.New(quiet{slog.Default().Handler()}),
	}
	river.AddWorker(config.Workers, river.WorkFunc(q.work))
	if workers > 0 {
		config.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: workers}}
	}
	var err error
	q.client, err = river.NewClient(riverpgxv5.New(db.Pool()), config)
	return q, err
}

// quiet keeps River's routine notes out of the log.
type quiet struct{ slog.Handler }

func (quiet) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// Wake queues the first batches of an experiment that has just been set
// running. If it fails, the next patrol does the same.
func (q *Queue) Wake(ctx context.Context, id string) { q.replenish(ctx, id, 0) }

func (q *Queue) replenish(ctx context.Context, id string, spent time.Duration) {
	if err := q.store.Replenish(ctx, id, q.after(spent)); err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "cannot queue an experiment's batches", "experiment", id, "error", err)
	}
}

// batchArgs is a batch as River's job.
type batchArgs struct {
	store.Batch
	Spent time.Duration `json:"spent"` // on the chain of batches that led to it
}

// Kind names the job for River.
func (batchArgs) Kind() string { return "batch" }

// after returns the way to queue the batches that follow some time of work.
func (q *Queue) after(spent time.Duration) store.Enqueue {
	options := &river.InsertOpts{Priority: 1}
	if spent >= headStart {
		options.Priority = 2
	}
	return func(ctx context.Context, tx pgx.Tx, batches []store.Batch) ([]int64, error) {
		params := make([]river.InsertManyParams, len(batches))
		for i, b := range batches {
			params[i] = river.InsertManyParams{Args: batchArgs{b, spent}, InsertOpts: options}
		}
		inserted, err := q.client.InsertManyTx(ctx, tx, params)
		ids := make([]int64, len(inserted))
		for i, row := range inserted {
			ids[i] = row.Job.ID
		}
		return ids, err
	}
}

// Start begins to make batches and to watch for lost ones. The function that it
// returns ends that, and waits until it has ended.
func (q *Queue) Start(ctx context.Context) (stop func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	if q.workers > 0 {
		if err := q.client.Start(ctx); err != nil {
			cancel()
			return nil, err
		}
	}
	patrolled := make(chan struct{})
	go func() {
		defer close(patrolled)
		q.patrol(ctx)
	}()
	return func() {
		cancel()
		<-patrolled
		if q.workers > 0 {
			<-q.client.Stopped()
		}
	}, nil
}

// patrol keeps every running experiment supplied with jobs.
func (q *Queue) patrol(ctx context.Context) {
	for ctx.Err() == nil {
		running, err := q.store.RunningExperiments(ctx)
		if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot list the running experiments", "error", err)
		}
		for _, id := range running {
			q.replenish(ctx, id, headStart)
		}
		select {
		case <-ctx.Done():
		case <-time.After(patrolEvery):
		}
	}
}
