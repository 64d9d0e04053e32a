// Package wire turns large values, such as scenarios and results, into bytes
// and back at close to the speed of copying memory.
//
// It follows a type by reflection, unexported fields included, and copies
// whatever holds no pointers as it lies in memory. So the bytes are for a
// program that was built from the same source, and since they include padding,
// equal values need not give equal bytes. Types may hold numbers, booleans,
// strings, arrays, slices, maps, structs and pointers; none may contain itself.
package wire

import (
	"bufio"
	"errors"
	"io"
	"reflect"
	"unsafe"
)

// Errors of Read, besides those of its reader.
var (
	ErrTooLarge = errors.New("the value is larger than its limit")
	ErrCorrupt  = errors.New("the bytes are not a value of this type")
)

const bufferSize = 64 << 10

// Write writes *v to w. A *bufio.Writer is used as it is, and flushed.
func Write[T any](w io.Writer, v *T) error {
	buffered, ok := w.(*bufio.Writer)
	if !ok {
		buffered = bufio.NewWriterSize(w, bufferSize)
	}
	encoder{buffered}.value(planOf(reflect.TypeFor[T]()), unsafe.Pointer(v))
	return buffered.Flush()
}

// Read sets *v to what Write wrote. It is safe on any bytes, and allocates about
// limit bytes at most. It may read ahead, unless r is a *bufio.Reader.
func Read[T any](r io.Reader, v *T, limit int64) error {
	buffered, ok := r.(*bufio.Reader)
	if !ok {
		buffered = bufio.NewReaderSize(r, bufferSize)
	}
	d := decoder{in: buffered, budget: uint64(max(limit, 0))}
	*v = *new(T)
	d.value(planOf(reflect.TypeFor[T]()), unsafe.Pointer(v))
	return d.err
}
