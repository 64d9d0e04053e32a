// Package plugins runs algorithms: stock ones in this process, and users' own,
// interpreted or compiled, in confined child processes.
//
// A user's text is only ever type-checked, compiled and run in such a child. The
// sub-packages are its steps: source checks and rewrites it, interpret and
// compile make it runnable, guest stands in for what is not repeatable, child
// serves the runs, and confine takes the child's rights away.
package plugins

import (
	"cmp"
	"time"

	"schedlab/plugins/compile"
	"schedlab/plugins/confine"
	"schedlab/scenario"
)

// Main becomes a child, and does not return, if this process was started as one.
// Call it first in main and in TestMain.
func Main() {
	if confine.Enter() {
		serveInterpreted()
	}
}

// Confinement returns nil if this kernel confines users' code, or else why not.
func Confinement() error { return confine.Available() }

// Toolchain reports whether users' code can be compiled here.
func Toolchain() bool { return compile.Available() == nil }

// Mode is how an algorithm is executed. The zero value means Auto.
type Mode string

// The modes. A run's outcome has one of the last three.
const (
	Auto      Mode = "auto" // interpret, and change to compiling where that is needed or quicker
	Interpret Mode = "interpret"
	Compile   Mode = "compile"
	Stock     Mode = "stock" // the run had no user's code
)

// guarded is Interpret with every index checked, to say more of a failed run.
const guarded Mode = "guarded"

// Options say how a Runner runs users' code.
type Options struct {
	Mode   Mode
	Limits Limits
	// MustConfine refuses users' code unless the kernel confines it, as a server
	// that is open to others must.
	MustConfine bool
	// IsolateStock runs stock algorithms in a child too, under the limits, since a
	// parameter can make one search for ever. A small run stays in this process
	// once a child has made one like it quickly.
	IsolateStock bool
}

// Limits are those of one run in a child. Each that is zero has a default, which
// grows with the scenario.
type Limits struct {
	Time   time.Duration
	Memory int64 // bytes
	Log    int64 // bytes that it may print
}

// The default limits, and what each task of the scenario adds to them.
const (
	DefaultTime   = 10 * time.Second
	DefaultMemory = 2 << 30
	DefaultLog    = 4 << 20

	timePerTask   = 20 * time.Microsecond
	memoryPerTask = 1 << 10
	logPerTask    = 200
)

// LeastMemory is the lowest memory limit within which a child is sure to start.
const LeastMemory = 256 << 20

// The limits of a user's file, before it runs.
const (
	MaxSource  = 1 << 20 // bytes
	MaxSources = 100     // different ones in a run
)

// checkTime is the longest that checking them may take. Tests lower it.
var checkTime = 20 * time.Second

// patience is how long Auto interprets a source, over all its runs, before it compiles.
const patience = 200 * time.Millisecond

// sizeStep is the number of tasks by which the defaults grow at a time, so that
// runs of similar size can share a child.
const sizeStep = 50_000

// of fills in the defaults for a scenario, which may be nil.
func (l Limits) of(s *scenario.Resolved) Limits {
	size := int64(sizeOf(s) / sizeStep * sizeStep)
	return Limits{
		Time:   cmp.Or(l.Time, DefaultTime+time.Duration(size)*timePerTask),
		Memory: cmp.Or(l.Memory, DefaultMemory+size*memoryPerTask),
		Log:    cmp.Or(l.Log, DefaultLog+size*logPerTask),
	}
}

// sizeOf counts a scenario's tasks, and their edges and run times at eight to a task.
func sizeOf(s *scenario.Resolved) int {
	if s == nil {
		return 0
	}
	tasks, entries := &s.Application.Tasks, 0
	for i := range max(len(tasks.After), len(tasks.Runtimes)) {
		entries += len(tasks.After.At(i)) + len(tasks.Runtimes.At(i))
	}
	return tasks.Len + entries/8
}
