package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
)

// Path is the steps of a dotted key: "resources[0].price" has three.
type Path []string

// Split returns the steps of a dotted key.
func Split(key string) Path {
	return strings.FieldsFunc(key, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// Get returns the value under a dotted key, or Null. An item of a list is
// named by its position from 0, or by its name or id: "resources[0].price" and
// "resources.R0.price".
func (n Node) Get(key string) Node {
	found, rest := n.Nearest(Split(key))
	if len(rest) > 0 {
		return Node{}
	}
	return found
}

// Nearest follows a path as far as it leads, and returns the steps left.
func (n Node) Nearest(path Path) (Node, Path) {
	for ; len(path) > 0; path = path[1:] {
		child, at := n.find(path[0])
		if at < 0 {
			break
		}
		n = child
	}
	return n, path
}

// find returns the child that a step names and its position, or -1.
func (n Node) find(step string) (Node, int) {
	position, err := strconv.Atoi(step)
	matches := func(i int, child Node) bool {
		switch {
		case n.Kind == Object:
			return child.Key == step
		case err == nil:
			return i == position
		}
		return child.name() == step
	}
	i := 0
	for child := range n.Children {
		if matches(i, child) {
			return child, i
		}
		i++
	}
	return Node{}, -1
}

// name returns what an object is called, or "".
func (n Node) name() string {
	if name := n.Member("name"); name.IsScalar() {
		return name.Text
	}
	return n.Member("id").Text
}

// longestSet bounds a list in which something is set, since each item then becomes a Node.
const longestSet = 2_000_000

// Set returns a copy in which a dotted key has a new value. The key is as for
// Get, and "*" names every item of a list. Missing objects on the way are made.
func (n Node) Set(key string, value Node) (Node, error) {
	path := Split(key)
	if len(path) == 0 || len(path) > MaxDepth {
		return n, fault.At(value.Place(), "%.80q is not a key such as testbed.resources[0].price", key)
	}
	changed, err := n.set(path, value)
	if err != nil {
		place := value.Place()
		place.Key = key
		return n, fault.At(place, "%v", err)
	}
	return changed, nil
}

func (n Node) set(path Path, value Node) (Node, error) {
	switch {
	case len(path) == 0:
		return value.Named(n.Key), nil
	case n.IsScalar():
		return n, fmt.Errorf("%s is the single value %.40q, with no %q in it", n.Key, n.Text, path[0])
	case n.Len() > longestSet:
		return n, fmt.Errorf("%s has more than the limit of %d entries among which one can be set", n.Key, longestSet)
	case n.Kind == Null && (path[0] == "*" || path[0] == "0"):
		return n, fmt.Errorf("the file lists no %s, so there is none to set", n.Key)
	case n.Kind == Null:
		n = value.With(nil).Named(n.Key) // errors about it lie where the value was written
		n.Kind, n.Text = Object, ""
	}
	children := slices.Collect(n.Children)
	n = n.With(children)
	_, at := n.find(path[0])
	chosen := children
	switch {
	case at >= 0:
		chosen = children[at : at+1]
	case n.Kind == Object:
		n.children = append(n.children, Node{Key: path[0]})
		chosen = n.children[len(children):]
	case path[0] != "*":
		return n, n.noItem(path[0])
	}
	for i, child := range chosen {
		var err error
		if chosen[i], err = child.set(path[1:], value); err != nil {
			return n, err
		}
	}
	return n, nil
}

func (n Node) noItem(step string) error {
	var names []string
	for _, child := range n.children {
		if name := child.name(); name != "" {
			names = append(names, name)
		}
	}
	if _, err := strconv.Atoi(step); err == nil || len(names) == 0 {
		return fmt.Errorf("%s has no item %s: it has %d, counted from 0", n.Key, step, len(n.children))
	}
	return fmt.Errorf("%s: %s", n.Key, fault.Unknown("name", step, names))
}
