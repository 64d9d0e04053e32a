// Package tabular writes a table for a terminal, a spreadsheet or a paper.
package tabular

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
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

// WriteCSV writes the table with its numbers in full.
func (t Table) WriteCSV(w io.Writer) error {
	out, record := csv.NewWriter(w), make([]string, len(t.Header))
	for i, name := range t.Header {
		record[i] = formats.SafeCell(name)
	}
	_ = out.Write(record) // Error reports it
	for _, row := range t.Rows {
		for i, e := range row {
			if record[i] = formats.SafeCell(e.Text); e.Number {
				record[i] = units.Bare(e.Value)
			}
		}
		_ = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

// WriteLaTeX writes the table as a float that needs the package booktabs.
func (t Table) WriteLaTeX(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := func(cells []string) { fmt.Fprintf(out, "    %s \\\\\n", strings.Join(cells, " & ")) }
	cells, alignment := make([]string, len(t.Header)), ""
	for i, name := range t.Header {
		cells[i] = escapeLaTeX(name)
		if t.Numeric(i) {
			alignment += "r"
		} else {
			alignment += "l"
		}
	}
	fmt.Fprintf(out, "%% Needs \\usepackage{booktabs}\n\\begin{table}\n  \\centering\n  \\caption{%s}\n", escapeLaTeX(t.Title))
	fmt.Fprintf(out, "  \\begin{tabular}{%s}\n    \\toprule\n", alignment)
	line(cells)
	fmt.Fprintln(out, `    \midrule`)
	for _, row := range t.Rows {
		for i, e := range row {
			if cells[i] = escapeLaTeX(e.Text); e.Number {
				cells[i] = numberLaTeX(e.Text)
			}
		}
		line(cells)
	}
	fmt.Fprint(out, "    \\bottomrule\n  \\end{tabular}\n\\end{table}\n")
	return out.Flush()
}

// latexEscapes also braces [ and *, which would be arguments of the \\ before them.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`,
	`|`, `\textbar{}`, `[`, `{[}`, `]`, `{]}`, `*`, `{*}`,
)

func escapeLaTeX(text string) string { return latexEscapes.Replace(Printable(text)) }

func numberLaTeX(text string) string {
	if digits, exponent, found := strings.Cut(text, "e"); found {
		power, _ := strconv.Atoi(exponent)
		return fmt.Sprintf(`$%s \times 10^{%d}$`, digits, power)
	}
	return "$" + text + "$"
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
	out, header := bufio.NewWriter(w), make([]Entry, len(t.Header))
	widths, numeric := make([]int, len(header)), make([]bool, len(header))
	for i, name := range t.Header {
		header[i], numeric[i] = Text(name), t.Numeric(i)
	}
	rows := append([][]Entry{header}, t.Rows...)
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
