package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"sync"
	"time"

	"schedlab/algorithms"
	"schedlab/scenario"
	"schedlab/simengine"
)

// A run in this process cannot be stopped within a call of its algorithm, and a
// child costs more than a small run does. So under IsolateStock a run goes to a
// child, unless a child has made one of its shape quickly.
const (
	quickTime   = 100 * time.Millisecond
	trustedTime = 3 * time.Second // after which a trusted run is begun again in a child
	trustedSize = 10_000          // tasks and resources, so that even a quadratic call is short
	knownShapes = 10_000          // shapes that are remembered
)

// runIsolated runs stock algorithms so that they keep to the limits.
func (r *Runner) runIsolated(ctx context.Context, s *scenario.Resolved, alg scenario.Algorithm) (Outcome, error) {
	if sizeOf(s)+len(s.Testbed.Resources) > trustedSize {
		return r.runInChild(ctx, nil, s, alg)
	}
	shape := shapeOf(s, alg)
	if r.quick.has(shape) {
		trial, cancel := context.WithTimeout(ctx, min(trustedTime, cmp.Or(r.options.Limits.Time, trustedTime)))
		defer cancel()
		if outcome, err := runStock(trial, s, alg); !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return outcome, err
		}
	}
	outcome, err := r.runInChild(ctx, nil, s, alg)
	r.quick.set(shape, err == nil && outcome.Elapsed < quickTime)
	return outcome, err
}

// runStock runs stock algorithms in this process.
func runStock(ctx context.Context, s *scenario.Resolved, alg scenario.Algorithm) (Outcome, error) {
	started := time.Now()
	res, err := simengine.Run(ctx, s, alg, algorithms.Factory)
	return Outcome{Result: res, Mode: Stock, Elapsed: time.Since(started)}, err
}

// shape is what decides how long a call of a stock algorithm takes.
type shape struct {
	algorithms              string // with their parameters
	tasks, resources, cores int    // each to the next power of two
}

func shapeOf(s *scenario.Resolved, alg scenario.Algorithm) shape {
	names, cores := fmt.Appendf(nil, "%q%q", alg.Name, alg.Params), 0
	for i := range s.Testbed.Resources {
		resource := &s.Testbed.Resources[i]
		cores += resource.Cores()
		if own := resource.Algorithm; own.Name != "" {
			names = fmt.Appendf(names, "%q%q", own.Name, own.Params)
		}
	}
	magnitude := func(n int) int { return bits.Len(uint(n)) }
	return shape{string(names), magnitude(sizeOf(s)), magnitude(len(s.Testbed.Resources)), magnitude(cores)}
}

// shapes is a set that forgets all when it is full. The zero value is empty.
type shapes struct {
	lock    sync.RWMutex
	members map[shape]bool
}

func (all *shapes) has(s shape) bool {
	all.lock.RLock()
	defer all.lock.RUnlock()
	return all.members[s]
}

func (all *shapes) set(s shape, isMember bool) {
	all.lock.Lock()
	defer all.lock.Unlock()
	if all.members == nil || len(all.members) >= knownShapes {
		all.members = map[shape]bool{}
	}
	all.members[s] = isMember
}
