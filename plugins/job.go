package plugins

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"schedlab/fault"
	"schedlab/plugins/child"
	"schedlab/plugins/confine"
	"schedlab/plugins/interpret"
	"schedlab/scenario"
)

// job is a request, and the program that is to answer it.
type job struct {
	*program
	request child.Request
	limits  Limits
	due     time.Time     // when it is to be over, whatever it had to wait for
	least   time.Duration // that it gets to run, however late it starts
}

// answer is a child's reply, and how it came about.
type answer struct {
	child.Reply
	mode    Mode
	elapsed time.Duration
	overran bool
	excuse  string // why it may pass a limit now and not next time
}

// leeway is how long checking and compiling may take before they count against a
// run's time limit. With it, an endless loop ends within 15 s by default.
const leeway = 4 * time.Second

// timeLeft is the most that a run gets if it starts now.
func (j job) timeLeft() time.Duration {
	return max(time.Until(j.due), j.least)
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
	request := child.Request{Scenario: s, Algorithm: alg, Time: limits.Time, Memory: limits.Memory, Log: limits.Log}
	j := job{p, request, limits, time.Now().Add(limits.Time).Add(leeway), limits.Time / 4}
	a, err := r.choose(ctx, j)
	if a.mode == Interpret && a.Error != nil && interpret.IsVague(a.Error.Error()) {
		a.Error = r.sharpen(ctx, j, a)
	}
	_, a.overran = errors.AsType[overrun](err)
	return a, j.failure(a, err)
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
// is ready first, or soon after the interpreter has run out of time, stack or
// memory, the compiled program starts the job again.
func (r *Runner) race(ctx context.Context, j job) (answer, error) {
	interpreting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	impatience := time.AfterFunc(patience-time.Duration(j.interpreted.Load()), func() {
		if r.startBuild(j.program).wait(interpreting) == nil {
			stop(errBuilt)
		}
	})
	a, err := r.do(interpreting, j, Interpret)
	if time.Duration(j.interpreted.Add(int64(a.elapsed))) < patience {
		impatience.Stop()
	}
	// An endless loop must not take its limit twice, nor a slow build leave the job no time.
	j.request.Time, j.least = max(j.limits.Time-a.elapsed, j.least), j.limits.Time/10
	isReady := errors.Is(err, errBuilt)
	if over, ok := errors.AsType[overrun](err); ok && over.limit != child.Log {
		a.excuse = r.awaitBuild(ctx, j)
		isReady = a.excuse == ""
	}
	if !isReady {
		return a, cmp.Or(context.Cause(ctx), err)
	}
	return r.do(ctx, j, Compile)
}

// awaitBuild waits for a job's build for as long as that leaves it time to run. It
// returns "" or why there is none.
func (r *Runner) awaitBuild(ctx context.Context, j job) (excuse string) {
	ctx, cancel := context.WithDeadline(ctx, j.due.Add(-j.least))
	defer cancel()
	switch err := r.startBuild(j.program).wait(ctx); {
	case err == nil:
		return ""
	case errors.Is(err, context.DeadlineExceeded):
		return "It was interpreted, since the first build on this machine was not ready: --mode compile waits for that"
	default:
		return "It was interpreted, since it could not be compiled: " + err.Error()
	}
}

// do has a child answer a job, in one mode.
func (r *Runner) do(ctx context.Context, j job, mode Mode) (answer, error) {
	const grace = time.Second // for the child to say where it was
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
	if !p.isBriefed {
		p.isBriefed, j.request.Sources = true, j.texts()
	}
	if left := j.timeLeft(); left < j.request.Time {
		j.request.Time, a.excuse = left, "Some of its time went on waiting for a build"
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
	case sizeOf(j.request.Scenario) >= largestKept:
		r.inBackground(func() { _ = p.stop() }) // its memory is worth more than its start
	default:
		r.idle.put(p)
	}
	return a, err
}

// process returns an idle child, or starts one.
func (r *Runner) process(ctx context.Context, k kind) (*process, error) {
	if p := r.idle.take(k); p != nil {
		return p, nil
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
