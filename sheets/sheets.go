// Package sheets shows a testbed or an application as tables of text, a page at
// a time, and applies a person's edits to those pages.
//
// The tables follow the struct tags of package scenario, so a new key there is a
// new column here. An edit holds only the pages that changed, so a trace of a
// million tasks is as quick to edit as a list of ten.
package sheets

import (
	"cmp"
	"reflect"
	"slices"

	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

// PageSize is the number of entries (tasks, users or resources) on a page.
const PageSize = 1000

// Row holds the text of a row's cells by key. An empty cell is left out.
type Row map[string]string

// Column describes one key.
type Column struct {
	Key     string   `json:"key"`
	Title   string   `json:"title"`
	Doc     string   `json:"doc"`
	Unit    string   `json:"unit,omitempty" doc:"The unit of a bare number."`
	Choices []string `json:"choices,omitempty"`
	Numeric bool     `json:"numeric"`
	Common  bool     `json:"common" doc:"Shown even while it is empty."`
}

// Default is the choice that an empty cell stands for: the first.
func (c Column) Default() string { return c.Choices[0] }

// Sheet describes one table.
type Sheet struct {
	Key     string   `json:"key"`
	Title   string   `json:"title"`
	Hint    string   `json:"hint"`
	Columns []Column `json:"columns"`
	Entries int      `json:"entries"`
}

// Outline describes a book without its rows.
type Outline struct {
	Sheets   []Sheet  `json:"sheets" doc:"The main one is first."`
	Settings []Column `json:"settings" doc:"The keys that are not tables."`
	Values   Row      `json:"values" doc:"Of the settings."`
	PageSize int      `json:"page_size"`
}

// Book is a testbed or an application, seen as sheets. Edits change that value.
type Book struct {
	root     reflect.Value
	tables   []*table
	settings []tree.Field
	check    func() error
}

// OfTestbed returns the book of a testbed.
func OfTestbed(t *scenario.Testbed) *Book {
	if len(t.Resources) > PageSize {
		// A name that is left out is a position, which deleting a row on an earlier page would change.
		for i := range t.Resources {
			t.Resources[i].Name = cmp.Or(t.Resources[i].Name, defaultName(i))
		}
	}
	b := newBook(t, t.Check, "resources")
	resources := b.tables[0]
	resources.hint = "To give a resource another kind of machine, add a row below it with the same name."
	resources.common = []string{"name", "policy", "count", "cores", "speed", "bandwidth", "latency", "price"}
	resources.unfold("machines")
	return b
}

// OfStorage returns the book of a testbed that is a table of storage nodes.
func OfStorage(t *scenario.Testbed) *Book {
	b := newBook(t, func() error { return checkStorage(t) }, "resources")
	b.tables, b.settings = b.tables[:1], nil
	nodes := b.tables[0]
	nodes.title, nodes.hint = "Nodes", "Each node needs an id and a capacity, such as 500 GB."
	nodes.common = []string{"name", "capacity", "bandwidth", "cpu"}
	nodes.titles = map[string]string{"name": "id"}
	return b
}

// OfApplication returns the book of an application.
func OfApplication(a *scenario.Application) *Book {
	if len(a.Tasks.After) > 0 {
		// An id that is left out is a position, which inserting a row would change.
		for i := range a.Tasks.Len {
			a.Tasks.ID.Set(i, a.Tasks.Name(i))
		}
	}
	b := newBook(a, a.Check, "tasks")
	tasks := b.tables[0]
	tasks.hint = "A task needs only a length. Paste rows from a spreadsheet, with or without their header."
	tasks.common = []string{"id", "user", "submit", "length", "cores", "input", "output", "after"}
	return b
}

func checkStorage(t *scenario.Testbed) error {
	for i, node := range t.Resources {
		if node.Name == "" {
			return fault.At(fault.Place{Key: entryKey("testbed.resources", i, "name")}, "a node needs an id")
		}
		if !node.Capacity.Given {
			return fault.At(fault.Place{Key: entryKey("testbed.resources", i, "capacity")}, "node %q needs a capacity", node.Name)
		}
	}
	return t.Check()
}

// newBook makes a table of each list in a struct, with the main one first.
func newBook[T any](value *T, check func() error, main string) *Book {
	b := &Book{root: reflect.ValueOf(value).Elem(), check: check}
	for _, f := range tree.Fields(b.root.Type()) {
		switch t := newTable(f, b.root.FieldByIndex(f.Index)); {
		case t == nil:
			b.settings = append(b.settings, f)
		case f.Key == main:
			b.tables = slices.Insert(b.tables, 0, t)
		default:
			b.tables = append(b.tables, t)
		}
	}
	return b
}

// Outline describes the book.
func (b *Book) Outline() *Outline {
	o := &Outline{Settings: []Column{}, Values: Row{}, PageSize: PageSize}
	for _, t := range b.tables {
		o.Sheets = append(o.Sheets, t.describe())
	}
	for _, f := range b.settings {
		o.Settings = append(o.Settings, ColumnOf(f))
		if value := b.root.FieldByIndex(f.Index); !value.IsZero() {
			o.Values[f.Key] = cellText(&f, formats.Encode(value.Interface()))
		}
	}
	return o
}

// Page returns the rows of a sheet's page, counted from 0.
func (b *Book) Page(sheet string, number int) ([]Row, error) {
	t, err := b.table(sheet, number)
	if err != nil {
		return nil, err
	}
	rows := []Row{}
	for i := range t.entriesOn(number) {
		rows = append(rows, t.rows(i)...)
	}
	return rows, nil
}

// FirstRows returns the rows of at most so many entries of the main sheet.
func (b *Book) FirstRows(entries int) []Row {
	main, rows := b.tables[0], []Row{}
	for i := range min(entries, main.entries.length()) {
		rows = append(rows, main.rows(i)...)
	}
	return rows
}

// Check reports what is wrong with the book's value.
func (b *Book) Check() error { return b.check() }

// table returns a sheet's table, if it has that page.
func (b *Book) table(sheet string, page int) (*table, error) {
	for _, t := range b.tables {
		if t.key == sheet && page >= 0 && page < t.pages() {
			return t, nil
		}
	}
	return nil, fault.New(fault.NotFound, "there is no page %d of a sheet %q", page, sheet)
}

// ColumnOf describes a tagged field.
func ColumnOf(f tree.Field) Column {
	c := Column{Key: f.Key, Title: f.Key, Doc: f.Doc, Unit: units.Base(f.Unit), Choices: f.Enum, Numeric: isNumeric(f)}
	if f.Type.Kind() == reflect.Bool {
		c.Choices = []string{"false", "true"}
	}
	if example := exampleOf(f.Type); example != "" {
		c.Doc += " Write it as " + example
	}
	return c
}

func isNumeric(f tree.Field) bool {
	return f.Type.Kind() >= reflect.Int && f.Type.Kind() <= reflect.Float64
}
