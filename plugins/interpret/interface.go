package interpret

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"

	"schedlab/plugins/guest"
)

// box puts a concrete value into an interface.
func (f *function) box(x value, to types.Type) value {
	if f.isFaithful(x.typ) {
		return f.pure(func(in []reflect.Value, _ reflect.Type) []reflect.Value { return in }, to, x)
	}
	f.checkBoxable(to)
	s := f.shapeOf(x.typ)
	return f.pure(func(in []reflect.Value, _ reflect.Type) []reflect.Value {
		return one(reflect.ValueOf(Box{s, in[0].Interface()}))
	}, to, x)
}

func (l *lowering) checkBoxable(to types.Type) {
	if !reflect.TypeFor[Box]().Implements(l.layout(to)) {
		l.refuse("a type of your own as a "+l.describe(to), "declare an interface with the methods that you need")
	}
}

// reinterface moves a value from one interface type to another.
func reinterface(in []reflect.Value, sig reflect.Type) []reflect.Value {
	if in[0].IsNil() {
		return one(reflect.Zero(sig.Out(0)))
	}
	return one(in[0].Elem())
}

func notNil(in []reflect.Value, _ reflect.Type) []reflect.Value {
	if in[0].IsNil() {
		panic(nilDereference)
	}
	return in
}

// dispatch calls a method of whatever an interface holds.
func dispatch(method *types.Func) native {
	name := method.Name()
	return func(in []reflect.Value, _ reflect.Type) []reflect.Value {
		notNil(in, nil)
		if b, ok := reflect.TypeAssert[Box](in[0]); ok {
			return b.call(name, in[1:]...)
		}
		return caller(in[0].Elem().MethodByName(name))(in[1:])
	}
}

func (f *function) assertion(e *ast.TypeAssertExpr) value {
	x, to := f.expression(e.X), f.typeOf(e.Type)
	if is[*types.Pointer](to) || is[*types.Map](to) || is[*types.Signature](to) { // as the compiler, it reads these late
		return f.lazily(func() value { return f.assert(x, to, false)[0] })
	}
	return f.assert(x, to, false)[0]
}

// assert emits x.(to), with or without its second result.
func (f *function) assert(x value, to types.Type, commaOK bool) []value {
	holds, results := f.recogniser(to), []types.Type{to}
	if commaOK {
		results = append(results, boolType)
	}
	complain := f.complaint(x.typ, to)
	return f.call(f.native(func(in []reflect.Value, sig reflect.Type) []reflect.Value {
		held := in[0].Interface()
		v, ok := reflect.Zero(sig.Out(0)), held != nil && holds(held)
		switch {
		case ok && sig.Out(0).Kind() == reflect.Interface:
			v = reflect.ValueOf(held)
		case ok:
			v = reflect.ValueOf(unbox(held))
		case !commaOK:
			panic("interface conversion: " + complain(held))
		}
		return []reflect.Value{v, reflect.ValueOf(ok)}[:sig.NumOut()]
	}, signature([]types.Type{x.typ}, results...)), x)
}

// complaint returns a function that words a failed assertion as compiled code does.
func (l *lowering) complaint(from, to types.Type) func(held any) string {
	source, wanted := guest.TypeName(l.shownAs(from)), guest.TypeName(l.shownAs(to))
	var missing func(held any) string
	if types.IsInterface(to) {
		source, missing = "interface", l.missingMethod(to)
	}
	return func(held any) string {
		switch {
		case held == nil:
			return fmt.Sprintf("%s is nil, not %s", source, wanted)
		case missing != nil:
			return guest.Sprintf("%T is not %s: missing method %s", held, wanted, missing(held))
		}
		return guest.Sprintf("%s is %T, not %s", source, held, wanted)
	}
}

// recogniser returns a function that tells whether what an interface holds is a t.
func (l *lowering) recogniser(t types.Type) func(held any) bool {
	switch layout := l.layout(t); {
	case types.IsInterface(t):
		missing := l.missingMethod(t)
		return func(held any) bool { return missing(held) == "" }
	case l.isFaithful(t):
		return func(held any) bool { return reflect.TypeOf(held) == layout }
	}
	s := l.shapeOf(t)
	return func(held any) bool {
		b, _ := held.(Box)
		return b.shape == s
	}
}

// missingMethod returns a function that names the first of an interface's methods
// that a value lacks, or gives "".
func (l *lowering) missingMethod(t types.Type) func(held any) string {
	l.checkBoxable(t)
	set := t.Underlying().(*types.Interface)
	has := map[*types.Func]func(reflect.Value) bool{}
	for method := range set.Methods() {
		has[method] = l.hasMethod(method)
	}
	return func(held any) string {
		if b, ok := held.(Box); ok {
			return b.shape.missingMethod(set)
		}
		for method := range set.Methods() {
			if !has[method](reflect.ValueOf(held)) {
				return method.Name()
			}
		}
		return ""
	}
}

// hasMethod returns a function that tells whether a compiled value has a method.
func (l *lowering) hasMethod(method *types.Func) func(reflect.Value) bool {
	sig := method.Signature()
	if !all(parts(sig), l.isFaithful) {
		return func(reflect.Value) bool { return false }
	}
	wanted := reflect.FuncOf(l.layoutsOf(typesOf(sig.Params())), l.layoutsOf(typesOf(sig.Results())), sig.Variadic())
	return func(v reflect.Value) bool {
		found := v.MethodByName(method.Name())
		return found.IsValid() && found.Type() == wanted
	}
}
