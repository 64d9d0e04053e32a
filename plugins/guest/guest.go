// Package guest replaces the parts of Go that would make a run unrepeatable or
// reach outside it: printing, the order of maps and the global random numbers.
//
// Users' code calls it in both modes, without naming it: package source says
// which functions it stands in for. A process has one run at a time, so the
// state of that run is in package variables.
package guest

import (
	"math/rand/v2"
	"strings"
	"sync"
)

// Rand stands in for the global functions of math/rand/v2.
var (
	Rand   = rand.New(&source)
	source rand.PCG
)

var (
	logLock  sync.Mutex // a watchdog reads the log of a run that does not end
	log      strings.Builder
	logLimit int64
	logFull  func()
)

// Begin forgets the last run. full is called, and must not return, if this one
// prints more than limit bytes.
func Begin(seed uint64, limit int64, full func()) {
	const stream = 0x6775657374 // any number that the engine's streams do not use
	source.Seed(seed, stream)
	log, logLimit, logFull = strings.Builder{}, limit, full
}

// Log returns what the run has printed.
func Log() string {
	logLock.Lock()
	defer logLock.Unlock()
	return log.String()
}

func write(text string) (int, error) {
	if int64(log.Len()+len(text)) > logLimit {
		logFull()
	}
	logLock.Lock()
	defer logLock.Unlock()
	return log.WriteString(text)
}

// Integer is the constraint of N.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// N is rand.N on Rand.
func N[Int Integer](n Int) Int {
	if n <= 0 {
		panic("invalid argument to N")
	}
	return Int(Rand.Uint64N(uint64(n)))
}

// Zero resets a package variable.
func Zero[T any](variable *T) { *variable = *new(T) }

// Clip drops the spare capacity of []byte(text), which depends on whether it escapes.
func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

// Alike returns the one address that all values of no size have on the heap. On
// the stack, where the optimiser may put them, they have different ones.
//
//go:noinline
func Alike[T any](*T) *T { return new(T) }
