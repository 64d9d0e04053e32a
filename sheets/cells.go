package sheets

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

// A cell that holds more than one value is written as YAML on one line, without
// the outer brackets: "a, b" for a list and "R0: 5, R1: 7" for keys with values.

// shapeOf returns what a cell of a type holds: a List, an Object or a String.
func shapeOf(t reflect.Type) tree.Kind {
	switch {
	case t == reflect.TypeFor[scenario.Runtimes](), t.Kind() == reflect.Map, t.Kind() == reflect.Struct, t.Kind() == reflect.Pointer:
		return tree.Object
	case t.Kind() == reflect.Slice:
		return tree.List
	}
	return tree.String
}

// exampleOf shows how to write a cell of a type, where that is not plain.
func exampleOf(t reflect.Type) string {
	switch shape := shapeOf(t); {
	case shape == tree.String:
		return ""
	case t == reflect.TypeFor[[]scenario.Dependency]():
		return "a, b, {task: c, bytes: 5 MB}"
	case t == reflect.TypeFor[scenario.Algorithm]():
		return "easy, or name: easy, params: {key: value}"
	case t.Kind() == reflect.Struct:
		return exampleKeys(t)
	case shape == tree.Object:
		return "name: value, name: value"
	case t.Elem().Kind() == reflect.Struct:
		return "{" + exampleKeys(t.Elem()) + "}, {…}"
	}
	return "a, b, c"
}

func exampleKeys(t reflect.Type) string {
	return strings.Join(tree.Keys(tree.Fields(t)), ": …, ") + ": …"
}

// cellText writes a value so that cellNode reads it back exactly.
func cellText(f *tree.Field, n tree.Node) string {
	if n.Kind == tree.Number && (f.Unit == units.Bytes || f.Unit == units.Bandwidth) {
		if v, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return units.Exact(v, f.Unit)
		}
	}
	if n.IsScalar() || n.Kind == tree.Null {
		return n.Text
	}
	return string(appendChildren(nil, n))
}

func appendChildren(text []byte, n tree.Node) []byte {
	separator := ""
	for child := range n.Children {
		text, separator = append(text, separator...), ", "
		if n.Kind == tree.Object {
			text = append(appendWord(text, child.Key), ": "...)
		}
		switch child.Kind {
		case tree.List:
			text = append(appendChildren(append(text, '['), child), ']')
		case tree.Object:
			text = append(appendChildren(append(text, '{'), child), '}')
		default:
			text = appendWord(text, child.Text)
		}
	}
	return text
}

// appendWord quotes a word unless YAML is sure to read it as it stands.
func appendWord(text []byte, word string) []byte {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._+-/", r)
	}
	if word == "" || word == "-" || strings.EqualFold(word, "null") || strings.ContainsFunc(word, special) {
		return strconv.AppendQuote(text, word) // YAML has all of Go's escapes.
	}
	return append(text, word...)
}

// cellNode reads a cell that is not empty.
func cellNode(f tree.Field, text string) (tree.Node, error) {
	shape := shapeOf(f.Type)
	if shape == tree.String || f.Type.Kind() == reflect.Struct && !strings.Contains(text, ":") {
		return tree.Text(text), nil
	}
	brackets := map[tree.Kind]string{tree.List: "[]", tree.Object: "{}"}[shape]
	if text[0] != brackets[0] {
		text = brackets[:1] + text + brackets[1:]
	}
	root, err := tree.Parse("", "cell: "+text)
	if e, ok := errors.AsType[*fault.Error](err); ok {
		err = errors.New(e.Problems[0].Message)
	}
	n := root.Member("cell")
	for child := range n.Children {
		if child.Kind == tree.Null {
			err = fmt.Errorf("%q has no value", child.Key)
		}
	}
	if err != nil {
		return tree.Node{}, fmt.Errorf("%w; write it as %s", err, exampleOf(f.Type))
	}
	return n, nil
}

// fill writes an object's members into a row.
func fill(row Row, fields []tree.Field, object tree.Node) {
	for member := range object.Children {
		if i := indexOf(fields, member.Key); i >= 0 {
			if text := cellText(&fields[i], member); text != "" {
				row[member.Key] = text
			}
		}
	}
}

// indexOf returns the position of the field with a key, or -1.
func indexOf(fields []tree.Field, key string) int {
	for i := range fields { // slices.IndexFunc would copy each, for every cell of a search.
		if fields[i].Key == key {
			return i
		}
	}
	return -1
}

// members reads those cells of a row that are among the fields and not empty.
func members(row Row, fields []tree.Field, fail func(key, message string)) []tree.Node {
	var nodes []tree.Node
	for _, f := range fields {
		text := strings.TrimSpace(row[f.Key])
		if text == "" {
			continue
		}
		n, err := cellNode(f, text)
		if err != nil {
			fail(f.Key, err.Error())
		}
		nodes = append(nodes, n.Named(f.Key))
	}
	return nodes
}
