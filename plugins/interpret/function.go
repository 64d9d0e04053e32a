package interpret

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// function is the state of one lowered function or closure.
type function struct {
	*lowering
	bindings
	outer *function // around a closure

	params     []value
	variables  map[*types.Var]value // a cell's is the pointer to it
	captured   []value
	locals     []byte
	statements []byte

	returns []*types.Var // what it hands back at its exit
	exit    *label
	frame   *frame
	escapes *escapes // only in the body of a range over a function
	traced  bool     // it has an entry in the call stack
	line    int      // that the variable Line is known to hold
}

// frame is a function as the user wrote it. The closures that are made of its
// loops' bodies share it.
type frame struct {
	results  []*types.Var
	exit     *label
	deferred *types.Var // a []func(), if it has a defer statement
	labels   map[types.Object]*label
	targets  []target
}

func (l *lowering) newFunction(sig *types.Signature, bound bindings) *function {
	f := &function{lowering: l, bindings: bound, variables: map[*types.Var]value{}}
	for _, t := range typesOf(sig.Params()) {
		f.params = append(f.params, value{code: l.name("a"), typ: t})
	}
	f.exit = f.newLabel()
	f.frame = &frame{exit: f.exit, labels: map[types.Object]*label{}}
	return f
}

// define returns a function whose body lower will write in due course.
func (l *lowering) define(sig *types.Signature, bound bindings, lower func(*function)) value {
	if len(l.pending) > maxFunctions {
		l.refuse(fmt.Sprint("more than ", maxFunctions, " functions"), "use fewer instances of generic ones")
	}
	fn, name, at := l.global(sig, reflect.Value{}), l.name("F"), l.at
	l.globals[fn.code].function = name
	l.pending = append(l.pending, func() {
		l.at = at
		f := l.newFunction(sig, bound)
		lower(f)
		fmt.Fprintf(&l.functions, "func %s%s\n", name, f.finish())
	})
	return fn
}

// closure returns a function whose body lower writes, and which may use f's
// variables. It is made by a function of its own, whose frame holds just the
// pointers to those, because yaegi's closures share the frame that made them.
func (f *function) closure(sig *types.Signature, lower func(*function)) value {
	inner := f.newFunction(sig, f.bindings)
	inner.outer = f
	lower(inner)
	text, name := inner.finish(), f.name("F")
	fmt.Fprintf(&f.functions, "func %s(%s) %s {\nreturn func%s\n}\n", name, f.parameters(inner.captured), f.typeName(sig), text)
	return f.later(f.compose(sig, operation, name+"("+blanks(len(inner.captured))+")", inner.captured...))
}

func blanks(n int) string { return strings.Join(slices.Repeat([]string{"%s"}, n), ", ") }

func (f *function) parameters(list []value) string {
	texts := make([]string, len(list))
	for i, p := range list {
		texts[i] = p.code + " " + f.typeName(p.typ)
	}
	return strings.Join(texts, ", ")
}

// leave writes the function's exit, unless it has been written.
func (f *function) leave() {
	if f.exit == nil {
		return
	}
	f.put(f.exit)
	f.exit = nil
	if f.frame.deferred != nil && f.escapes == nil {
		list := f.variable(f.frame.deferred)
		f.call(f.native(runDeferred, signature([]types.Type{list.typ})), list)
		f.set(list, f.zero(list.typ)) // a resident keeps its frame
	}
	if f.traced {
		f.emit(popCall)
	}
}

// finish returns the function's text, from its parameters on.
func (f *function) finish() string {
	f.leave()
	var results []value
	var resultTypes []string
	for _, v := range f.returns {
		result := f.variable(v)
		results, resultTypes = append(results, result), append(resultTypes, f.typeName(result.typ))
	}
	f.emit("return "+blanks(len(results)), results...)
	// A frame's variables exist from its start, so their declarations are skipped.
	return fmt.Sprintf("(%s) (%s) {\ngoto start\n%sstart: {}\n%s}",
		f.parameters(f.params), strings.Join(resultTypes, ", "), f.locals, f.statements)
}

// body lowers a function as the user or the library declared it.
func (f *function) body(declared *types.Signature, body *ast.BlockStmt) {
	if f.inUsersFile(body.Pos()) {
		f.enter()
	}
	params := slices.Collect(declared.Params().Variables())
	if declared.Recv() != nil {
		params = slices.Insert(params, 0, declared.Recv())
	}
	for i, v := range params {
		if f.cells[v] {
			f.declare(v, f.params[i])
		} else {
			f.variables[v] = f.params[i]
		}
	}
	f.returns = slices.Collect(declared.Results().Variables())
	f.frame.results = f.returns
	f.declareShared(body)
	f.block(body.List)
}

// declareShared declares the results and the list of deferred calls, which the
// body of a loop may have to reach as a closure.
func (f *function) declareShared(body *ast.BlockStmt) {
	inClosure := false
	ast.Inspect(body, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.DeferStmt:
			f.frame.deferred = types.NewVar(n.Pos(), nil, "", types.NewSlice(signature(nil)))
		case *ast.RangeStmt:
			inClosure = inClosure || f.mayCallBody(n)
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	for _, v := range append(slices.Clone(f.returns), f.frame.deferred) {
		if v != nil {
			f.cells[v] = f.cells[v] || inClosure
			f.create(v)
		}
	}
}

// create makes a new local variable. A cell is zero; any other is only zero the
// first time that its declaration is reached.
func (f *function) create(v *types.Var) value {
	t := f.apply(v.Type())
	if f.cells[v] {
		f.variables[v] = f.scratch(f.allocate(t))
	} else {
		local := f.temporary(t)
		local.form = path
		f.variables[v] = local
	}
	return f.variable(v)
}

// declare makes a new local variable with a first value.
func (f *function) declare(v *types.Var, first value) {
	f.store(place{value: f.create(v)}, first)
}

// hidden declares a variable of the lowering's own, which closures can reach.
func (f *function) hidden(first value) *types.Var {
	v := types.NewVar(token.NoPos, nil, "", first.typ)
	f.cells[v] = true
	f.declare(v, first)
	return v
}

func (f *function) variable(v *types.Var) value {
	switch {
	case v.Kind() == types.PackageVar && v.Pkg() != nil:
		return f.packageVariable(v)
	case f.cells[v]:
		return f.dereference(f.cell(v))
	}
	return f.variables[v]
}

// cell returns the pointer to a variable, capturing it if it is an outer function's.
func (f *function) cell(v *types.Var) value {
	if _, ok := f.variables[v]; !ok {
		f.variables[v] = f.outer.cell(v)
		f.captured = append(f.captured, f.variables[v])
	}
	return f.variables[v]
}

// result hands back values from a function of the lowering's own.
func (f *function) result(values ...value) {
	for _, v := range values {
		result := types.NewVar(token.NoPos, nil, "", v.typ)
		f.declare(result, v)
		f.returns = append(f.returns, result)
	}
}

func (f *function) typeOf(e ast.Expr) types.Type { return f.apply(types.Default(f.Info.TypeOf(e))) }
