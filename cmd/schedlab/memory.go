package main

import (
	"math"
	"runtime/debug"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"schedlab/turns"
)

// budgetMemory returns the memory of a server or a worker: the least of what was
// asked for, if anything, and what the machine, its container and its ulimit allow.
// It has the garbage collector keep within that too.
func budgetMemory(asked float64) *turns.Memory {
	total := uint64(math.MaxInt64)
	if asked > 0 {
		total = uint64(min(asked, math.MaxInt64/2))
	}
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, dataLimit} {
		if bytes, err := limit(); err == nil { // Otherwise there is no such limit.
			total = min(total, bytes)
		}
	}
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(total/3*2)))
	return turns.NewMemory(int64(total))
}

// dataLimit leaves a fifth of the ulimit for gaps, since it counts all that was ever mapped.
func dataLimit() (uint64, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit)
	return limit.Cur / 5 * 4, err
}
