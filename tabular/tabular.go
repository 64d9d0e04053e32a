// Package tabular writes a table for a terminal, a spreadsheet or a paper.
package tabular

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"schedlab/formats"
	"schedlab/units"
)

// Table is rows of an answer, for a page, a terminal, a spreadsheet or a paper.
type Table struct {
	Name   string // fit for a file name
	Title  string
	Header []string
	Rows   [][]Entry
}

// Entry is one cell of a table.
type Entry struct {
	Text   string  // for people: a number is rounded
	Value  float64 // in full, if Number is set
	Number bool
}

// Text returns an entry that is not a number.
func Text(text string) Entry { return Entry{Text: text} }

// Number returns an entry that is shown rounded.
func Number(v float64) Entry { return Entry{units.Round(v), v, true} }

// Rounded returns an entry that is shown to some significant digits.
func Rounded(v float64, digits int) Entry { return Entry{units.Significant(v, digits), v, true} }

// Numeric reports whether a column holds numbers, which are aligned right.
func (t Table) Numeric(column int) bool {
	for _, row := range t.Rows {
		if row[column].Number {
			return true
		}
	}
	return false
}

func (t Table) headerRow() []Entry {
	row := make([]Entry, len(t.Header))
	for i, name := range t.Header {
		row[i] = Text(name)
	}
	return row
}

// WriteCSV writes the table with its numbers in full.
func (t Table) WriteCSV(w io.Writer) error {
	out, record := csv.NewWriter(w), make([]string, len(t.Header))
	for _, row := range append([][]Entry{t.headerRow()}, t.Rows...) {
		for i, e := range row {
			if record[i] = formats.SafeCell(e.Text); e.Number {
				record[i] = units.Bare(e.Value)
			}
		}
		_ = out.Write(record) // Error reports it
	}
	out.Flush()
	return out.Error()
}

// Printable replaces the characters that would break a line or steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// WriteText writes the table in aligned columns.
func (t Table) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	widths, numeric := make([]int, len(t.Header)), make([]bool, len(t.Header))
	for i := range t.Header {
		numeric[i] = t.Numeric(i)
	}
	rows := append([][]Entry{t.headerRow()}, t.Rows...)
	for _, row := range rows {
		for i, e := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(e.Text))
		}
	}
	if t.Title != "" {
		fmt.Fprintln(out, Printable(t.Title))
	}
	for _, row := range rows {
		var line []byte
		for i, e := range row {
			if numeric[i] {
				line = fmt.Appendf(line, "%*s  ", widths[i], Printable(e.Text))
			} else {
				line = fmt.Appendf(line, "%-*s  ", widths[i], Printable(e.Text))
			}
		}
		fmt.Fprintln(out, strings.TrimRight(string(line), " "))
	}
	return out.Flush()
}
