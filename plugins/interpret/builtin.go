package interpret

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"schedlab/plugins/source"
)

// builtin lowers a call of a built-in function, which is made at once like any other.
func (f *function) builtin(id *ast.Ident, e *ast.CallExpr) value {
	switch id.Name {
	case "new":
		if f.Info.Types[e.Args[0]].IsType() {
			return f.now(f.allocate(f.typeOf(e.Args[0])))
		}
		return f.now(f.pointerTo(f.expression(e.Args[0])))
	case "make":
		return f.now(f.makeCall(e))
	case "recover":
		f.refuse("recover", "check for the mistake before it panics")
	case "print", "println":
		params := []types.Type{types.NewSlice(anyType)}
		printer := f.compiledFunction(standIn(source.StandIn(f.Info.Uses[id])), signature(params, intType, errorType))
		f.call(printer, f.pack(params[0], f.operands(e.Args, func(int) types.Type { return anyType })))
		return value{}
	}
	args := f.operands(e.Args, func(i int) types.Type {
		if id.Name == "append" && i > 0 && !e.Ellipsis.IsValid() {
			return elem(f.typeOf(e))
		}
		return nil
	})
	switch id.Name {
	case "len", "cap":
		return f.now(f.length(id.Name, args[0]))
	case "append":
		return f.append(args[0], args[1:], e.Ellipsis.IsValid())
	case "copy":
		return f.now(f.compose(intType, operation, "copy(%s, %s)", args[0], f.convert(args[1], args[0].typ)))
	case "min", "max":
		return f.extreme(id.Name, args)
	case "delete":
		entry := f.entry(args[0], args[1])
		f.emit("delete(%s, %s)", entry.value, *entry.key)
	case "clear":
		f.call(f.native(cleared, signature([]types.Type{args[0].typ})), args[0])
	case "panic":
		f.panic(args[0])
	default:
		f.refuse(id.Name, "use float64 for each part")
	}
	return value{}
}

// deferredBuiltin is callee for a built-in function in a defer statement.
func (f *function) deferredBuiltin(e *ast.CallExpr) (fn value, args []value) {
	switch args = f.values(e.Args...); source.Name(e.Fun).Name {
	case "delete":
		key := args[0].typ.Underlying().(*types.Map).Key()
		fn = f.native(deleted, signature([]types.Type{args[0].typ, key}))
	case "clear":
		fn = f.native(cleared, signature([]types.Type{args[0].typ}))
	default:
		f.refuse("this built-in function in a defer statement", "call it inside defer func() { ... }()")
	}
	return fn, args
}

func (f *function) makeCall(e *ast.CallExpr) value {
	t := f.typeOf(e.Args[0])
	var sizes []value
	for _, size := range e.Args[1:] {
		sizes = append(sizes, f.position(size))
	}
	return f.make(t, sizes...)
}

// length is len(x) or cap(x), which for an array does not evaluate it.
func (f *function) length(builtin string, x value) value {
	if array, ok := pointee(x.typ).Underlying().(*types.Array); ok {
		return f.integer(int(array.Len()))
	}
	return f.compose(intType, operation, builtin+"(%s)", x)
}

func (f *function) append(s value, more []value, spread bool) value {
	switch {
	case len(more) == 0:
		return f.now(s)
	case spread:
		return f.now(f.compose(s.typ, operation, "append(%s, %s...)", s, f.convert(more[0], s.typ)))
	}
	operands := []value{s}
	for _, v := range more {
		if v = f.convert(v, elem(s.typ)); len(more) > 1 && v.form == path {
			v = f.later(v) // yaegi would read it after storing those before it, perhaps over it
		}
		operands = append(operands, v)
	}
	return f.now(f.compose(s.typ, operation, "append("+blanks(len(operands))+")", operands...))
}

// extreme is min or max. Only floats that are equal or NaN need the host.
func (f *function) extreme(builtin string, args []value) value {
	better, worse, exact := token.LSS, token.GTR, least
	if builtin == "max" {
		better, worse, exact = token.GTR, token.LSS, greatest
	}
	best := f.scratch(args[0])
	for _, arg := range args[1:] {
		next, undecided, done := f.now(arg), f.newLabel(), f.newLabel()
		f.when(f.compare(next, better, best), func() {
			f.set(best, next)
			f.jump(done)
		})
		if isBasic(best.typ, types.IsFloat) {
			f.fork(f.compare(next, worse, best), done, undecided)
			f.put(undecided)
			f.set(best, f.pure(exact, best.typ, best, next))
		}
		f.put(done)
	}
	return best
}

func (f *function) panic(v value) {
	f.call(f.compiledFunction(raise, signature([]types.Type{anyType})), v)
}

func (f *function) fail(message string) {
	f.panic(f.constant(constant.MakeString(message), stringType))
}
