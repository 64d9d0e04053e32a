// Package child is the process in which users' code and the engine run. It
// answers requests from standard input on standard output, one at a time.
//
// It is compiled with each user's file, so it uses only embedded packages.
package child

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"schedlab/algorithms"
	"schedlab/broker"
	"schedlab/fault"
	"schedlab/plugins/guest"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/simengine"
	"schedlab/wire"
)

// Request asks for a run or, with no scenario, for an algorithm's parameters.
type Request struct {
	Scenario  *scenario.Resolved
	Algorithm scenario.Algorithm
	Sources   []string // the texts of the child's programs, in order; only its first request has them
	Time      time.Duration
	Memory    int64 // bytes
	Log       int64 // bytes
}

// Reply answers a Request.
type Reply struct {
	Result *result.Result
	Params []broker.Param
	Log    string

	Error *fault.Error
	Limit Limit  // that the run passed, after which the child has ended
	Trace string // of an error or a limit: text that names the open calls as FileName:LINE
}

// Limit is one of the limits of a run.
type Limit uint8

// The limits.
const (
	NoLimit Limit = iota
	Time
	Memory
	Log
	Depth
)

// Program is a user's file, compiled or interpreted.
type Program struct {
	Reset func()
	New   broker.Factory
	Stack func() []int // the lines of the open calls; nil if Go's own stack has them
}

// FileName is what traces call the program at a position.
func FileName(position int) string { return fmt.Sprintf("source%d.go", position) }

// In is the child's standard input.
var In = bufio.NewReaderSize(os.Stdin, 64<<10)

var (
	out      = bufio.NewWriterSize(os.Stdout, 64<<10)
	programs []Program
	sources  []string
)

// Serve answers requests until its parent has no more, and then exits. A run may
// use so many bytes of stack.
func Serve(stack int, loaded ...Program) {
	programs = loaded
	debug.SetMaxStack(stack)
	runtime.GOMAXPROCS(min(runtime.NumCPU(), 2)) // the run and the collector
	debug.SetGCPercent(400)
	for {
		var request Request
		if wire.Read(In, &request, 1<<62) != nil {
			os.Exit(0)
		}
		sources = append(sources, request.Sources...)
		guest.Begin(seedOf(request.Scenario), request.Log, func() { Abort(Log) })
		watch(&request)
		reply := answer(request)
		watch(nil)
		send(reply)
	}
}

func seedOf(s *scenario.Resolved) uint64 {
	if s == nil {
		return 0
	}
	return s.Seed
}

func send(reply Reply) {
	reply.Log = guest.Log()
	if wire.Write(out, &reply) != nil {
		os.Exit(1)
	}
}

func answer(request Request) (reply Reply) {
	var err error
	if find := finder(); request.Scenario == nil {
		reply.Params, err = declared(request.Algorithm, find)
	} else {
		reply.Result, err = simengine.Run(context.Background(), request.Scenario, request.Algorithm, find)
	}
	if err == nil {
		return reply
	}
	reply.Trace = interpretedTrace()
	if failure, ok := errors.AsType[*simengine.Failure](err); ok {
		for _, frame := range failure.Stack {
			reply.Trace += fmt.Sprintf("%s:%d\n", frame.File, frame.Line)
		}
	}
	if p, ok := errors.AsType[panicError](err); ok {
		reply.Trace += p.stack
	}
	if reply.Error, _ = errors.AsType[*fault.Error](err); reply.Error == nil {
		reply.Error = &fault.Error{Problems: []fault.Problem{{Message: err.Error()}}}
	}
	return reply
}

// finder finds the algorithms of one run. A program is reset as its first broker
// is made, where a panic is the run's own.
func finder() simengine.Finder {
	isReset := make([]bool, len(sources))
	return func(a scenario.Algorithm) (broker.Factory, error) {
		at := slices.Index(sources, a.Source)
		if at < 0 {
			return algorithms.Factory(a)
		}
		return func(p *broker.Params) broker.Broker {
			if !isReset[at] {
				isReset[at] = true
				programs[at].Reset()
			}
			return programs[at].New(p)
		}, nil
	}
}

// panicError is a panic outside the engine, which would have recovered it.
type panicError struct {
	error
	stack string
}

func (p panicError) Unwrap() error { return p.error }

func declared(a scenario.Algorithm, find simengine.Finder) (params []broker.Param, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError{fault.New(fault.Algorithm, "panic: %v", cause), string(debug.Stack())}
		}
	}()
	factory, err := find(a)
	if err != nil {
		return nil, err
	}
	return broker.Declared(factory), nil
}

func interpretedTrace() string {
	var trace []byte
	for i, p := range programs {
		if p.Stack == nil {
			continue
		}
		for _, line := range p.Stack() {
			trace = fmt.Appendf(trace, "%s:%d\n", FileName(i), line)
		}
	}
	return string(trace)
}
