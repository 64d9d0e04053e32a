// What the workbook library tells only by loading a whole sheet into memory.

package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheetXML returns the part of the archive that holds a sheet, or nil.
func (w *workbook) sheetXML(title string) *zip.File {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if text, err := w.archive.Open("xl/_rels/workbook.xml.rels"); err == nil {
		defer text.Close()
		_ = xml.NewDecoder(io.LimitReader(text, maxWorkbookPart)).Decode(&list) // the library has read it too
	}
	name := ""
	for _, s := range w.WorkBook.Sheets.Sheet {
		for i := 0; s.Name == title && i < len(list.Links); i++ {
			if list.Links[i].ID == s.ID {
				name = "/" + path.Base(list.Links[i].Target)
			}
		}
	}
	for _, part := range w.archive.File {
		if name != "" && strings.HasSuffix(part.Name, name) {
			return part
		}
	}
	return nil
}

// inspect looks in the sheet's XML for what its cells' values hide.
func (s *sheet) inspect() error {
	part := s.book.sheetXML(s.title)
	if part == nil {
		return nil
	}
	for _, look := range []func(io.Reader){s.findUnsaved, s.findMerged} {
		text, err := part.Open()
		if err != nil {
			return s.failure(err)
		}
		look(text)
		if err := text.Close(); err != nil {
			return s.failure(err)
		}
	}
	return nil
}

// findUnsaved finds the formulas that a script wrote and no spreadsheet worked out. Those fill
// whole columns, so the top of a sheet shows them. Some libraries save no result, and others
// save 0 and ask for the workbook to be calculated when it is opened.
func (s *sheet) findUnsaved(text io.Reader) {
	const top = 256 << 10
	calculation := s.book.WorkBook.CalcPr
	zeroStandsIn := calculation != nil && calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	s.unsaved = map[cellAt]bool{}
	decoder := xml.NewDecoder(io.LimitReader(text, top))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		var cell struct {
			Name    string  `xml:"r,attr"`
			Type    string  `xml:"t,attr"`
			Formula *string `xml:"f"`
			Result  *string `xml:"v"`
		}
		start, isStart := token.(xml.StartElement)
		if !isStart || start.Name.Local != "c" || decoder.DecodeElement(&cell, &start) != nil || cell.Formula == nil {
			continue
		}
		if cell.Result == nil || *cell.Result == "" && cell.Type != "str" || *cell.Result == "0" && zeroStandsIn { // empty text is a result
			s.unsaved[cellNamed(cell.Name)] = true
		}
	}
}

// findMerged finds the first cell of each merged range that spans rows. The ranges follow all the
// cells, so it skips from tag to tag: parsing those too would make reading half as slow again.
func (s *sheet) findMerged(text io.Reader) {
	const enough = 100_000
	s.merged = map[cellAt]bool{}
	tags := bufio.NewReaderSize(text, 64<<10)
	for len(s.merged) < enough {
		tag, err := tags.ReadSlice('<')
		if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // as ReadSlice documents them
			return
		}
		if span, isMerge := bytes.CutPrefix(tag, []byte(`mergeCell ref="`)); isMerge {
			name, _, _ := strings.Cut(string(span), `"`)
			first, last, _ := strings.Cut(name, ":")
			if cellNamed(last).line > cellNamed(first).line {
				s.merged[cellNamed(first)] = true
			}
		}
	}
}

// cellAt is a cell's place: its column from 0, and its line from 1.
type cellAt struct{ column, line int }

// cellNamed places a name such as B7. One that is no name lies in no row.
func cellNamed(name string) cellAt {
	column, line, _ := excelize.CellNameToCoordinates(name)
	return cellAt{column - 1, line}
}
