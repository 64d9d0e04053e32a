package formats

import (
	"path"
	"slices"
	"strings"

	"schedlab/fault"
	"schedlab/formats/table"
	"schedlab/formats/tree"
	"schedlab/units"
)

// recognise reads a file in the format that its top shows. Its name only settles doubt.
func (r reading) recognise(in *input) (*Document, error) {
	start := strings.TrimSpace(in.top)
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(r.name), ".gz"))
	isTable := extension == ".csv" || extension == ".tsv"
	switch {
	case strings.HasPrefix(in.top, "PK\x03\x04"):
		return r.workbook(in)
	case start == "" && len(in.top) < topSize/2:
		return nil, fault.At(fault.Place{File: r.name, Line: 1}, "the file is empty")
	case strings.Contains(in.top, "\x00"):
		return nil, fault.At(fault.Place{File: r.name, Line: 1 + strings.Count(in.top[:strings.IndexByte(in.top, 0)], "\n")},
			"this is not text, gzip or an xlsx workbook; unpack it, or save it as CSV UTF-8 or xlsx")
	case strings.HasPrefix(start, "<"):
		return r.xml(in)
	case tree.StartsAsJSON(start):
		return r.document(in, tree.MaxJSON, "JSON")
	case !isTable && isScenario(in.top), extension == ".yaml", extension == ".yml":
		return r.document(in, tree.MaxYAML, "YAML")
	case isSWF(in.top, extension):
		return r.swf(in)
	}
	if text := table.Sniff(in.top, r.layouts()); text != nil {
		t, err := text.Open(r.name, in, in.size)
		if err != nil {
			return nil, err
		}
		return r.table(t)
	}
	switch first := firstLine(in.top, "#"); {
	case startsWithNumbers(first):
		return r.etc(in)
	case strings.Trim(first, "0123456789.,; \t") == "" && first != "":
		return nil, fault.At(fault.Place{File: r.name, Line: 1}, "these are numbers with no header. A table needs one, such as id,length; "+
			"an ETC matrix has spaces between its values, and a point as the decimal mark")
	case !isTable && (strings.Contains(first, ":") || strings.HasPrefix(first, "-")), extension == ".json":
		return r.document(in, tree.MaxYAML, "YAML")
	}
	return nil, r.noHeader()
}

// document reads JSON or YAML.
func (r reading) document(in *input, limit int64, format string) (*Document, error) {
	text, err := in.all(in, limit, format)
	if err != nil {
		return nil, err
	}
	root, err := tree.Parse(r.name, view(text))
	if err != nil {
		return nil, err
	}
	if root.Kind != tree.Object {
		return r.fromTree(root)
	}
	for member := range root.Children {
		switch member.Key {
		case "workflow", "schemaVersion":
			return r.wfFormat(root)
		case "pegasus", "x-pegasus":
			return nil, fault.At(member.Place(), "Pegasus 5 workflows in YAML are not read: give a DAX file, or WfFormat")
		case "jobs", "profiles", "nb_res":
			return r.batsim(root)
		case "testbed", "application", "tasks", "resources":
			return r.fromTree(root)
		}
	}
	return r.fromTree(root)
}

// firstLine returns the first line that is neither empty nor a comment.
func firstLine(top, comment string) string {
	for line := range strings.Lines(top) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, comment) {
			return line
		}
	}
	return ""
}

// isScenario reports whether text is YAML with a key that only a scenario or its parts have.
func isScenario(top string) bool {
	keys := []string{"testbed", "application", "storage", "algorithm", "generate", "resources", "tasks", "users", "network"}
	for line := range strings.Lines(top) {
		if key, _, found := strings.Cut(line, ":"); found && slices.Contains(keys, strings.Trim(key, ` "'`)) {
			return true
		}
	}
	first := firstLine(top, "#")
	return strings.HasPrefix(first, "{") || strings.HasPrefix(first, "[{") || strings.HasPrefix(first, "- ") && strings.Contains(first, ":")
}

// isSWF tells a trace from an ETC matrix of 18 machines by its comments, its name or its unknown values.
func isSWF(top, extension string) bool {
	first := firstLine(top, ";")
	fields := strings.Fields(first)
	commented := strings.HasPrefix(strings.TrimSpace(top), ";")
	switch {
	case extension == ".swf":
		return true
	case commented && (strings.Contains(top, "MaxProcs:") || strings.Contains(top, "MaxNodes:")):
		return true
	case commented && first == "":
		return strings.Contains(top, "; Version:")
	}
	return startsWithNumbers(first) && len(fields) >= swfFields && (commented || slices.Contains(fields, "-1"))
}

// startsWithNumbers reports whether a line's first two words, or its only one, are numbers.
func startsWithNumbers(line string) bool {
	words := strings.Fields(line)
	for _, word := range words[:min(len(words), 2)] {
		if _, err := units.Parse(word, units.Plain); err != nil {
			return false
		}
	}
	return len(words) > 0
}
