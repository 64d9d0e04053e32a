package interpret

import (
	"go/ast"
	"go/types"
	"iter"
	"reflect"
)

// yaegi allocates each variable and each subexpression of a function at every
// call. For Schedule, which the engine calls at every instant and which mostly
// has little to do, that is most of its time. So Schedule is lowered to a loop
// in a coroutine, which keeps its frame and does one call in each turn.

// resident is the host's side of such a function.
type resident struct {
	loop     *global   // a func() that does one turn after another
	params   []*global // where a turn finds its arguments
	isNested *global   // a bool: the function is calling itself, so loop is to do one turn and return

	isBusy bool
	resume func() (struct{}, bool) // nil unless the coroutine is between turns
	yield  func(struct{}) bool
}

func isSchedule(declaration *ast.FuncDecl) bool {
	return declaration.Name.Name == "Schedule" && declaration.Type.Results == nil
}

// defineResident is define for a function that has no results.
func (l *lowering) defineResident(sig *types.Signature, bound bindings, lower func(*function)) value {
	isNested := l.global(boolType, reflect.Value{})
	r := &resident{isNested: l.globals[isNested.code]}
	var params []value
	for _, t := range typesOf(sig.Params()) {
		param := l.global(t, reflect.Value{})
		params, r.params = append(params, param), append(r.params, l.globals[param.code])
	}
	loop := l.define(signature(nil), bound, func(f *function) {
		once, top, pause, end := f.scratch(isNested), f.newLabel(), f.newLabel(), f.newLabel()
		f.put(top)
		for _, param := range params {
			f.params = append(f.params, f.scratch(param))
		}
		lower(f)
		f.params = nil // the loop itself has none
		f.leave()
		f.fork(once, end, pause)
		f.put(pause)
		f.call(f.compiledFunction(func() { r.yield(struct{}{}) }, signature(nil)))
		f.jump(top)
		f.put(end)
	})
	fn := l.global(sig, reflect.MakeFunc(l.layout(sig), r.call))
	r.loop, l.globals[fn.code].direct = l.globals[loop.code], r.call
	return fn
}

// call does one turn.
func (r *resident) call(args []reflect.Value) []reflect.Value {
	for i, arg := range args {
		r.params[i].value.Set(arg)
	}
	if r.isNested.value.SetBool(r.isBusy); r.isBusy {
		return r.loop.call()
	}
	resume := r.resume
	if resume == nil {
		resume, _ = iter.Pull(r.turns) // it lasts as long as the process
	}
	r.isBusy, r.resume = true, nil // a panic ends the coroutine, and goes on here
	defer func() { r.isBusy = false }()
	resume()
	r.resume = resume
	return nil
}

func (r *resident) turns(yield func(struct{}) bool) {
	r.yield = yield
	r.loop.call()
}
