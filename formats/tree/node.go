// Package tree holds a JSON or YAML document as values that know their lines,
// and converts between those and structs, by the tags that package scenario
// describes.
package tree

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"schedlab/fault"
)

// Kind is the sort of value that a Node holds.
type Kind uint8

// The kinds. Null stands for a value that was left out.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// String words the kind for a message.
func (k Kind) String() string {
	return [...]string{"nothing", "true or false", "a number", "text", "a list", "keys with values"}[k]
}

// Node is one value of a document. Nothing changes a Node: assigning one copies
// it, Set returns a new one, and goroutines can share one. The zero Node is Null.
type Node struct {
	Kind Kind
	Key  string // its key in the object that holds it
	Text string // of a Bool, a Number or a String

	// A List or an Object has its children in one of three forms. The last two
	// make them on demand, so that a million tasks are never a million Nodes.
	children []Node
	json     string // valid JSON that begins at start in the source
	lazy     *lazyList

	source       *source
	start        int
	line, column int32 // of its key, if it has one; for JSON, column holds the offset and line 0
}

// source is the file that nodes came from.
type source struct {
	name string
	size int
	json string // its text, if it is JSON
}

// lazyList stands for a Go value, which decoding hands back as it is.
type lazyList struct {
	value  reflect.Value
	length int
	item   func(i int) Node
}

// Text returns a String. It decodes into numbers too, as a form's field must.
func Text(text string) Node { return Node{Kind: String, Text: text} }

// ListOf returns a List.
func ListOf(items ...Node) Node { return Node{Kind: List, children: items} }

// ObjectOf returns an Object of nodes that have keys.
func ObjectOf(members ...Node) Node { return Node{Kind: Object, children: members} }

// LazyList returns a List that stands for value, and makes its items on demand.
func LazyList[T any](value T, length int, item func(i int) Node) Node {
	return Node{Kind: List, lazy: &lazyList{reflect.ValueOf(value), length, item}}
}

// Named returns the node with a key.
func (n Node) Named(key string) Node {
	n.Key = key
	return n
}

// IsScalar reports whether the node is a Bool, a Number or a String.
func (n Node) IsScalar() bool { return n.Kind != Null && n.Kind < List }

// Children yields the items of a List or the members of an Object, in order.
func (n Node) Children(yield func(Node) bool) {
	switch {
	case n.json != "":
		n.jsonChildren(yield)
	case n.lazy != nil:
		for i := range n.lazy.length {
			if !yield(n.lazy.item(i)) {
				return
			}
		}
	default:
		for _, child := range n.children {
			if !yield(child) {
				return
			}
		}
	}
}

// Member returns an Object's value under a key, or Null.
func (n Node) Member(key string) Node {
	if n.Kind == Object {
		for child := range n.Children {
			if child.Key == key {
				return child
			}
		}
	}
	return Node{}
}

// Without returns an Object without some keys.
func (n Node) Without(keys ...string) Node {
	return n.filter(func(child Node) bool { return !slices.Contains(keys, child.Key) })
}

// Only returns an Object with just some of its keys.
func (n Node) Only(keys ...string) Node {
	return n.filter(func(child Node) bool { return slices.Contains(keys, child.Key) })
}

func (n Node) filter(keep func(Node) bool) Node {
	var kept []Node
	for child := range n.Children {
		if keep(child) {
			kept = append(kept, child)
		}
	}
	return n.With(kept)
}

// Len counts the children of a List or an Object.
func (n Node) Len() int {
	length := 0
	for range n.Children {
		length++
	}
	return length
}

// With returns a List or an Object with other children.
func (n Node) With(children []Node) Node {
	n.children, n.json, n.lazy = children, "", nil
	return n
}

// Syntax returns "JSON" or "YAML": what the node was read from.
func (n Node) Syntax() string {
	if n.source != nil && n.source.json == "" {
		return "YAML"
	}
	return "JSON"
}

// Place returns the file and the line of the node, as far as they are known.
func (n Node) Place() fault.Place {
	switch {
	case n.source == nil:
		return fault.Place{}
	case n.source.json != "":
		return n.source.place(int(n.column))
	}
	return fault.Place{File: n.source.name, Line: int(n.line), Column: int(n.column)}
}

func (s *source) place(offset int) fault.Place {
	before := s.json[:min(offset, len(s.json))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return fault.Place{File: s.name, Line: 1 + strings.Count(before, "\n"), Column: 1 + utf8.RuneCountInString(line)}
}
