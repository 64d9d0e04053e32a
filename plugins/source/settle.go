package source

import (
	"go/ast"
	"go/types"
	"slices"
)

// settle decides what Go leaves to the optimiser, in the way that the interpreter does.
func (r *rewriter) settle() {
	ast.PreorderStack(r.File, nil, func(node ast.Node, outer []ast.Node) bool {
		r.keepInMemory(node, outer)
		r.alignEmpties(node)
		switch call, isCall := node.(*ast.CallExpr); {
		case !isCall:
		case r.splitsString(call):
			r.wrap(call, "Clip")
		case r.mayAppendItself(call):
			r.replace(call.End(), call.End(), "[:]")
		}
		return true
	})
}

// keepInMemory takes the address of each variable that a closure assigns to.
// Otherwise, in fmt.Println(x, change()), x would be read before the call if the
// closure was inlined and after it if not.
func (r *rewriter) keepInMemory(node ast.Node, outer []ast.Node) {
	for _, target := range targets(node) {
		id := r.holder(target)
		v, ok := r.Info.Uses[id].(*types.Var)
		if ok && v.Kind() != types.PackageVar && slices.ContainsFunc(outer, func(n ast.Node) bool {
			_, isClosure := n.(*ast.FuncLit)
			return isClosure && v.Pos() < n.Pos()
		}) {
			r.replace(id.Pos(), id.End(), "(*&"+id.Name+")")
		}
	}
}

// alignEmpties gives all variables of no size the same address.
func (r *rewriter) alignEmpties(node ast.Node) {
	move := func(place ast.Expr) {
		r.replace(place.Pos(), place.Pos(), "(*"+guestName+".Alike(&")
		r.replace(place.End(), place.End(), "))")
	}
	id := r.PointedInto(node)
	if v, ok := r.Info.Uses[id].(*types.Var); ok && isEmpty(v.Type()) {
		move(id)
	}
	switch e := node.(type) {
	case *ast.UnaryExpr:
		if _, isLiteral := ast.Unparen(e.X).(*ast.CompositeLit); isLiteral && r.pointsToEmpty(e) {
			r.wrap(e, "Alike")
		}
	case *ast.CallExpr:
		if r.callsBuiltin(e, "new") && r.pointsToEmpty(e) {
			r.wrap(e, "Alike")
		}
	case *ast.CompositeLit:
		if r.pointsToEmpty(e) { // its &T was left out
			r.replace(e.Pos(), e.Pos(), guestName+".Alike(&"+types.TypeString(r.Info.TypeOf(e).Underlying().(*types.Pointer).Elem(), r.qualify))
			r.replace(e.End(), e.End(), ")")
		}
	case *ast.IndexExpr:
		if !r.Info.Types[e].Addressable() {
			break
		}
		if list, ok := r.Info.TypeOf(e.X).Underlying().(*types.Slice); ok && isEmpty(list.Elem()) {
			move(e)
		}
	}
}

func (r *rewriter) pointsToEmpty(e ast.Expr) bool {
	pointer, ok := r.Info.TypeOf(e).Underlying().(*types.Pointer)
	return ok && isEmpty(pointer.Elem())
}

// isEmpty reports whether values of type t have no size.
func isEmpty(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() == 0 || isEmpty(t.Elem())
	case *types.Struct:
		return !anyField(t, func(field types.Type) bool { return !isEmpty(field) })
	}
	return false
}

func (r *rewriter) callsBuiltin(call *ast.CallExpr, name string) bool {
	return r.Info.Uses[Name(call.Fun)] == types.Universe.Lookup(name)
}

// splitsString reports whether a call converts a string to bytes or runes.
func (r *rewriter) splitsString(call *ast.CallExpr) bool {
	if !r.Info.Types[call.Fun].IsType() {
		return false
	}
	from, _ := r.Info.TypeOf(call.Args[0]).Underlying().(*types.Basic)
	_, toSlice := r.Info.TypeOf(call).Underlying().(*types.Slice)
	return toSlice && from != nil && from.Info()&types.IsString != 0
}

// mayAppendItself reports whether a call could be that of x.list = append(x.list, x).
// Unless its result is sliced, the compiler may lengthen x.list before it reads x.
func (r *rewriter) mayAppendItself(call *ast.CallExpr) bool {
	return r.callsBuiltin(call, "append") && !call.Ellipsis.IsValid() &&
		slices.ContainsFunc(call.Args[1:], func(e ast.Expr) bool { return holds(r.Info.TypeOf(e), r.Info.TypeOf(call)) })
}

// holds reports whether a value of type t has one of another type within its own bytes.
func holds(t, part types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holds(t.Elem(), part)
	case *types.Struct:
		return anyField(t, func(field types.Type) bool { return holds(field, part) })
	}
	return types.Identical(t.Underlying(), part.Underlying())
}
