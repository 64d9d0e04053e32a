package interpret

import (
	"go/ast"
	"go/token"
	"go/types"
)

// survey finds a file's functions, and its cells: the local variables that a
// closure or a pointer may keep after their turn in a frame is over.
func (l *lowering) survey(file *ast.File) {
	ast.PreorderStack(file, nil, func(node ast.Node, outer []ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			l.declarations[l.Info.Defs[n.Name].(*types.Func)] = n
		case *ast.Ident:
			if v, ok := l.Info.Uses[n].(*types.Var); ok && v.Pos() < l.closureStart(outer) {
				l.cells[v] = true
			}
		}
		if v, ok := l.Info.Uses[l.PointedInto(node)].(*types.Var); ok {
			l.cells[v] = true
		}
		return true
	})
}

// closureStart returns where the innermost closure among the nodes starts, if any.
func (l *lowering) closureStart(outer []ast.Node) token.Pos {
	start := token.NoPos
	for i, node := range outer {
		if loop, ok := node.(*ast.RangeStmt); ok && l.mayCallBody(loop) && (i+1 == len(outer) || outer[i+1] != loop.X) {
			start = loop.Pos()
		}
		if literal, ok := node.(*ast.FuncLit); ok {
			start = literal.Pos()
		}
	}
	return start
}

// mayCallBody reports whether a loop may range over a function, which makes its
// body a closure. Of a type parameter, that is not yet known.
func (l *lowering) mayCallBody(loop *ast.RangeStmt) bool {
	t := l.Info.TypeOf(loop.X)
	return is[*types.Signature](t) || is[*types.Interface](t) && l.inUsersFile(loop.Pos())
}
