package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"schedlab/fault"
)

// blockSize is small enough that a block and its cells stay in a core's cache.
const blockSize = 64 << 10

// Text is the top of a text file, seen as a table.
type Text struct {
	guess
	separator byte
	top       string
}

// Sniff looks for the header of one of the layouts in the first lines of a file.
// It returns nil if there is none.
func Sniff(top string, layouts []*Layout) *Text {
	var best *Text
	for _, separator := range []byte(",;\t|") {
		if separator != ',' && !strings.Contains(top, string(separator)) {
			continue
		}
		g := findHeader(topRows(top, separator, maxTitleRows), layouts)
		if g.fit > 0 && (best == nil || g.fit > best.fit || g.fit == best.fit && g.width() > best.width()) {
			best = &Text{g, separator, top}
		}
	}
	return best
}

func (g guess) width() int { return len(g.rows[g.header].cells) }

// topRows returns the first rows that are not empty.
func topRows(top string, separator byte, most int) []row {
	reader := newCSV(strings.NewReader(top), separator)
	var rows []row
	for len(rows) < most {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && !isBlank(cells) {
			line, _ := reader.FieldPos(0)
			rows = append(rows, row{line, slices.Clone(cells)})
		}
	}
	return rows
}

func newCSV(r io.Reader, separator byte) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = rune(separator), -1, true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return reader
}

// Open reads the header. The reader gives the whole file again, which has size
// bytes, or 0 if that is not known.
func (x *Text) Open(name string, r io.Reader, size int64) (*Table, error) {
	t := &Table{Format: "CSV", source: &textSource{name: name, reader: r, separator: x.separator, line: 1, headerLine: x.rows[x.header].line}}
	if x.separator == '\t' {
		t.Format = "TSV"
	}
	if err := t.readHeader(name, x.guess); err != nil {
		return nil, err
	}
	const sample = 500
	t.learnMarks(topRows(x.top, x.separator, sample)[x.header+1:], x.separator)
	t.ExpectedRows = int(size * int64(strings.Count(x.top, "\n")) / int64(len(x.top)) * 51 / 50) // rather too many than too few
	t.ExpectedRows = min(t.ExpectedRows, int(size)/len(t.Columns), t.Layout.mostRows(len(t.Columns)))
	return t, nil
}

// textSource cuts a file into blocks of whole rows.
type textSource struct {
	name       string
	reader     io.Reader
	separator  byte
	headerLine int
	rest       []byte // the start of a row, read with the last block
	line       int    // on which it begins
}

func (s *textSource) fetch(b *Block) error {
	b.text = append(b.text[:0], s.rest...)
	text, end := b.text, 0
	for end == 0 {
		if len(text) > MaxRow {
			return fault.LimitAt(fault.Place{File: s.name, Line: s.line},
				"the row is longer than the limit of %d MiB, or a quote in it is not closed", MaxRow>>20)
		}
		room := max(blockSize, len(text))
		text = slices.Grow(text, room)
		n, err := io.ReadFull(s.reader, text[len(text):len(text)+room])
		text = text[:len(text)+n]
		if b.Last = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); b.Last {
			end = len(text)
			break
		} else if err != nil {
			return err
		}
		end = endOfRows(text)
	}
	s.rest = append(s.rest[:0], text[end:]...)
	b.text, b.firstLine = text[:end], s.line
	s.line += bytes.Count(b.text, []byte{'\n'})
	return nil
}

// endOfRows returns the position after the last line break that is not within quotes, or 0.
func endOfRows(text []byte) int {
	quotes, end := bytes.Count(text, []byte{'"'}), len(text)
	for {
		at := bytes.LastIndexByte(text[:end], '\n')
		if quotes -= bytes.Count(text[at+1:end], []byte{'"'}); at < 0 || quotes%2 == 0 {
			return at + 1
		}
		end = at
	}
}

func (s *textSource) split(b *Block) error {
	// The cells are parts of the block's buffer, which is why they must not be kept.
	text, line := unsafe.String(unsafe.SliceData(b.text), len(b.text)), b.firstLine //nolint:gosec // saves a copy of the whole file
	for ; line < s.headerLine && text != ""; line++ {
		_, text, _ = strings.Cut(text, "\n")
	}
	split := s.splitPlain
	if strings.Contains(text, `"`) {
		split = s.splitQuoted
	}
	if err := cmp.Or(s.checkText(text, line), s.checkCells(text, line)); err != nil {
		return err
	}
	if err := split(b, text, line); err != nil {
		return err
	}
	return b.table.checkUnnamed(b)
}

func (s *textSource) checkText(text string, line int) error {
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return nil
	}
	at := strings.IndexAny(text, "\x00\ufffd")
	return fault.At(fault.Place{File: s.name, Line: line + strings.Count(text[:at], "\n")}, "this line is not UTF-8 text: save the table as CSV UTF-8")
}

// checkCells refuses a row of so many cells that cutting it up would take many times its size.
func (s *textSource) checkCells(text string, line int) error {
	const mostCells = 16_384 // as in a spreadsheet, which may save all its empty columns
	if len(text) <= 2*blockSize {
		return nil
	}
	cells, quoted := 1, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\n' && !quoted:
			cells = 1
		case c == s.separator && !quoted:
			if cells++; cells > mostCells {
				place := fault.Place{File: s.name, Line: line + strings.Count(text[:i], "\n")}
				return fault.LimitAt(place, "the row has more than the limit of %d columns", MaxColumns)
			}
		}
	}
	return nil
}

// splitPlain splits rows that have no quotes, several times faster than package csv.
func (s *textSource) splitPlain(b *Block, text string, line int) error {
	for ; text != ""; line++ {
		var row string
		row, text, _ = strings.Cut(text, "\n")
		b.cells = appendCells(b.cells, strings.TrimSuffix(row, "\r"), s.separator)
		if err := b.endRow(line); err != nil {
			return err
		}
	}
	return nil
}

func appendCells(cells []string, row string, separator byte) []string {
	start := 0
	for i := range len(row) {
		if row[i] == separator {
			cells, start = append(cells, row[start:i]), i+1
		}
	}
	return append(cells, row[start:])
}

func (s *textSource) splitQuoted(b *Block, text string, firstLine int) error {
	reader := newCSV(strings.NewReader(text), s.separator)
	for {
		cells, err := reader.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fault.At(b.table.index.cell(firstLine+bad.StartLine-1, ""),
				"a quote is not closed, or lies within a cell: put the whole cell in quotes, and double those inside it")
		} else if err != nil {
			return nil //nolint:nilerr // a string gives no other error than its end
		}
		line, _ := reader.FieldPos(0)
		b.cells = append(b.cells, cells...)
		if err := b.endRow(firstLine + line - 1); err != nil {
			return err
		}
	}
}
