package interpret

import (
	"embed"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"

	"schedlab/plugins/source"
)

// library has the generic functions of the standard packages, which reflection
// cannot instantiate, as Go for the interpreter.
//
//go:embed library/*.go
var library embed.FS

// bindings are the type arguments of one copy of a generic function, and its own
// copies of the types that it declares.
type bindings map[types.Type]types.Type

// instance is a lowered copy of a declared function.
type instance struct {
	arguments []types.Type
	function  value
}

// instance returns a declared function or method for a list of type arguments,
// which for a method are its receiver's.
func (l *lowering) instance(object *types.Func, arguments []types.Type) value {
	for _, known := range l.instances[object] {
		if slices.EqualFunc(known.arguments, arguments, types.Identical) {
			return known.function
		}
	}
	declared, bound := object.Signature(), bindings{}
	params := declared.TypeParams()
	if declared.Recv() != nil {
		params = declared.RecvTypeParams()
	}
	for i, argument := range arguments {
		bound[params.At(i)] = argument
	}
	sig := bound.signature(declared)
	if declared.Recv() != nil {
		sig = withReceiver(bound.apply(declared.Recv().Type()), sig)
	}
	declaration, define := l.declarations[object], l.define
	if isSchedule(declaration) {
		define = l.defineResident
	}
	fn := define(sig, bound, func(f *function) { f.body(declared, declaration.Body) })
	l.instances[object] = append(l.instances[object], instance{arguments, fn})
	return fn
}

// fromLibrary returns the library's version of a standard generic function.
func (l *lowering) fromLibrary(object *types.Func) *types.Func {
	name := object.Pkg().Name()
	if text, err := library.ReadFile("library/" + name + ".go"); err == nil && l.libraries[name] == nil {
		file, err := parser.ParseFile(l.Fset, name+".go", text, parser.SkipObjectResolution)
		if err != nil {
			panic(err)
		}
		info := *l.Info // sharing its maps, and leaving its order of initialisation alone
		config := types.Config{GoVersion: source.GoVersion, Importer: l.Importer}
		if l.libraries[name], err = config.Check("library/"+name, l.Fset, []*ast.File{file}, &info); err != nil {
			panic(err)
		}
		l.survey(file)
	}
	if l.libraries[name] == nil || l.libraries[name].Scope().Lookup(object.Name()) == nil {
		l.refuse(name+"."+object.Name(), "write it out as a loop")
	}
	return l.libraries[name].Scope().Lookup(object.Name()).(*types.Func)
}

// apply replaces the type parameters in t.
func (b bindings) apply(t types.Type) types.Type {
	if len(b) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return b[t]
	case *types.Named:
		if own := b[t]; own != nil {
			return own
		}
		if t.TypeArgs() != nil {
			named, _ := types.Instantiate(nil, t.Origin(), b.list(t.TypeArgs()), false) // only validation fails
			return named
		}
	case *types.Pointer:
		return types.NewPointer(b.apply(t.Elem()))
	case *types.Slice:
		return types.NewSlice(b.apply(t.Elem()))
	case *types.Array:
		return types.NewArray(b.apply(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(b.apply(t.Key()), b.apply(t.Elem()))
	case *types.Tuple:
		return b.tuple(t)
	case *types.Signature:
		return b.signature(t)
	case *types.Struct:
		return b.structure(t)
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(m.Pos(), m.Pkg(), m.Name(), b.signature(m.Signature())))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	}
	return t
}

// declare makes the copy of a type that is declared inside the function.
func (b bindings) declare(t *types.Named) {
	own := types.NewNamed(types.NewTypeName(t.Obj().Pos(), t.Obj().Pkg(), t.Obj().Name(), nil), nil, nil)
	b[t] = own // first, since it may refer to itself
	own.SetUnderlying(b.apply(t.Underlying()))
}

func (b bindings) list(list *types.TypeList) []types.Type {
	var applied []types.Type
	for t := range list.Types() {
		applied = append(applied, b.apply(t))
	}
	return applied
}

func (b bindings) tuple(tuple *types.Tuple) *types.Tuple {
	list := typesOf(tuple)
	for i, t := range list {
		list[i] = b.apply(t)
	}
	return tupleOf(list)
}

// signature leaves out the receiver and the type parameters.
func (b bindings) signature(s *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, b.tuple(s.Params()), b.tuple(s.Results()), s.Variadic())
}

func (b bindings) structure(s *types.Struct) *types.Struct {
	fields, tags := make([]*types.Var, s.NumFields()), make([]string, s.NumFields())
	for i := range fields {
		f := s.Field(i)
		fields[i], tags[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), b.apply(f.Type()), f.Embedded()), s.Tag(i)
	}
	return types.NewStruct(fields, tags)
}
