package table

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"

	"schedlab/fault"
	"schedlab/units"
)

// sheet yields the rows of a worksheet.
type sheet struct {
	book  *workbook
	title string
	rows  *excelize.Rows
	shown *excelize.Rows // the same rows as the spreadsheet shows them, if that may matter
	line  int

	unsaved map[cellAt]bool // formulas with no result
	merged  map[cellAt]bool // cells that stand for those below them too
}

func (s *sheet) start() (err error) {
	s.line = 0
	if s.rows, err = s.book.Rows(s.title); err == nil && s.book.formatted {
		s.shown, err = s.book.Rows(s.title)
	}
	return err
}

func (s *sheet) stop() error {
	err := s.rows.Close()
	if s.shown != nil {
		err = cmp.Or(s.shown.Close(), err)
	}
	return s.failure(err)
}

// next returns the cells of the next row, or io.EOF.
func (s *sheet) next() ([]string, error) {
	if !s.rows.Next() {
		return nil, cmp.Or(s.failure(s.rows.Error()), io.EOF)
	}
	s.line++
	cells, err := s.rows.Columns(excelize.Options{RawCellValue: true})
	if err != nil || s.shown == nil || !s.shown.Next() {
		return cells, s.failure(err)
	}
	shown, err := s.shown.Columns()
	for i, text := range shown[:min(len(shown), len(cells))] {
		cells[i] = asMeant(cells[i], text)
	}
	return cells, s.failure(err)
}

// asMeant returns a number with the unit that its format shows, and a date or a
// clock time as it is shown: those are stored as days, which would pass for seconds.
func asMeant(stored, shown string) string {
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil || stored == shown {
		return stored
	}
	figures := strings.TrimFunc(shown, func(r rune) bool { return !unicode.IsDigit(r) })
	_, after, _ := strings.Cut(shown, figures)
	number, err := strconv.ParseFloat(strings.Join(strings.Fields(strings.ReplaceAll(figures, ",", "")), ""), 64)
	shows := func(scale float64) bool {
		return err == nil && math.Abs(number-scale*math.Abs(value)) <= max(0.5, number/20)
	}
	switch {
	case shows(1) && units.QuantityOf("1"+after) != units.Plain:
		return stored + after
	case figures == "" || slices.ContainsFunc([]float64{1, 100, 1e-3, 1e-6, 1e-9}, shows): // as a percentage, or in thousands
		return stored
	case err == nil && figures == shown:
		return "the date " + shown // such as 01.05, which must not pass for a number
	}
	return shown
}

func (s *sheet) failure(err error) error {
	if err == nil {
		return nil
	}
	return fault.At(fault.Place{File: s.book.name, Line: s.line}, "the sheet %q cannot be read: %v", s.title, err)
}

// top returns the rows among the first that are not empty.
func (s *sheet) top() ([]row, error) {
	const lines = 200
	var rows []row
	for s.line < lines {
		cells, err := s.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if !isBlank(cells) {
			rows = append(rows, row{s.line, cells})
		}
	}
	return rows, nil
}

func (s *sheet) fetch(b *Block) (err error) {
	defer refuseOnPanic(s.book.name, &err)
	const cellsInBlock = 10_000
	for len(b.cells) < cellsInBlock {
		cells, err := s.next()
		if b.Last = errors.Is(err, io.EOF); b.Last {
			break
		}
		if err = cmp.Or(err, s.checkRow(b.table, cells)); err != nil {
			return err
		}
		b.cells = append(append(b.cells, cells...), make([]string, max(0, len(b.table.Columns)-len(cells)))...)
		if err := b.endRow(s.line); err != nil {
			return err
		}
	}
	return nil
}

// checkRow refuses a row with a value outside the table, or that is not what a spreadsheet shows.
func (s *sheet) checkRow(t *Table, cells []string) error {
	for i := 0; s.line > t.unitsAfter && i < len(cells); i++ {
		at, isEmpty := cellAt{i, s.line}, strings.TrimSpace(cells[i]) == ""
		switch {
		case i >= len(t.Columns) && !isEmpty && !t.isRemark(cells):
			return t.unnamed(cells[i], s.line, i)
		case i >= len(t.Columns):
		case s.unsaved[at] && t.Columns[i].Field != nil:
			return fault.At(t.index.cell(s.line, t.Columns[i].Header), "the formula has no saved result: open the workbook in a spreadsheet, have it calculated, and save it")
		case s.merged[at] && !isEmpty && t.Columns[i].Header != "":
			return fault.At(t.index.cell(s.line, t.Columns[i].Header), "the cell is merged with those below it, which leaves them empty: unmerge them, and give each row its value")
		}
	}
	return nil
}

func (s *sheet) split(b *Block) error { return b.table.checkUnnamed(b) }

// Close frees the workbook, and the files that its large parts were unpacked to.
func (s *sheet) Close() error { return errors.Join(s.stop(), s.book.Close()) }
