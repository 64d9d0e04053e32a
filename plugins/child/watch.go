package child

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// The watchdog ends a run at its limits while it can still say where the run
// was. The parent and the kernel enforce the same limits without its help.

const watchPeriod = 25 * time.Millisecond

var (
	parent = os.Getppid()
	ending sync.Mutex // held by whichever of the run and the watchdog is replying, and for what follows

	running     *Request // or nil
	deadline    time.Time
	memoryLimit int64
	isWatching  bool // the watchdog will look again
)

// Abort tells the parent that the run has passed a limit, and exits.
func Abort(limit Limit) {
	ending.Lock()
	abort(limit)
}

func abort(limit Limit) {
	stacks := make([]byte, 64<<10)
	send(Reply{Limit: limit, Trace: interpretedTrace() + string(stacks[:runtime.Stack(stacks, true)])})
	os.Exit(0)
}

// watch tells the watchdog of the request that is under way, or that none is. The
// watchdog stays awake between runs that follow closely, since waking it is slow.
func watch(request *Request) {
	ending.Lock()
	defer ending.Unlock()
	if running = request; request == nil {
		if isOverMemory() { // a short run can end between two looks
			abort(Memory)
		}
		return
	}
	deadline = time.Now().Add(request.Time)
	if memoryLimit != request.Memory {
		memoryLimit = request.Memory
		debug.SetMemoryLimit(memoryLimit / 4 * 3)
	}
	if !isWatching {
		isWatching = true
		time.AfterFunc(watchPeriod, look)
	}
}

func look() {
	ending.Lock()
	defer ending.Unlock()
	switch {
	case running == nil:
		isWatching = false
	case os.Getppid() != parent:
		os.Exit(1) //nolint:gocritic // the lock goes with the process
	case time.Now().After(deadline):
		abort(Time)
	case isOverMemory():
		abort(Memory)
	default:
		time.AfterFunc(watchPeriod, look)
	}
}

func isOverMemory() bool {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()-samples[1].Value.Uint64() > uint64(memoryLimit/10*9)
}
