package sheets

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

// list is a slice of structs, or a scenario.Tasks, that can be set.
type list struct{ reflect.Value }

func (l list) tasks() (*scenario.Tasks, bool) { return reflect.TypeAssert[*scenario.Tasks](l.Addr()) }

func (l list) length() int {
	if tasks, ok := l.tasks(); ok {
		return tasks.Len
	}
	return l.Len()
}

func (l list) node(i int) tree.Node {
	if tasks, ok := l.tasks(); ok {
		return formats.Encode(tasks.Row(i))
	}
	return formats.Encode(l.Index(i).Interface())
}

// take appends entry i of another list.
func (l list) take(from list, i int) {
	if tasks, ok := l.tasks(); ok {
		other, _ := from.tasks()
		tasks.Append(other.Row(i))
		return
	}
	l.Set(reflect.Append(l.Value, from.Index(i)))
}

func (l list) empty() list { return list{reflect.New(l.Type()).Elem()} }

// table is one list of a book. An entry takes one row or, if a list inside it is
// unfolded, a row for each part of that list, all with the entry's name.
type table struct {
	key, title, hint string
	entries          list
	fields           []tree.Field
	common           []string          // keys, in order; nil for all
	titles           map[string]string // of the columns that are not titled by their keys

	unfolded   string // the key of the inner list, if any
	partFields []tree.Field
}

// newTable returns the table of a field, or nil if it is not a list of structs.
func newTable(f tree.Field, value reflect.Value) *table {
	var entry reflect.Type
	switch {
	case f.Type == reflect.TypeFor[scenario.Tasks]():
		entry = reflect.TypeFor[scenario.Task]()
	case f.Type.Kind() == reflect.Slice && f.Type.Elem().Kind() == reflect.Struct:
		entry = f.Type.Elem()
	default:
		return nil
	}
	title := units.Capitalised(strings.ReplaceAll(f.Key, "_", " "))
	return &table{key: f.Key, title: title, hint: f.Doc, entries: list{value}, fields: tree.Fields(entry)}
}

// unfold gives each part of an inner list a row, and each of its keys a column.
func (t *table) unfold(key string) {
	i := indexOf(t.fields, key)
	t.unfolded, t.partFields = key, tree.Fields(t.fields[i].Type.Elem())
	t.fields = slices.Concat(t.fields[:i], t.fields[i+1:])
}

// columns returns the keys of an entry, and then those of its parts.
func (t *table) columns() []tree.Field { return slices.Concat(t.fields, t.partFields) }

// column finds a column by its key or its title.
func (t *table) column(name string) (tree.Field, bool) {
	for _, f := range t.columns() {
		if name == f.Key || name != "" && name == t.titles[f.Key] {
			return f, true
		}
	}
	return tree.Field{}, false
}

func (t *table) describe() Sheet {
	s := Sheet{Key: t.key, Title: t.title, Hint: t.hint, Entries: t.entries.length()}
	for _, f := range t.columns() {
		c := ColumnOf(f)
		c.Title, c.Common = cmp.Or(t.titles[f.Key], c.Title), t.common == nil || slices.Contains(t.common, f.Key)
		s.Columns = append(s.Columns, c)
	}
	rank := func(c Column) uint { return uint(slices.Index(t.common, c.Key)) } // the others come last
	slices.SortStableFunc(s.Columns, func(a, b Column) int { return cmp.Compare(rank(a), rank(b)) })
	return s
}

// pages counts the pages. An empty table has one.
func (t *table) pages() int { return max(1, (t.entries.length()+PageSize-1)/PageSize) }

// entriesOn yields the positions of a page's entries.
func (t *table) entriesOn(page int) iter.Seq[int] {
	return func(yield func(int) bool) {
		end := min((page+1)*PageSize, t.entries.length())
		for i := page * PageSize; i < end; i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// defaultName is what a resource without a name is called.
func defaultName(position int) string { return "R" + strconv.Itoa(position) }

// rows returns the rows of entry i.
func (t *table) rows(i int) []Row {
	entry := t.entries.node(i)
	rows := []Row{{}}
	fill(rows[0], t.fields, entry)
	if t.unfolded == "" {
		return rows
	}
	name := cmp.Or(rows[0]["name"], defaultName(i)) // Its name holds its rows together.
	rows[0]["name"] = name
	for j, part := range slices.Collect(entry.Member(t.unfolded).Children) {
		if j > 0 {
			rows = append(rows, Row{"name": name})
		}
		fill(rows[j], t.partFields, part)
	}
	return rows
}
