//go:build ignore

// Package slices is the interpreter's version of the standard one. It keeps what
// a program can observe: capacities, cleared tails and the order of comparisons.
package slices

import (
	"cmp"
	"iter"
)

// The host does these.

func sortOrdered(s any)                    { panic("native") }
func sortFunc(s, compare any, stable bool) { panic("native") }

func Sort[S ~[]E, E cmp.Ordered](s S)                             { sortOrdered(s) }
func SortFunc[S ~[]E, E any](s S, compare func(a, b E) int)       { sortFunc(s, compare, false) }
func SortStableFunc[S ~[]E, E any](s S, compare func(a, b E) int) { sortFunc(s, compare, true) }

func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	s := Collect(seq)
	Sort(s)
	return s
}

func SortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	s := Collect(seq)
	SortFunc(s, compare)
	return s
}

func SortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	s := Collect(seq)
	SortStableFunc(s, compare)
	return s
}

func IsSorted[S ~[]E, E cmp.Ordered](s S) bool { return IsSortedFunc(s, cmp.Compare[E]) }

func IsSortedFunc[S ~[]E, E any](s S, compare func(a, b E) int) bool {
	i := len(s) - 1
	for i > 0 && compare(s[i], s[i-1]) >= 0 {
		i--
	}
	return i <= 0
}

func BinarySearch[S ~[]E, E cmp.Ordered](s S, target E) (int, bool) {
	return BinarySearchFunc(s, target, cmp.Compare[E])
}

func BinarySearchFunc[S ~[]E, E, T any](s S, target T, compare func(E, T) int) (at int, found bool) {
	for end := len(s); at < end; {
		if middle := (at + end) / 2; compare(s[middle], target) < 0 {
			at = middle + 1
		} else {
			end = middle
		}
	}
	return at, at < len(s) && compare(s[at], target) == 0
}

func first[E any](s []E, caller string) E {
	if len(s) == 0 {
		panic("slices." + caller + ": empty list")
	}
	return s[0]
}

func Min[S ~[]E, E cmp.Ordered](s S) E {
	least := first(s, "Min")
	for _, v := range s[1:] {
		least = min(least, v)
	}
	return least
}

func Max[S ~[]E, E cmp.Ordered](s S) E {
	greatest := first(s, "Max")
	for _, v := range s[1:] {
		greatest = max(greatest, v)
	}
	return greatest
}

func MinFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	least := first(s, "MinFunc")
	for _, v := range s[1:] {
		if compare(v, least) < 0 {
			least = v
		}
	}
	return least
}

func MaxFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	greatest := first(s, "MaxFunc")
	for _, v := range s[1:] {
		if compare(v, greatest) > 0 {
			greatest = v
		}
	}
	return greatest
}

func Index[S ~[]E, E comparable](s S, wanted E) int {
	for i, v := range s {
		if v == wanted {
			return i
		}
	}
	return -1
}

func IndexFunc[S ~[]E, E any](s S, wanted func(E) bool) int {
	for i, v := range s {
		if wanted(v) {
			return i
		}
	}
	return -1
}

func Contains[S ~[]E, E comparable](s S, v E) bool              { return Index(s, v) >= 0 }
func ContainsFunc[S ~[]E, E any](s S, wanted func(E) bool) bool { return IndexFunc(s, wanted) >= 0 }

func same[E comparable](a, b E) bool { return a == b }

func Equal[S ~[]E, E comparable](a, b S) bool { return EqualFunc(a, b, same[E]) }

func EqualFunc[A ~[]E, B ~[]F, E, F any](a A, b B, equal func(E, F) bool) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !equal(a[i], b[i]) {
			return false
		}
	}
	return true
}

func Compare[S ~[]E, E cmp.Ordered](a, b S) int { return CompareFunc(a, b, cmp.Compare[E]) }

func CompareFunc[A ~[]E, B ~[]F, E, F any](a A, b B, compare func(E, F) int) int {
	for i := range min(len(a), len(b)) {
		if c := compare(a[i], b[i]); c != 0 {
			return c
		}
	}
	return cmp.Compare(len(a), len(b))
}

func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

func Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return nil
	}
	return append(S{}, s...)
}

func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	lacking := max(len(s)+n-cap(s), 0)
	return append(s[:cap(s)], make([]E, lacking)...)[:len(s)]
}

func Concat[S ~[]E, E any](parts ...S) S {
	total := 0
	for _, part := range parts {
		total += len(part)
	}
	whole := Grow(S(nil), total)
	for _, part := range parts {
		whole = append(whole, part...)
	}
	return whole
}

func Repeat[S ~[]E, E any](s S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	whole := make(S, len(s)*count)
	for at := 0; at < len(whole); at += len(s) {
		copy(whole[at:], s)
	}
	return whole
}

func Reverse[S ~[]E, E any](s S) {
	for i := range len(s) / 2 {
		s[i], s[len(s)-1-i] = s[len(s)-1-i], s[i]
	}
}

// shorten keeps n elements, and zeroes those that it drops.
func shorten[S ~[]E, E any](s S, n int) S {
	clear(s[n:])
	return s[:n]
}

func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	_ = s[i:]
	return Replace(s, i, i, v...)
}

func Delete[S ~[]E, E any](s S, i, j int) S {
	dropped := len(s[i:j:len(s)])
	copy(s[i:], s[j:])
	return shorten(s, len(s)-dropped)
}

func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j]
	tail := Concat(v, s[j:])
	if n := i + len(tail); n < len(s) {
		copy(s[i:], tail)
		return shorten(s, n)
	}
	return append(s[:i], tail...)
}

func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for _, v := range s {
		if !del(v) {
			s[kept] = v
			kept++
		}
	}
	return shorten(s, kept)
}

func Compact[S ~[]E, E comparable](s S) S { return CompactFunc(s, same[E]) }

func CompactFunc[S ~[]E, E any](s S, equal func(E, E) bool) S {
	kept := min(len(s), 1)
	for i := 1; i < len(s); i++ {
		if !equal(s[i], s[i-1]) {
			s[kept] = s[i]
			kept++
		}
	}
	return shorten(s, kept)
}

func All[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); i++ {
		}
	}
}

func Backward[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); i-- {
		}
	}
}

func Values[S ~[]E, E any](s S) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); i++ {
		}
	}
}

func Chunk[S ~[]E, E any](s S, n int) iter.Seq[S] {
	if n < 1 {
		panic("cannot be less than 1")
	}
	return func(yield func(S) bool) {
		for rest := s; len(rest) > 0; {
			size := min(n, len(rest))
			if !yield(rest[:size:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

func AppendSeq[S ~[]E, E any](s S, seq iter.Seq[E]) S {
	for v := range seq {
		s = append(s, v)
	}
	return s
}

func Collect[E any](seq iter.Seq[E]) []E { return AppendSeq([]E(nil), seq) }
