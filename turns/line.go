// Package turns shares a machine among the jobs of many people: a Line bounds how
// many run at once, and Memory how large they are together.
//
// So that no two jobs wait for each other, a job takes its place in a line before
// it claims memory, has one claim, and while it has one waits for no other job's work.
package turns

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Line lets some jobs run at once, and fewer of any one user. The others wait.
type Line struct {
	all     *semaphore.Weighted
	perUser int64

	mu     sync.Mutex
	byUser map[int64]*semaphore.Weighted
}

// NewLine returns an empty line.
func NewLine(perUser, all int) *Line {
	return &Line{all: semaphore.NewWeighted(int64(all)), perUser: int64(perUser), byUser: map[int64]*semaphore.Weighted{}}
}

// Wait returns when it is a user's turn. Call leave to end it.
func (l *Line) Wait(ctx context.Context, user int64) (leave func(), err error) {
	own := l.of(user)
	if err := own.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := l.all.Acquire(ctx, 1); err != nil {
		own.Release(1)
		return nil, err
	}
	return func() {
		l.all.Release(1)
		own.Release(1)
	}, nil
}

func (l *Line) of(user int64) *semaphore.Weighted {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byUser[user] == nil {
		l.byUser[user] = semaphore.NewWeighted(l.perUser)
	}
	return l.byUser[user]
}
