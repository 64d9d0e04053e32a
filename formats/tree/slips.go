// Slips of typing that YAML reads as something else, or reports obscurely.

package tree

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// usualCause returns the slip that a line or one of the two before it shows, or
// "". The parsers report these only by what they then fail to understand.
func usualCause(text string, line int) string {
	lines := strings.SplitN(text, "\n", line+1)
	for _, near := range slices.Backward(lines[min(max(0, line-3), len(lines)):min(line, len(lines))]) {
		switch start := strings.TrimLeft(near, " "); {
		case strings.HasPrefix(strings.TrimSpace(start), "//"):
			return "JSON has no comments, and those of YAML begin with #"
		case strings.HasPrefix(start, "\t"):
			return "indent with spaces, not with tabs"
		case strings.HasPrefix(start, "```"):
			return "take away the lines of backquotes around it"
		case strings.Contains(near, "\u00a0"):
			return "there is a no-break space, as pasted from a web page, in place of a plain one"
		}
	}
	return ""
}

// checkList refuses [0,5, 1,5] and [10,000], whose commas cut numbers in two.
func (c *converter) checkList(list *yaml.Node) {
	var tight, loose int // the last items with no space before them, and with one
	for i := 1; i < len(list.Content); i++ {
		before, item := list.Content[i-1], list.Content[i]
		switch {
		case splitsNumber(before, item) && len(item.Value) == len("000") && item.Value[0] == '0':
			tight, loose = i, i
		case splitsNumber(before, item):
			tight = i
		case before.Line == item.Line && !touch(before, item):
			loose = i
		}
	}
	if tight > 0 && loose > 0 {
		c.failSplit(list.Content[tight-1], list.Content[tight])
	}
}

// checkMapping refuses {a: 0,5} and {a:5}, which each have a key with no value.
func (c *converter) checkMapping(mapping *yaml.Node) {
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch {
		case key.Style != 0 || value.Kind != yaml.ScalarNode || value.Style != 0 || value.Value != "":
		case i > 0 && splitsNumber(mapping.Content[i-1], key):
			c.failSplit(mapping.Content[i-1], key)
		case mapping.Style == yaml.FlowStyle && strings.ContainsAny(key.Value, ":= "):
			c.fail(key, "%.40q is a key with no value: put a colon and a space between the two", key.Value)
		}
	}
}

// touch reports whether only a comma lies between two plain values.
func touch(a, b *yaml.Node) bool { return a.Line == b.Line && a.Column+len(a.Value)+1 == b.Column }

func splitsNumber(a, b *yaml.Node) bool {
	startsWithDigit := func(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }
	return touch(a, b) && b.Style == 0 && startsWithDigit(b.Value) && strings.Trim(a.Value, "-0123456789") == ""
}

func (c *converter) failSplit(a, b *yaml.Node) {
	c.fail(a, "%.20s,%.20s is ambiguous: write a number like 1234.5, and put a space after a comma between values", a.Value, b.Value)
}
