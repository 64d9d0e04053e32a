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
