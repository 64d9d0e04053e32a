package table

import (
	"cmp"
	"sync"
)

// Worker turns blocks into values, one block at a time.
type Worker interface {
	// Parse reads a block, beside other workers, and reports with Block.Fail.
	Parse(b *Block)
	// Keep takes what Parse has just read. It runs alone, in the order of the file.
	Keep(b *Block)
}

// Read passes all rows through the workers, and returns where each row lay. A
// table of one block uses only the first worker.
func (t *Table) Read(workers ...Worker) (*Index, error) {
	r := relay{table: t, previous: make(chan error, 1)}
	r.previous <- nil
	var running sync.WaitGroup
	if first := (&Block{table: t}); r.step(workers[0], first) {
		for _, w := range workers[1:] {
			running.Go(func() { r.work(w, &Block{table: t}) })
		}
		r.work(workers[0], first)
	}
	running.Wait()
	if t.skipped > 0 {
		t.note("rows skipped as comments or drawn lines: %d", t.skipped)
	}
	return t.index, <-r.previous
}

// relay hands blocks to workers. Each block's worker waits for the outcome of
// the block before, so the first error in the file is the one returned.
type relay struct {
	table    *Table
	fetching sync.Mutex
	previous chan error
	over     bool
}

func (r *relay) work(w Worker, b *Block) {
	for more := true; more; {
		more = r.step(w, b)
	}
}

// step takes one block through a worker, and reports whether to go on.
func (r *relay) step(w Worker, b *Block) bool {
	*b = Block{table: b.table, cells: b.cells[:0], lines: b.lines[:0], text: b.text}
	r.fetching.Lock()
	if r.over {
		r.fetching.Unlock()
		return false
	}
	err := r.table.source.fetch(b)
	before, outcome := r.previous, make(chan error, 1)
	r.previous, r.over = outcome, err != nil || b.Last
	r.fetching.Unlock()

	if err == nil {
		err = r.table.source.split(b)
	}
	if err == nil {
		w.Parse(b)
		err = b.err()
	}
	if err = cmp.Or(<-before, err); err == nil {
		err = r.table.count(b)
	}
	if err == nil {
		w.Keep(b)
	}
	outcome <- err
	return err == nil && !b.Last
}
