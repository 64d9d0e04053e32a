package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"

	"schedlab/fault"
)

// The limits of a workbook, once it is unpacked.
const (
	MaxWorkbook     = 512 << 20 // bytes
	maxSwelling     = 200       // times its size, once past maxWorkbookPart
	maxWorkbookPart = 8 << 20   // bytes that are parsed at once, as its styles are; larger sheets and texts are streamed
)

// ErrNoHeader says that no sheet of a workbook has the header of any layout.
var ErrNoHeader = errors.New("no header")

// workbook is an xlsx file, with what its library does not tell.
type workbook struct {
	*excelize.File
	name      string
	formatted bool // some numbers are shown as dates or with words
	archive   *zip.Reader
}

// OpenWorkbook reads the header of the sheet that best fits one of the layouts.
func OpenWorkbook(name string, data []byte, layouts []*Layout) (_ *Table, err error) {
	defer refuseOnPanic(name, &err)
	book := &workbook{name: name}
	if err := book.survey(data); err != nil {
		return nil, err
	}
	book.File, err = excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxWorkbook, UnzipXMLSizeLimit: maxWorkbookPart})
	if err != nil {
		return nil, book.damaged(err)
	}
	book.formatted = book.hasOddFormats()
	t, err := book.openSheet(layouts)
	if err != nil {
		return nil, errors.Join(err, book.Close())
	}
	return t, nil
}

func (w *workbook) damaged(err error) error {
	return fault.At(fault.Place{File: w.name}, "not an xlsx workbook, or one that is cut off: %v", err)
}

// refuseOnPanic keeps a damaged workbook from ending the process, should the library trip over it.
func refuseOnPanic(name string, err *error) {
	if cause := recover(); cause != nil {
		*err = fault.At(fault.Place{File: name}, "the workbook is damaged: %v", cause)
	}
}

// survey checks the sizes of the workbook's parts.
func (w *workbook) survey(data []byte) (err error) {
	if w.archive, err = zip.NewReader(bytes.NewReader(data), int64(len(data))); err != nil {
		return w.damaged(err)
	}
	room := uint64(min(max(maxWorkbookPart, maxSwelling*len(data)), MaxWorkbook))
	for _, part := range w.archive.File {
		size, name := part.UncompressedSize64, strings.ToLower(part.Name)
		switch {
		case size > room:
			return fault.New(fault.Limit, "%s unpacks to more than the limit of %d MiB, or of %d times its size; save the table as CSV",
				w.name, MaxWorkbook>>20, maxSwelling)
		case size > maxWorkbookPart && (strings.HasSuffix(name, "styles.xml") || strings.HasSuffix(name, "workbook.xml")):
			return fault.New(fault.Limit, "%s: its part %s is larger than the limit of %d MiB", w.name, part.Name, maxWorkbookPart>>20)
		}
		room -= size
	}
	return nil
}

// hasOddFormats reports whether any style shows more of a number than its digits.
func (w *workbook) hasOddFormats() bool {
	if w.Styles == nil || w.Styles.CellXfs == nil {
		return false
	}
	for _, style := range w.Styles.CellXfs.Xf {
		// The built-in formats of plain numbers, percentages, amounts and text.
		if id := style.NumFmtID; id != nil && *id > 11 && (*id < 37 || *id > 44) && *id != 48 && *id != 49 {
			return true
		}
	}
	return false
}

func (w *workbook) openSheet(layouts []*Layout) (*Table, error) {
	var best guess
	var chosen *sheet
	titles := w.GetSheetList()
	for _, title := range titles {
		s := &sheet{book: w, title: title}
		if visible, err := w.GetSheetVisible(title); err != nil || !visible || s.start() != nil {
			continue // hidden, or a chart
		}
		top, err := s.top()
		if err = errors.Join(err, s.stop()); err != nil {
			return nil, err
		}
		if g := findHeader(top, layouts); g.fit > best.fit {
			best, chosen = g, s
		}
	}
	if chosen == nil {
		return nil, ErrNoHeader
	}
	t := &Table{Format: "xlsx", source: chosen}
	if len(titles) > 1 {
		t.note("the sheet %q was read; other sheets skipped: %d", chosen.title, len(titles)-1)
	}
	if err := t.readHeader(w.name, best); err != nil {
		return nil, err
	}
	t.learnMarks(best.rows[best.header+1:], 0)
	if err := chosen.inspect(); err != nil {
		return nil, err
	}
	return t, chosen.start()
}
