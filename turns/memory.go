package turns

import (
	"context"

	"golang.org/x/sync/semaphore"

	"schedlab/fault"
	"schedlab/units"
)

// small is the bytes below which a job does not wait for memory, and so never
// stands behind a large one. The lines bound how many of those there are.
const small = 32_000_000

// ToHold is the bytes that it takes to read, draw or store so many tasks.
func ToHold(tasks int) int64 { return 250 * int64(tasks) }

// ToRun is the bytes that it takes to simulate so many tasks, in this process and
// its child together, and to store and chart the result.
func ToRun(tasks int) int64 { return 900 * int64(tasks) }

// Memory is what a process may use. Large jobs share three fifths of it; the rest
// is for caches, small jobs and the garbage collector.
type Memory struct {
	total, shared int64
	free          *semaphore.Weighted
}

// NewMemory returns so many bytes, of which none is claimed.
func NewMemory(total int64) *Memory {
	shared := total / 5 * 3
	return &Memory{total, shared, semaphore.NewWeighted(shared)}
}

// ForCache is the bytes that any one cache may keep.
func (m *Memory) ForCache() int { return int(m.total / 20) }

// OverHalf is the least claim of which two do not fit. It suits a job that may be
// of any size: those run one at a time, and leave room for others.
func (m *Memory) OverHalf() int64 { return m.shared/2 + 1 }

// Check refuses a job for which there never will be room.
func (m *Memory) Check(bytes int64) error {
	if bytes <= m.shared {
		return nil
	}
	return fault.New(fault.Limit, "this needs about %s of memory, and this server has %s for such work: make it smaller, or use a larger machine",
		units.Show(float64(bytes), units.Bytes), units.Show(float64(m.shared), units.Bytes))
}

// Claim checks a job and waits until there is room for it, in order of arrival.
// The claim must be released.
func (m *Memory) Claim(ctx context.Context, bytes int64) (*Claim, error) {
	c := m.Nothing()
	return c, c.Raise(ctx, bytes)
}

// Nothing returns a claim that has yet to be raised.
func (m *Memory) Nothing() *Claim { return &Claim{memory: m} }

// Claim is the memory of one job.
type Claim struct {
	memory *Memory
	held   int64
}

// Raise makes a claim at least so large, for a job that has learnt its size.
func (c *Claim) Raise(ctx context.Context, bytes int64) error {
	if bytes < small || bytes <= c.held {
		return nil
	}
	if err := c.memory.Check(bytes); err != nil {
		return err
	}
	if free := c.memory.free; !free.TryAcquire(bytes - c.held) {
		c.Release() // Two jobs that each kept a part could wait for ever.
		if err := free.Acquire(ctx, bytes); err != nil {
			return err
		}
	}
	c.held = bytes
	return nil
}

// Release gives the memory back.
func (c *Claim) Release() {
	c.memory.free.Release(c.held)
	c.held = 0
}
