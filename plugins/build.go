package plugins

import (
	"context"
	"errors"
	"time"

	"schedlab/fault"
	"schedlab/plugins/compile"
)

// build is a compilation, under way or over.
type build struct {
	started time.Time
	done    chan struct{}
	err     error
}

func (b *build) isOver() bool {
	select {
	case <-b.done:
		return true
	default:
		return false
	}
}

func (b *build) wait(ctx context.Context) error {
	select {
	case <-b.done:
	case <-ctx.Done():
	}
	if b.isOver() {
		return b.err
	}
	return context.Cause(ctx)
}

// isStale reports whether a build failed a while ago, for a reason that may have
// passed, such as a full disk.
func (b *build) isStale() bool {
	const while = 10 * time.Second
	if !b.isOver() || b.err == nil {
		return false
	}
	_, isRejection := errors.AsType[*compile.RejectionError](b.err)
	return !isRejection && time.Since(b.started) > while
}

// startBuild returns a program's one build, starting it if it must.
func (r *Runner) startBuild(p *program) *build {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.build == nil || p.build.isStale() {
		b := &build{started: time.Now(), done: make(chan struct{})}
		p.build = b
		r.inBackground(func() {
			defer close(b.done)
			_, b.err = compile.Build(r.lifetime, p.analysis.Load().Rewritten)
		})
	}
	return p.build
}

// isBuilt reports whether a build has succeeded.
func (p *program) isBuilt() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.build != nil && p.build.isOver() && p.build.err == nil
}

// compiled returns the path of the compiled program.
func (r *Runner) compiled(ctx context.Context, p *program) (string, error) {
	if err := compile.Available(); err != nil {
		return "", fault.New(fault.Input, "compiling needs the Go toolchain (%v): install it, or use --mode interpret", err)
	}
	err := r.startBuild(p).wait(ctx)
	if rejection, ok := errors.AsType[*compile.RejectionError](err); ok {
		return "", p.rejected(rejection.Output)
	}
	if err != nil {
		return "", err
	}
	return compile.Build(ctx, p.analysis.Load().Rewritten) // the cache has it, unless it has since been pruned
}
