package formats

import (
	"math"
	"slices"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/scenario"
)

// workflow is tasks that read and write files, as DAX and WfFormat describe them.
// Tasks and files may be named before they are described, so names become numbers
// as they come, and are looked up at the end.
type workflow struct {
	file   string
	tasks  scenario.Tasks
	spots  []int32                      // where each task was written
	locate func(spot int32) fault.Place // what a spot means in this format

	names catalogue[int32]   // a task's position, or unknown
	files catalogue[float64] // a file's size, or noSize
	kinds catalogue[struct{}]
	edges []edge
	uses  []use // in order of task
	tally
}

const (
	unknown = -1
	noSize  = -1.0
)

// edge is a declared dependency, between the numbers of two names.
type edge struct{ parent, child, spot int32 }

// use is a task's reading or writing of a file.
type use struct {
	task, file int32
	size       float64 // or noSize, for the file's
	writes     bool
}

func newWorkflow(file string, locate func(spot int32) fault.Place) *workflow {
	return &workflow{file: file, locate: locate, names: catalogue[int32]{blank: unknown}, files: catalogue[float64]{blank: noSize}}
}

// addTask adds a task, and returns its position.
func (w *workflow) addTask(spot int32) int32 {
	w.tasks.Len++
	w.spots = append(w.spots, spot)
	return int32(w.tasks.Len - 1)
}

// identify gives a task its id.
func (w *workflow) identify(task, name int32) error {
	switch id := w.names.names[name]; {
	case id == "":
		return fault.At(w.locate(w.spots[task]), "a task needs an id")
	case w.names.values[name] != unknown:
		return fault.At(w.locate(w.spots[task]), "the id %q is repeated", id)
	}
	w.names.values[name] = task
	w.tasks.ID.Set(int(task), w.names.names[name])
	return nil
}

func (w *workflow) setKind(task int32, kind string) {
	w.tasks.Kind.Set(int(task), w.kinds.names[w.kinds.number(kind)])
}

func (w *workflow) setRunTime(task int32, seconds float64) {
	if seconds < 0 {
		w.add("negative run times read as 0")
	}
	w.tasks.Length.Set(int(task), max(seconds, 0)*ReferenceSpeed)
}

func (w *workflow) setCores(task int32, cores float64) {
	if cores != math.Ceil(cores) {
		w.add("numbers of cores rounded up")
	}
	if cores > 0 {
		w.tasks.Cores.Set(int(task), small(math.Ceil(cores)))
	}
}

// sized records a size that a file is given, and returns it as it is read.
func (w *workflow) sized(file int32, size float64) float64 {
	if size < 0 {
		w.add("negative file sizes read as 0")
	}
	if size = max(size, 0); w.files.values[file] == noSize {
		w.files.values[file] = size
	}
	return size
}

// checkRoom refuses a workflow that has grown past a limit.
func (w *workflow) checkRoom() error {
	switch {
	case max(w.tasks.Len, len(w.names.names)/2) > scenario.MaxTasks:
		return tooMany(w.file, scenario.MaxTasks, "tasks")
	case len(w.files.names) > scenario.MaxTasks:
		return tooMany(w.file, scenario.MaxTasks, "files")
	case len(w.edges)+len(w.uses) > scenario.MaxEdges:
		return tooMany(w.file, scenario.MaxEdges, "dependencies and uses of files")
	}
	return nil
}

// document returns the workflow as an application.
func (w *workflow) document(format string) (*Document, error) {
	parents, err := w.connect()
	if err != nil {
		return nil, err
	}
	w.routeFiles(parents)
	doc := workload(format)
	doc.Scenario.Application.Tasks = w.tasks
	file, spots, locate := w.file, w.spots, w.locate // all that the document keeps of w
	doc.tasksAt = func(path tree.Path) fault.Place {
		if i := position(path); i >= 0 && i < len(spots) {
			return locate(spots[i])
		}
		return fault.Place{File: file}
	}
	doc.warn(w.file, w.notes())
	return doc, nil
}

// connect gives each task its distinct parents, and returns them by position too.
func (w *workflow) connect() (parents [][]edge, err error) {
	for i := range w.edges {
		e := &w.edges[i]
		for _, end := range [...]*int32{&e.child, &e.parent} {
			if w.names.values[*end] == unknown {
				return nil, fault.At(w.locate(e.spot), "%s", fault.Unknown("task", w.names.names[*end], w.tasks.ID))
			}
			*end = w.names.values[*end]
		}
	}
	parents = groupBy(w.edges, w.tasks.Len, func(e edge) int32 { return e.child })
	lastChild := slices.Repeat([]int32{unknown}, w.tasks.Len)
	all := make([]scenario.Dependency, 0, len(w.edges))
	for child := range parents {
		parents[child] = slices.DeleteFunc(parents[child], func(e edge) bool {
			repeated := lastChild[e.parent] == e.child
			lastChild[e.parent] = e.child
			return repeated
		})
		first := len(all)
		for _, e := range parents[child] {
			all = append(all, scenario.Dependency{Task: w.tasks.ID[e.parent]})
		}
		if len(all) > first {
			w.tasks.After.Set(child, slices.Clip(all[first:]))
		}
	}
	return parents, nil
}

// groupBy sorts items into n groups, in which they keep their order.
func groupBy[T any](items []T, n int, groupOf func(T) int32) [][]T {
	counts, groups := make([]int32, n), make([][]T, n)
	for _, item := range items {
		counts[groupOf(item)]++
	}
	room := make([]T, len(items))
	for i, count := range counts {
		groups[i], room = room[:0:count], room[count:]
	}
	for _, item := range items {
		groups[groupOf(item)] = append(groups[groupOf(item)], item)
	}
	return groups
}
