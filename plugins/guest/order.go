package guest

import (
	"cmp"
	"reflect"
	"slices"
	"sort"

	"schedlab/broker"
)

// BrokerPath is the import path of the package whose views have a Position.
const BrokerPath = "schedlab/broker"

// Position is the field by which pointers to tasks, resources and the broker's
// other views are ordered.
const Position = "Index"

const noOrder = "the keys of this map have no order, so ranging over it would differ from run to run"

// Sort puts a slice of distinct map keys in ascending order. It panics if they
// have none.
func Sort(keys any) {
	switch keys := keys.(type) { // the usual ones are quicker without reflection
	case []int:
		slices.Sort(keys)
	case []string:
		slices.Sort(keys)
	case []*broker.Task:
		sortViews(keys, func(t *broker.Task) int { return t.Index })
	case []*broker.Resource:
		sortViews(keys, func(r *broker.Resource) int { return r.Index })
	default:
		sortByReflection(keys)
	}
}

func sortViews[T any](views []*T, position func(*T) int) {
	slices.SortFunc(views, func(a, b *T) int {
		switch {
		case a == b:
			return 0
		case a == nil:
			return -1
		case b == nil:
			return 1
		case position(a) == position(b): // any sort compares those that end up side by side
			panic(noOrder)
		}
		return cmp.Compare(position(a), position(b))
	})
}

func sortByReflection(keys any) {
	list := reflect.ValueOf(keys)
	compare := orderOf(list.Type().Elem())
	if compare == nil {
		panic(noOrder)
	}
	sort.Slice(keys, func(i, j int) bool { return compare(list.Index(i), list.Index(j)) < 0 })
	for i := range list.Len() {
		key := list.Index(i)
		isNaN := !key.Equal(key) //nolint:gocritic // only what holds a NaN differs from itself
		if isNaN || i > 0 && compare(list.Index(i-1), key) == 0 {
			panic(noOrder)
		}
	}
}

type order func(a, b reflect.Value) int

func by[T cmp.Ordered](read func(reflect.Value) T) order {
	return func(a, b reflect.Value) int { return cmp.Compare(read(a), read(b)) }
}

// orderOf returns how values of a type compare, or nil if they do not.
func orderOf(t reflect.Type) order {
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return by(reflect.Value.Int)
	case zero.CanUint():
		return by(reflect.Value.Uint)
	case zero.CanFloat():
		return by(reflect.Value.Float)
	}
	switch t.Kind() {
	case reflect.String:
		return by(reflect.Value.String)
	case reflect.Bool:
		return by(rank)
	case reflect.Pointer:
		return byPosition(t.Elem())
	case reflect.Struct:
		return byParts(t.NumField(), func(i int) reflect.Type { return t.Field(i).Type }, reflect.Value.Field)
	case reflect.Array:
		return byParts(t.Len(), func(int) reflect.Type { return t.Elem() }, reflect.Value.Index)
	}
	return nil
}

func rank(b reflect.Value) int {
	if b.Bool() {
		return 1
	}
	return 0
}

func byPosition(view reflect.Type) order {
	if view.PkgPath() != BrokerPath || view.Kind() != reflect.Struct {
		return nil
	}
	field, ok := view.FieldByName(Position)
	if !ok {
		return nil
	}
	return by(func(v reflect.Value) int64 {
		if v.IsNil() {
			return -1
		}
		return v.Elem().FieldByIndex(field.Index).Int()
	})
}

func byParts(n int, typeOf func(int) reflect.Type, part func(reflect.Value, int) reflect.Value) order {
	orders := make([]order, n)
	for i := range orders {
		if orders[i] = orderOf(typeOf(i)); orders[i] == nil {
			return nil
		}
	}
	return func(a, b reflect.Value) int {
		for i, compare := range orders {
			if c := compare(part(a, i), part(b, i)); c != 0 {
				return c
			}
		}
		return 0
	}
}
