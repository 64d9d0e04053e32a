package plugins

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"schedlab/algorithms"
	"schedlab/broker"
	"schedlab/fault"
	"schedlab/plugins/child"
	"schedlab/plugins/compile"
	"schedlab/plugins/confine"
	"schedlab/plugins/interpret"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/simengine"
)

// Runner runs algorithms. It is safe for concurrent use, and reuses its children.
type Runner struct {
	options Options
	idle    pool

	lifetime   context.Context //nolint:containedctx // it is that of the builds, which outlast the runs that start them
	end        context.CancelFunc
	background sync.WaitGroup

	lock     sync.Mutex
	programs map[string]*program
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
	r := &Runner{options: options, programs: map[string]*program{}}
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
	files := filesOf(s, alg)
	switch {
	case len(files) > 0:
	case !r.options.IsolateStock:
		return runStock(ctx, s, alg)
	case isModest(s, alg):
		trial, cancel := context.WithTimeout(ctx, modestTime)
		defer cancel()
		if outcome, err := runStock(trial, s, alg); !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return outcome, err
		}
	}
	a, err := r.ask(ctx, files, s, alg)
	if a.Result != nil {
		a.Result.Log = a.Log
	}
	return Outcome{Result: a.Result, Mode: a.mode, Elapsed: a.elapsed, Log: a.Log, Overran: a.overran}, err
}

func runStock(ctx context.Context, s *scenario.Resolved, alg scenario.Algorithm) (Outcome, error) {
	started := time.Now()
	res, err := simengine.Run(ctx, s, alg, algorithms.Factory)
	return Outcome{Result: res, Mode: Stock, Elapsed: time.Since(started)}, err
}

// modestTime is how long a modest run may take before it is begun again in a child.
const modestTime = 3 * time.Second

// isModest reports whether each call of a stock algorithm is sure to be short:
// the scenario is small, and no parameter is extreme. Sending such a run to a
// child would cost more than the run.
func isModest(s *scenario.Resolved, alg scenario.Algorithm) bool {
	const most = 1000
	extreme := func(r scenario.Resource) bool { return mayBeExtreme(r.Algorithm.Params) }
	return s.Application.Tasks.Len <= most && len(s.Testbed.Resources) <= most &&
		!mayBeExtreme(alg.Params) && !slices.ContainsFunc(s.Testbed.Resources, extreme)
}

// mayBeExtreme reports whether a value is anything but a word or a whole number below 256.
func mayBeExtreme(params map[string]string) bool {
	for _, text := range params {
		_, notSmall := strconv.ParseUint(text, 10, 8)
		_, notNumber := strconv.ParseFloat(text, 64) // "inf" is one
		if notSmall != nil && (notNumber == nil || strings.ContainsAny(text, "0123456789")) {
			return true
		}
	}
	return false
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

// job is a request, and the program that is to answer it.
type job struct {
	*program
	request child.Request
	limits  Limits
}

// answer is a child's reply, and how it came about.
type answer struct {
	child.Reply
	mode    Mode
	elapsed time.Duration
	overran bool
}

func (r *Runner) ask(ctx context.Context, files []file, s *scenario.Resolved, alg scenario.Algorithm) (answer, error) {
	if r.options.MustConfine && len(files) > 0 {
		if err := confine.Available(); err != nil {
			return answer{}, fault.New(fault.Forbidden, "this server is open to others, so it runs users' code only confined: %v", err)
		}
	}
	p, err := r.programOf(files)
	if err != nil {
		return answer{}, err
	}
	limits := r.options.Limits.of(s)
	j := job{p, child.Request{
		Scenario: s, Algorithm: alg, Sources: p.texts(), Time: limits.Time, Memory: limits.Memory, Log: limits.Log,
	}, limits}
	a, err := r.choose(ctx, j)
	if a.mode == Interpret && a.Error != nil && interpret.IsVague(a.Error.Error()) {
		a.Error = r.sharpen(ctx, j, a)
	}
	_, a.overran = errors.AsType[overrun](err)
	return a, j.explain(a, err)
}

// sharpen repeats a failed job guarded, unless that takes long, for a better message.
func (r *Runner) sharpen(ctx context.Context, j job, vague answer) *fault.Error {
	const most = 5 * time.Second
	j.request.Time = min(j.request.Time, most)
	again, err := r.do(ctx, j, guarded)
	if err == nil && again.Error != nil && slices.Equal(j.places(again.Trace), j.places(vague.Trace)) {
		return again.Error
	}
	return vague.Error
}

// choose does a job in the mode that the options and the source allow.
func (r *Runner) choose(ctx context.Context, j job) (answer, error) {
	if len(j.files) == 0 {
		return r.do(ctx, j, Stock)
	}
	found, err := r.analysisOf(ctx, j)
	mode := r.options.Mode
	switch {
	case err != nil:
		return answer{}, err
	case len(found.Errors) > 0:
		return answer{}, &fault.Error{Kind: fault.Input, Problems: found.Errors}
	case len(found.Refusals) > 0 && (mode == Interpret || !Toolchain()):
		return answer{}, &fault.Error{Kind: fault.Input, Problems: found.Refusals}
	case mode == Interpret:
		return r.do(ctx, j, Interpret)
	case mode == Compile || len(found.Refusals) > 0 || j.isBuilt():
		return r.do(ctx, j, Compile)
	}
	return r.race(ctx, j)
}

var errBuilt = errors.New("the compiled program is ready")

// race interprets a job, and starts a build when its patience ends. If the build
// is ready first, or the interpreter runs out of time, stack or memory, the
// compiled program starts the job again.
func (r *Runner) race(ctx context.Context, j job) (answer, error) {
	interpreting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	impatience := time.AfterFunc(patience-time.Duration(j.interpreted.Load()), func() {
		if r.awaitBuild(interpreting, j.program) {
			stop(errBuilt)
		}
	})
	deadline := time.Now().Add(j.limits.Time)
	a, err := r.do(interpreting, j, Interpret)
	if time.Duration(j.interpreted.Add(int64(a.elapsed))) < patience {
		impatience.Stop()
	}
	over, isOver := errors.AsType[overrun](err)
	isCramped := isOver && over.limit != child.Log
	if isReady := errors.Is(err, errBuilt) || isCramped && r.awaitBuild(ctx, j.program); !isReady {
		return a, cmp.Or(context.Cause(ctx), err)
	}
	// An endless loop must not take its limit twice, nor a slow build leave the job no time.
	j.request.Time = max(time.Until(deadline), j.limits.Time/3)
	return r.do(ctx, j, Compile)
}

// do has a child answer a job, in one mode.
func (r *Runner) do(ctx context.Context, j job, mode Mode) (answer, error) {
	const grace = 2 * time.Second // for the child to say where it was
	a := answer{mode: mode}
	p, err := r.process(ctx, kind{j.program, mode, j.limits.Memory})
	if err != nil {
		return a, err
	}
	isLarge := sizeOf(j.request.Scenario) >= sizeStep
	if isLarge {
		confine.Widen(p.requests)
		confine.Widen(p.replies)
	}
	started := time.Now()
	err = exchange(ctx, p, j.request.Time+grace, &j.request, &a.Reply)
	a.elapsed = time.Since(started)
	switch {
	case err != nil:
		a.Reply = child.Reply{}
	case a.Limit != child.NoLimit:
		_ = p.stop() // it is exiting
		err = overrun{a.Limit, a.Trace}
	case isLarge:
		r.inBackground(func() { _ = p.stop() }) // its memory is worth more than its start
	default:
		r.idle.put(p)
	}
	return a, err
}

// process returns an idle child, or starts one.
func (r *Runner) process(ctx context.Context, k kind) (*process, error) {
	for p := r.idle.take(k); p != nil; p = r.idle.take(k) {
		select {
		case <-p.ended: //nolint:errcheck // someone killed it; how does not matter
			_ = p.stop()
		default:
			return p, nil
		}
	}
	if k.mode != Compile {
		p, _, err := startInterpreter(ctx, k)
		return p, err
	}
	path, err := r.compiled(ctx, k.program)
	if err != nil {
		return nil, err
	}
	return startProcess(k, path)
}
