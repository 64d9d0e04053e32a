package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"schedlab/fault"
	"schedlab/scenario"
)

// program is the users' files of a run, and what a Runner has learnt of them.
type program struct {
	files       []file
	analysis    atomic.Pointer[analysis]
	interpreted atomic.Int64 // nanoseconds, over all its runs

	lock  sync.Mutex
	build *build
}

// filesOf lists the different sources of a run. The scenario may be nil.
func filesOf(s *scenario.Resolved, alg scenario.Algorithm) []file {
	var files []file
	add := func(a scenario.Algorithm) {
		isKnown := slices.ContainsFunc(files, func(f file) bool { return f.Text == a.Source })
		if a.Source != "" && !isKnown && len(files) <= MaxSources {
			files = append(files, file{cmp.Or(a.Name, "algorithm.go"), a.Source})
		}
	}
	add(alg)
	if s != nil {
		for i := range s.Testbed.Resources {
			add(s.Testbed.Resources[i].Algorithm)
		}
	}
	return files
}

func checkSize(files []file) error {
	if len(files) > MaxSources {
		return fault.New(fault.Input, "the run has more than the limit of %d different sources", MaxSources)
	}
	for _, f := range files {
		if len(f.Text) > MaxSource {
			return fault.At(fault.Place{File: f.Name}, "the source is larger than the limit of %s", inBytes(MaxSource))
		}
	}
	return nil
}

// programKey tells programs apart. Most have one file, which is not copied for it.
type programKey struct {
	first  file
	others string
}

func (r *Runner) programOf(files []file) (*program, error) {
	const remembered = 256
	if err := checkSize(files); err != nil {
		return nil, err
	}
	var key programKey
	if len(files) > 0 {
		key = programKey{files[0], fmt.Sprintf("%q", files[1:])}
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.programs[key] == nil {
		if len(r.programs) == remembered {
			clear(r.programs)
		}
		r.programs[key] = &program{files: files}
	}
	return r.programs[key], nil
}

func (p *program) texts() []string {
	texts := make([]string, len(p.files))
	for i, f := range p.files {
		texts[i] = f.Text
	}
	return texts
}

// startInterpreter starts a copy of this program, and has it check its files.
// Unless they are for the compiler, it loads them too.
func startInterpreter(ctx context.Context, k kind) (*process, *analysis, error) {
	return brief(ctx, k, briefing{Files: k.program.files, Interpret: k.mode != Compile, Guarded: k.mode == guarded})
}

func brief(ctx context.Context, k kind, b briefing) (*process, *analysis, error) {
	p, err := startProcess(k)
	if err != nil {
		return nil, nil, err
	}
	found := new(analysis)
	err = exchange(ctx, p, checkTime, &b, found)
	if over, ok := errors.AsType[overrun](err); ok {
		limits := Limits{Time: checkTime, Memory: k.memory}
		err = fault.New(fault.Input, "checking the source %s", limits.passed(over.limit))
	}
	return p, found, err
}

// analysisOf checks a job's files, once. The child that did so is kept to run them.
func (r *Runner) analysisOf(ctx context.Context, j job) (*analysis, error) {
	if found := j.analysis.Load(); found != nil {
		return found, nil
	}
	k := kind{j.program, Interpret, j.limits.Memory}
	if r.options.Mode == Compile {
		k.mode = Compile
	}
	p, found, err := startInterpreter(ctx, k)
	if err != nil {
		return nil, err
	}
	if j.analysis.Store(found); k.mode == Interpret && len(found.Errors)+len(found.Refusals) == 0 {
		r.idle.put(p)
	} else {
		_ = p.stop() // it has nothing to run
	}
	return found, nil
}
