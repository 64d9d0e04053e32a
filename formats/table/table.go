// Package table reads CSV, TSV and xlsx tables as people save them. It finds
// the header, matches its names to tagged fields, and hands over the rows in
// blocks, on several cores when there are many.
package table

import (
	"fmt"
	"io"

	"schedlab/fault"
)

// The limits of a table.
const (
	MaxColumns = 1000
	MaxRow     = 16 << 20 // bytes
)

// Table is a table whose header has been read.
type Table struct {
	Format  string // "CSV", "TSV" or "xlsx"
	Layout  *Layout
	Columns []Column
	Notes   []string // what was skipped or changed; complete after Read

	// ExpectedRows is an estimate from the file's size, or 0.
	ExpectedRows int

	source     source
	index      *Index
	fewest     int // cells that a row must have
	point      mark
	comma      mark
	skipped    int
	last       lastRow
	unitsAfter int // the line of a row of units, or of the header
}

// source yields a table's rows after the header.
type source interface {
	// fetch takes the next rows into b, and sets b.Last at the end. One call runs at a time.
	fetch(b *Block) error
	// split cuts what was fetched into cells. Several calls may run at once.
	split(b *Block) error
}

// row is a row near the top of a table, kept to find the header.
type row struct {
	line  int
	cells []string
}

// count takes note of a block, and refuses it if the table grows past its limits.
func (t *Table) count(b *Block) error {
	t.skipped += b.skipped
	t.noteLabels(b)
	if t.index.add(b.lines); t.index.rows > t.Layout.mostRows(len(t.Columns)) {
		return fault.New(fault.Limit, "%s holds more than the limit of %d %ss, or of %d cells",
			t.index.File, t.Layout.MaxRows, t.Layout.Noun, t.Layout.MaxCells)
	}
	return nil
}

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// Close frees what a workbook holds.
func (t *Table) Close() error {
	if closer, ok := t.source.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
