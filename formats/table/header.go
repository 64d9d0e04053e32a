package table

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/units"
)

// Column is a column of a table. One with no Header must be empty, unless it is
// the first, where it numbers the rows.
type Column struct {
	Header     string      // as written
	Field      *tree.Field // nil for a column of the user's own
	Attribute  string      // the name of a column of the user's own
	unit       units.Unit  // of its bare numbers
	fractional bool        // its numbers need not be whole
}

// Find returns the position of the column of a key, or -1.
func (t *Table) Find(key string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Field != nil && c.Field.Key == key })
}

// readHeader sets up the table from the top of its file.
func (t *Table) readHeader(name string, g guess) error {
	header, below := g.rows[g.header], g.rows[g.header+1:]
	t.Layout, t.index, t.unitsAfter = g.layout, &Index{File: name, headers: map[string]string{}}, header.line
	cells := header.cells
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > MaxColumns {
		return fault.New(fault.Limit, "%s has %d columns, more than the limit of %d", name, len(cells), MaxColumns)
	}
	var problems []fault.Problem
	given := t.Layout.keysOf(cells)
	for _, cell := range cells {
		if err := t.addColumn(strings.Clone(strings.TrimSpace(cell)), given); err != nil {
			problems = append(problems, fault.Problem{Place: t.index.cell(header.line, cell), Message: err.Error()})
		}
	}
	if len(problems) > 0 {
		return &fault.Error{Kind: fault.Input, Problems: problems}
	}
	for _, keys := range t.Layout.Needs {
		if !slices.ContainsFunc(keys, func(key string) bool { return t.Find(key) >= 0 }) {
			return fault.At(t.index.cell(header.line, ""), "the column %q is missing: a table of %ss needs %s",
				keys[0], t.Layout.Noun, t.Layout.needs())
		}
	}
	if len(below) > 0 && t.takeUnits(below[0].cells) {
		t.unitsAfter = below[0].line
	}
	t.noteHeader(g.header)
	return nil
}

func (l *Layout) needs() string {
	var sets []string
	for _, keys := range l.Needs {
		sets = append(sets, strings.Join(keys, " or "))
	}
	return strings.Join(sets, ", ")
}

// keysOf returns the keys that the cells of a header name.
func (l *Layout) keysOf(header []string) []string {
	var keys []string
	for _, cell := range header {
		if f := l.field(parseHeading(cell)); f != nil {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

// intended returns the key that a column of no key was probably meant to be, or "". A synonym
// beside its key, such as arrival beside submit, is something else.
func (l *Layout) intended(h heading, given []string) string {
	if key := l.synonymOf(h); key != "" && !slices.Contains(given, key) {
		return key
	}
	return l.nearMiss(h)
}

func (t *Table) addColumn(header string, given []string) error {
	h := parseHeading(header)
	c := Column{Header: header, Field: t.Layout.field(h), unit: units.One}
	c.fractional = c.Field != nil && c.Field.Type.Kind() == reflect.Float64
	var err error
	switch {
	case header == "":
	case strings.HasPrefix(strings.ToLower(header), attributePrefix):
		c.Attribute = header[len(attributePrefix):]
	case c.Field == nil:
		if key := t.Layout.intended(h, given); key != "" {
			return fmt.Errorf("unknown column; the nearest is %q. To keep it as your own, call it %q", key, attributePrefix+header)
		}
		c.Attribute = header
	case t.Find(c.Field.Key) >= 0:
		return fmt.Errorf("another column is also %s", c.Field.Key)
	case h.unit != "" && c.IsNumber():
		c.unit, err = c.lookup(h.unit)
	}
	if c.Attribute != "" && slices.ContainsFunc(t.Columns, func(other Column) bool { return other.Attribute == c.Attribute }) {
		return fmt.Errorf("another column is also %s", c.Attribute)
	}
	if c.Field != nil {
		t.index.headers[c.Field.Key] = header
	}
	t.Columns = append(t.Columns, c)
	if c.Attribute != "" || c.Field != nil && c.Field.Type.Kind() != reflect.Slice {
		t.fewest = len(t.Columns) // people leave off an empty list at the end of a row
	}
	return err
}

// IsNumber reports whether the column holds numbers.
func (c *Column) IsNumber() bool {
	return c.Field != nil && c.Field.Type.Kind() >= reflect.Int && c.Field.Type.Kind() <= reflect.Float64
}

// takeUnits applies a row that holds nothing but the columns' units, and reports whether it was one.
func (t *Table) takeUnits(cells []string) bool {
	columns, found := slices.Clone(t.Columns), false
	for i, cell := range cells[:min(len(cells), len(columns))] {
		name := strings.Trim(cell, "()[]- \r")
		if found = found || strings.TrimSpace(cell) == "-"; name == "" || !columns[i].IsNumber() {
			continue
		}
		unit, err := columns[i].lookup(name)
		if err != nil || columns[i].unit != units.One && columns[i].unit != unit {
			return false
		}
		columns[i].unit, found = unit, true
	}
	if found {
		t.Columns = columns
	}
	return found
}

func (t *Table) noteHeader(titleRows int) {
	if titleRows > 0 {
		t.note("rows skipped above the header: %d", titleRows)
	}
	var own []string
	for _, c := range t.Columns {
		if c.Attribute != "" && c.Attribute == c.Header {
			own = append(own, fmt.Sprintf("%.40q", c.Header))
		}
	}
	if len(own) > 0 {
		t.note("columns kept as attributes, for algorithms to read: %s", strings.Join(own, ", "))
	}
}

// checkUnnamed refuses values under an empty header.
func (t *Table) checkUnnamed(b *Block) error {
	for i, c := range t.Columns {
		for row := 0; c.Header == "" && row < b.Rows; row++ {
			cell := b.Cell(row, i)
			if cell != "" && (i > 0 || strings.Trim(cell, "0123456789") != "") {
				return t.unnamed(cell, int(b.lines[row]), i)
			}
		}
	}
	return nil
}

func (t *Table) unnamed(cell string, line, column int) error {
	return fault.At(t.index.cell(line, ""), "%.40q lies in column %d, which has no name in the header", cell, column+1)
}
