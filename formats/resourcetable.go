package formats

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"schedlab/fault"
	"schedlab/formats/table"
	"schedlab/formats/tree"
	"schedlab/scenario"
)

// resourceTable reads a table of resources or of storage nodes.
func (r reading) resourceTable(t *table.Table) (*Document, error) {
	w := &resourceWorker{cellReader: r.newCellReader(t, new(atomic.Int64))}
	w.resources = make([]scenario.Resource, 0, t.ExpectedRows)
	index, err := t.Read(w)
	if err != nil {
		return nil, err
	}
	doc := New()
	doc.Scenario.Testbed.Resources = w.resources
	if t.Layout == layouts()[Storage] {
		doc.Given, doc.storageNodes, doc.storageAt = Storage, len(w.resources), inTable(index)
	} else {
		doc.Given, doc.testbedAt = Testbed, below("resources", inTable(index))
	}
	return doc, t.CheckTotal(len(w.resources), func(i int) float64 {
		_, speed, _ := w.resources[i].Speeds()
		return cmp.Or(w.resources[i].Capacity.Value, speed)
	})
}

// below locates the paths under a key.
func below(key string, at locator) locator {
	return func(path tree.Path) fault.Place {
		if len(path) == 0 || path[0] != key {
			return at(nil)
		}
		return at(path[1:])
	}
}

type resourceWorker struct {
	*cellReader
	resources []scenario.Resource
}

func (w *resourceWorker) Parse(b *table.Block) {
	for row := range b.Rows {
		if w.table.Layout == layouts()[Storage] {
			var node storageNode
			node.Attributes = w.fill(b, row, reflect.ValueOf(&node).Elem())
			w.resources = append(w.resources, node.resource())
			continue
		}
		var r resourceRow
		r.Attributes = w.fill(b, row, reflect.ValueOf(&r).Elem())
		if !reflect.ValueOf(r.Machine).IsZero() {
			r.Machines = append(r.Machines, r.Machine)
		}
		w.resources = append(w.resources, r.Resource)
	}
}

// fill sets the fields of a struct from a row, and returns the row's attributes.
func (w *resourceWorker) fill(b *table.Block, row int, owner reflect.Value) (attributes map[string]string) {
	for i, c := range w.table.Columns {
		var err error
		switch cell := b.Cell(row, i); {
		case cell == "" && c.Field != nil && c.Field.Required && !w.hasNoMachine(b, row, c.Field):
			err = errors.New("the cell is empty")
		case cell == "":
		case c.Field != nil && c.Field.Key == "machines" && w.countsMachines(cell):
			err = w.setCount(b, row, cell, owner)
		case c.Field != nil:
			err = w.setCell(i, cell, c.Field.Give(owner))
		case c.Attribute != "" && attributes == nil:
			attributes = map[string]string{c.Attribute: strings.Clone(cell)}
		case c.Attribute != "":
			attributes[c.Attribute] = strings.Clone(cell)
		}
		if err != nil {
			b.Fail(row, i, err)
		}
	}
	return attributes
}

// countsMachines reports whether a cell under machines says how many there are, in place of listing them.
func (w *resourceWorker) countsMachines(cell string) bool {
	return w.table.Find("count") < 0 && strings.Trim(cell, "0123456789") == ""
}

func (w *resourceWorker) setCount(b *table.Block, row int, cell string, owner reflect.Value) error {
	if speed := w.table.Find("speed"); speed < 0 || b.Cell(row, speed) == "" {
		return errors.New("a number of machines needs their speed beside it")
	}
	fields := w.table.Layout.Fields
	count := &fields[slices.Index(tree.Keys(fields), "count")]
	return count.SetText(count.Give(owner), cell)
}

// hasNoMachine reports whether a field is the speed of a row that lists its machines or only stores.
func (w *resourceWorker) hasNoMachine(b *table.Block, row int, f *tree.Field) bool {
	return f.Key == "speed" && slices.ContainsFunc(w.table.Layout.Needs[0], func(key string) bool {
		return w.table.Find(key) >= 0 && b.Cell(row, w.table.Find(key)) != ""
	})
}

// Keep has nothing to do, since one worker parses all blocks in order.
func (w *resourceWorker) Keep(*table.Block) {}
