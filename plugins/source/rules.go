package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"schedlab/plugins/guest"
)

// Standard lists the packages that an algorithm may import besides the broker.
// None of them reaches outside the process or reads the clock.
var Standard = []string{
	"cmp", "container/heap", "container/list", "errors", "fmt", "iter", "maps", "math", "math/bits",
	"math/rand/v2", "slices", "sort", "strconv", "strings", "unicode", "unicode/utf8",
}

// standIns lists, by package, the functions that package guest replaces with its
// own of the same names. It replaces the global random numbers too.
var standIns = map[string][]string{
	"fmt": {
		"Print", "Printf", "Println", "Sprint", "Sprintf", "Sprintln", "Fprint", "Fprintf", "Fprintln",
		"Append", "Appendf", "Appendln", "Errorf",
	},
	"maps":         {"All", "Keys", "Values", "DeleteFunc", "EqualFunc"},
	"math/rand/v2": {"N"},
}

// StandIn returns what replaces an object in package guest, such as "Println"
// or "Rand.IntN", or "" if nothing does.
func StandIn(object types.Object) string {
	name := object.Name()
	if _, ok := object.(*types.Builtin); ok && (name == "print" || name == "println") {
		return "P" + name[1:]
	}
	f, ok := object.(*types.Func)
	switch {
	case !ok || f.Signature().Recv() != nil:
		return ""
	case slices.Contains(standIns[f.Pkg().Path()], name):
		return name
	case f.Pkg().Path() == "math/rand/v2" && !strings.HasPrefix(name, "New"):
		return "Rand." + name
	}
	return ""
}

// Prefix starts the names that the rewrite adds.
const Prefix = "schedlab__"

const sequential = "an algorithm runs on one thread, so that its result can be repeated"

var importHints = map[string]string{
	"math/rand": "use g.Rand, or import math/rand/v2",
	"time":      "simulated time is g.Now, in seconds",
	"log":       "fmt.Println writes to the run's log",
	"os":        "fmt.Println writes to the run's log, and New can declare parameters",
	"sync":      sequential,
}

func (c *checker) checkImports() {
	for _, spec := range c.File.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
		if path == guest.BrokerPath || slices.Contains(Standard, path) {
			continue
		}
		hint, ok := importHints[path]
		if !ok {
			hint = "it may import " + guest.BrokerPath + ", " + strings.Join(Standard, ", ")
		}
		c.add(spec.Path.Pos(), "an algorithm cannot import %q: %s", path, hint)
	}
}

func (c *checker) checkRules() {
	c.checkNew()
	for _, group := range c.File.Comments {
		for _, comment := range group.List {
			if text := comment.Text; strings.HasPrefix(text, "//go:") || strings.HasPrefix(text[2:], "line ") {
				c.add(comment.Pos(), "compiler directives are not allowed: remove this comment, or put a space before its first word")
			}
		}
	}
	for node := range ast.Preorder(c.File) {
		c.checkWrites(targets(node)...)
		switch n := node.(type) {
		case *ast.FuncDecl:
			if n.Body == nil {
				c.add(n.Name.Pos(), "missing function body")
			}
		case *ast.GoStmt:
			c.add(n.Pos(), "go statements are not allowed: %s; call the function directly", sequential)
		case *ast.SelectStmt, *ast.ChanType:
			c.add(n.Pos(), "channels are not allowed: %s; use a slice as a queue", sequential)
		case *ast.RangeStmt:
			c.checkOrder(n.X.Pos(), c.Info.TypeOf(n.X))
		case *ast.Ident:
			c.checkName(n)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				c.checkWrites(n.X)
			}
		}
	}
}

func (c *checker) checkNew() {
	const want = "func New(p *broker.Params) broker.Broker"
	found := c.Package.Scope().Lookup("New")
	if found == nil {
		c.add(c.File.Name.Pos(), "an algorithm needs a function New: %s", want)
		return
	}
	api, err := c.Import(guest.BrokerPath)
	if err != nil || len(c.problems) > 0 { // its type may be unknown
		return
	}
	if _, isFunc := found.(*types.Func); !isFunc || !types.Identical(found.Type(), api.Scope().Lookup("Factory").Type()) {
		c.add(found.Pos(), "New must be declared as %s", want)
	}
}

func (c *checker) checkName(id *ast.Ident) {
	if strings.HasPrefix(strings.ToLower(id.Name), Prefix) {
		c.add(id.Pos(), "names that start with %s are reserved", Prefix)
	}
	object := c.Info.Uses[id]
	if !c.isImported(object) {
		return
	}
	_, isVariable := object.(*types.Var)
	switch path := object.Pkg().Path(); {
	case path == "fmt" && strings.HasPrefix(id.Name, "Scan"):
		c.add(id.Pos(), "an algorithm has no standard input: declare a parameter in New")
	case path == "fmt" && (id.Name == "State" || id.Name == "Formatter"):
		c.add(id.Pos(), "fmt.%s is not allowed: write a String method", id.Name)
	case path == "iter" && strings.HasPrefix(id.Name, "Pull"):
		c.add(id.Pos(), "iter.%s is not allowed: %s; use slices.Collect", id.Name, sequential)
	case isVariable && !types.IsInterface(object.Type()):
		c.add(id.Pos(), "%s.%s is not allowed, since a change to it would outlast the run", object.Pkg().Name(), id.Name)
	case path == "maps" && StandIn(object) != "":
		if arguments := c.Info.Instances[id].TypeArgs; arguments.Len() > 0 {
			c.checkOrder(id.Pos(), arguments.At(0))
		}
	}
}

// isImported reports whether another package declares the object at its top level.
func (c *checker) isImported(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Pkg() != c.Package && object.Parent() == object.Pkg().Scope()
}

func (c *checker) checkWrites(list ...ast.Expr) {
	for _, target := range list {
		if id := Name(target); id != nil && c.isImported(c.Info.Uses[id]) {
			c.add(id.Pos(), "%s belongs to another package: a change to it would outlast the run", id.Name)
		}
	}
}

func (c *checker) checkOrder(at token.Pos, t types.Type) {
	if m := asMap(t); m != nil && !ordered(m.Key()) {
		c.add(at, "keys of type %s have no order, so going through this map would differ from run to run: "+
			"use a number, a string, a task or a resource as the key, or keep the keys in a slice",
			types.TypeString(m.Key(), types.RelativeTo(c.Package)))
	}
}

// asMap returns the map that t is, or that a type parameter stands for, or nil.
func asMap(t types.Type) *types.Map {
	if t == nil {
		return nil
	}
	switch t := t.Underlying().(type) {
	case *types.Map:
		return t
	case *types.Union:
		return asMap(t.Term(0).Type())
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if m := asMap(embedded); m != nil {
				return m
			}
		}
	}
	return nil
}

// ordered reports whether guest.Sort may accept keys of type t. For a type
// parameter, that shows only at run time.
func ordered(t types.Type) bool {
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsComplex == 0
	case *types.Array:
		return ordered(t.Elem())
	case *types.Struct:
		return !anyField(t, func(field types.Type) bool { return !ordered(field) })
	case *types.Pointer:
		view, ok := types.Unalias(t.Elem()).(*types.Named)
		position, _, _ := types.LookupFieldOrMethod(t.Elem(), false, nil, guest.Position)
		return ok && position != nil && view.Obj().Pkg().Path() == guest.BrokerPath
	}
	return false
}
