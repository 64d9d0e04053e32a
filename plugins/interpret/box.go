package interpret

import (
	"reflect"
	"slices"

	"schedlab/broker"
	"schedlab/plugins/guest"
)

// Box is a value of a user's type inside an interface. Boxes compare, and serve
// as map keys, as the values would. A Box has the methods of every compiled
// interface that such a value may be given as, and passes them on.
type Box struct { //nolint:errname // it is an error only if its value is
	shape *shape
	value any
}

func unbox(x any) any {
	if b, ok := x.(Box); ok {
		return b.value
	}
	return x
}

// call calls one of the value's methods.
func (b Box) call(method string, args ...reflect.Value) []reflect.Value {
	return b.shape.methods[method].call(slices.Concat(one(reflect.ValueOf(b.value)), args)...)
}

// Unbox lets package guest print the value.
func (b Box) Unbox() guest.Value { return guest.Value{Value: reflect.ValueOf(b.value), Shape: b.shape} }

// Schedule is for broker.Broker.
func (b Box) Schedule(g *broker.Grid) { b.call("Schedule", reflect.ValueOf(g)) }

// String is for fmt.Stringer.
func (b Box) String() string { return b.call("String")[0].String() }

// Error is for error.
func (b Box) Error() string { return b.call("Error")[0].String() }

// Unwrap is for errors.Is, which asks any error.
func (b Box) Unwrap() error {
	if b.shape.methods["Unwrap"] == nil {
		return nil
	}
	cause, _ := reflect.TypeAssert[error](b.call("Unwrap")[0])
	return cause
}

// Len is for sort.Interface.
func (b Box) Len() int { return int(b.call("Len")[0].Int()) }

// Less is for sort.Interface.
func (b Box) Less(i, j int) bool {
	return b.call("Less", reflect.ValueOf(i), reflect.ValueOf(j))[0].Bool()
}

// Swap is for sort.Interface.
func (b Box) Swap(i, j int) { b.call("Swap", reflect.ValueOf(i), reflect.ValueOf(j)) }

// Push is for heap.Interface.
func (b Box) Push(x any) { b.call("Push", reflect.ValueOf(&x).Elem()) }

// Pop is for heap.Interface.
func (b Box) Pop() any { return b.call("Pop")[0].Interface() }

// Uint64 is for rand.Source.
func (b Box) Uint64() uint64 { return b.call("Uint64")[0].Uint() }
