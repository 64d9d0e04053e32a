package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"schedlab/fault"
)

// Block is consecutive rows. Its text is reused for the next block: clone what you keep.
type Block struct {
	Rows int
	Last bool // no block follows

	table    *Table
	cells    []string // Rows × the table's columns
	lines    []int32
	skipped  int
	problems []fault.Problem

	text      []byte // as fetched from a text file
	firstLine int
}

// Cell returns a cell without the spaces around it.
func (b *Block) Cell(row, column int) string {
	cell := b.cells[row*len(b.table.Columns)+column]
	if cell == "" || isVisible(cell[0]) && isVisible(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimSpace(cell)
}

func isVisible(c byte) bool { return c-'!' <= '~'-'!' }

// Fail records a problem with a cell. Read returns it once the block is parsed.
func (b *Block) Fail(row, column int, err error) {
	const enough = 1000
	if len(b.problems) >= enough {
		return
	}
	t, message := b.table, err.Error()
	if id := t.Find(t.Layout.Name); id >= 0 && b.Cell(row, id) != "" {
		message = fmt.Sprintf("%s %.80q: %s", t.Layout.Noun, b.Cell(row, id), message)
	}
	b.problems = append(b.problems, fault.Problem{Place: t.index.cell(int(b.lines[row]), t.Columns[column].Header), Message: message})
}

func (b *Block) err() error {
	const shown = 20
	if len(b.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(b.problems, func(p, q fault.Problem) int { return cmp.Compare(p.Line, q.Line) })
	return &fault.Error{Kind: fault.Input, Problems: b.problems[:min(len(b.problems), shown)]}
}

// endRow takes the cells added since the last row as a row, or drops them if they are not data.
func (b *Block) endRow(line int) error {
	t := b.table
	start := b.Rows * len(t.Columns)
	cells := b.cells[start:]
	switch {
	case line > t.unitsAfter && len(cells) == len(t.Columns) && beginsAsData(cells[0]): // nearly every row
	case line <= t.unitsAfter || isBlank(cells):
		b.cells = b.cells[:start]
		return nil
	case t.isRemark(cells):
		b.cells, b.skipped = b.cells[:start], b.skipped+1
		return nil
	default:
		if err := t.checkWidth(cells, line); err != nil {
			return err
		}
		b.cells = append(b.cells, make([]string, max(0, len(t.Columns)-len(cells)))...)[:start+len(t.Columns)]
	}
	b.lines = append(b.lines, int32(line))
	b.Rows++
	return nil
}

// beginsAsData reports whether a row with this first cell can be neither empty nor a remark.
func beginsAsData(cell string) bool {
	return cell != "" && cell[0] >= '0' && cell[0] <= 'z' && cell[0] != ':' && cell[0] != '=' && cell[0] != '`'
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// isRemark reports whether a row is a comment, a drawn line or the fence of a block of Markdown.
func (t *Table) isRemark(cells []string) bool {
	switch first := cells[0]; {
	case strings.HasPrefix(first, "```"),
		strings.HasPrefix(first, "#") && isBlank(cells[1:]),
		strings.HasPrefix(first, "# ") && len(cells) != len(t.Columns): // a comment that holds the separator
		return true
	}
	drawn := strings.Join(cells, "")
	return strings.Trim(drawn, "-=:+ \r") == "" && (strings.Contains(drawn, "---") || strings.Contains(drawn, "==="))
}

func (t *Table) checkWidth(cells []string, line int) error {
	place := t.index.cell(line, "")
	switch width := len(t.Columns); {
	case len(cells) > width && !isBlank(cells[width:]):
		return fault.At(place, "it has %d cells but the header has %d: a cell that holds the separator, "+
			"such as a number with a comma, needs quotes", len(cells), width)
	case len(cells) < t.fewest:
		return fault.At(place, "it has %d of the header's %d cells, and ends before column %q: a cell is missing, or the file is cut off",
			len(cells), width, t.Columns[len(cells)].Header)
	}
	return nil
}
