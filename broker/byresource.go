package broker

// byResource holds a value for each resource, and finds it quicker than a map.
type byResource[T any] struct {
	own    T // each of many peers would otherwise keep a list as long as the testbed
	others []T
}

// at returns a resource's place, which holds until another is asked for.
func (b *byResource[T]) at(g *Grid, r *Resource) *T {
	if r == g.Self {
		return &b.own
	}
	if r.Index >= len(b.others) {
		b.others = append(b.others, make([]T, r.Index+1-len(b.others))...)
	}
	return &b.others[r.Index]
}

func (b *byResource[T]) clear() {
	clear(b.others)
	*b = byResource[T]{others: b.others}
}

// noSooner reports whether a task with that much Work is sure to run on a resource
// for more than the given seconds. It spares asking about the slow ones.
func noSooner(work float64, r *Resource, seconds float64) bool {
	return work > seconds*r.Speed*(1+lastDigits)
}

// lastDigits is by how much, relatively, a prediction may differ from the outcome
// through rounding alone.
const lastDigits = 1e-13
