package interpret

import (
	"go/types"
	"reflect"

	"schedlab/plugins/guest"
)

// shape is what is left at run time of a type that its layout does not tell.
type shape struct {
	typ     types.Type
	name    string
	layout  reflect.Type
	calls   *callStack
	parts   []guest.Shape // as the function parts lists them
	methods map[string]*global
	missing map[*types.Interface]string // what missingMethod has answered
}

// shapeOf returns the one shape of a type, and has its methods lowered.
func (l *lowering) shapeOf(t types.Type) *shape {
	if known, ok := l.shapes.At(t).(*shape); ok {
		return known
	}
	s := &shape{typ: t, layout: l.layout(t), calls: &l.calls, methods: map[string]*global{}, missing: map[*types.Interface]string{}}
	l.shapes.Set(t, s)
	if named, ok := types.Unalias(t).(*types.Named); ok {
		owner := named.Obj().Pkg().Name()
		if named.Obj().Pkg() == l.Package {
			owner = l.PackageName()
		}
		s.name = owner + "." + named.Obj().Name()
	}
	for _, part := range parts(t) {
		s.parts = append(s.parts, l.shownAs(part))
	}
	if !types.IsInterface(t) {
		l.addMethods(s)
	}
	return s
}

// shownAs returns what package guest needs to print a type and its values.
func (l *lowering) shownAs(t types.Type) guest.Shape {
	if l.isFaithful(t) {
		return guest.ShapeOf(l.layout(t))
	}
	return l.shapeOf(t)
}

func (l *lowering) addMethods(s *shape) {
	for selection := range types.NewMethodSet(s.typ).Methods() {
		method := selection.Obj()
		name := method.Name()
		if !method.Exported() && method.Pkg() != l.Package {
			continue
		}
		// Package errors looks for these, and a Box cannot have them only sometimes.
		isOddUnwrap := name == "Unwrap" && !types.Identical(selection.Type(), signature(nil, errorType))
		if (name == "Is" || name == "As" || isOddUnwrap) && types.AssignableTo(s.typ, errorType) {
			l.at = method.Pos()
			l.refuse("this "+name+" method of an error", "give the error an Unwrap() error method")
		}
		s.methods[name] = l.globals[l.methodFunction(s.typ, method).code]
	}
}

// missingMethod names the first of an interface's methods that the type lacks, or gives "".
func (s *shape) missingMethod(set *types.Interface) string {
	name, known := s.missing[set]
	if !known {
		if method, _ := types.MissingMethod(s.typ, set, true); method != nil {
			name = method.Name()
		}
		s.missing[set] = name
	}
	return name
}

func (s *shape) Name() string         { return s.name }
func (s *shape) Layout() reflect.Type { return s.layout }
func (s *shape) Key() guest.Shape     { return s.parts[0] }
func (s *shape) Elem() guest.Shape    { return s.parts[len(s.parts)-1] }

func (s *shape) Field(v reflect.Value, i int) guest.Field {
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	f := s.typ.Underlying().(*types.Struct).Field(i)
	value := guest.Value{Value: cast(v.Field(i), s.parts[i].Layout()), Shape: s.parts[i]}
	return guest.Field{Value: value, Name: f.Name(), Exported: f.Exported(), Embedded: f.Embedded()}
}

func (s *shape) Text(v reflect.Value, name string) func() string {
	method := s.methods[name]
	if method == nil {
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(s.typ, false, nil, name)
	if !types.Identical(object.Type(), signature(nil, stringType)) {
		return nil
	}
	return func() string {
		if v.Kind() == reflect.Pointer && v.IsNil() { // as fmt does, package guest recovers if this panics
			defer s.calls.restore(*s.calls.line, *s.calls.depth)
		}
		return method.call(v)[0].String()
	}
}
