package broker

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A long lane passes over blocks of gaps, which must not change its answers.
func TestLaneAgreesWithATable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var l lane
	var bookings [][2]int
	busy := make([]bool, 40_000)
	mark := func(start, end int, taken bool) {
		for at := start; at < end; at++ {
			busy[at] = taken
		}
	}
	for step := range 3000 {
		from, seconds := random.IntN(1+4*step), 1+random.IntN(9)
		if step%2 == 0 {
			from = int(l.open) + random.IntN(5)
		}
		want := from
		for slices.Contains(busy[want:want+seconds], true) {
			want++
		}
		if got := l.fit(float64(from), float64(seconds)); got != float64(want) || !l.take(got, got+float64(seconds)) {
			t.Fatalf("step %d: %d s from %d fit at %v, want %d", step, seconds, from, got, want)
		}
		mark(want, want+seconds, true)
		if bookings = append(bookings, [2]int{want, want + seconds}); step%50 == 49 {
			at := random.IntN(len(bookings))
			l.give(float64(bookings[at][0]), float64(bookings[at][1]), 0)
			mark(bookings[at][0], bookings[at][1], false)
			bookings = slices.Delete(bookings, at, at+1)
		}
	}
	if len(l.gaps) < 10*gapBlock {
		t.Errorf("%d gaps test too little", len(l.gaps))
	}
}
