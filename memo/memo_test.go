package memo

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func TestKeepsTheLatestWithinItsWeight(t *testing.T) {
	cache := New[int](10, func(weight int) int { return weight })
	var built []int
	for _, key := range []int{4, 5, 4, 3, 4, 5, 99, 99, 4} {
		value, err := cache.Get(key, func() (int, error) {
			built = append(built, key)
			return key, nil
		})
		if value != key || err != nil {
			t.Fatalf("Get(%d) = %d, %v", key, value, err)
		}
	}
	if want := []int{4, 5, 3, 5, 99, 4}; !slices.Equal(built, want) {
		t.Errorf("built %v, want %v", built, want)
	}
}

func TestBuildsOnceAndForgetsErrors(t *testing.T) {
	cache := New[string](10, func(int) int { return 1 })
	if _, err := cache.Get("k", func() (int, error) { return 0, errors.New("no") }); err == nil {
		t.Fatal("the error was lost")
	}
	var builds atomic.Int32
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			if value, err := cache.Get("k", func() (int, error) { return int(builds.Add(1)), nil }); value != 1 || err != nil {
				t.Errorf("got %d, %v", value, err)
			}
		})
	}
	callers.Wait()
}

func TestPutNeitherReplacesNorWaits(t *testing.T) {
	cache := New[string](10, func(int) int { return 1 })
	built, _ := cache.Get("built", func() (int, error) {
		cache.Put("built", 2)
		cache.Put("put", 3)
		return 1, nil
	})
	if put, err := cache.Get("put", nil); built != 1 || put != 3 || err != nil {
		t.Errorf("got %d and %d (%v)", built, put, err)
	}
}
