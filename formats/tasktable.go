package formats

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"schedlab/formats/table"
	"schedlab/scenario"
	"schedlab/units"
)

// maxWorkers is as many as one reader of the file keeps busy.
const maxWorkers = 4

// taskTable reads a table of tasks. Each worker parses a block into small
// buffers of its own, and appends those to the columns in its turn.
func (r reading) taskTable(t *table.Table) (*Document, error) {
	doc := New()
	tasks := &doc.Scenario.Application.Tasks
	for _, c := range t.Columns {
		if c.Attribute != "" {
			tasks.Attribute(c.Attribute)
		}
	}
	workers := make([]table.Worker, min(runtime.GOMAXPROCS(0), maxWorkers))
	var listed atomic.Int64
	for i := range workers {
		workers[i] = newTaskWorker(r.newCellReader(t, &listed), tasks)
	}
	index, err := t.Read(workers...)
	if err != nil {
		return nil, err
	}
	doc.Given, doc.tasksAt = Application, inTable(index)
	splitDependencies(tasks)
	if tasks.Len > 0 && len(tasks.After) == tasks.Len { // the last step of a workflow may well be called "sum"
		return doc, nil
	}
	return doc, t.CheckTotal(tasks.Len, func(i int) float64 { return tasks.Length.At(i) + tasks.Store.At(i) })
}

type taskWorker struct {
	table   *table.Table
	tasks   *scenario.Tasks
	columns []taskColumn
	work    []int // the columns of which each row must fill one
}

func newTaskWorker(cells *cellReader, tasks *scenario.Tasks) *taskWorker {
	t := cells.table
	w := &taskWorker{table: t, tasks: tasks}
	for i, c := range t.Columns {
		switch {
		case c.Field != nil:
			name := reflect.TypeFor[scenario.Task]().FieldByIndex(c.Field.Index).Name
			w.columns = append(w.columns, cells.taskColumn(i, reflect.ValueOf(tasks).Elem().FieldByName(name)))
		case c.Attribute != "":
			w.columns = append(w.columns, textColumn(i, tasks.Attribute(c.Attribute)))
		}
	}
	for _, key := range t.Layout.Needs[0] {
		if i := t.Find(key); i >= 0 {
			w.work = append(w.work, i)
		}
	}
	return w
}

func (w *taskWorker) Parse(b *table.Block) {
	for _, c := range w.columns {
		c.parse(b)
	}
	for row := range b.Rows {
		if b.Cell(row, w.work[0]) == "" && !slices.ContainsFunc(w.work, func(i int) bool { return b.Cell(row, i) != "" }) {
			b.Fail(row, w.work[0], errors.New(needsLength))
		}
	}
}

func (w *taskWorker) Keep(b *table.Block) {
	at := extent{first: w.tasks.Len, expected: w.table.ExpectedRows}
	if b.Last {
		at.expected = at.first + b.Rows
	}
	for _, c := range w.columns {
		c.keep(at)
	}
	w.tasks.Len += b.Rows
}

// splitDependencies reads the entries of `after` that are not ids as they stand:
// "a b" as two ids, and "a: 5 MB" as an id with the bytes of its edge.
func splitDependencies(tasks *scenario.Tasks) {
	var ids map[string]bool
	isCompound := func(d scenario.Dependency) bool {
		if !strings.ContainsAny(d.Task, " :=") {
			return false
		}
		if ids == nil {
			ids = make(map[string]bool, len(tasks.ID))
			for _, id := range tasks.ID {
				ids[id] = true
			}
		}
		return !ids[d.Task]
	}
	for i, after := range tasks.After {
		if !slices.ContainsFunc(after, isCompound) {
			continue
		}
		tasks.After[i] = nil
		for _, d := range after {
			if isCompound(d) {
				tasks.After[i] = append(tasks.After[i], splitDependency(d.Task)...)
			} else {
				tasks.After[i] = append(tasks.After[i], d)
			}
		}
	}
}

func splitDependency(entry string) []scenario.Dependency {
	if at := strings.IndexAny(entry, ":="); at > 0 {
		if bytes, err := units.Parse(entry[at+1:], units.Bytes); err == nil {
			return []scenario.Dependency{{Task: strings.TrimSpace(entry[:at]), Bytes: bytes}}
		}
	}
	words := strings.Fields(entry)
	if len(words) == 1 {
		return []scenario.Dependency{{Task: entry}}
	}
	var after []scenario.Dependency
	for _, word := range words {
		after = append(after, splitDependency(word)...)
	}
	return after
}
