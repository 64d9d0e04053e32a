package formats

import (
	"fmt"
	"slices"
	"strings"

	"schedlab/fault"
)

// tally counts what a reader skipped or changed, by its description.
type tally struct {
	whats  []string
	counts []int // 0 for what is only said
}

// say notes something that has no count, and returns its position.
func (t *tally) say(what string) int {
	const most = 30 // that a person will read
	if len(t.whats) >= most && !slices.Contains(t.whats, what) {
		what = "more of the kind"
	}
	i := slices.Index(t.whats, what)
	if i < 0 {
		i, t.whats, t.counts = len(t.whats), append(t.whats, what), append(t.counts, 0)
	}
	return i
}

func (t *tally) add(what string) {
	i := t.say(what)
	t.counts[i]++
}

// leaveOut counts an element that has no counterpart here.
func (t *tally) leaveOut(e *element) { t.add(fmt.Sprintf("<%.40s> elements left out", e.name)) }

// notes words the counts, in order of first occurrence.
func (t *tally) notes() []string {
	notes := slices.Clone(t.whats)
	for i, count := range t.counts {
		if count > 0 {
			notes[i] += fmt.Sprint(": ", count)
		}
	}
	return notes
}

// warn gives a file its one warning, if there is anything to note.
func (d *Document) warn(file string, notes []string) {
	if len(notes) > 0 {
		d.Warnings = append(d.Warnings, fault.Problem{Place: fault.Place{File: file}, Message: strings.Join(notes, "; ")}.String())
	}
}
