package tree

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"schedlab/fault"
)

// The limits of a YAML document. Its parser needs some 200 bytes for each value.
const (
	MaxYAML       = 16 << 20  // bytes
	MaxYAMLValues = 3_000_000 // once aliases are expanded

	// Aliases may also expand a document no further than to so many values for each of its bytes.
	valuesPerByte = 20
	freeValues    = 100_000
	bytesPerValue = 32 // a long text counts as several values
)

// checkYAMLSize refuses a document before it is parsed. It counts values by the marks between them.
func checkYAMLSize(name, text string) error {
	marks := 0
	for _, mark := range []string{",", ":", "- ", "? ", "[", "{", "\n"} {
		marks += strings.Count(text, mark)
	}
	if len(text) > MaxYAML || marks > MaxYAMLValues {
		return errYAMLSize(fault.Place{File: name})
	}
	return nil
}

func errYAMLSize(place fault.Place) error {
	return fault.LimitAt(place, "YAML is limited to %d MiB and %d million values; use JSON, or put the tasks in a CSV table", MaxYAML>>20, MaxYAMLValues/1_000_000)
}

func parseYAML(name, text string) (Node, error) {
	if err := checkYAMLSize(name, text); err != nil {
		return Node{}, err
	}
	c := converter{source: &source{name: name, size: len(text)}, anchors: map[*yaml.Node]*anchored{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root Node
	for c.err == nil {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Node{}, yamlError(name, text, err)
		}
		for _, content := range document.Content {
			if n := c.convert(content, 0); root.Kind == Null {
				root = n
			} else if n.Kind != Null {
				c.fail(content, "a second YAML document begins here; a file holds one")
			}
		}
	}
	return root, c.err
}

func yamlError(name, text string, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fault.At(fault.Place{File: name}, "not valid YAML: %v", err)
	}
	place := fault.Place{File: name, Line: load.Mark.Line, Column: load.Mark.Column}
	if strings.Contains(load.Message, "exceeded max depth") {
		return errTooDeep(place)
	}
	if cause := usualCause(text, place.Line); cause != "" {
		return fault.At(place, "not valid JSON or YAML: %s", cause)
	}
	if load.ContextMsg != "" && load.ContextMark.Line != load.Mark.Line {
		return fault.At(place, "not valid YAML: %s (%s from line %d)", load.Message, load.ContextMsg, load.ContextMark.Line)
	}
	return fault.At(place, "not valid YAML: %s", load.Message)
}

// converter turns the parser's nodes into ours. An alias shares its anchor's
// children, so that expansion is counted but never carried out.
type converter struct {
	source  *source
	anchors map[*yaml.Node]*anchored
	values  int
	err     error
}

type anchored struct {
	node   Node
	values int
}

func (c *converter) place(y *yaml.Node) fault.Place {
	return fault.Place{File: c.source.name, Line: y.Line, Column: y.Column}
}

func (c *converter) fail(at *yaml.Node, format string, args ...any) {
	c.err = cmp.Or(c.err, fault.At(c.place(at), format, args...))
}

func (c *converter) convert(y *yaml.Node, depth int) Node {
	n := Node{source: c.source, line: int32(y.Line), column: int32(y.Column)}
	before := c.values
	c.values += 1 + len(y.Value)/bytesPerValue
	switch {
	case c.err != nil:
	case depth > MaxDepth:
		c.err = errTooDeep(c.place(y))
	case y.Kind == yaml.AliasNode:
		return c.alias(y)
	case y.Kind == yaml.SequenceNode:
		c.checkList(y)
		n.Kind, n.children = List, make([]Node, len(y.Content))
		for i, item := range y.Content {
			n.children[i], y.Content[i] = c.convert(item, depth+1), nil // so that the parser's nodes can be freed
		}
	case y.Kind == yaml.MappingNode:
		c.checkMapping(y)
		n.Kind, n.children = Object, c.members(y, depth+1)
	case y.ShortTag() != "!!null":
		n.Kind, n.Text = scalarKind(y.ShortTag()), y.Value
	}
	if y.Anchor != "" {
		c.anchors[y] = &anchored{n, c.values - before}
	}
	return n
}

func scalarKind(tag string) Kind {
	switch tag {
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	}
	return String
}

func (c *converter) alias(y *yaml.Node) Node {
	target := c.anchors[y.Alias]
	if target == nil {
		c.fail(y, "this alias lies within the value that it stands for")
		return Node{}
	}
	limit := min(freeValues+valuesPerByte*c.source.size, MaxYAMLValues)
	if c.values += target.values; c.values > limit {
		c.err = fault.LimitAt(c.place(y), "aliases expand to more than the limit of %d values for a file of this size", limit)
	}
	return target.node
}

// members converts a mapping. Its own keys win over those merged in by "<<".
func (c *converter) members(y *yaml.Node, depth int) []Node {
	members := make([]Node, 0, len(y.Content)/2)
	var merged []Node
	for pair := range slices.Chunk(y.Content, 2) {
		key, value := c.convert(pair[0], depth), c.convert(pair[1], depth)
		switch {
		case key.Kind >= List:
			c.fail(pair[0], "a key must be plain text")
		case pair[0].ShortTag() != "!!merge":
			value.Key, value.line, value.column = key.Text, key.line, key.column
			members = append(members, value)
		case value.Kind == List:
			merged = append(merged, value.children...)
		default:
			merged = append(merged, value)
		}
	}
	if len(merged) == 0 || c.err != nil {
		return members
	}
	taken := map[string]bool{}
	for _, m := range members {
		taken[m.Key] = true
	}
	for _, object := range merged {
		if object.Kind != Object {
			c.fail(y, `"<<" merges only keys with values`)
		}
		for _, m := range object.children {
			if !taken[m.Key] {
				members, taken[m.Key] = append(members, m), true
			}
		}
	}
	return members
}
