package formats

import "strings"

// catalogue numbers names from 0, and keeps a copy of each, with a value.
type catalogue[T any] struct {
	numbers map[string]int32
	names   []string
	values  []T
	blank   T // the value of a new name
	store   textStore
}

func (c *catalogue[T]) number(name string) int32 {
	if c.numbers == nil {
		c.numbers = map[string]int32{}
	}
	n, known := c.numbers[name]
	if !known {
		n, name = int32(len(c.names)), c.store.clone(name)
		c.numbers[name], c.names, c.values = n, append(c.names, name), append(c.values, c.blank)
	}
	return n
}

// textStore makes strings that share large allocations.
type textStore struct{ page strings.Builder }

func (s *textStore) clone(text string) string {
	const smallest, largest = 256, 64 << 10
	if size := s.page.Cap(); size-s.page.Len() < len(text) {
		s.page.Reset()
		s.page.Grow(max(len(text), min(max(2*size, smallest), largest)))
	}
	s.page.WriteString(text)
	return s.page.String()[s.page.Len()-len(text):]
}
