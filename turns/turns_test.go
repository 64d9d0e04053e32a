package turns

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"schedlab/fault"
)

const gigabyte = 1_000_000_000

// briefly gives up after a second of a synctest's clock, which passes only once all are waiting.
func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	t.Cleanup(cancel)
	return ctx
}

func TestALineBoundsEachUserAndAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line := NewLine(2, 3)
		var leaves []func()
		enters := func(user int64) bool {
			leave, err := line.Wait(briefly(t), user)
			leaves = append(leaves, leave)
			return err == nil
		}
		for i, step := range []struct {
			user   int64
			enters bool
		}{{1, true}, {1, true}, {1, false}, {2, true}, {2, false}, {2, false}} {
			if enters(step.user) != step.enters {
				t.Fatalf("step %d is not %+v", i, step)
			}
		}
		if leaves[0](); !enters(2) {
			t.Error("those who gave up have kept their places")
		}
	})
}

func TestOnlyLargeJobsWaitAndTooLargeOnesAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := NewMemory(10 * gigabyte)
		if _, err := m.Claim(t.Context(), 7*gigabyte); fault.KindOf(err) != fault.Limit || !strings.Contains(err.Error(), "6 GB") {
			t.Errorf("too large a job: %v", err)
		}
		first, _ := m.Claim(t.Context(), 6*gigabyte)
		if _, err := m.Claim(briefly(t), small-1); err != nil {
			t.Errorf("a small job: %v", err)
		}
		if _, err := m.Claim(briefly(t), small); err == nil {
			t.Error("a large job did not wait")
		}
		first.Release()
		if _, err := m.Claim(briefly(t), 6*gigabyte); err != nil {
			t.Errorf("with all of it free: %v", err)
		}
	})
}

// If jobs wait for each other, synctest fails the test.
func TestJobsThatGrowAllEndAndNeverPassTheirShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := NewMemory(10 * gigabyte)
		var used atomic.Int64
		var jobs sync.WaitGroup
		for seed := range uint64(50) {
			jobs.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				claim := m.Nothing()
				defer claim.Release()
				for range 3 {
					bytes := small + random.Int64N(5*gigabyte)
					if err := claim.Raise(t.Context(), bytes); err != nil || used.Add(bytes) > 6*gigabyte {
						t.Errorf("%d bytes are in use (%v)", used.Load(), err)
					}
					time.Sleep(time.Second)
					used.Add(-bytes)
				}
			})
		}
		jobs.Wait()
	})
}
