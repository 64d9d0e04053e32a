package source

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// Reset is the function of a rewritten file that must be called before each run.
const Reset = "Schedlab__reset"

const guestName = Prefix + "guest"

// Rewrite returns the file as the compiler gets it, in which
//   - package guest stands in for printing, map order and global randomness;
//   - nothing runs at start-up: Reset gives every variable its first value and
//     calls the init functions;
//   - neither capacities nor the order of evaluation depend on the optimiser;
//   - everything keeps its line, in a file of the given name.
func (u *Unit) Rewrite(name string) string {
	r := rewriter{Unit: u, name: name, imports: map[string]string{"schedlab/plugins/guest": guestName}}
	r.replaceStandIns()
	r.settle()
	var tail strings.Builder
	fmt.Fprintf(&tail, "\n//line %s:1\n", Prefix+"added.go")
	for _, kept := range r.kept {
		fmt.Fprintln(&tail, kept)
	}
	tail.WriteString(r.reset())
	r.stripInitialisers()

	header := []string{u.PackageName()}
	for _, path := range slices.Sorted(maps.Keys(r.imports)) {
		header = append(header, fmt.Sprintf("import %s %q", r.imports[path], path))
	}
	r.replace(u.File.Name.Pos(), u.File.Name.End(), strings.Join(header, "; "))
	return fmt.Sprintf("//line %s:1\n", name) + r.text(u.File.FileStart, u.File.FileEnd) + tail.String()
}

type rewriter struct {
	*Unit
	name    string
	edits   []edit
	imports map[string]string // the names of added imports, by path
	kept    []string          // declarations that keep imports in use
}

type edit struct {
	from, to token.Pos
	text     string
}

// anchor makes the text that follows count as being at the line of a position.
func (r *rewriter) anchor(at token.Pos) string {
	return fmt.Sprintf("/*line %s:%d*/", r.name, r.Fset.Position(at).Line)
}

func (r *rewriter) replace(from, to token.Pos, text string) {
	r.edits = append(r.edits, edit{from, to, text + r.anchor(to)})
}

// text returns a part of the file with its edits. One that lies within another is dropped.
func (r *rewriter) text(from, to token.Pos) string {
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	original := func(from, to token.Pos) string { return r.Text[from-r.File.FileStart : to-r.File.FileStart] }
	first, _ := slices.BinarySearchFunc(r.edits, from, func(e edit, at token.Pos) int { return cmp.Compare(e.from, at) })
	var out strings.Builder
	for _, e := range r.edits[first:] {
		if e.from > to {
			break
		}
		if e.from >= from && e.to <= to {
			out.WriteString(original(from, e.from) + e.text)
			from = e.to
		}
	}
	return out.String() + original(from, to)
}

// wrap passes an expression through a function of package guest.
func (r *rewriter) wrap(e ast.Expr, function string) {
	r.replace(e.Pos(), e.Pos(), guestName+"."+function+"(")
	r.replace(e.End(), e.End(), ")")
}

func (r *rewriter) replaceStandIns() {
	ast.Inspect(r.File, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.RangeStmt:
			if asMap(r.Info.TypeOf(n.X)) != nil {
				r.wrap(n.X, "All")
			}
		case *ast.Ident, *ast.SelectorExpr:
			if object := r.Info.Uses[Name(n.(ast.Expr))]; object != nil && StandIn(object) != "" {
				r.replace(n.Pos(), n.End(), guestName+"."+StandIn(object))
				return false
			}
		}
		return true
	})
	for _, spec := range r.File.Imports {
		r.keep(r.Info.PkgNameOf(spec))
	}
}

// stillUsed is a use of each package all of whose uses may have been replaced.
var stillUsed = map[string]string{"fmt": "Sprint", "maps": "Clone[map[int]int]", "math/rand/v2": "NewPCG"}

func (r *rewriter) keep(imported *types.PkgName) {
	use, ok := stillUsed[imported.Imported().Path()]
	switch name := imported.Name(); {
	case !ok || name == "_":
	case name == ".":
		r.kept = append(r.kept, "var _ = "+use)
	default:
		r.kept = append(r.kept, "var _ = "+name+"."+use)
	}
}

// reset writes the function Reset, in the order in which Go would initialise.
func (r *rewriter) reset() string {
	lines := []string{"var _ = " + guestName + ".Log", "func " + Reset + "() {"}
	for _, v := range r.Variables() {
		lines = append(lines, fmt.Sprintf("%s.Zero(&%s)", guestName, v.Name()))
	}
	for _, first := range r.Info.InitOrder {
		var names []string
		for _, v := range first.Lhs {
			names = append(names, v.Name())
		}
		at, end := first.Rhs.Pos(), first.Rhs.End()
		if r.Info.Types[first.Rhs].IsNil() {
			continue // it has no effect, and _ = nil does not compile
		}
		lines = append(lines, r.anchor(at)+strings.Join(names, ", ")+" = "+r.text(at, end))
	}
	for i, f := range r.Inits() {
		name := fmt.Sprint(Prefix, "init", i)
		r.replace(f.Name.Pos(), f.Name.End(), name)
		lines = append(lines, "//line "+Prefix+"added.go:1", name+"()")
	}
	return strings.Join(lines, "\n") + "\n}\n"
}

// stripInitialisers leaves each package variable with only its type.
func (r *rewriter) stripInitialisers() {
	for _, declaration := range r.File.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			r.strip(spec.(*ast.ValueSpec), group.Lparen.IsValid())
		}
	}
}

func (r *rewriter) strip(spec *ast.ValueSpec, grouped bool) {
	if spec.Type != nil {
		r.replace(spec.Type.End(), spec.End(), "")
		return
	}
	var parts []string
	for _, name := range spec.Names {
		parts = append(parts, name.Name+" "+types.TypeString(r.Info.Defs[name].Type(), r.qualify))
	}
	separator := "; var "
	if grouped {
		separator = "; "
	}
	r.replace(spec.Pos(), spec.End(), strings.Join(parts, separator))
}

func (r *rewriter) qualify(p *types.Package) string {
	if p == r.Package {
		return ""
	}
	r.imports[p.Path()] = Prefix + p.Name()
	return r.imports[p.Path()]
}
