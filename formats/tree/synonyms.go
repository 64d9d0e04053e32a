package tree

import (
	"slices"
	"strings"
)

// synonyms are what other tools and papers call some keys, in lower case and without separators.
var synonyms = map[string][]string{
	"submit":   {"arrival", "arrive", "release", "submission", "submitted"},
	"cores":    {"cpus", "procs", "processors", "pes"},
	"after":    {"parent", "parents", "depends", "dependson", "dependencies", "deps", "predecessors"},
	"estimate": {"walltime"},
	"priority": {"prio"},
	"memory":   {"mem", "ram"},
	"count":    {"nodes", "hosts"},
	"speed":    {"mips"},
	"price":    {"cost"},
}

// Synonyms returns other names that people give the field. None is accepted for it, since
// its unit or its sense may differ, but a message can point from them to the key.
func (f *Field) Synonyms() []string { return synonyms[f.Key] }

// meant returns the key of which a word is a synonym, or "".
func meant(word string, fields []Field) string {
	word = strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(word))
	for _, f := range fields {
		if slices.Contains(f.Synonyms(), strings.TrimSuffix(word, "time")) || slices.Contains(f.Synonyms(), word) || f.Key == "id" && word == "name" {
			return f.Key
		}
	}
	return ""
}
