package main

import (
	"context"
	"log/slog"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"schedlab/fault"
	"schedlab/handlers"
	"schedlab/jobs"
	"schedlab/plugins"
	"schedlab/store"
	"schedlab/units"
)

// workFlags say how a process runs the platform's simulations.
type workFlags struct {
	runnerFlags
	jobs        uint16
	totalMemory float64
}

func (f *workFlags) add(cmd *cobra.Command) {
	f.runnerFlags.add(cmd)
	cmd.Flags().Uint16Var(&f.jobs, "jobs", uint16(runtime.GOMAXPROCS(0)), "how many batches of experiments to run at once; 0 leaves them to other workers")
	cmd.Flags().Var(memoryLimit{amount{&f.totalMemory, units.Bytes}}, "total-memory", "memory for all the work together, such as 16GB (default all that the machine has)")
}

// during runs the database's experiments while it does something else. If shared is
// set, the code may be strangers', and is refused unless the kernel confines it.
func (f *workFlags) during(ctx context.Context, db *store.Store, shared bool, do func(handlers.Config) error) error {
	defer runtime.KeepAlive(ballast())
	options := f.options()
	options.MustConfine, options.IsolateStock = shared, true
	runner := plugins.NewRunner(options)
	defer runner.Close()
	runner.Warm()
	memory := budgetMemory(f.totalMemory)
	queue, err := jobs.New(db, runner, memory, int(f.jobs))
	if err != nil {
		return err
	}
	stop, err := queue.Start(ctx)
	if err != nil {
		return err
	}
	defer stop()
	return do(handlers.Config{Store: db, Runner: runner, Jobs: queue, Memory: memory})
}

func workerCommand() *cobra.Command {
	var database databaseFlags
	var work workFlags
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run a server's experiments on one more machine",
		Long:  "Run the experiments in the database that DATABASE_URL names or, without it, those of the server on this machine.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, shared := cmd.Context(), os.Getenv("DATABASE_URL") != ""
			if err := plugins.Confinement(); shared && err != nil { // It would fail runs that other workers can make.
				return fault.New(fault.Input, "a worker runs other people's code, and this machine cannot confine it: %v", err)
			}
			return database.join(ctx, func(db *store.Store) error {
				return work.during(ctx, db, shared, func(handlers.Config) error {
					slog.Info("the worker is ready", "jobs", work.jobs)
					<-ctx.Done()
					return nil
				})
			})
		},
	}
	database.add(cmd)
	work.add(cmd)
	addLogs(cmd)
	return cmd
}
