package interpret

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

// When an index is out of range, yaegi says neither the index nor the length.
// Knowing them costs a call at every index, so only a guarded program does.

// guardedElement is element, with the index checked first.
func (f *function) guardedElement(x, i value) value {
	check := f.compiledFunction(checkIndex, signature([]types.Type{intType, intType}))
	return f.lazily(func() value {
		x, i = f.ready(f.sequence(x)), f.now(i)
		f.call(check, i, f.length("len", x))
		return f.element(x, i)
	})
}

// guardSlice returns x, having checked the bounds at which it is to be sliced.
func (f *function) guardSlice(x value, bounds []value) value {
	list, builtin, room := types.NewSlice(intType), "len", "length"
	if is[*types.Slice](x.typ) {
		builtin, room = "cap", "capacity"
	}
	check := func(limit int, bounds []int) { checkBounds(bounds, room, limit) }
	if x = f.ready(x); len(bounds) == 1 {
		bounds = []value{bounds[0], f.length("len", x)}
	}
	f.call(f.compiledFunction(check, signature([]types.Type{intType, list})), f.length(builtin, x), f.pack(list, bounds))
	return x
}

func checkIndex(i, length int) {
	switch {
	case i < 0:
		panic(fmt.Sprintf("runtime error: index out of range [%d]", i))
	case i >= length:
		panic(fmt.Sprintf("runtime error: index out of range [%d] with length %d", i, length))
	}
}

// checkBounds goes from the last bound to the first, as compiled code does, and
// shows the first that is wrong beside what it passes.
func checkBounds(bounds []int, room string, limit int) {
	for i := len(bounds) - 1; i >= 0; i-- {
		if 0 <= bounds[i] && bounds[i] <= limit {
			limit = bounds[i]
			continue
		}
		shown, ending := make([]string, len(bounds)), ""
		shown[i] = strconv.Itoa(bounds[i])
		switch {
		case bounds[i] < 0:
		case i+1 < len(bounds):
			shown[i+1] = strconv.Itoa(limit)
		default:
			ending = fmt.Sprintf(" with %s %d", room, limit)
		}
		panic("runtime error: slice bounds out of range [" + strings.Join(shown, ":") + "]" + ending)
	}
}
