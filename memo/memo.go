// Package memo keeps values that are costly to make, such as a decoded run.
package memo

import (
	"container/list"
	"sync"
)

// Cache keeps the values used last, up to a total weight. Callers that want the
// same missing value wait for one of them to make it. The newest value is kept
// whatever it weighs.
type Cache[K comparable, V any] struct {
	limit int
	weigh func(V) int

	mu      sync.Mutex
	entries map[K]*list.Element
	recent  list.List // of *entry, the latest first
	weight  int
}

type entry[K comparable, V any] struct {
	key    K
	value  func() (V, error)
	weight int // 0 until the value is made
}

// New returns an empty cache.
func New[K comparable, V any](limit int, weigh func(V) int) *Cache[K, V] {
	return &Cache[K, V]{limit: limit, weigh: weigh, entries: map[K]*list.Element{}}
}

// Get returns the value under a key, building it if need be. An error is not kept.
func (c *Cache[K, V]) Get(key K, build func() (V, error)) (V, error) {
	element, _ := c.find(key, build)
	return c.settle(element)
}

// Put keeps a value under a key that has none. It waits for nobody's build.
func (c *Cache[K, V]) Put(key K, value V) {
	if element, added := c.find(key, func() (V, error) { return value, nil }); added {
		_, _ = c.settle(element) // This build cannot fail.
	}
}

// find returns a key's entry, which it adds if there is none.
func (c *Cache[K, V]) find(key K, build func() (V, error)) (element *list.Element, added bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element = c.entries[key]; element != nil {
		c.recent.MoveToFront(element)
		return element, false
	}
	c.entries[key] = c.recent.PushFront(&entry[K, V]{key: key, value: sync.OnceValues(build)})
	return c.entries[key], true
}

// settle waits for an entry's value, and makes room for it.
func (c *Cache[K, V]) settle(element *list.Element) (V, error) {
	e := element.Value.(*entry[K, V])
	value, err := e.value()

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.entries[e.key] != element: // dropped meanwhile
	case err != nil:
		c.drop(element)
	case e.weight == 0:
		e.weight = max(1, c.weigh(value))
		c.weight += e.weight
		c.recent.MoveToFront(element)
		for c.weight > c.limit && c.recent.Len() > 1 {
			c.drop(c.recent.Back())
		}
	}
	return value, err
}

func (c *Cache[K, V]) drop(element *list.Element) {
	e := c.recent.Remove(element).(*entry[K, V])
	delete(c.entries, e.key)
	c.weight -= e.weight
}
