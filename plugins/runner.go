package plugins

import (
	"context"
	"sync"
	"time"

	"schedlab/algorithms"
	"schedlab/broker"
	"schedlab/plugins/compile"
	"schedlab/result"
	"schedlab/scenario"
)

// Runner runs algorithms. It is safe for concurrent use, and reuses its children.
type Runner struct {
	options Options
	idle    pool
	quick   shapes // of the stock runs that children have made quickly

	lifetime   context.Context //nolint:containedctx // it is that of the builds, which outlast the runs that start them
	end        context.CancelFunc
	background sync.WaitGroup

	lock     sync.Mutex
	programs map[programKey]*program
}

// Outcome is what a run gave.
type Outcome struct {
	Result  *result.Result // not yet audited; nil if the run failed
	Mode    Mode           // that ran
	Elapsed time.Duration  // without checking and compiling
	Log     string         // what the algorithm printed, also if it then failed
	Overran bool           // it failed by passing one of its Limits
}

// NewRunner returns a Runner, which must be closed.
func NewRunner(options Options) *Runner {
	r := &Runner{options: options, programs: map[programKey]*program{}}
	r.lifetime, r.end = context.WithCancel(context.Background())
	return r
}

// Options returns what the Runner was made with.
func (r *Runner) Options() Options { return r.options }

// Close ends the idle children and the builds. Runs under way go on to their ends.
func (r *Runner) Close() {
	r.lock.Lock()
	r.end()
	r.lock.Unlock()
	r.idle.close()
	r.background.Wait()
}

// inBackground starts work that Close waits for.
func (r *Runner) inBackground(work func()) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.lifetime.Err() == nil {
		r.background.Go(work)
	} else {
		go work() // it ends at once
	}
}

// Warm starts preparing the compiler, which a server's first user need then not
// wait for. It does nothing where there is no toolchain.
func (r *Runner) Warm() {
	r.inBackground(func() { _ = compile.Prepare(r.lifetime) }) // the first build would report it
}

// Run simulates a scenario under an algorithm. A source that does not compile
// gives a fault of kind Input, and a failed run one of kind Algorithm.
func (r *Runner) Run(ctx context.Context, s *scenario.Resolved, alg scenario.Algorithm) (Outcome, error) {
	switch files := filesOf(s, alg); {
	case len(files) > 0:
		return r.runInChild(ctx, files, s, alg)
	case r.options.IsolateStock:
		return r.runIsolated(ctx, s, alg)
	default:
		return runStock(ctx, s, alg)
	}
}

func (r *Runner) runInChild(ctx context.Context, files []file, s *scenario.Resolved, alg scenario.Algorithm) (Outcome, error) {
	a, err := r.ask(ctx, files, s, alg)
	if a.Result != nil {
		a.Result.Log = a.Log
	}
	return Outcome{Result: a.Result, Mode: a.mode, Elapsed: a.elapsed, Log: a.Log, Overran: a.overran}, err
}

// Check compiles an algorithm, and returns the parameters that its New declares.
func (r *Runner) Check(ctx context.Context, alg scenario.Algorithm) ([]broker.Param, error) {
	if alg.Source == "" {
		factory, err := algorithms.Factory(alg)
		if err != nil {
			return nil, err
		}
		return broker.Declared(factory), nil
	}
	a, err := r.ask(ctx, filesOf(nil, alg), nil, alg)
	return a.Params, err
}

// Check is Runner.Check on a Runner of its own.
func Check(ctx context.Context, alg scenario.Algorithm, options Options) ([]broker.Param, error) {
	r := NewRunner(options)
	defer r.Close()
	return r.Check(ctx, alg)
}
