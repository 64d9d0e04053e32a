package formats

import (
	"bytes"
	"cmp"
	"html"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
	"golang.org/x/text/encoding/htmlindex"

	"schedlab/fault"
)

// The limits of an XML file.
const (
	MaxXML           = 1 << 30 // bytes
	MaxXMLDepth      = 100
	MaxXMLAttributes = 100 // of one element
)

// element is an XML element, up to its first child. Its texts are parts of the
// file: clone those that you keep.
type element struct {
	name, parent string // without their namespaces
	attributes   []attribute
	text         string
	place        fault.Place
}

type attribute struct{ name, value string }

// attribute returns the value of the first of the attributes that it has, or "".
func (e *element) attribute(names ...string) string {
	for _, name := range names {
		for _, a := range e.attributes {
			if a.name == name {
				return strings.TrimSpace(html.UnescapeString(a.value))
			}
		}
	}
	return ""
}

// fail returns an error about one of its attributes.
func (e *element) fail(attribute, format string, args ...any) error {
	place := e.place
	place.Key = "<" + e.name + "> " + attribute
	return fault.At(place, format, args...)
}

// xmlFormat reads one format from the elements within the outermost.
type xmlFormat interface {
	visit(e *element) error
	finish() (*Document, error)
}

// xml reads the format that the outermost element names.
func (r reading) xml(in *input) (*Document, error) {
	text, err := xmlText(in)
	if err != nil {
		return nil, err
	}
	w := xmlWalk{file: r.name, breaks: lineBreaks(text), input: parse.NewInputBytes(text)}
	w.lexer = xml.NewLexer(w.input)
	for {
		kind, token := w.lexer.Next()
		if kind == xml.ErrorToken {
			return w.finish()
		}
		if err := w.take(kind, token); err != nil {
			return nil, err
		}
	}
}

// xmlText returns a whole file in UTF-8.
func xmlText(in *input) ([]byte, error) {
	var r io.Reader = in
	declared := regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']*)`).FindStringSubmatch(in.top)
	if declared != nil && !strings.HasPrefix(strings.ToLower(declared[1]), "utf") { // a byte-order mark has been acted on
		encoding, err := htmlindex.Get(declared[1])
		if err != nil {
			return nil, fault.At(fault.Place{File: in.name, Line: 1}, "the encoding %.40q is unknown: save the file as UTF-8", declared[1])
		}
		r = encoding.NewDecoder().Reader(in)
	}
	text, err := in.all(r, MaxXML, "XML")
	if err == nil && (!utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0) {
		line := 1 + bytes.Count(text[:bytes.IndexAny(text, "\x00\ufffd")], []byte{'\n'})
		err = fault.At(fault.Place{File: in.name, Line: line}, "this line is not UTF-8 text")
	}
	return text, err
}

// xmlWalk joins tokens into elements, and checks that they nest. Its lexer is
// several times faster than package encoding/xml, since it copies nothing.
type xmlWalk struct {
	file   string
	breaks []int32 // found beforehand, since the lexer turns those in values into spaces
	input  *parse.Input
	lexer  *xml.Lexer
	format xmlFormat

	open      []string // the names of the open elements
	element   element
	unvisited bool // the element may yet get text
	passed    int  // of the breaks
}

func (w *xmlWalk) take(kind xml.TokenType, token []byte) error {
	text := view(w.lexer.Text())
	switch kind {
	case xml.StartTagToken:
		return w.start(text)
	case xml.AttributeToken:
		if w.unvisited { // and not in a processing instruction
			return w.addAttribute(text, view(w.lexer.AttrVal()))
		}
	case xml.StartTagPIToken:
		return w.visit()
	case xml.StartTagCloseVoidToken:
		return w.end(w.innermost())
	case xml.EndTagToken:
		if !bytes.HasSuffix(token, []byte{'>'}) {
			return w.cutOff()
		}
		return w.end(text)
	case xml.TextToken, xml.CDATAToken:
		if text = strings.TrimSpace(text); w.unvisited && len(w.element.text) < topSize {
			w.element.text += text
		}
	default:
	}
	return nil
}

func (w *xmlWalk) start(name string) error {
	if err := w.visit(); err != nil {
		return err
	}
	if len(w.open) == MaxXMLDepth {
		return tooMany(w.file, MaxXMLDepth, "levels of elements")
	}
	w.element = element{name: localName(name), parent: localName(w.innermost()), attributes: w.element.attributes[:0], place: w.place()}
	w.open, w.unvisited = append(w.open, name), true
	return nil
}

func (w *xmlWalk) addAttribute(name, quoted string) error {
	e, last := &w.element, len(quoted)-1
	switch {
	case w.input.Err() != nil:
		return w.cutOff()
	case last < 1 || quoted[0] != quoted[last] || quoted[0] != '"' && quoted[0] != '\'' || strings.Contains(quoted, "<"):
		return fault.At(e.place, "not valid XML: %.40q needs a value in straight quotes, or a quote or a > before it is missing", name)
	case len(e.attributes) == MaxXMLAttributes:
		return tooMany(w.file, MaxXMLAttributes, "attributes in one element")
	}
	for _, a := range e.attributes {
		if a.name == name {
			return fault.At(w.place(), "not valid XML: the attribute %.40q is repeated", name)
		}
	}
	e.attributes = append(e.attributes, attribute{name, quoted[1:last]})
	return nil
}

func (w *xmlWalk) end(name string) error {
	if err := w.visit(); err != nil {
		return err
	}
	if name != w.innermost() || len(w.open) == 0 {
		return fault.At(w.place(), "not valid XML: </%.40s> does not close the open element, <%.40s>", name, cmp.Or(w.innermost(), "none"))
	}
	w.open = w.open[:len(w.open)-1]
	return nil
}

// visit hands the last element to the format, once.
func (w *xmlWalk) visit() error {
	if !w.unvisited {
		return nil
	}
	w.unvisited = false
	switch e := &w.element; {
	case len(w.open) > 1:
		return w.format.visit(e)
	case w.format != nil:
		return fault.At(e.place, "<%.40s> lies after the end of the document", e.name)
	case e.name == "adag":
		w.format = newDAX(w.file)
	case e.name == "platform":
		w.format = newPlatform(w.file)
	default:
		return fault.At(e.place, "this XML begins with <%.40s>, so it is neither a DAX workflow (<adag>) nor a SimGrid platform (<platform>)", e.name)
	}
	return nil
}

func (w *xmlWalk) finish() (*Document, error) {
	if w.format == nil || len(w.open) > 0 {
		return nil, w.cutOff()
	}
	return w.format.finish()
}

func (w *xmlWalk) cutOff() error {
	return fault.At(w.place(), "the XML ends too early: the file is cut off, or an element is not closed")
}

func (w *xmlWalk) innermost() string {
	if len(w.open) == 0 {
		return ""
	}
	return w.open[len(w.open)-1]
}

// place returns the line that the lexer has reached.
func (w *xmlWalk) place() fault.Place {
	for w.passed < len(w.breaks) && int(w.breaks[w.passed]) < w.input.Offset() {
		w.passed++
	}
	return fault.Place{File: w.file, Line: w.passed + 1}
}

// lineBreaks returns the offset at which each line ends.
func lineBreaks(text []byte) []int32 {
	breaks, end := make([]int32, 0, bytes.Count(text, []byte{'\n'})), 0
	for line := range bytes.Lines(text) {
		if end += len(line); line[len(line)-1] == '\n' {
			breaks = append(breaks, int32(end-1))
		}
	}
	return breaks
}

func localName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// view returns bytes as a string, without copying them. They must not change while it is in use.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) } //nolint:gosec // see above
