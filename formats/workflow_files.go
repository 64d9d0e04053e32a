package formats

import (
	"cmp"
	"slices"

	"schedlab/scenario"
)

// routeFiles turns files into bytes: those that a parent writes and its child
// reads travel on their edge, and the others come from the user or go back.
func (w *workflow) routeFiles(parents [][]edge) {
	if len(w.uses) == 0 {
		return
	}
	reads, writes := w.distinctUses()
	writers := groupBy(writes, len(w.files.names), func(u use) int32 { return u.file })
	isRead := make([]bool, len(w.files.names))
	slots := make([]int, w.tasks.Len) // where each task last stood among a reader's parents
	for i, read := range reads {
		if i == 0 || reads[i-1].task != read.task {
			for slot, e := range parents[read.task] {
				slots[e.parent] = slot
			}
		}
		isRead[read.file] = true
		if carry(w.tasks.After.At(int(read.task)), parents[read.task], slots, writers[read.file]) {
			continue
		}
		w.tasks.Input.Set(int(read.task), w.tasks.Input.At(int(read.task))+read.size)
		if len(writers[read.file]) > 0 {
			w.add("inputs taken from the user, since the task that writes them is not a declared parent")
		}
	}
	for _, write := range writes {
		if !isRead[write.file] {
			w.tasks.Output.Set(int(write.task), w.tasks.Output.At(int(write.task))+write.size)
		}
	}
}

// carry adds a file's bytes to the edge from each parent that writes it, and reports
// whether any does. It goes through the shorter list, since either may be all tasks.
func carry(after []scenario.Dependency, parents []edge, slots []int, writers []use) (carried bool) {
	if len(writers) <= len(parents) {
		for _, write := range writers {
			if slot := slots[write.task]; slot < len(parents) && parents[slot].parent == write.task {
				after[slot].Bytes, carried = after[slot].Bytes+write.size, true
			}
		}
		return carried
	}
	for slot, e := range parents {
		if at, writes := slices.BinarySearchFunc(writers, e.parent, func(u use, task int32) int { return cmp.Compare(u.task, task) }); writes {
			after[slot].Bytes, carried = after[slot].Bytes+writers[at].size, true
		}
	}
	return carried
}

// distinctUses keeps a task's first reading and first writing of each file, with their sizes.
func (w *workflow) distinctUses() (reads, writes []use) {
	type users struct{ reader, writer int32 }
	last := slices.Repeat([]users{{unknown, unknown}}, len(w.files.names))
	reads = w.uses[:0]
	for _, u := range w.uses {
		if w.files.values[u.file] == noSize {
			w.files.values[u.file] = 0
			w.add("files with no size, read as 0")
		}
		if u.size == noSize {
			u.size = w.files.values[u.file]
		}
		switch by := &last[u.file]; {
		case u.writes && by.writer != u.task:
			writes, by.writer = append(writes, u), u.task
		case !u.writes && by.reader != u.task:
			reads, by.reader = append(reads, u), u.task
		}
	}
	return reads, writes
}
