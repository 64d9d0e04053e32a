package interpret

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"schedlab/plugins/source"
)

// null is the literal nil, which gets its type where it is used.
var null = value{code: "nil", typ: types.Typ[types.UntypedNil], form: fixed}

func (v value) isNil() bool { return v.code == null.code }

// values lowers a list of expressions, or one that has several values or none.
func (f *function) values(list ...ast.Expr) []value {
	return f.operands(list, func(int) types.Type { return nil })
}

// several lowers an expression that has several values or none.
func (f *function) several(e ast.Expr) []value {
	f.visit(e)
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return f.lookUp(f.place(e))
	case *ast.TypeAssertExpr:
		return f.assert(f.expression(e.X), f.typeOf(e.Type), true)
	}
	return f.callExpression(ast.Unparen(e).(*ast.CallExpr))
}

func (f *function) expression(e ast.Expr) value {
	f.visit(e)
	switch known := f.Info.Types[e]; {
	case known.Value != nil:
		return f.constant(known.Value, f.typeOf(e))
	case known.IsNil():
		return null
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expression(e.X)
	case *ast.Ident:
		return f.named(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.IndexExpr:
		return f.index(e)
	case *ast.IndexListExpr:
		return f.expression(e.X) // an instance of a generic function
	case *ast.SliceExpr:
		return f.now(f.slice(e))
	case *ast.StarExpr:
		return f.dereference(f.expression(e.X))
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.CallExpr:
		return f.callExpression(e)[0]
	case *ast.TypeAssertExpr:
		return f.assertion(e)
	case *ast.CompositeLit:
		return f.literal(e)
	case *ast.FuncLit:
		declared := signatureOf(f.Info.TypeOf(e))
		return f.closure(f.signature(declared), func(inner *function) { inner.body(declared, e.Body) })
	}
	f.refuse(fmt.Sprintf("this expression (%T)", e), "write it in another way")
	return value{}
}

// named lowers the name of a variable or a function.
func (f *function) named(id *ast.Ident) value {
	if v, ok := f.Info.Uses[id].(*types.Var); ok {
		return f.variable(v)
	}
	object, arguments := f.Info.Uses[id].(*types.Func), f.list(f.Info.Instances[id].TypeArgs)
	switch {
	case f.declarations[object] != nil && symbolOf(object) == nil:
		return f.instance(object, arguments)
	case len(arguments) > 0:
		return f.instance(f.fromLibrary(object), arguments)
	}
	return f.once(key{object: object}, object.Type(), func() value {
		return f.compiledFunction(f.compiled(object).Interface(), object.Signature())
	})
}

func (f *function) selector(e *ast.SelectorExpr) value {
	selection := f.Info.Selections[e]
	switch {
	case selection == nil:
		return f.named(e.Sel)
	case selection.Kind() == types.MethodExpr:
		return f.methodFunction(f.typeOf(e.X), selection.Obj())
	case selection.Kind() == types.MethodVal:
		method, receiver := f.method(f.expression(e.X), selection.Obj())
		if types.IsInterface(receiver.typ) {
			receiver = f.pure(notNil, receiver.typ, receiver)
		}
		return f.bind(signatureOf(f.typeOf(e)), method, receiver)
	}
	x := f.expression(e.X)
	for _, i := range selection.Index() {
		x = f.field(x, i)
	}
	return x
}

// field returns a field of a struct, or of the one that x points to.
func (f *function) field(x value, i int) value {
	owner := x.typ
	if is[*types.Pointer](owner) {
		owner = elem(owner)
	}
	t, layout := owner.Underlying().(*types.Struct).Field(i).Type(), f.layout(owner).Field(i)
	if !layout.IsExported() {
		f.refuse("a field that is promoted from a hidden one", "use the type's methods")
	}
	if layout.Type == f.layout(t) {
		return f.compose(t, path, "%s."+layout.Name, x)
	}
	if !is[*types.Pointer](x.typ) {
		x = f.address(x)
	}
	actual := f.layout(t)
	return f.dereference(f.pure(func(in []reflect.Value, _ reflect.Type) []reflect.Value {
		return one(cast(in[0].Elem().Field(i), actual).Addr())
	}, types.NewPointer(t), x))
}

func (f *function) index(e *ast.IndexExpr) value {
	x := f.expression(e.X)
	switch {
	case is[*types.Signature](x.typ):
		return x // an instance of a generic function
	case is[*types.Map](x.typ):
		return f.load(f.entry(x, f.key(x.typ, e.Index)))
	case f.guarded:
		return f.guardedElement(x, f.position(e.Index))
	}
	return f.element(x, f.position(e.Index))
}

// position lowers an index or a length, which may be a constant such as 2.0.
func (f *function) position(e ast.Expr) value {
	if c := f.Info.Types[e].Value; c != nil {
		return f.constant(c, intType)
	}
	return f.convert(f.expression(e), intType)
}

// sequence follows a pointer to an array.
func (f *function) sequence(x value) value {
	if is[*types.Pointer](x.typ) {
		return f.dereference(x)
	}
	return x
}

func (f *function) element(x, i value) value {
	if x = f.sequence(x); isBasic(x.typ, types.IsString) {
		return f.compose(types.Typ[types.Byte], path, "%s[%s]", x, i)
	}
	return f.compose(elem(x.typ), path, "%s[%s]", x, i)
}

// lookUp returns a map's entry and whether it is there.
func (f *function) lookUp(entry place) []value {
	found, ok := f.scratch(f.zero(elem(entry.typ))), f.temporary(boolType)
	f.emit("%s, %s = %s[%s]", found, ok, entry.value, *entry.key)
	found.form = fixed
	return []value{found, ok}
}

func (f *function) slice(e *ast.SliceExpr) value {
	x := f.sequence(f.expression(e.X))
	bounds := []value{x, f.integer(0)}
	for i, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		if bound != nil {
			bounds = append(bounds[:i+1], f.now(f.position(bound)))
		}
	}
	if f.guarded {
		bounds[0] = f.guardSlice(x, bounds[1:])
	}
	return f.compose(f.typeOf(e), operation, []string{"%s[%s:]", "%s[%s:%s]", "%s[%s:%s:%s]"}[len(bounds)-2], bounds...)
}

func (f *function) unary(e *ast.UnaryExpr) value {
	x := f.expression(e.X)
	_, isLiteral := ast.Unparen(e.X).(*ast.CompositeLit)
	switch {
	case e.Op == token.AND && isLiteral:
		return f.pointerTo(x)
	case e.Op == token.AND:
		return f.address(x)
	case e.Op == token.ADD:
		return x
	}
	return f.convert(f.compose(x.typ, operation, e.Op.String()+"%s", x), f.typeOf(e))
}

func (f *function) binary(e *ast.BinaryExpr) value {
	switch e.Op {
	case token.LAND, token.LOR:
		result, yes, done := f.scratch(f.zero(f.typeOf(e))), f.newLabel(), f.newLabel()
		f.test(e, yes, done)
		f.put(yes)
		f.set(result, f.constant(constant.MakeBool(true), result.typ))
		f.put(done)
		return result
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return f.convert(f.comparison(e), f.typeOf(e))
	}
	return f.operate(f.typeOf(e), f.expression(e.X), e.Op, f.rightOperand(e.Op, e.Y))
}

// rightOperand makes the count of a shift unsigned, which yaegi assumes that it is.
func (f *function) rightOperand(op token.Token, e ast.Expr) value {
	count := types.Typ[types.Uint64]
	switch c := f.Info.Types[e].Value; {
	case op != token.SHL && op != token.SHR || c == nil && isBasic(f.typeOf(e), types.IsUnsigned):
		return f.expression(e)
	case c != nil:
		return f.constant(c, count)
	}
	signed := f.expression(e)
	return f.lazily(func() value {
		n := f.now(signed)
		f.emit("if %s < %s { %s() }", n, f.zero(n.typ), f.compiledFunction(negativeShift, signature(nil)))
		return f.convert(n, count)
	})
}

func escape(op token.Token) string { return strings.ReplaceAll(op.String(), "%", "%%") }

func (f *function) operate(t types.Type, x value, op token.Token, y value) value {
	return f.compose(t, operation, "%s "+escape(op)+" %s", x, y)
}

func (f *function) compare(x value, op token.Token, y value) value {
	switch {
	case x.isNil():
		x, y = y, x
	case y.isNil():
	case types.IsInterface(x.typ) || types.IsInterface(y.typ):
		x, y = f.convert(x, anyType), f.convert(y, anyType)
	case isComposite(x.typ):
		y = f.convert(y, x.typ)
	}
	return f.operate(boolType, x, op, y)
}

// symbolOf returns the binary's own version of a function, variable or type.
func symbolOf(object types.Object) any {
	if name := source.StandIn(object); name != "" {
		return standIn(name)
	}
	name := object.Pkg().Path() + "." + object.Name()
	if replaced := replacement(name); replaced != nil {
		return replaced
	}
	return symbol(name)
}
