package formats_test

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// workbook returns an xlsx file whose second sheet holds a table.
func workbook(t *testing.T, text string, change func(book *excelize.File) error) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	_, err := book.NewSheet("Data")
	check(err)
	for y, line := range strings.Split(text, "\n") {
		for x, cell := range strings.Split(line, ",") {
			at := fmt.Sprintf("%c%d", 'A'+x, y+1)
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				check(book.SetCellFloat("Data", at, number, -1, 64))
			} else {
				check(book.SetCellStr("Data", at, cell))
			}
		}
	}
	if change != nil {
		check(change(book))
	}
	file, err := book.WriteToBuffer()
	check(err)
	return file.String()
}

func TestWorkbookRefusals(t *testing.T) {
	whole := workbook(t, cleanTable, nil)
	mentions(t, refusal(t, whole[:len(whole)/2], nil), "cut off")
	mentions(t, refusal(t, workbook(t, "x,y\n1,2", nil), nil), "needs a header")
	mentions(t, refusal(t, workbook(t, "\nid,length\na,1\n\nb,-1", nil), nil), `row 5, column "length"`, "negative")
	mentions(t, refusal(t, workbook(t, cleanTable, func(book *excelize.File) error {
		const clockFormat = 21
		style, err := book.NewStyle(&excelize.Style{NumFmt: clockFormat})
		if err != nil {
			return err
		}
		return book.SetCellStyle("Data", "C2", "C2", style)
	}), nil), `row 2, column "submit"`, "12:00:00")
	mentions(t, refusal(t, workbook(t, "length", func(book *excelize.File) error {
		return book.SetCellStr("Data", "A2", "30.000")
	}), nil), "row 2", "ambiguous")
	mentions(t, refusal(t, workbook(t, "length,input\n5", func(book *excelize.File) error {
		return book.SetCellFormula("Data", "B2", "A2*2")
	}), nil), `row 2, column "input"`, "formula")
}

// formatted returns a workbook whose last cell, far down, has a number format.
func formatted(t *testing.T, value, format string) string {
	t.Helper()
	return workbook(t, "length,input"+strings.Repeat("\n1,1", 299)+"\n1,"+value, func(book *excelize.File) error {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		return cmp.Or(err, book.SetCellStyle("Data", "B301", "B301", style))
	})
}

func TestNumberFormatsInWorkbooks(t *testing.T) {
	for format, want := range map[string]float64{
		`0.0" MB"`: 1234.56e6, `#,##0.00`: 1234.56, `#,##0,`: 1234.56, `0.0,"kB"`: 1234.56, `0%`: 1234.56, `0.0E+00`: 1234.56, `0" units"`: 1234.56,
	} {
		if got := rows(read(t, formatted(t, "1234.56", format), nil))[299].Input; got != want {
			t.Errorf("the format %s gave %v, want %v", format, got, want)
		}
	}
	for _, format := range []string{"d-mmm", "mmm-yy", "dd.mm.yyyy", "d. mmm", "yyyy-mm-dd", "m/d/yy", "[h]:mm", "dd.mm"} {
		mentions(t, refusal(t, formatted(t, "45413", format), nil), `row 301, column "input"`)
	}
}

func TestWhatAWorkbookShowsAndDoesNotStore(t *testing.T) {
	const tasks = "Title\n\nid,length,cores\na,1,2\nb,2"
	merge := func(from, to string) func(*excelize.File) error {
		return func(book *excelize.File) error { return book.MergeCell("Data", from, to) }
	}
	mentions(t, refusal(t, workbook(t, tasks, merge("C4", "C5")), nil), `row 4, column "cores"`, "merged")
	equal(t, len(rows(read(t, workbook(t, tasks, merge("A1", "C2")), nil))), 2)
	equal(t, len(rows(read(t, workbook(t, tasks, func(book *excelize.File) error { return book.MergeCell("Sheet1", "C4", "C5") }), nil))), 2)
	mentions(t, refusal(t, workbook(t, tasks+",,,mean", nil), nil), "row 5", `"mean" lies in column 5`)
}

func TestAZeroInPlaceOfAFormulasResult(t *testing.T) {
	saved := func(calculateOnOpening bool) string {
		return workbook(t, "length,input\n5,0", func(book *excelize.File) error {
			return cmp.Or(book.SetCellFormula("Data", "B2", "A2*2"), book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &calculateOnOpening}))
		})
	}
	mentions(t, refusal(t, saved(true), nil), `row 2, column "input"`, "no saved result")
	equal(t, len(rows(read(t, saved(false), nil))), 1)
}
