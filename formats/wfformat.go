package formats

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/scenario"
)

// wfInstance is what is read of a WfCommons instance. Up to version 1.4 a task
// holds its run time and its files; from 1.5 those have lists of their own.
type wfInstance struct {
	Version  string `json:"schemaVersion"`
	Workflow struct {
		wfLists
		Jobs          tree.Node `json:"jobs"` // before 1.3
		Specification wfLists   `json:"specification"`
		Execution     wfLists   `json:"execution"`
	} `json:"workflow" rule:"required"`
}

// wfLists keeps the long lists as nodes, to be read an item at a time.
type wfLists struct {
	Tasks    tree.Node   `json:"tasks"`
	Files    tree.Node   `json:"files"`
	Machines []wfMachine `json:"machines"`
}

type wfTask struct {
	ID         string                `json:"id"`
	Name       string                `json:"name"`
	Category   string                `json:"category"`
	Parents    tree.Node             `json:"parents"`
	Children   tree.Node             `json:"children"`
	Files      tree.Node             `json:"files"`
	Inputs     tree.Node             `json:"inputFiles"`
	Outputs    tree.Node             `json:"outputFiles"`
	Seconds    scenario.Opt[float64] `json:"runtimeInSeconds" rule:"signed"`
	OldSeconds scenario.Opt[float64] `json:"runtime" rule:"signed"`
	Cores      float64               `json:"coreCount"`
	OldCores   float64               `json:"cores"`
	Priority   scenario.Opt[float64] `json:"priority" rule:"signed"`
}

type wfFile struct {
	ID      string                `json:"id"`
	Name    string                `json:"name"`
	Path    string                `json:"path"`
	Link    string                `json:"link" enum:"input,output"`
	Size    scenario.Opt[float64] `json:"sizeInBytes" rule:"signed"`
	OldSize scenario.Opt[float64] `json:"size" rule:"signed"`
}

type wfMachine struct {
	Name string `json:"nodeName"`
	CPU  struct {
		Cores    int `json:"coreCount"`
		OldCores int `json:"count"`
	} `json:"cpu"`
}

// wfReader is a WfFormat file being read. A spot is the position of a task.
type wfReader struct {
	*workflow
	tree.Decoder
	timed scenario.Column[bool] // by task
}

// wfFormat reads a workflow in WfCommons' WfFormat.
func (r reading) wfFormat(root tree.Node) (*Document, error) {
	var instance wfInstance
	w := &wfReader{Decoder: tree.Decoder{Lenient: true}}
	if w.Decode(root, &instance); w.Err() != nil {
		return nil, w.Err()
	}
	all := &instance.Workflow
	lists := []tree.Node{all.Specification.Tasks, all.Tasks, all.Jobs}
	at := slices.IndexFunc(lists, func(n tree.Node) bool { return n.Kind == tree.List })
	if at < 0 {
		return nil, fault.At(root.Member("workflow").Place(), "the workflow has no list of tasks where WfFormat 1.0 to 1.6 keep it")
	}
	tasks := lists[at]
	w.workflow = newWorkflow(r.name, func(task int32) fault.Place { return tasks.Get(strconv.Itoa(int(task))).Place() })
	if version, _ := strconv.ParseFloat(instance.Version, 64); version > 1.6 { // one that is no number says nothing
		w.say("WfFormat " + instance.Version + " was read as 1.6")
	}
	if at == 0 {
		w.readSpecification(all.Specification, all.Execution)
	} else {
		w.readOldTasks(tasks)
	}
	if err := cmp.Or(w.Err(), w.checkTimed()); err != nil {
		return nil, err
	}
	machines := w.machines(append(all.Machines, all.Execution.Machines...))
	doc, err := w.document("WfFormat")
	if err == nil && len(machines) > 0 {
		doc.imply(machines...)
	}
	return doc, err
}

// each decodes the items of a list in turn, and stops at the first problem.
func each[T any](w *wfReader, key string, list tree.Node, visit func(item *T) error) {
	var item, blank T
	w.Under(key, func() {
		w.Items(list, func(n tree.Node) {
			if w.Err() != nil {
				return
			}
			item = blank
			if w.Decode(n, &item); w.Err() != nil {
				return
			}
			if err := cmp.Or(visit(&item), w.checkRoom()); err != nil {
				w.Add(n, err)
			}
		})
	})
}

// eachName visits the texts in a list.
func (w *wfReader) eachName(list tree.Node, visit func(name string)) {
	w.Under(list.Key, func() {
		w.Items(list, func(n tree.Node) {
			if err := w.checkRoom(); err != nil {
				w.Add(n, err)
			} else if n.IsScalar() || w.Expect(n, tree.String) {
				visit(n.Text)
			}
		})
	})
}

// readSpecification reads version 1.5 or later.
func (w *wfReader) readSpecification(specification, execution wfLists) {
	each(w, "workflow.specification.files", specification.Files, func(f *wfFile) error {
		file := w.files.number(f.ID)
		if f.Size.Given && w.sized(file, f.Size.Value) != w.files.values[file] {
			w.add("files listed again with another size, which keep their first")
		}
		return nil
	})
	each(w, "workflow.specification.tasks", specification.Tasks, func(t *wfTask) error {
		name := w.names.number(t.ID)
		task := w.addWfTask(t, name)
		w.eachName(t.Inputs, func(file string) { w.uses = append(w.uses, use{task, w.files.number(file), noSize, false}) })
		w.eachName(t.Outputs, func(file string) { w.uses = append(w.uses, use{task, w.files.number(file), noSize, true}) })
		return w.identify(task, name)
	})
	hasRun := make([]bool, w.tasks.Len)
	each(w, "workflow.execution.tasks", execution.Tasks, func(t *wfTask) error {
		switch task := w.names.values[w.names.number(t.ID)]; {
		case task == unknown:
			w.add("runs left out, being of no task of the specification")
		case hasRun[task]:
			return fault.New(fault.Input, "task %q has run already, so its run time is ambiguous", t.ID)
		default:
			hasRun[task] = true
			w.setRun(task, t)
		}
		return nil
	})
}

// readOldTasks reads version 1.4 or earlier. Its tasks refer to each other by name or, in some files, by id.
func (w *wfReader) readOldTasks(tasks tree.Node) {
	type names struct{ name, id int32 }
	var all []names
	var bearers scenario.Column[int32] // of each name
	blank := w.names.number("")
	each(w, "workflow."+tasks.Key, tasks, func(t *wfTask) error {
		if t.Name == "" && t.ID == "" {
			return fault.New(fault.Input, "a task needs a name")
		}
		n := names{w.names.number(cmp.Or(t.Name, t.ID)), w.names.number(t.ID)}
		all = append(all, n)
		bearers.Set(int(n.name), bearers.At(int(n.name))+1)
		w.readOldFiles(w.addWfTask(t, itself), t.Files)
		return nil
	})
	for task, n := range all {
		if bearers[n.name] > 1 && n.id != blank {
			n.name = n.id
		}
		if err := w.identify(int32(task), n.name); err != nil {
			w.Add(tasks, err)
			return
		}
		if bearers.At(int(n.id)) == 0 && n.id != blank {
			w.names.values[n.id] = int32(task)
		}
		all[task].name = n.name
	}
	for i := range w.edges {
		e := &w.edges[i]
		if e.child == itself {
			e.child = all[e.spot].name
		} else {
			e.parent = all[e.spot].name
		}
	}
}

// itself stands in an edge for the task that declares it, until that has an id.
const itself = -2

func (w *wfReader) readOldFiles(task int32, files tree.Node) {
	if files.Kind == tree.Null {
		return
	}
	each(w, "files", files, func(f *wfFile) error {
		name := f.Path + cmp.Or(f.Name, f.ID)
		if name == "" || f.Link == "" {
			return fault.New(fault.Input, "a file needs a name, and a link that is input or output")
		}
		u := use{task, w.files.number(name), noSize, f.Link == "output"}
		if size := cmp.Or(f.Size, f.OldSize); size.Given {
			u.size = w.sized(u.file, size.Value)
		}
		if f.OldSize.Given && !f.Size.Given {
			w.say("file sizes were read as bytes, as WfCommons' tools do, though old schemas say KB")
		}
		w.uses = append(w.uses, u)
		return nil
	})
}

// addWfTask adds a task with its edges, and returns its position.
func (w *wfReader) addWfTask(t *wfTask, name int32) int32 {
	task := w.addTask(int32(w.tasks.Len))
	program, _, numbered := strings.Cut(t.Name, "_ID")
	if numbered || name != itself {
		t.Category = cmp.Or(t.Category, program)
	}
	w.setKind(task, t.Category)
	w.setRun(task, t)
	w.eachName(t.Parents, func(parent string) { w.edges = append(w.edges, edge{w.names.number(parent), name, task}) })
	w.eachName(t.Children, func(child string) { w.edges = append(w.edges, edge{name, w.names.number(child), task}) })
	return task
}

// setRun takes what was recorded of a task's run.
func (w *wfReader) setRun(task int32, run *wfTask) {
	if seconds := cmp.Or(run.Seconds, run.OldSeconds); seconds.Given {
		w.setRunTime(task, seconds.Value)
		w.timed.Set(int(task), true)
	}
	w.setCores(task, cmp.Or(run.Cores, run.OldCores))
	if p := run.Priority; p.Given {
		whole := max(math.MinInt32, min(math.Round(p.Value), math.MaxInt32))
		if whole != p.Value {
			w.add("priorities rounded")
		}
		w.tasks.Priority.Set(int(task), scenario.Some(int(whole)))
	}
}

func (w *wfReader) checkTimed() error {
	for task := range w.tasks.Len {
		if !w.timed.At(task) {
			return fault.At(w.locate(int32(task)), "task %q has no runtimeInSeconds, so it cannot be simulated", w.tasks.Name(task))
		}
	}
	return nil
}

func (w *wfReader) machines(listed []wfMachine) (resources []scenario.Resource) {
	for _, m := range listed {
		if cores := cmp.Or(m.CPU.Cores, m.CPU.OldCores); cores > 0 {
			resources = append(resources, cluster(m.Name, cores))
		} else {
			w.add("machines left out, since their cores are not given")
		}
	}
	return resources
}
