// Package interpret runs a user's Go in yaegi, with the compiler's results.
//
// yaegi computes wrong values for much ordinary Go, so it never sees the user's
// text. The checked syntax tree is lowered to a language so small that tests can
// cover it:
//
//   - every type is a compiled one, made by reflection, with no name or methods;
//   - every constant and function value is a global variable that the host sets;
//   - a function declares all its variables at its top, and its statements each
//     do one thing: assign, call, or jump;
//   - generic functions are copied for each list of type arguments, closures get
//     their variables by pointer, and interfaces are handled by the host.
//
// This is an allow-list: a construct that has no lowering is refused.
package interpret

import (
	"embed"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/traefik/yaegi/interp"

	"schedlab/broker"
	"schedlab/fault"
	"schedlab/plugins/source"
)

// cannotLoad refuses a file on which the lowering or yaegi itself has failed.
const cannotLoad = "the interpreter cannot load this (%v): use --mode compile"

// Program is a user's file, loaded into an interpreter of its own.
type Program struct {
	// Reset gives the package's variables their first values and calls its init functions.
	Reset func()
	// New is the file's own.
	New broker.Factory
	// Stack returns the lines of the open calls, innermost first, and forgets them.
	// After a panic, they are the calls that it interrupted.
	Stack func() []int
}

// Load lowers a file and loads it, or says what in it cannot be interpreted. It
// runs none of it. tooDeep is called at MaxDepth, and must not return. A guarded
// program is slower, and names the numbers of an index that is out of range.
func Load(unit *source.Unit, guarded bool, tooDeep func()) (*Program, []fault.Problem) {
	l := newLowering(unit, guarded, tooDeep)
	reset, factory := l.lowerAll()
	if len(l.problems) > 0 {
		return nil, source.Sorted(l.problems)
	}
	symbols, err := l.evaluate()
	if err != nil {
		return nil, []fault.Problem{unit.Problem(unit.File.Package, cannotLoad, err)}
	}
	l.calls.attach(symbols)
	p := &Program{Stack: l.calls.unwind}
	p.New, _ = reflect.TypeAssert[broker.Factory](symbols[factory.code])
	p.Reset, _ = reflect.TypeAssert[func()](symbols[reset.code])
	return p, nil
}

// evaluate hands the lowered text to yaegi and sets its global variables.
func (l *lowering) evaluate() (symbols map[string]reflect.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	yaegi := interp.New(interp.Options{
		SourcecodeFilesystem: embed.FS{}, Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard,
	})
	types := map[string]reflect.Value{}
	for t, name := range l.typeNames {
		types[name] = reflect.Zero(reflect.PointerTo(t))
	}
	if err := yaegi.Use(interp.Exports{"h/h": types}); err != nil {
		return nil, err
	}
	if _, err := yaegi.Eval(l.text()); err != nil {
		return nil, err
	}
	symbols = yaegi.Symbols("main")["main"]
	for _, g := range l.globals {
		if g.function != "" {
			g.value = symbols[g.function]
		}
		if g.value.IsValid() {
			symbols[g.name].Set(g.value)
		}
		g.value = symbols[g.name]
	}
	return symbols, nil
}

func (l *lowering) text() string {
	var text strings.Builder
	text.WriteString("package main\nimport \"h\"\n" + stackVariables)
	for _, g := range l.globals {
		fmt.Fprintf(&text, "var %s %s\n", g.name, g.typeName)
	}
	return text.String() + l.functions.String()
}
