package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/units"
)

// Layout is a kind of table: the columns that it may and must have.
type Layout struct {
	Noun    string            // what a row is, such as "task"
	Name    string            // the key that names a row
	Fields  []tree.Field      // its columns; any other is an attribute
	Aliases map[string]string // other headers for some keys, as words_in_lower_case
	Needs   [][]string        // it has at least one key of each of these sets
	Signs   []string          // keys that tell it from other layouts

	MaxRows, MaxCells int
}

func (l *Layout) mostRows(columns int) int { return min(l.MaxRows, l.MaxCells/columns) }

// attributePrefix marks a column as the user's own, whatever its name is near to.
const attributePrefix = "attributes."

// heading is a cell of the header, taken apart.
type heading struct {
	words []string // in lower case
	unit  string
}

func parseHeading(cell string) heading {
	const longest = 200
	name, unit := norm.NFKC.String(strings.TrimSpace(cell[:min(len(cell), longest)])), ""
	if open := strings.LastIndexAny(name, "(["); open > 0 && strings.ContainsAny(name[len(name)-1:], ")]") {
		name, unit = name[:open], strings.TrimSpace(name[open+1:len(name)-1])
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("_-#\u200b\ufeff", r)
	})
	return heading{words, unit}
}

// field returns the field that a heading names, or nil.
func (l *Layout) field(h heading) *tree.Field {
	key := strings.Join(h.words, "_")
	key = cmp.Or(l.Aliases[key], key)
	for i := range l.Fields {
		if f := &l.Fields[i]; f.Key == key || strings.Contains(f.Key, "_") && strings.ReplaceAll(f.Key, "_", "") == key {
			return f
		}
	}
	return nil
}

// nearMiss returns the key that a heading was probably meant to be, or "".
func (l *Layout) nearMiss(h heading) string {
	const short, long = 3, 8
	name := strings.Join(h.words, "")
	if name == "score" || name == "date" { // one letter from store and data, but words in their own right
		return ""
	}
	for _, f := range l.Fields {
		allowed := 1
		if len(f.Key) >= long {
			allowed = 2
		}
		if len(f.Key) > short && max(len(name)-len(f.Key), len(f.Key)-len(name)) <= allowed {
			if _, edits := fault.Nearest(name, []string{f.Key}); edits <= allowed {
				return f.Key
			}
		}
		if says(name, strings.ReplaceAll(f.Key, "_", ""), f.Unit) {
			return f.Key
		}
	}
	return ""
}

// synonymOf returns the key for which a heading is another name, or "".
func (l *Layout) synonymOf(h heading) string {
	name := strings.Join(h.words, "")
	for _, f := range l.Fields {
		if slices.ContainsFunc(f.Synonyms(), func(word string) bool { return says(name, word, f.Unit) }) {
			return f.Key
		}
	}
	return ""
}

// says reports whether a name is a word with nothing but fillers around it.
func says(name, word string, q units.Quantity) bool {
	before, after, found := strings.Cut(name, word)
	return found && isFiller(before, q) && (isFiller(after, q) || after[0] == '.')
}

// isFiller reports whether a word beside a key leaves its meaning alone, as in "submit time".
func isFiller(word string, q units.Quantity) bool {
	fillers := []string{
		"", "s", "task", "job", "time", "at", "size", "name", "count", "n", "nb", "num", "numberof", "file", "filesize", "perhour", "persecond",
	}
	if slices.Contains(fillers, word) {
		return true
	}
	_, err := units.Lookup(strings.TrimPrefix(strings.TrimLeft(word, "/,:"), "in"), q)
	return err == nil
}

// fit says how much some headings look like this layout's header: 0 for not at all.
func (l *Layout) fit(headings []heading) int {
	const near, exact, sign = 1, 2, 3
	scores := map[string]int{}
	for _, h := range headings {
		if f := l.field(h); f != nil {
			scores[f.Key] = exact
		} else if key := l.nearMiss(h); key != "" {
			scores[key] = max(scores[key], near)
		}
	}
	total := 0
	for key, score := range scores {
		if total += score; slices.Contains(l.Signs, key) {
			total += sign
		}
	}
	return total
}

// guess is a row that may be the header of a layout.
type guess struct {
	layout *Layout
	rows   []row // the top of the table
	header int   // among the rows
	fit    int
}

// maxTitleRows is how far down the header may lie, in rows that are not empty.
const maxTitleRows = 30

// findHeader returns the first row that fits a layout best. Its fit is 0 if none does.
func findHeader(rows []row, layouts []*Layout) guess {
	best := guess{rows: rows}
	for i, r := range rows[:min(len(rows), maxTitleRows)] {
		var headings []heading
		for _, cell := range r.cells[:min(len(r.cells), MaxColumns)] {
			if number, _ := units.Split(cell); number == "" {
				headings = append(headings, parseHeading(cell))
			}
		}
		for _, l := range layouts {
			if fit := l.fit(headings); fit > best.fit {
				best = guess{l, rows, i, fit}
			}
		}
		if best.fit > 0 && best.header < i && 2*len(headings) <= len(r.cells) && len(r.cells) > 2 {
			break // numbers under a header: the data has begun
		}
	}
	return best
}
