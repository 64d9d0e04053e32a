package tree

import (
	"errors"
	"io"
	"math"
	"path"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"schedlab/fault"
)

// The limits of a document.
const (
	MaxJSON  = math.MaxInt32 // bytes
	MaxDepth = 100           // of JSON and of YAML
)

// Parse reads a JSON or YAML document. The name is for messages.
func Parse(name, text string) (Node, error) {
	text = strings.TrimPrefix(text, "\ufeff")
	if !StartsAsJSON(text) {
		return parseYAML(name, text)
	}
	n, err := parseJSON(name, text)
	if extension := strings.ToLower(path.Ext(name)); err != nil && (extension == ".yaml" || extension == ".yml") {
		return parseYAML(name, text)
	}
	return n, err
}

// StartsAsJSON reports whether text begins as JSON does, and not as YAML, whose braces need no quotes after them.
func StartsAsJSON(text string) bool {
	const space = " \t\r\n"
	inside := strings.TrimLeft(text, space+"[{")
	opened := strings.ContainsAny(text[:len(text)-len(inside)], "[{")
	return opened && (inside == "" || strings.ContainsAny(inside[:1], `"]}`))
}

func parseJSON(name, text string) (Node, error) {
	if len(text) > MaxJSON {
		return Node{}, fault.New(fault.Limit, "%s: JSON is limited to 2 GiB; put the tasks in a CSV table", name)
	}
	s := &source{name, len(text), text}
	if at := tooDeep(text); at >= 0 {
		return Node{}, errTooDeep(s.place(at))
	}
	// Repeated keys are found while decoding, where their place has a name.
	bytes := unsafe.Slice(unsafe.StringData(text), len(text)) //nolint:gosec // only read; a copy would double the memory
	if !jsontext.Value(bytes).IsValid(jsontext.AllowDuplicateNames(true)) {
		return Node{}, s.syntaxError()
	}
	start := strings.IndexAny(text, "[{")
	return s.node(gjson.Result{Type: gjson.JSON, Raw: text[start:]}, start, start).indexed(indexedLevels), nil
}

const indexedLevels = 3

// indexed finds the members of the outer objects once. Readers ask those for
// key after key, and each search would pass over the long lists within them.
func (n Node) indexed(levels int) Node {
	const mostKeys = 32
	if n.Kind != Object || levels == 0 {
		return n
	}
	var members []Node
	for member := range n.Children {
		if members = append(members, member); len(members) > mostKeys {
			return n
		}
	}
	for i, member := range members {
		members[i] = member.indexed(levels - 1)
	}
	return n.With(members)
}

// tooDeep returns the offset of the first bracket that lies deeper than MaxDepth, or -1.
func tooDeep(json string) int {
	depth := 0
	for i := 0; i < len(json); i++ {
		switch json[i] {
		case '"':
			for i++; i < len(json) && json[i] != '"'; i++ {
				if json[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			if depth++; depth > MaxDepth {
				return i
			}
		case ']', '}':
			depth--
		}
	}
	return -1
}

func errTooDeep(place fault.Place) error {
	return fault.LimitAt(place, "values are nested deeper than the limit of %d levels", MaxDepth)
}

// syntaxError says what is wrong with JSON that is not valid.
func (s *source) syntaxError() error {
	decoder := jsontext.NewDecoder(strings.NewReader(s.json), jsontext.AllowDuplicateNames(true))
	syntax, ok := errors.AsType[*jsontext.SyntacticError](decoder.SkipValue())
	switch {
	case !ok:
		rest := strings.TrimSpace(s.json[decoder.InputOffset():])
		return fault.At(s.place(strings.LastIndex(s.json, rest)), "there is more text after the end of the JSON")
	case errors.Is(syntax, io.ErrUnexpectedEOF):
		return fault.At(s.place(len(strings.TrimRight(s.json, " \t\r\n"))), "the JSON ends too early: the file is cut off, or a bracket is not closed")
	}
	place, rest := s.place(int(syntax.ByteOffset)), s.json[syntax.ByteOffset:]
	if after := strings.TrimLeft(rest, ", \t\r\n"); strings.HasPrefix(rest, ",") && strings.IndexAny(after, "]}") == 0 {
		return fault.At(place, "not valid JSON: take away the comma before the closing bracket")
	}
	return fault.At(place, "not valid JSON: %v", syntax.Err)
}

// node converts a value that begins at start, and is shown as lying at place.
func (s *source) node(value gjson.Result, start, place int) Node {
	n := Node{source: s, start: start, column: int32(place)}
	switch value.Type {
	case gjson.True, gjson.False:
		n.Kind, n.Text = Bool, value.Raw
	case gjson.Number:
		n.Kind, n.Text = Number, value.Raw
	case gjson.String:
		n.Kind, n.Text = String, value.Str
	case gjson.JSON:
		n.Kind, n.json = Object, value.Raw
		if value.IsArray() {
			n.Kind = List
		}
	case gjson.Null:
	}
	return n
}

func (n Node) jsonChildren(yield func(Node) bool) {
	gjson.Result{Type: gjson.JSON, Raw: n.json, Index: n.start}.ForEach(func(key, value gjson.Result) bool {
		if n.Kind == List {
			return yield(n.source.node(value, value.Index, value.Index))
		}
		return yield(n.source.node(value, value.Index, key.Index).Named(key.Str))
	})
}
