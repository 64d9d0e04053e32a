package fault

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Nearest returns the known word that is fewest edits from word, ignoring
// letter case, and the number of edits. With no known words it returns "", -1.
func Nearest(word string, known []string) (nearest string, edits int) {
	const longest = 100 // runes compared: no name is told apart by more
	fold := func(s string) []rune {
		r := []rune(strings.ToLower(s))
		return r[:min(len(r), longest)]
	}
	typed, edits := fold(word), -1
	for _, k := range known {
		if d := distance(typed, fold(k)); edits < 0 || d < edits {
			nearest, edits = k, d
		}
	}
	return nearest, edits
}

// Unknown words the message for a name that is not among the known ones. If none
// is much like it, the message lists them all, unless they are too many.
func Unknown(what, word string, known []string) string {
	const fewNames, fewBytes = 50, 600
	nearest, edits := Nearest(word, known)
	if edits < 0 {
		return fmt.Sprintf("unknown %s %q; there are none", what, word)
	}
	isFar := 2*edits > utf8.RuneCountInString(word)
	if i := slices.IndexFunc(known, func(k string) bool { return isFar && hasPart(k, word) }); i >= 0 {
		nearest = known[i]
	}
	message := fmt.Sprintf("unknown %s %q; the nearest is %q", what, word, nearest)
	if isFar && len(known) > 1 && len(known) <= fewNames {
		if all := strings.Join(known, ", "); len(all) <= fewBytes {
			message += " (of " + all + ")"
		}
	}
	return message
}

// hasPart reports whether a word is a part of a name, as wait is of mean_wait.
func hasPart(name, word string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' })
	return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, word) })
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
