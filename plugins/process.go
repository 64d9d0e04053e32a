package plugins

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"schedlab/plugins/child"
	"schedlab/plugins/confine"
	"schedlab/wire"
)

// process is a child, seen from its parent.
type process struct {
	kind
	requests, replies *os.File
	out               *bufio.Writer
	in                *bufio.Reader
	stderr            head
	kill              context.CancelFunc
	isBriefed         bool // it has been told the texts of its programs

	born  time.Time
	due   atomic.Int64 // the age at which it is killed, or overdue
	ended chan struct{}
	exit  error
}

// kind is what a process was started for. Those of one kind are interchangeable.
type kind struct {
	program *program
	mode    Mode
	memory  int64
}

// head keeps the start of what is written to it.
type head struct{ strings.Builder }

func (h *head) Write(p []byte) (int, error) {
	const kept = 64 << 10
	h.Builder.Write(p[:min(len(p), kept-h.Len())])
	return len(p), nil
}

// startProcess starts a compiled program or, with none, a copy of this one.
func startProcess(k kind, run ...string) (*process, error) {
	stdin, requests, err := confine.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(stdin)
	replies, stdout, err := confine.Pipe()
	if err != nil {
		closeAll(requests)
		return nil, err
	}
	defer closeAll(stdout)

	const bufferSize = 64 << 10
	ctx, kill := context.WithCancel(context.Background())
	p := &process{
		kind: k, requests: requests, replies: replies, kill: kill, born: time.Now(), ended: make(chan struct{}),
		out: bufio.NewWriterSize(requests, bufferSize), in: bufio.NewReaderSize(replies, bufferSize),
	}
	cmd := confine.Command(ctx, confine.Policy{Memory: k.memory, Run: run})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &p.stderr
	exited, err := confine.Start(cmd)
	if err != nil {
		kill()
		closeAll(requests, replies)
		return nil, fmt.Errorf("starting a child process: %w", err)
	}
	p.allow(idleTime)
	go p.watch(exited)
	return p, nil
}

const overdue = -1

// watch kills the process when it is due. It polls, since setting a timer wakes
// other threads, which for each of many small runs would cost as much as the run.
func (p *process) watch(exited <-chan error) {
	defer close(p.ended)
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case p.exit = <-exited:
			return
		case <-ticker.C:
			if due := p.due.Load(); int64(time.Since(p.born)) > due && p.due.CompareAndSwap(due, overdue) {
				p.kill()
			}
		}
	}
}

// allow gives the process so long from now, and reports whether it is still alive.
func (p *process) allow(span time.Duration) bool {
	select {
	case <-p.ended:
		return false
	default:
		due := p.due.Load()
		return due != overdue && p.due.CompareAndSwap(due, int64(time.Since(p.born)+span))
	}
}

func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // nothing is buffered in one
	}
}

// stop ends the process, and returns how it ended.
func (p *process) stop() error {
	p.kill()
	<-p.ended
	closeAll(p.requests, p.replies)
	return p.exit
}

// overrun is the error of a child that ended at a limit.
type overrun struct {
	limit child.Limit
	trace string
}

func (o overrun) Error() string { return fmt.Sprint("the child passed limit ", o.limit) }

// exchange sends a question and reads the answer. After an error the process has ended.
func exchange[Q, A any](ctx context.Context, p *process, within time.Duration, question *Q, answer *A) error {
	p.allow(within)
	spare := context.AfterFunc(ctx, p.kill)
	err := wire.Write(p.out, question)
	if err == nil {
		err = wire.Read(p.in, answer, p.memory/2)
	}
	if spare() && err == nil {
		p.allow(idleTime)
		return nil
	}
	exit, lastWords := p.stop(), p.stderr.String()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case p.due.Load() == overdue:
		return overrun{limit: child.Time}
	case errors.Is(err, wire.ErrTooLarge): // an answer out of all proportion
		return overrun{limit: child.Memory}
	case strings.Contains(lastWords, "fatal error: stack overflow"):
		return overrun{child.Depth, lastWords}
	case confine.OutOfMemory(lastWords):
		return overrun{child.Memory, lastWords}
	}
	return fmt.Errorf("the child process ended unexpectedly (%w): %.2000s", errors.Join(err, exit), lastWords)
}
