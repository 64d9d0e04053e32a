package formats

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"schedlab/fault"
	"schedlab/formats/table"
	"schedlab/formats/tree"
	"schedlab/scenario"
)

// The limits of rows × columns.
const (
	maxTaskCells     = 250_000_000
	maxResourceCells = 25_000_000
)

// resourceRow is a row of a table of resources: one with alike machines.
type resourceRow struct {
	scenario.Resource
	scenario.Machine
}

// layouts are the kinds of table, by the part that each holds.
var layouts = sync.OnceValue(func() map[Part]*table.Layout {
	return map[Part]*table.Layout{
		Application: {
			Noun: "task", Name: "id", Fields: columnsOf[scenario.Task](),
			Aliases: map[string]string{"task_id": "id", "job_id": "id"},
			Needs:   [][]string{{"length", "store", "runtimes"}}, Signs: []string{"length", "store", "runtimes"},
			MaxRows: scenario.MaxTasks, MaxCells: maxTaskCells,
		},
		Testbed: {
			Noun: "resource", Name: "name", Fields: columnsOf[resourceRow](),
			Aliases: map[string]string{"id": "name", "resource": "name"},
			Needs:   [][]string{{"speed", "machines", "capacity"}}, Signs: []string{"speed", "machines"},
			MaxRows: scenario.MaxResources, MaxCells: maxResourceCells,
		},
		Storage: {
			Noun: "storage node", Name: "id", Fields: columnsOf[storageNode](),
			Aliases: map[string]string{
				"name": "id", "node": "id", "node_id": "id", "storage_node_id": "id",
				"storage_capacity": "capacity", "storage_capability": "capacity", "cpu_capability": "cpu",
			},
			Needs: [][]string{{"id"}, {"capacity"}, {"bandwidth"}, {"cpu"}}, Signs: []string{"capacity"},
			MaxRows: scenario.MaxResources, MaxCells: maxResourceCells,
		},
	}
})

// columnsOf returns the keys of a row that can be columns. Attributes each have their own.
func columnsOf[Row any]() []tree.Field {
	return slices.DeleteFunc(slices.Clone(tree.Fields(reflect.TypeFor[Row]())), func(f tree.Field) bool { return f.Key == "attributes" })
}

// layouts returns the kinds of table that the file may be.
func (r reading) layouts() []*table.Layout {
	if r.want != 0 {
		return []*table.Layout{layouts()[r.want]}
	}
	return []*table.Layout{layouts()[Application], layouts()[Testbed], layouts()[Storage]}
}

func (r reading) workbook(in *input) (*Document, error) {
	data, err := in.all(in, table.MaxWorkbook, "a workbook")
	if err != nil {
		return nil, err
	}
	t, err := table.OpenWorkbook(r.name, data, r.layouts())
	if errors.Is(err, table.ErrNoHeader) {
		return nil, r.noHeader()
	} else if err != nil {
		return nil, err
	}
	doc, err := r.table(t)
	return doc, errors.Join(err, t.Close())
}

func (r reading) noHeader() error {
	var headers []string
	for _, l := range r.layouts() {
		headers = append(headers, l.Name+","+l.Signs[0]+" for "+l.Noun+"s")
	}
	return fault.At(fault.Place{File: r.name, Line: 1}, "this is in no known format. A table needs a header, such as %s, "+
		"with commas, semicolons or tabs between its columns", strings.Join(headers, ", or "))
}

func (r reading) table(t *table.Table) (*Document, error) {
	read := r.resourceTable
	if t.Layout == layouts()[Application] {
		read = r.taskTable
	}
	doc, err := read(t)
	if err != nil {
		return nil, err
	}
	doc.Format = t.Format
	doc.warn(r.name, t.Notes)
	return doc, nil
}

// inTable locates paths that begin with the position of a row.
func inTable(index *table.Index) locator {
	return func(path tree.Path) fault.Place { return index.Place(position(path), path[min(1, len(path)):]...) }
}
