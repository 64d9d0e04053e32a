package broker_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"schedlab/broker"
)

// A profile agrees with a count of free cores kept for every second.
func TestProfileMatchesACountBySecond(t *testing.T) {
	const cores, horizon = 6, 200
	rapid.Check(t, func(t *rapid.T) {
		var busy [horizon]int
		var jobs []broker.Job
		p := broker.NewProfile(cores, 0)
		for range rapid.IntRange(1, 15).Draw(t, "jobs") {
			width, seconds := rapid.IntRange(1, cores).Draw(t, "width"), rapid.IntRange(1, 8).Draw(t, "seconds")
			from := rapid.IntRange(0, 20).Draw(t, "from")
			want := from
			for at := from; at < want+seconds; at++ {
				if busy[at]+width > cores {
					want = at + 1
				}
			}
			if got := p.Earliest(width, float64(seconds), float64(from)); got != float64(want) {
				t.Fatalf("earliest is %v, want %v", got, want)
			}
			p.Take(width, float64(want), float64(want+seconds))
			jobs = append(jobs, broker.Job{Cores: width, Start: float64(want), End: float64(want + seconds)})
			for at := want; at < want+seconds; at++ {
				busy[at] += width
			}
		}
		atOnce := broker.NewProfile(cores, 0, jobs...)
		for at, held := range busy {
			if a, b := p.Free(float64(at)), atOnce.Free(float64(at)); a != cores-held || b != a {
				t.Fatalf("at %d: %d and %d cores are free, want %d", at, a, b, cores-held)
			}
		}
	})
}

// A long profile remembers its searches, which must not change their answers.
func TestProfileAgreesWithATable(t *testing.T) {
	const cores, horizon = 6, 20_000
	random := rand.New(rand.NewPCG(1, 0))
	profile, free := broker.NewProfile(cores, 0), slices.Repeat([]int{cores}, horizon)
	take := func(cores, start, end int) {
		profile.Take(cores, float64(start), float64(end))
		for at := start; at < end; at++ {
			free[at] -= cores
		}
	}
	for step := range 1500 {
		width, seconds, want := 1+random.IntN(cores), 1+random.IntN(12), 0
		for slices.Min(free[want:want+seconds]) < width {
			want++
		}
		if got := profile.Earliest(width, float64(seconds), 0); got != float64(want) {
			t.Fatalf("step %d: the earliest start is %v, want %d", step, got, want)
		}
		take(width, want, want+seconds)
		if at := random.IntN(want + 1); step%100 == 0 {
			take(free[at]-cores, at, at+1)
		}
	}
}
