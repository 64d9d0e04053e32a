package formats

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"schedlab/fault"
	"schedlab/formats/table"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

// maxBracketed bounds the bytes of a cell that is parsed as YAML.
const maxBracketed = 1 << 20

// cellReader reads a table's cells into values of any type.
type cellReader struct {
	*decoder
	table  *table.Table
	listed *atomic.Int64 // the items of the lists in all its cells, whoever read them

	timedCells int            // how many cells of run times it has read
	resources  catalogue[int] // the last of those to name each resource
}

func (r reading) newCellReader(t *table.Table, listed *atomic.Int64) *cellReader {
	return &cellReader{decoder: newDecoder(r), table: t, listed: listed}
}

// setCell reads a cell that is not empty into a value of its column's type.
func (r *cellReader) setCell(column int, cell string, into reflect.Value) error {
	c := &r.table.Columns[column]
	switch {
	case into.Kind() == reflect.String || into.Kind() == reflect.Bool:
		return c.Field.SetText(into, cell)
	case c.IsNumber():
		number, err := r.table.Number(column, cell)
		if err != nil {
			return err
		}
		return c.Field.SetNumber(into, number)
	case r.listed.Load() > scenario.MaxEdges:
		return fmt.Errorf("the table's lists hold more than the limit of %d items", scenario.MaxEdges)
	}
	err := r.setNested(cell, into)
	if into.Kind() == reflect.Slice {
		r.listed.Add(int64(into.Len()))
	}
	return err
}

// setNested fills a value that is neither text nor a number. The cell holds JSON
// or YAML in brackets, or else a name, a list of names, or "name: value" pairs.
func (r *cellReader) setNested(cell string, into reflect.Value) error {
	if cell[0] == '[' || cell[0] == '{' {
		if len(cell) > maxBracketed {
			return fmt.Errorf("a cell in brackets is limited to %d MiB; write a long list with semicolons", maxBracketed>>20)
		}
		n, err := tree.Parse("cell.yaml", cell)
		if err != nil {
			return firstMessage(err)
		}
		return r.decodeCell(n, into)
	}
	switch list := into.Addr().Interface().(type) {
	case *[]string:
		*list = slices.Collect(listItems(strings.Clone(cell)))
	case *[]scenario.Dependency:
		for id := range listItems(strings.Clone(cell)) {
			*list = append(*list, scenario.Dependency{Task: id})
		}
	case *scenario.Runtimes:
		return r.readRuntimes(cell, list)
	default:
		return r.decodeCell(tree.Text(cell), into)
	}
	return nil
}

func (r *cellReader) decodeCell(n tree.Node, into reflect.Value) error {
	defer r.Reset()
	r.Decode(n, into.Addr().Interface())
	return firstMessage(r.Err())
}

// listItems yields the items of a cell, which have semicolons, commas or bars between them.
func listItems(cell string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == ';' || r == ',' || r == '|' }) {
			if item = strings.TrimSpace(item); item != "" && !yield(item) {
				return
			}
		}
	}
}

// readRuntimes reads "R0: 5; R1 = 2 min".
func (r *cellReader) readRuntimes(cell string, into *scenario.Runtimes) error {
	r.timedCells++
	for item := range listItems(cell) {
		at := strings.LastIndexAny(item, ":=")
		if at < 0 {
			return fmt.Errorf("%.40q is not a resource with its run time, such as R0: 2.5", item)
		}
		seconds, err := units.Parse(item[at+1:], units.Time)
		if err != nil {
			return err
		}
		resource := r.resources.number(strings.TrimSpace(item[:at]))
		name := r.resources.names[resource]
		if r.resources.values[resource] == r.timedCells {
			return fmt.Errorf("the resource %.40q is repeated", name)
		}
		r.resources.values[resource] = r.timedCells
		*into = append(*into, scenario.Runtime{Resource: name, Seconds: seconds})
	}
	return nil
}

// firstMessage returns the first problem of an error, without its place.
func firstMessage(err error) error {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return errors.New(e.Problems[0].Message)
	}
	return err
}
