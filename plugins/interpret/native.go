package interpret

import (
	"cmp"
	"errors"
	"go/types"
	"reflect"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"schedlab/plugins/guest"
)

// native is an operation that the host does for any types: those of sig.
type native = func(in []reflect.Value, sig reflect.Type) []reflect.Value

func one(v reflect.Value) []reflect.Value { return []reflect.Value{v} }

// native returns an operation as a function of one type.
func (l *lowering) native(op native, sig *types.Signature) value {
	layout := l.layout(sig)
	return l.global(sig, reflect.MakeFunc(layout, func(in []reflect.Value) []reflect.Value { return op(in, layout) }))
}

// pure returns the result of an operation that has no effects.
func (f *function) pure(op native, result types.Type, args ...value) value {
	params := make([]types.Type, len(args))
	for i, arg := range args {
		params[i] = arg.typ
	}
	return f.lazily(func() value { return f.call(f.native(op, signature(params, result)), args...)[0] })
}

// compiledFunction returns a function of the binary's, in the layout of its type.
func (l *lowering) compiledFunction(fn any, sig *types.Signature) value {
	v := reflect.ValueOf(fn)
	if v.Type() != l.layout(sig) {
		v = reflect.MakeFunc(l.layout(sig), caller(v))
	}
	return l.global(sig, v)
}

// caller calls a function, with any variadic arguments as one slice.
func caller(fn reflect.Value) func([]reflect.Value) []reflect.Value {
	if fn.Type().IsVariadic() {
		return fn.CallSlice
	}
	return fn.Call
}

// compiled returns the binary's own function or variable, or a pointer to its type.
func (l *lowering) compiled(object types.Object) reflect.Value {
	found, name := symbolOf(object), object.Pkg().Name()+"."+object.Name()
	// These would write through a pointer that is in a Box.
	if found == nil || name == "errors.As" || strings.HasPrefix(name, "fmt.Sscan") || strings.HasPrefix(name, "fmt.Fscan") {
		l.refuse(name+" in this way", "do without it (strconv reads numbers; errors.AsType finds causes)")
	}
	return reflect.ValueOf(found)
}

// standIn returns one of package guest's functions that is not generic.
func standIn(name string) any {
	if method, ok := strings.CutPrefix(name, "Rand."); ok {
		return reflect.ValueOf(guest.Rand).MethodByName(method).Interface()
	}
	return map[string]any{
		"Print": guest.Print, "Printf": guest.Printf, "Println": guest.Println,
		"Sprint": guest.Sprint, "Sprintf": guest.Sprintf, "Sprintln": guest.Sprintln,
		"Fprint": guest.Fprint, "Fprintf": guest.Fprintf, "Fprintln": guest.Fprintln,
		"Append": guest.Append, "Appendf": guest.Appendf, "Appendln": guest.Appendln, "Errorf": guest.Errorf,
	}[name]
}

// replacement returns what stands for a function that looks into an interface,
// and the functions that the library leaves to the host.
func replacement(name string) any {
	switch name {
	case "errors.Is":
		return errorIs
	case "sort.Slice":
		return func(s any, less func(i, j int) bool) { sort.Slice(unbox(s), less) }
	case "sort.SliceStable":
		return func(s any, less func(i, j int) bool) { sort.SliceStable(unbox(s), less) }
	case "sort.SliceIsSorted":
		return func(s any, less func(i, j int) bool) bool { return sort.SliceIsSorted(unbox(s), less) }
	case "library/slices.sortOrdered":
		return sortOrdered
	case "library/slices.sortFunc":
		return sortFunc
	case "library/maps.copyEntries":
		return copyEntries
	case "library/maps.sameEntries":
		return sameEntries
	}
	return nil
}

// errorIs knows that a Box can be compared only if its value can.
func errorIs(err, target error) bool {
	b, isBox := target.(Box) //nolint:errorlint // the target itself is meant, and not its causes
	return (!isBox || types.Comparable(b.shape.typ)) && errors.Is(err, target)
}

func copyEntries(to, from any) {
	for key, elem := range reflect.ValueOf(unbox(from)).Seq2() {
		reflect.ValueOf(unbox(to)).SetMapIndex(key, elem)
	}
}

func sameEntries(a, b any) bool {
	x, y := reflect.ValueOf(unbox(a)), reflect.ValueOf(unbox(b))
	for key, elem := range x.Seq2() {
		if other := y.MapIndex(key); !other.IsValid() || other.Interface() != elem.Interface() {
			return false
		}
	}
	return x.Len() == y.Len()
}

func sortOrdered(s any) {
	list := reflect.ValueOf(unbox(s))
	sort.Slice(unbox(s), func(i, j int) bool {
		switch a, b := list.Index(i), list.Index(j); {
		case a.CanInt():
			return a.Int() < b.Int()
		case a.CanUint():
			return a.Uint() < b.Uint()
		case a.CanFloat():
			return cmp.Less(a.Float(), b.Float())
		default:
			return a.String() < b.String()
		}
	})
}

// sortFunc leaves the work to package sort, which compares and swaps just as
// package slices does. So ties fall as in compiled code, and a comparison that
// looks at the slice sees the same.
func sortFunc(s, compare any, stable bool) {
	algorithm, list, fn := sort.Slice, reflect.ValueOf(unbox(s)), reflect.ValueOf(unbox(compare))
	if stable {
		algorithm = sort.SliceStable
	}
	algorithm(unbox(s), func(i, j int) bool {
		return fn.Call([]reflect.Value{list.Index(i), list.Index(j)})[0].Int() < 0
	})
}

func sortedKeys(in []reflect.Value, sig reflect.Type) []reflect.Value {
	keys := reflect.Append(reflect.Zero(sig.Out(0)), in[0].MapKeys()...)
	guest.Sort(keys.Interface())
	return one(keys)
}

func runeAt(text string, i int) (r rune, size int) { return utf8.DecodeRuneInString(text[i:]) }

func least(in []reflect.Value, sig reflect.Type) []reflect.Value {
	return one(reflect.ValueOf(min(in[0].Float(), in[1].Float())).Convert(sig.Out(0)))
}

func greatest(in []reflect.Value, sig reflect.Type) []reflect.Value {
	return one(reflect.ValueOf(max(in[0].Float(), in[1].Float())).Convert(sig.Out(0)))
}

func cleared(in []reflect.Value, _ reflect.Type) []reflect.Value {
	in[0].Clear()
	return nil
}

func deleted(in []reflect.Value, _ reflect.Type) []reflect.Value {
	in[0].SetMapIndex(in[1], reflect.Value{})
	return nil
}

// bound is function.bind. A deferred call's results are dropped.
func bound(in []reflect.Value, sig reflect.Type) []reflect.Value {
	fn, first, result := in[0], slices.Clone(in[1:]), sig.Out(0)
	return one(reflect.MakeFunc(result, func(rest []reflect.Value) []reflect.Value {
		return fn.Call(slices.Concat(first, rest))[:result.NumOut()]
	}))
}

func runDeferred(in []reflect.Value, _ reflect.Type) []reflect.Value {
	for i := in[0].Len() - 1; i >= 0; i-- {
		in[0].Index(i).Call(nil)
	}
	return nil
}
