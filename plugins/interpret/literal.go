package interpret

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
)

func (f *function) literal(e *ast.CompositeLit) value {
	t := f.typeOf(e)
	if is[*types.Pointer](t) { // its & was left out
		return f.pointerTo(f.composite(elem(t), e.Elts))
	}
	return f.composite(t, e.Elts)
}

// item is one element of a literal that is not a map.
type item struct {
	ast.Expr
	position int
	typ      types.Type // of its place
}

func (f *function) elementsOf(t types.Type, list []ast.Expr) []item {
	elements, inside, next := make([]item, len(list)), parts(t), 0
	for i, e := range list {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			next, e = f.keyPosition(t, pair.Key), pair.Value
		}
		elements[i] = item{e, next, inside[min(next, len(inside)-1)]}
		next++
	}
	return elements
}

func (f *function) composite(t types.Type, list []ast.Expr) value {
	if is[*types.Map](t) {
		return f.mapLiteral(t, list)
	}
	elements, length := f.elementsOf(t, list), 0
	positions := make([]int, len(elements))
	for i, e := range elements {
		positions[i], length = e.position, max(length, e.position+1)
	}
	if table, ok := f.table(t, elements, length); ok {
		return table
	}
	values := make([]value, len(elements))
	for i, e := range elements {
		values[i] = f.operand(e.Expr, e.typ)
	}
	return f.fill(t, positions, values)
}

// table has the host make a literal, if that is all constants. yaegi would take
// long to load a statement for each.
func (f *function) table(t types.Type, elements []item, length int) (v value, ok bool) {
	data := reflect.New(f.layout(t)).Elem()
	if is[*types.Slice](t) {
		data = reflect.MakeSlice(data.Type(), length, length)
	}
	switch {
	case !f.setConstants(data, t, elements):
		return value{}, false
	case isComposite(t):
		return f.global(t, data), true
	}
	return f.lazily(func() value {
		own := f.now(f.make(t, f.integer(length)))
		f.emit("copy(%s, %s)", own, f.global(t, data))
		return own
	}), true
}

// setConstants sets the parts of some data, and reports whether all were constant.
func (f *function) setConstants(data reflect.Value, t types.Type, elements []item) bool {
	for _, e := range elements {
		part := data.Index
		if s, isStruct := t.Underlying().(*types.Struct); isStruct {
			if part = data.Field; s.Field(e.position).Name() == "_" {
				return false
			}
		}
		inner, isLiteral := e.Expr.(*ast.CompositeLit)
		switch c := f.Info.Types[e.Expr].Value; {
		case c != nil && is[*types.Basic](e.typ):
			setConstant(part(e.position), c)
		case !isLiteral || !isComposite(e.typ) || !f.setConstants(part(e.position), e.typ, f.elementsOf(e.typ, inner.Elts)):
			return false
		}
	}
	return true
}

func (f *function) keyPosition(t types.Type, key ast.Expr) int {
	if s, ok := t.Underlying().(*types.Struct); ok {
		name := key.(*ast.Ident).Name
		return slices.IndexFunc(slices.Collect(s.Fields()), func(field *types.Var) bool { return field.Name() == name })
	}
	position, _ := constant.Int64Val(constant.ToInt(f.Info.Types[key].Value))
	return int(position)
}

// fill returns a struct, array or slice that has values at the given positions.
func (f *function) fill(t types.Type, positions []int, values []value) value {
	return f.lazily(func() value {
		empty := f.zero(t)
		if is[*types.Slice](t) {
			empty = f.make(t, f.integer(slices.Max(append(positions, -1))+1))
		}
		whole := f.now(f.later(empty))
		for i, at := range positions {
			switch s, isStruct := t.Underlying().(*types.Struct); {
			case !isStruct:
				f.store(place{value: f.element(whole, f.integer(at))}, values[i])
			case s.Field(at).Name() != "_":
				f.store(place{value: f.field(whole, at)}, values[i])
			}
		}
		return whole
	})
}

func (f *function) mapLiteral(t types.Type, elements []ast.Expr) value {
	m := f.now(f.make(t))
	for _, static := range []bool{true, false} {
		for _, e := range elements {
			if pair := e.(*ast.KeyValueExpr); f.isStatic(pair) == static {
				f.assignFrom([]place{f.entry(m, f.key(t, pair.Key))}, pair.Value)
			}
		}
	}
	return m
}

func (f *function) make(t types.Type, sizes ...value) value {
	if len(sizes) == 0 {
		return f.compose(t, operation, "make("+f.typeName(t)+")")
	}
	return f.compose(t, operation, "make("+f.typeName(t)+", "+blanks(len(sizes))+")", sizes...)
}
