package plugins

import (
	"runtime"
	"slices"
	"sync"
	"time"
)

// An idle child is kept for so long, and so many of them for each core.
const (
	idleTime    = time.Minute
	idlePerCore = 16
)

// largestKept is the number of tasks from which a run's child is not kept.
const largestKept = 250_000

// pool keeps the idle children. Some of them may have ended.
type pool struct {
	lock   sync.Mutex
	idle   []*process // the longest idle first
	closed bool
}

// take returns a living child of a kind, or nil.
func (pl *pool) take(k kind) *process {
	pl.lock.Lock()
	defer pl.lock.Unlock()
	for i, p := range slices.Backward(pl.idle) { // removing one moves only those that have been seen
		if p.kind != k {
			continue
		}
		if pl.idle = slices.Delete(pl.idle, i, i+1); p.allow(idleTime) {
			return p
		}
		_ = p.stop() // it was idle for too long, or someone killed it
	}
	return nil
}

// put keeps a child for another run, if there is room.
func (pl *pool) put(p *process) {
	pl.lock.Lock()
	defer pl.lock.Unlock()
	pl.idle = append(pl.idle, p)
	pl.trim()
}

func (pl *pool) close() {
	pl.lock.Lock()
	defer pl.lock.Unlock()
	pl.closed = true
	pl.trim()
}

func (pl *pool) trim() {
	for len(pl.idle) > idlePerCore*runtime.NumCPU() || pl.closed && len(pl.idle) > 0 {
		_ = pl.idle[0].stop() // it is killed
		pl.idle = slices.Delete(pl.idle, 0, 1)
	}
}
