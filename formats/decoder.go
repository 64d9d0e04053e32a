package formats

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"schedlab/fault"
	"schedlab/formats/table"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

// The limits of the files that a scenario names.
const (
	MaxSource    = 1 << 20 // bytes of an algorithm's source
	maxFileDepth = 4       // of files that name files
)

// decoder knows the types of a scenario that are written in more than one way.
type decoder struct {
	tree.Decoder
	reading
	warnings []string
}

func newDecoder(r reading) *decoder {
	d := &decoder{reading: r}
	tree.Handle(&d.Decoder, d.algorithm)
	tree.Handle(&d.Decoder, d.tasks)
	tree.Handle(&d.Decoder, d.dependency)
	tree.Handle(&d.Decoder, d.runtimes)
	tree.Handle(&d.Decoder, d.values)
	tree.Handle(&d.Decoder, func(n tree.Node, into *scenario.Testbed) { *into = d.nested(Testbed, n).Testbed })
	tree.Handle(&d.Decoder, func(n tree.Node, into *scenario.Application) { *into = d.nested(Application, n).Application })
	return d
}

// nested reads a part that lies in a struct of the caller's.
func (d *decoder) nested(part Part, n tree.Node) *scenario.Scenario {
	doc := d.part(part, n)
	d.warnings = append(d.warnings, doc.Warnings...)
	return &doc.Scenario
}

// open opens the file that a node names. It returns nil after recording a problem.
func (d *decoder) open(n tree.Node) io.ReadCloser {
	switch {
	case d.files == nil:
		d.Fail(n, "%.80q names a file, but here a scenario cannot: write its content in place", n.Text)
	case d.depth >= maxFileDepth:
		d.Fail(n, "files name files more than %d deep: does %q name itself?", maxFileDepth, n.Text)
	default:
		file, err := d.files(n.Text)
		if err == nil {
			return file
		}
		d.Add(n, cannotRead(n.Text, err))
	}
	return nil
}

// file reads the file that a node names. After a problem it returns an empty document.
func (d *decoder) file(part Part, n tree.Node) *Document {
	file := d.open(n)
	if file == nil {
		return New()
	}
	defer file.Close()
	doc, err := reading{n.Text, part, d.files.beside(n.Text), d.otherKeys, d.depth + 1}.read(file)
	if err != nil {
		d.Add(n, err)
		return New()
	}
	return doc
}

// beside returns the Files for a file that was itself named: its own folder
// comes first, so that it means the same as when it is read alone.
func (files Files) beside(naming string) Files {
	return func(name string) (io.ReadCloser, error) {
		if !filepath.IsAbs(name) {
			if file, err := files(filepath.Join(filepath.Dir(naming), name)); !errors.Is(err, fs.ErrNotExist) {
				return file, err
			}
		}
		return files(name)
	}
}

// algorithm reads a name, a FILE.go, or keys.
func (d *decoder) algorithm(n tree.Node, into *scenario.Algorithm) {
	if n.IsScalar() {
		into.Name = strings.Clone(n.Text)
	} else {
		d.Struct(n, into)
		n = n.Member("name")
	}
	if isSourceName(into.Source) { // {name: mine, source: mine.go}
		into.Name, n.Text, into.Source = cmp.Or(into.Name, into.Source), into.Source, ""
	}
	switch {
	case into.Source != "":
		into.Name = cmp.Or(into.Name, "algorithm.go")
	case isSourceName(n.Text):
		into.Source = d.source(n)
	}
}

func isSourceName(text string) bool {
	return strings.HasSuffix(text, ".go") && !strings.Contains(text, "\n")
}

func (d *decoder) source(n tree.Node) string {
	file := d.open(n)
	if file == nil {
		return ""
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(file, MaxSource+1))
	switch {
	case err != nil:
		d.Add(n, cannotRead(n.Text, err))
	case len(source) == 0:
		d.Fail(n, "%s is empty", n.Text)
	case len(source) > MaxSource:
		d.Add(n, fault.New(fault.Limit, "%s is larger than the limit of %d MiB", n.Text, MaxSource>>20))
	}
	return string(source)
}

func (d *decoder) tasks(n tree.Node, into *scenario.Tasks) {
	const unwritten = -1 // no length that is written can be negative
	*into = scenario.Tasks{}
	var task scenario.Task
	d.Items(n, func(item tree.Node) {
		task = scenario.Task{Length: unwritten}
		d.Struct(item, &task)
		if task.Length == unwritten {
			task.Length = 0
			if item.Kind == tree.Object && item.Member("length").Kind == tree.Null &&
				len(task.Runtimes) == 0 && item.Member("store").Kind == tree.Null {
				d.Under("length", func() { d.Fail(item, "task %q: %s", cmp.Or(task.ID, into.Name(into.Len)), needsLength) })
			}
		}
		appendTask(&d.Decoder, item, into, task)
	})
}

// appendTask adds the task of a node to a table, within the limits. An attribute
// that one task has takes room in every row.
func appendTask(d *tree.Decoder, n tree.Node, tasks *scenario.Tasks, task scenario.Task) {
	const textSize = 16 // bytes
	cells, columns := tasks.Len*len(tasks.Attributes), len(tasks.Attributes)
	for name := range task.Attributes {
		if !slices.ContainsFunc(tasks.Attributes, func(a scenario.Attribute) bool { return a.Name == name }) {
			columns++
		}
	}
	switch {
	case tasks.Len == scenario.MaxTasks:
		d.Add(n, tooMany("", scenario.MaxTasks, "tasks"))
	case columns > table.MaxColumns:
		d.Add(n, tooMany("", table.MaxColumns, "attributes"))
	case d.Spend(n, textSize*((tasks.Len+1)*columns-cells)):
		tasks.Append(task)
	}
}

const needsLength = "length is required, unless the task has store or runtimes"

// dependency reads an id, or keys.
func (d *decoder) dependency(n tree.Node, into *scenario.Dependency) {
	if n.IsScalar() {
		into.Task = strings.Clone(n.Text)
		return
	}
	d.Struct(n, into)
}

func (d *decoder) runtimes(n tree.Node, into *scenario.Runtimes) {
	d.Members(n, func(member tree.Node) {
		if member.Kind == tree.Null {
			return
		}
		seconds, err := units.Parse(member.Text, units.Time)
		if err != nil {
			d.Fail(member, "%v", err)
		}
		*into = append(*into, scenario.Runtime{Resource: strings.Clone(member.Key), Seconds: seconds})
	})
}

// values reads parameters or attributes. A list becomes its items with commas between them.
func (d *decoder) values(n tree.Node, into *map[string]string) {
	d.Members(n, func(member tree.Node) {
		if member.Kind == tree.Null {
			return
		}
		var items []string
		d.Decode(member, &items)
		if *into == nil {
			*into = map[string]string{}
		}
		(*into)[strings.Clone(member.Key)] = strings.Join(items, ",")
	})
}
