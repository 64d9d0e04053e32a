package tree

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"schedlab/fault"
)

// Decodable is a type that decodes itself. It reports problems with d.Fail, and
// can hand parts of the node back to d.
type Decodable interface {
	DecodeNode(d *Decoder, n Node)
}

// Decoder fills structs from nodes by their tags, and collects the problems.
// It refuses unknown and repeated keys, and what the tags `rule` and `enum`
// forbid. A Null leaves its target as it is, a single value serves as a list of
// one, and a target of type Node takes the node itself. A struct with a field
// tagged `short:"true"` may be written as that value alone, and a field tagged
// `unit:"inherit"` has the unit of the one around it. The zero Decoder is ready.
type Decoder struct {
	Lenient bool // unknown keys are passed over, as in other people's formats, unless only their letter case is wrong

	hooks    map[reflect.Type]func(Node, reflect.Value)
	path     []step
	field    *Field // whose tags apply to the value at hand
	problems []fault.Problem
	named    int // how many of the problems already name their culprit
	kind     fault.Kind
	budget   budget
}

// step is a key or, if that is empty, a position.
type step struct {
	key      string
	position int
}

// maxProblems is as many as a person will read.
const maxProblems = 20

// over reports whether it is time to stop looking for problems.
func (d *Decoder) over() bool { return len(d.problems) >= maxProblems || d.kind == fault.Limit }

// Handle makes d decode values of type T with a function: the counterpart of
// Decodable for another package's types.
func Handle[T any](d *Decoder, decode func(n Node, into *T)) {
	if d.hooks == nil {
		d.hooks = map[reflect.Type]func(Node, reflect.Value){}
	}
	d.hooks[reflect.TypeFor[T]()] = func(n Node, v reflect.Value) {
		into, _ := reflect.TypeAssert[*T](v.Addr())
		decode(n, into)
	}
}

// Err returns the problems so far, or nil.
func (d *Decoder) Err() error {
	if len(d.problems) == 0 {
		return nil
	}
	return &fault.Error{Kind: max(d.kind, fault.Input), Problems: d.problems}
}

// Reset forgets the problems so far.
func (d *Decoder) Reset() { d.problems, d.named, d.kind = nil, 0, 0 }

// Fail records a problem with the node at hand.
func (d *Decoder) Fail(n Node, format string, args ...any) {
	if len(d.problems) < maxProblems {
		place := n.Place()
		place.Key = d.key()
		d.problems = append(d.problems, fault.Problem{Place: place, Message: fmt.Sprintf(format, args...)})
	}
}

// Add records an error that arose from a node, such as in a file that it names.
func (d *Decoder) Add(n Node, err error) {
	e, ok := errors.AsType[*fault.Error](err)
	if !ok {
		d.Fail(n, "%v", err)
		return
	}
	d.kind = max(d.kind, e.Kind)
	for _, p := range e.Problems {
		if p.Place == (fault.Place{}) {
			d.Fail(n, "%s", p.Message)
		} else {
			d.problems = append(d.problems, p)
		}
	}
	d.named = len(d.problems)
}

func (d *Decoder) key() string {
	var key strings.Builder
	for _, s := range d.path {
		if s.key == "" {
			key.WriteString("[" + strconv.Itoa(s.position) + "]")
		} else {
			key.WriteString("." + s.key)
		}
	}
	return strings.TrimPrefix(key.String(), ".")
}

// Under runs decode with a key added to the place of its problems.
func (d *Decoder) Under(key string, decode func()) {
	if key != "" {
		d.path = append(d.path, step{key: key})
		defer d.leave()
	}
	decode()
}

func (d *Decoder) leave() { d.path = d.path[:len(d.path)-1] }

// Items visits each item of a list, or a single value as a list of one.
func (d *Decoder) Items(n Node, visit func(item Node)) {
	if n.Kind == Null {
		return
	}
	if n.Kind != List {
		n = ListOf(n)
	}
	d.path = append(d.path, step{})
	defer d.leave()
	for item := range n.Children {
		if item.Kind == Null {
			d.Fail(item, "this item of the list is empty")
		} else {
			visit(item)
		}
		if d.path[len(d.path)-1].position++; d.over() {
			return
		}
	}
}

// Members visits each member of an object, and refuses repeated keys.
func (d *Decoder) Members(n Node, visit func(member Node)) {
	const entrySize = 32 // bytes, about, that a map takes for each
	seen := map[string]bool{}
	d.members(n, func(member Node) {
		if seen[member.Key] {
			d.Fail(member, "the key %q is repeated", member.Key)
			return
		}
		if d.Spend(member, entrySize+len(member.Key)) {
			seen[member.Key] = true
			visit(member)
		}
	})
}

func (d *Decoder) members(n Node, visit func(member Node)) {
	if n.Kind == Null || !d.Expect(n, Object) {
		return
	}
	for member := range n.Children {
		d.path = append(d.path, step{key: member.Key})
		visit(member)
		d.leave()
		if d.over() {
			return
		}
	}
}

// Expect reports whether the node is of a kind, and records a problem if not.
func (d *Decoder) Expect(n Node, kind Kind) bool {
	if n.Kind != kind {
		d.Fail(n, "expected %v, not %s", kind, n.described())
	}
	return n.Kind == kind
}

// described words a node for a message: by its text if it has one, and else by its kind.
func (n Node) described() string {
	if n.IsScalar() {
		return fmt.Sprintf("%.40q", n.Text)
	}
	return n.Kind.String()
}
