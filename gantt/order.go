package gantt

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"schedlab/units"
)

// entry is a task and the number by which it is ordered.
type entry struct {
	key  float64
	task int32
}

func (a entry) before(b entry) bool { return a.key < b.key || a.key == b.key && a.task < b.task }

// sortRange leaves in entries[from:to] what a full sort would. It is a
// quicksort that skips the parts outside that range, so a page takes linear time.
func sortRange(entries []entry, from, to int) {
	if len(entries) < 2 || to <= 0 || from >= len(entries) {
		return
	}
	last := len(entries) - 1
	pivot := rand.IntN(len(entries))
	entries[pivot], entries[last] = entries[last], entries[pivot]
	split := 0
	for i := range last {
		if entries[i].before(entries[last]) {
			entries[i], entries[split] = entries[split], entries[i]
			split++
		}
	}
	entries[split], entries[last] = entries[last], entries[split]
	sortRange(entries[:split], from, to)
	sortRange(entries[split+1:], from-split-1, to-split-1)
}

// lazyRanks returns a function that gives the rank of each of n names, working
// them out on first use.
func lazyRanks(n int, name func(int) string) func() []int32 {
	return sync.OnceValue(func() []int32 {
		type keyed struct {
			key      string
			position int
		}
		names := make([]keyed, n)
		for i := range names {
			names[i] = keyed{units.NameKey(name(i)), i}
		}
		slices.SortFunc(names, func(a, b keyed) int { return cmp.Or(strings.Compare(a.key, b.key), a.position-b.position) })
		ranks := make([]int32, n)
		for rank, named := range names {
			ranks[named.position] = int32(rank)
		}
		return ranks
	})
}
