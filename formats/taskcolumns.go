package formats

import (
	"reflect"
	"strconv"
	"strings"

	"schedlab/formats/table"
	"schedlab/scenario"
)

// taskColumn carries one column of a table into one of scenario.Tasks.
type taskColumn interface {
	parse(b *table.Block) // into a buffer, beside other workers
	keep(at extent)       // from the buffer, alone
}

// extent says where a block's rows go, and how many the table is likely to have.
type extent struct{ first, expected int }

// room returns the capacity for a column that must grow to end. It is for all
// expected rows at once: growing by steps would triple the memory touched.
func (at extent) room(end int) int {
	if at.expected >= end {
		return at.expected
	}
	return end + end/2
}

// taskColumn chooses by the type of the column of scenario.Tasks, so that a new key needs nothing here.
func (r *cellReader) taskColumn(i int, column reflect.Value) taskColumn {
	t := r.table
	switch into := column.Addr().Interface().(type) {
	case *scenario.Column[float64]:
		return numberColumn(t, i, into, func(v float64) float64 { return v })
	case *scenario.Column[scenario.Opt[float64]]:
		return numberColumn(t, i, into, scenario.Some)
	case *scenario.Column[scenario.Opt[int]]:
		return numberColumn(t, i, into, func(v float64) scenario.Opt[int] { return scenario.Some(int(v)) })
	case *scenario.Column[int32]:
		return numberColumn(t, i, into, func(v float64) int32 { return int32(min(v, scenario.MaxCores+1)) })
	case *scenario.Names:
		return &nameColumn{column: i, into: into}
	case *scenario.Column[string]:
		if t.Columns[i].Field.Key == "id" && t.Find("after") < 0 {
			return &idColumn{valueColumn: textColumn(i, into)}
		}
		return textColumn(i, into)
	}
	return &otherColumn{cellReader: r, column: i, into: column}
}

// valueColumn reads each cell that is not empty with a function.
type valueColumn[T comparable] struct {
	column int
	read   func(cell string) (T, error)
	buffer []T
	into   *scenario.Column[T]
}

func numberColumn[T comparable](t *table.Table, i int, into *scenario.Column[T], convert func(float64) T) *valueColumn[T] {
	return &valueColumn[T]{column: i, into: into, read: func(cell string) (T, error) {
		v, err := t.Number(i, cell)
		return convert(v), err
	}}
}

// textColumn copies its cells into shared pages, in place of allocating each.
func textColumn(i int, into *scenario.Column[string]) *valueColumn[string] {
	var store textStore
	return &valueColumn[string]{column: i, into: into, read: func(cell string) (string, error) { return store.clone(cell), nil }}
}

func (c *valueColumn[T]) parse(b *table.Block) {
	c.buffer = append(c.buffer[:0], make([]T, b.Rows)...)
	for row := range c.buffer {
		if cell := b.Cell(row, c.column); cell != "" {
			var err error
			if c.buffer[row], err = c.read(cell); err != nil {
				b.Fail(row, c.column, err)
			}
		}
	}
}

func (c *valueColumn[T]) keep(at extent) { extend(c.into, at, c.buffer) }

// extend puts values into a column, leaving off zeros at its end.
func extend[T comparable](column *scenario.Column[T], at extent, values []T) {
	var zero T
	for len(values) > 0 && values[len(values)-1] == zero {
		values = values[:len(values)-1]
	}
	if len(values) == 0 {
		return
	}
	end := at.first + len(values)
	if end > cap(*column) {
		*column = append(make([]T, 0, at.room(end)), *column...)
	}
	*column = append((*column)[:at.first], values...)
}

// idColumn stores nothing for ids that only count the rows of a large table,
// since a task's id is its position by default.
type idColumn struct {
	*valueColumn[string]
	counted, first int // the block's ids are this many numbers from first
	last           bool
}

func (c *idColumn) parse(b *table.Block) {
	c.counted, c.last = 0, b.Last
	for row := range b.Rows {
		n := plainNumber(b.Cell(row, c.column))
		if row == 0 {
			c.first = n
		}
		if n < 0 || n != c.first+row {
			c.valueColumn.parse(b)
			return
		}
	}
	c.counted, c.buffer = b.Rows, c.buffer[:0]
}

func (c *idColumn) keep(at extent) {
	if small := at.first == 0 && c.last; small || c.first != at.first+1 {
		var digits [20]byte
		for i := range c.counted {
			id, _ := c.read(string(strconv.AppendInt(digits[:0], int64(c.first+i), 10))) // text is always read
			c.buffer = append(c.buffer, id)
		}
	}
	c.valueColumn.keep(at)
}

// plainNumber returns the number that text is the usual way of writing, or -1.
func plainNumber(text string) int {
	const mostDigits = 9
	if text == "" || len(text) > mostDigits || text[0] == '0' && len(text) > 1 {
		return -1
	}
	n := 0
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return -1
		}
		n = n*10 + int(digit)
	}
	return n
}

// nameColumn codes its cells with numbers of its own, and translates those in its turn.
type nameColumn struct {
	column int
	into   *scenario.Names
	codes  map[string]int32
	names  []string // by own code - 1
	shared []int32  // the code in into, by own code - 1; 0 until it is needed
	buffer []int32
	recent [1 << recentBits]struct {
		packed uint64
		code   int32
	}
}

const recentBits = 10

func (c *nameColumn) parse(b *table.Block) {
	c.buffer = c.buffer[:0]
	for row := range b.Rows {
		c.buffer = append(c.buffer, c.recentCode(b.Cell(row, c.column)))
	}
}

// recentCode is code with a cache for names of up to seven bytes, which takes a
// fifth of the time of a map. Such a name fits in a number, with its length.
func (c *nameColumn) recentCode(name string) int32 {
	const scatter = 0x9E3779B97F4A7C15 // 2^64 over the golden ratio
	if len(name) > 7 {
		return c.code(name)
	}
	packed := uint64(len(name))
	for i := range len(name) {
		packed = packed<<8 | uint64(name[i])
	}
	slot := &c.recent[packed*scatter>>(64-recentBits)]
	if slot.packed != packed {
		slot.packed, slot.code = packed, c.code(name)
	}
	return slot.code
}

func (c *nameColumn) code(name string) int32 {
	code, known := c.codes[name]
	if known || name == "" {
		return code
	}
	if c.codes == nil {
		c.codes = map[string]int32{}
	}
	name = strings.Clone(name)
	c.names, c.shared = append(c.names, name), append(c.shared, 0)
	c.codes[name] = int32(len(c.names))
	return int32(len(c.names))
}

func (c *nameColumn) keep(at extent) {
	for row, code := range c.buffer {
		if code == 0 {
			continue
		}
		if c.shared[code-1] == 0 {
			c.shared[code-1] = c.into.Code(c.names[code-1])
		}
		c.buffer[row] = c.shared[code-1]
	}
	extend(&c.into.Codes, at, c.buffer)
}

// otherColumn reads a column of any other type, such as lists, by reflection.
type otherColumn struct {
	*cellReader
	column       int
	into, buffer reflect.Value
}

func (c *otherColumn) parse(b *table.Block) {
	used := 0
	c.buffer = reflect.MakeSlice(c.into.Type(), b.Rows, b.Rows)
	for row := range b.Rows {
		if cell := b.Cell(row, c.column); cell != "" {
			used = row + 1
			if err := c.setCell(c.column, cell, c.buffer.Index(row)); err != nil {
				b.Fail(row, c.column, err)
			}
		}
	}
	c.buffer = c.buffer.Slice(0, used)
}

func (c *otherColumn) keep(at extent) {
	if c.buffer.Len() > 0 {
		if end := at.first + c.buffer.Len(); end > c.into.Cap() {
			c.into.Grow(at.room(end) - c.into.Len())
		}
		c.into.SetLen(at.first)
		c.into.Set(reflect.AppendSlice(c.into, c.buffer))
	}
}
