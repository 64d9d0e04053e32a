package tree

import (
	"bufio"
	"io"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"schedlab/fault"
)

// AppendQuoted appends text as a JSON string.
func AppendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the error only says that invalid UTF-8 was replaced
	return out
}

// AppendJSON appends the node as JSON, on one line.
func (n Node) AppendJSON(out []byte) []byte {
	switch {
	case n.Kind == Null:
		return append(out, "null"...)
	case n.Kind == Bool:
		return append(out, strings.ToLower(n.Text)...)
	case n.Kind == Number && (n.source == nil || jsontext.Value(n.Text).IsValid()): // YAML has numbers such as .5
		return append(out, n.Text...)
	case n.IsScalar():
		return AppendQuoted(out, n.Text)
	}
	opening, closing := n.brackets()
	out = append(out, opening)
	separator := ""
	for child := range n.Children {
		out = child.AppendJSON(n.appendKey(append(out, separator...), child))
		separator = ", "
	}
	return append(out, closing)
}

// MarshalJSON lets a Node be a part of other JSON.
func (n Node) MarshalJSON() ([]byte, error) { return n.AppendJSON(nil), nil }

func (n Node) brackets() (opening, closing byte) {
	if n.Kind == List {
		return '[', ']'
	}
	return '{', '}'
}

func (n Node) appendKey(out []byte, child Node) []byte {
	if n.Kind == List {
		return out
	}
	return append(AppendQuoted(out, child.Key), ": "...)
}

// isFlat reports whether the node holds nothing but single values.
func (n Node) isFlat() bool {
	for child := range n.Children {
		if child.Kind >= List {
			return false
		}
	}
	return true
}

// WriteJSON writes the node indented, with each item of a list on one line.
func (n Node) WriteJSON(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if err := n.writeJSON(out, "\n"); err != nil {
		return err
	}
	if err := out.WriteByte('\n'); err != nil {
		return err
	}
	return out.Flush()
}

func (n Node) writeJSON(out *bufio.Writer, newline string) error {
	put := func(text []byte) error {
		_, err := out.Write(text)
		return err
	}
	if n.isFlat() {
		return put(n.AppendJSON(out.AvailableBuffer()))
	}
	separator, closing := n.brackets()
	inner := newline + "  "
	for child := range n.Children {
		line := n.appendKey(append(append(out.AvailableBuffer(), separator), inner...), child)
		separator = ','
		if n.Kind == List {
			line = child.AppendJSON(line)
		}
		err := put(line)
		if err == nil && n.Kind == Object {
			err = child.writeJSON(out, inner)
		}
		if err != nil {
			return err
		}
	}
	return put(append(append(out.AvailableBuffer(), newline...), closing))
}

// WriteYAML writes the node as YAML, or nothing if that could not be read back for its size.
func (n Node) WriteYAML(w io.Writer) error {
	room := MaxYAMLValues
	root := n.toYAML(&room)
	if room < 0 {
		return errYAMLSize(fault.Place{})
	}
	text, err := yaml.Dump(root, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err != nil {
		return err
	}
	if err := checkYAMLSize("", string(text)); err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

// toYAML converts the node, giving up once there is no room for more values.
func (n Node) toYAML(room *int) *yaml.Node {
	*room--
	switch n.Kind {
	case Null:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case Bool, Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	case String:
		y := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(n.Text, "\ufffd")}
		if needsEscapes(n.Text) {
			y.Style = yaml.DoubleQuotedStyle
		}
		return y
	}
	y := &yaml.Node{Kind: yaml.SequenceNode}
	if n.Kind == Object {
		y.Kind = yaml.MappingNode
	}
	if n.isFlat() && n.Member("source").Kind == Null {
		y.Style = yaml.FlowStyle
	}
	for child := range n.Children {
		if n.Kind == Object {
			y.Content = append(y.Content, Text(child.Key).toYAML(room))
		}
		if y.Content = append(y.Content, child.toYAML(room)); *room < 0 {
			break
		}
	}
	return y
}

// needsEscapes reports whether only double quotes are sure to bring text back as it is.
func needsEscapes(text string) bool {
	invisible := func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	return text == "<<" || strings.TrimLeft(text, " \t\n") != text || strings.ContainsFunc(text, invisible)
}
