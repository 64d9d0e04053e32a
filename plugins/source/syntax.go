package source

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Name returns the last identifier of x or of p.x, or else nil.
func Name(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

// PointedInto returns the variable whose address a node takes, or that of a part
// of it: with &, by slicing an array, or for a method's receiver. It may be nil.
func (u *Unit) PointedInto(node ast.Node) *ast.Ident {
	switch n := node.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return u.holder(n.X)
		}
	case *ast.SliceExpr:
		return u.holderOfPart(n.X)
	case *ast.SelectorExpr:
		s := u.Info.Selections[n]
		if s != nil && s.Kind() == types.MethodVal && !isPointer(s.Recv()) && isPointer(s.Obj().(*types.Func).Signature().Recv().Type()) {
			return u.holder(n.X)
		}
	}
	return nil
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// holder returns the variable within whose own bytes e lies, or nil.
func (u *Unit) holder(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return u.holderOfPart(e.X)
	case *ast.IndexExpr:
		return u.holderOfPart(e.X)
	}
	return nil
}

// holderOfPart is holder for a field or an element of e.
func (u *Unit) holderOfPart(e ast.Expr) *ast.Ident {
	if t := u.Info.TypeOf(e); t != nil {
		switch t.Underlying().(type) {
		case *types.Struct, *types.Array, *types.Interface: // a type parameter may be an array
			return u.holder(e)
		}
	}
	return nil
}

// targets returns what a statement assigns to, of which any may be nil.
func targets(node ast.Node) []ast.Expr {
	switch s := node.(type) {
	case *ast.AssignStmt:
		return s.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{s.X}
	case *ast.RangeStmt:
		return []ast.Expr{s.Key, s.Value}
	}
	return nil
}

// anyField reports whether the type of one of a struct's fields passes a test.
func anyField(s *types.Struct, test func(types.Type) bool) bool {
	for f := range s.Fields() {
		if test(f.Type()) {
			return true
		}
	}
	return false
}
