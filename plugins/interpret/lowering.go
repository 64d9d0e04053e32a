package interpret

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"schedlab/fault"
	"schedlab/plugins/source"
)

// maxFunctions bounds the copies that generic code can ask for.
const maxFunctions = 5000

// lowering is the state of one file's translation.
type lowering struct {
	*source.Unit
	tooDeep func()
	guarded bool
	calls   callStack

	at       token.Pos // in the user's file: what is being lowered, or what called for it
	problems []fault.Problem
	pending  []func() // functions that are named and not yet lowered

	declarations map[*types.Func]*ast.FuncDecl
	cells        map[*types.Var]bool // local variables that live on the heap
	libraries    map[string]*types.Package
	instances    map[*types.Func][]instance

	layouts   typeutil.Map // to reflect.Type
	shapes    typeutil.Map // to *shape
	typeNames map[reflect.Type]string

	names     int
	globals   map[string]*global
	known     map[key]value
	functions strings.Builder
}

// global is a variable of the lowered program. Its value is what the host sets it
// to and, once the program is loaded, the variable itself.
type global struct {
	name, typeName string
	value          reflect.Value
	function       string // the lowered function that it holds, if any

	direct func([]reflect.Value) []reflect.Value // is value.Call, only quicker; it may be nil
}

func (g *global) call(args ...reflect.Value) []reflect.Value {
	if g.direct != nil {
		return g.direct(args)
	}
	return g.value.Call(args)
}

// key tells apart the globals that are made once and used often.
type key struct {
	object types.Object
	text   string
	layout reflect.Type
}

// refusal is the panic that abandons a function that cannot be interpreted.
type refusal struct{ fault.Problem }

func newLowering(unit *source.Unit, guarded bool, tooDeep func()) *lowering {
	l := &lowering{
		Unit: unit, tooDeep: tooDeep, guarded: guarded, at: unit.File.Package,
		declarations: map[*types.Func]*ast.FuncDecl{}, cells: map[*types.Var]bool{},
		libraries: map[string]*types.Package{}, instances: map[*types.Func][]instance{},
		typeNames: map[reflect.Type]string{}, globals: map[string]*global{}, known: map[key]value{},
	}
	l.survey(unit.File)
	return l
}

// lowerAll lowers whatever the package's initialisation and New can reach.
func (l *lowering) lowerAll() (reset, factory value) {
	l.pending = append(l.pending, func() {
		reset = l.define(signature(nil), nil, (*function).initialise)
		factory = l.instance(l.Package.Scope().Lookup("New").(*types.Func), nil)
	})
	for done := 0; done < len(l.pending); { // the list grows on the way
		l.attempt(l.pending[done])
		done++
	}
	return reset, factory
}

func (l *lowering) attempt(lower func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			l.problems = append(l.problems, cause.Problem)
		default:
			l.problems = append(l.problems, l.Problem(l.at, cannotLoad, cause))
		}
	}()
	lower()
}

// refuse names a construct and another way to write it. It does not return.
func (l *lowering) refuse(construct, instead string) {
	panic(refusal{l.Problem(l.at, "the interpreter does not run %s: %s, or use --mode compile", construct, instead)})
}

func (l *lowering) describe(t types.Type) string {
	return types.TypeString(t, (*types.Package).Name)
}

func (l *lowering) inUsersFile(at token.Pos) bool {
	return l.File.FileStart <= at && at <= l.File.FileEnd
}

// visit notes the place that a refusal would name.
func (l *lowering) visit(n ast.Node) {
	if l.inUsersFile(n.Pos()) {
		l.at = n.Pos()
	}
}

func (l *lowering) name(prefix string) string {
	l.names++
	return fmt.Sprint(prefix, l.names)
}

// global declares a variable that holds v, or zero if v is not valid.
func (l *lowering) global(t types.Type, v reflect.Value) value {
	g := &global{name: l.name("G"), typeName: l.typeName(t), value: v}
	l.globals[g.name] = g
	return value{code: g.name, typ: t, form: fixed}
}

// once returns the value that was made for a key, making it at first.
func (l *lowering) once(k key, t types.Type, create func() value) value {
	k.layout = l.layout(t)
	v, ok := l.known[k]
	if !ok {
		v = create()
		l.known[k] = v
	}
	v.typ = t
	return v
}

func (l *lowering) zero(t types.Type) value {
	return l.once(key{}, t, func() value { return l.global(t, reflect.Value{}) })
}

func (l *lowering) integer(n int) value { return l.constant(constant.MakeInt64(int64(n)), intType) }

func (l *lowering) constant(c constant.Value, t types.Type) value {
	return l.once(key{text: c.ExactString()}, t, func() value {
		v := reflect.New(l.layout(t)).Elem()
		setConstant(v, c)
		return l.global(t, v)
	})
}

func setConstant(v reflect.Value, c constant.Value) {
	switch {
	case v.CanInt():
		n, _ := constant.Int64Val(constant.ToInt(c))
		v.SetInt(n)
	case v.CanUint():
		n, _ := constant.Uint64Val(constant.ToInt(c))
		v.SetUint(n)
	case v.Kind() == reflect.Float32:
		x, _ := constant.Float32Val(constant.ToFloat(c))
		v.SetFloat(float64(x) + 0) // a constant is never minus zero
	case v.CanFloat():
		x, _ := constant.Float64Val(constant.ToFloat(c))
		v.SetFloat(x + 0)
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c))
	default:
		v.SetString(constant.StringVal(c))
	}
}

// packageVariable returns a variable of the user's package or of an imported one.
func (l *lowering) packageVariable(v *types.Var) value {
	variable := l.once(key{object: v}, v.Type(), func() value {
		if v.Pkg() == l.Package {
			return l.global(v.Type(), reflect.Value{})
		}
		return l.global(v.Type(), l.compiled(v))
	})
	variable.form = path
	return variable
}

// initialise is the body of Program.Reset.
func (f *function) initialise() {
	f.enter()
	for _, v := range f.Variables() {
		f.at = v.Pos()
		f.set(f.packageVariable(v), f.zero(v.Type()))
	}
	for _, first := range f.Info.InitOrder {
		f.mark(first.Rhs.Pos())
		f.visit(first.Rhs)
		places := make([]place, len(first.Lhs))
		for i, v := range first.Lhs {
			places[i] = place{value: f.packageVariable(v)}
		}
		f.assignFrom(places, first.Rhs)
	}
	for _, declaration := range f.Inits() {
		f.mark(declaration.Pos())
		f.call(f.instance(f.Info.Defs[declaration.Name].(*types.Func), nil))
	}
}
