package interpret

import (
	"go/token"
	"reflect"
	"slices"
)

// MaxDepth is how deep interpreted calls may nest, and MaxStack the bytes of stack
// that they may take. That is too little only for calls through interfaces.
const (
	MaxDepth = 100_000
	MaxStack = 512 << 20
)

// The lowered program keeps its own call stack, since yaegi's lines are not the user's.
const (
	stackVariables = "var Line int\nvar Depth int\nvar Callers []int\n"
	pushCall       = "Callers[Depth] = Line\nDepth++"
	popCall        = "Depth--\nLine = Callers[Depth]"
)

// callStack is the host's view of those variables.
type callStack struct {
	line, depth *int  // where the program is
	callers     []int // the line that it was at as each open call began
}

func (c *callStack) attach(symbols map[string]reflect.Value) {
	c.line, _ = reflect.TypeAssert[*int](symbols["Line"].Addr())
	c.depth, _ = reflect.TypeAssert[*int](symbols["Depth"].Addr())
	c.callers = make([]int, MaxDepth)
	symbols["Callers"].Set(reflect.ValueOf(c.callers))
}

// unwind is Program.Stack.
func (c *callStack) unwind() []int {
	lines := append(slices.Clone(c.callers[:*c.depth]), *c.line)[1:]
	slices.Reverse(lines)
	*c.depth = 0
	return lines
}

// restore forgets the calls that a panic has ended, if that is to be recovered from.
func (c *callStack) restore(line, depth int) { *c.line, *c.depth = line, depth }

// enter adds the function to the call stack that a panic reports.
func (f *function) enter() {
	f.traced = true
	tooDeep := f.once(key{text: "too deep"}, signature(nil), func() value {
		return f.global(signature(nil), reflect.ValueOf(f.tooDeep))
	})
	f.emit("if Depth == %s { %s() }", f.integer(MaxDepth), tooDeep)
	f.emit(pushCall)
}

// mark records the line that a panic from here on would name.
func (f *function) mark(at token.Pos) {
	if line := f.Fset.Position(at).Line; f.inUsersFile(at) && line != f.line {
		f.line = line
		f.emit("Line = %s", f.integer(line))
	}
}
