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
	loop   *global   // a func() that never returns
	params []*global // where each turn finds its arguments
	idle   []*coroutine
	active *coroutine
}

// coroutine is one frame of a resident. There are several if it calls itself.
type coroutine struct {
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
}

func isSchedule(declaration *ast.FuncDecl) bool {
	return declaration.Name.Name == "Schedule" && declaration.Type.Results == nil
}

// defineResident is define for a function that has no results.
func (l *lowering) defineResident(sig *types.Signature, bound bindings, lower func(*function)) value {
	r := new(resident)
	var params []value
	for _, t := range typesOf(sig.Params()) {
		param := l.global(t, reflect.Value{})
		params, r.params = append(params, param), append(r.params, l.globals[param.code])
	}
	loop := l.define(signature(nil), bound, func(f *function) {
		top := f.newLabel()
		f.put(top)
		for _, param := range params {
			f.params = append(f.params, f.scratch(param))
		}
		lower(f)
		f.leave()
		f.call(f.compiledFunction(r.pause, signature(nil)))
		f.jump(top)
		f.params = nil
	})
	fn := l.global(sig, reflect.MakeFunc(l.layout(sig), r.call))
	r.loop, l.globals[fn.code].direct = l.globals[loop.code], r.call
	return fn
}

// call does one turn. A panic ends the coroutine, and goes on in the caller.
func (r *resident) call(args []reflect.Value) []reflect.Value {
	for i, arg := range args {
		r.params[i].value.Set(arg)
	}
	outer, c := r.active, r.take()
	r.active = c
	c.resume()
	r.active, r.idle = outer, append(r.idle, c)
	return nil
}

func (r *resident) take() *coroutine {
	if last := len(r.idle) - 1; last >= 0 {
		c := r.idle[last]
		r.idle = r.idle[:last]
		return c
	}
	c := new(coroutine)
	c.resume, _ = iter.Pull(func(yield func(struct{}) bool) { // it lasts as long as the process
		c.yield = yield
		r.loop.value.Call(nil)
	})
	return c
}

// pause ends a turn.
func (r *resident) pause() { r.active.yield(struct{}{}) }
