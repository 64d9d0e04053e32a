// Package table reads CSV, TSV and xlsx tables as people save them. It finds
// the header, matches its names to tagged fields, and hands over the rows in
// blocks, on several cores when there are many.
package table

import (
	"fmt"
	"io"
	"slices"
	"strings"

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
	lastLabel  string // the first cell of the last row
	unitsAfter int    // the line of a row of units, or of the header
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
	if t.index.add(b.lines); t.index.rows > t.Layout.mostRows(len(t.Columns)) {
		return fault.New(fault.Limit, "%s holds more than the limit of %d %ss, or of %d cells",
			t.index.File, t.Layout.MaxRows, t.Layout.Noun, t.Layout.MaxCells)
	}
	for i, c := range t.Columns {
		if c.Header == "" && i > 0 || b.Rows == 0 {
			continue
		}
		if t.lastLabel = strings.Clone(b.Cell(b.Rows-1, i)); t.lastLabel != "" {
			break
		}
	}
	return nil
}

// CheckTotal refuses a last row that is labelled as a total and, among the given
// values of some column, holds the sum of the others.
func (t *Table) CheckTotal(rows int, value func(row int) float64) error {
	const tolerance = 1e-3
	label := strings.ToLower(strings.TrimRight(t.lastLabel, ":"))
	if rows < 2 || !slices.Contains([]string{"total", "totals", "grand total", "sum"}, label) {
		return nil
	}
	sum, last := 0.0, value(rows-1)
	for i := range rows - 1 {
		sum += value(i)
	}
	if max(sum-last, last-sum) > tolerance*sum {
		return nil
	}
	return fault.At(t.index.Place(rows-1), "%q looks like the total of the rows above: delete it or, if it is a %s, rename it",
		t.lastLabel, t.Layout.Noun)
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
