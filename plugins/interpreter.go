package plugins

import (
	"go/format"
	"os"

	"schedlab/fault"
	"schedlab/plugins/child"
	"schedlab/plugins/interpret"
	"schedlab/plugins/source"
	"schedlab/wire"
)

// file is a user's source.
type file struct{ Name, Text string }

// briefing is the first message to a copy of this program, and analysis its answer.
type briefing struct {
	Files     []file
	Interpret bool // load the files, and then serve runs
	Guarded   bool // see interpret.Load
	Format    bool // only format the first
}

type analysis struct {
	Errors    []fault.Problem // in any mode
	Refusals  []fault.Problem // of the interpreter
	Rewritten []string        // for the compiler, or by gofmt
}

// maxProblems is as many as a person will read.
const maxProblems = 200

// serveInterpreted is the main function of a copy of this program.
func serveInterpreted() {
	var b briefing
	if wire.Read(child.In, &b, 1<<62) != nil {
		os.Exit(1)
	}
	found, programs := analyse(b)
	if wire.Write(os.Stdout, &found) != nil {
		os.Exit(1)
	}
	child.Serve(interpret.MaxStack, programs...)
}

func analyse(b briefing) (found analysis, programs []child.Program) {
	if b.Format {
		formatted, err := format.Source([]byte(b.Files[0].Text))
		return analysis{Errors: source.SyntaxProblems("", err), Rewritten: []string{string(formatted)}}, nil
	}
	for i, f := range b.Files {
		unit, problems := source.Check(f.Name, f.Text)
		if found.Errors = append(found.Errors, problems[:min(len(problems), maxProblems)]...); unit == nil {
			continue
		}
		found.Rewritten = append(found.Rewritten, unit.Rewrite(child.FileName(i)))
		if !b.Interpret {
			continue
		}
		p, refusals := interpret.Load(unit, b.Guarded, func() { child.Abort(child.Depth) })
		if found.Refusals = append(found.Refusals, refusals...); p != nil {
			programs = append(programs, child.Program{Reset: p.Reset, New: p.New, Stack: p.Stack})
		}
	}
	return found, programs
}
