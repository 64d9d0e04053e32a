package sheets

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
)

// Edit is what a person changed in a book.
type Edit struct {
	Values Row    `json:"values,omitempty" doc:"All the settings, or none to leave them."`
	Pages  []Page `json:"pages,omitempty"`
}

// Page is the rows that replace a page. There may be any number of them.
type Page struct {
	Sheet  string `json:"sheet"`
	Number int    `json:"number" doc:"From 0."`
	Rows   []Row  `json:"rows"`
}

// Apply makes an edit and checks the outcome. The key of a problem in a cell is
// SHEET/PAGE/ROW/COLUMN, with positions from 0 in the pages as they were sent
// or served. After an error the book's value is of no use.
func (b *Book) Apply(e Edit) error {
	for _, page := range e.Pages {
		if _, err := b.table(page.Sheet, page.Number); err != nil {
			return err
		}
	}
	var found problems
	if e.Values != nil {
		b.applySettings(e.Values, &found)
	}
	editions := map[string]*edition{}
	for _, t := range b.tables {
		editions[t.key] = t.edit(e.Pages, &found)
	}
	if len(found) > 0 {
		return &fault.Error{Kind: fault.Input, Problems: found}
	}
	return relocate(b.check(), func(path tree.Path) string {
		if len(path) > 2 && editions[path[1]] != nil {
			return editions[path[1]].cell(path[2:])
		}
		return path[len(path)-1]
	})
}

func (b *Book) applySettings(values Row, found *problems) {
	for _, f := range b.settings {
		b.root.FieldByIndex(f.Index).SetZero()
	}
	settings := tree.ObjectOf(members(values, b.settings, found.add)...)
	for _, f := range b.settings {
		if settings.Member(f.Key).Kind != tree.Null {
			var d tree.Decoder
			d.Struct(tree.ObjectOf(settings.Member(f.Key)), b.root.Addr().Interface())
			found.gather(d.Err(), func(tree.Path) string { return f.Key })
		}
	}
}

// problems collects as many as a person will read.
type problems []fault.Problem

func (p *problems) add(key, message string) {
	const most = 50
	if len(*p) < most {
		*p = append(*p, fault.Problem{Place: fault.Place{Key: key}, Message: message})
	}
}

func (p *problems) gather(err error, locate func(tree.Path) string) {
	if e, ok := errors.AsType[*fault.Error](relocate(err, locate)); ok {
		for _, problem := range e.Problems {
			p.add(problem.Key, problem.Message)
		}
	}
}

// relocate rewrites the keys of an error's problems.
func relocate(err error, locate func(tree.Path) string) error {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		for i, p := range e.Problems {
			if p.Key != "" {
				e.Problems[i].Place = fault.Place{Key: locate(tree.Split(p.Key))}
			}
		}
	}
	return err
}

func entryKey(list string, i int, key string) string { return fmt.Sprintf("%s[%d].%s", list, i, key) }

// edition knows from which page and rows each entry of an edited table came.
type edition struct {
	*table
	old    table
	starts []int           // the position of each page's first entry
	rows   map[int][][]int // for each page that was sent, the rows of each entry
}

// edit replaces the entries of those pages that are this table's.
func (t *table) edit(pages []Page, found *problems) *edition {
	e := &edition{table: t, old: *t, rows: map[int][][]int{}}
	e.old.entries = t.entries.empty()
	e.old.entries.Set(t.entries.Value)
	t.entries.SetZero()
	for number := range e.old.pages() {
		e.starts = append(e.starts, t.entries.length())
		if i := slices.IndexFunc(pages, func(p Page) bool { return p.Sheet == t.key && p.Number == number }); i >= 0 {
			e.read(pages[i], found)
			continue
		}
		for i := range e.old.entriesOn(number) {
			t.entries.take(e.old.entries, i)
		}
	}
	return e
}

// read appends the entries of a page that was sent.
func (e *edition) read(page Page, found *problems) {
	groups := e.group(page.Rows)
	e.rows[page.Number] = groups
	nodes := make([]tree.Node, len(groups))
	for i, group := range groups {
		nodes[i] = e.entry(page, group, found)
	}
	entries := e.entries.empty()
	err := formats.Decode(tree.ListOf(nodes...), "", entries.Addr().Interface(), nil)
	found.gather(err, func(path tree.Path) string { return e.cellOn(page.Number, groups[number(path[0])], path[1:]) })
	for i := range entries.length() {
		e.entries.take(entries, i)
	}
}

// group returns the rows of each entry. Empty rows belong to none.
func (t *table) group(rows []Row) (groups [][]int) {
	previous := ""
	for i, row := range rows {
		if isBlank(row) {
			continue
		}
		name := strings.TrimSpace(row["name"])
		if t.unfolded == "" || name == "" || name != previous {
			groups = append(groups, nil)
		}
		groups[len(groups)-1], previous = append(groups[len(groups)-1], i), name
	}
	return groups
}

func isBlank(row Row) bool {
	for _, text := range row {
		if strings.TrimSpace(text) != "" {
			return false
		}
	}
	return true
}

// entry reads the rows of one entry. What is the entry's own may stand in any of them.
func (t *table) entry(page Page, group []int, found *problems) tree.Node {
	own, parts := Row{}, []tree.Node{}
	failIn := func(row int) func(key, message string) {
		return func(key, message string) { found.add(t.cellKey(page.Number, row, key), message) }
	}
	for _, i := range group {
		row := page.Rows[i]
		for key, text := range row {
			text = strings.TrimSpace(text)
			switch {
			case text == "" || indexOf(t.partFields, key) >= 0:
			case indexOf(t.fields, key) < 0:
				failIn(i)(key, fault.Unknown("column", key, tree.Keys(t.columns())))
			case own[key] != "" && own[key] != text:
				failIn(i)(key, fmt.Sprintf("the rows named %q are one resource, and its %s is %s above", own["name"], key, own[key]))
			default:
				own[key] = text
			}
		}
		if part := members(row, t.partFields, failIn(i)); len(part) > 0 || len(group) > 1 {
			parts = append(parts, tree.ObjectOf(part...))
		}
	}
	nodes := members(own, t.fields, failIn(group[0]))
	if len(parts) > 0 {
		nodes = append(nodes, tree.ListOf(parts...).Named(t.unfolded))
	}
	return tree.ObjectOf(nodes...)
}

// cell returns the key of the cell to which a path within the table leads.
func (e *edition) cell(path tree.Path) string {
	entry := number(path[0])
	page, _ := slices.BinarySearch(e.starts, entry+1)
	page--
	entry -= e.starts[page]
	if groups, sent := e.rows[page]; sent && entry < len(groups) {
		return e.cellOn(page, groups[entry], path[1:])
	}
	row := 0
	for i := range e.old.entriesOn(page) {
		var group []int
		for range e.old.rows(i) {
			group, row = append(group, row), row+1
		}
		if i == page*PageSize+entry {
			return e.cellOn(page, group, path[1:])
		}
	}
	return ""
}

// cellOn returns the key of the cell to which a path within an entry leads.
func (t *table) cellOn(page int, rows []int, path tree.Path) string {
	switch {
	case len(path) == 0:
		return t.cellKey(page, rows[0], t.fields[0].Key)
	case path[0] != t.unfolded:
		return t.cellKey(page, rows[0], path[0])
	case len(path) > 2:
		return t.cellKey(page, rows[min(number(path[1]), len(rows)-1)], path[2])
	}
	required := slices.IndexFunc(t.partFields, func(f tree.Field) bool { return f.Required })
	return t.cellKey(page, rows[0], t.partFields[max(required, 0)].Key)
}

func (t *table) cellKey(page, row int, column string) string {
	return fmt.Sprintf("%s/%d/%d/%s", t.key, page, row, column)
}

// number reads a position in a path.
func number(step string) int {
	n, _ := strconv.Atoi(step) // A step that is no position leads to the first entry.
	return n
}
