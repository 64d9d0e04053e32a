package formats

import (
	"fmt"
	"slices"
	"strings"

	"schedlab/fault"
	"schedlab/formats/table"
	"schedlab/formats/tree"
	"schedlab/scenario"
)

// flopsPerMI takes a floating-point operation for an instruction, as for SimGrid's hosts.
const flopsPerMI = 1e6

type batsimFile struct {
	Machines int                      `json:"nb_res"`
	Jobs     tree.Node                `json:"jobs" rule:"required"`
	Profiles map[string]batsimProfile `json:"profiles" rule:"required"`
}

type batsimJob struct {
	ID       string  `json:"id" rule:"required"`
	Submit   float64 `json:"subtime" rule:"required"`
	Machines int     `json:"res" rule:"required,positive"`
	Profile  string  `json:"profile" rule:"required"`
	Walltime float64 `json:"walltime" rule:"signed"` // -1 for none
}

// batsimWorkload is a workload being read.
type batsimWorkload struct {
	batsimFile
	work  map[string]*batsimWork // nil while it is being worked out
	tasks *scenario.Tasks
	nodes []int32 // the position of each task among the jobs
	tree.Decoder
	tally
}

// batsim reads a Batsim workload. A machine is one core.
func (r reading) batsim(root tree.Node) (*Document, error) {
	doc := workload("Batsim")
	w := batsimWorkload{work: map[string]*batsimWork{}, tasks: &doc.Scenario.Application.Tasks}
	d := &w.Decoder
	d.Lenient = true
	if d.Decode(root, &w.batsimFile); d.Err() != nil {
		return nil, d.Err()
	}
	jobs := 0
	d.Under("jobs", func() {
		d.Items(w.Jobs, func(n tree.Node) {
			var job batsimJob
			if d.Decode(n, &job); d.Err() == nil {
				if err := w.addJob(job, n, jobs); err != nil {
					d.Add(n, err)
				}
			}
			jobs++
		})
	})
	if d.Err() != nil {
		return nil, d.Err()
	}
	if jobs > 0 && w.tasks.Len == 0 {
		return nil, fault.At(root.Member("profiles").Place(), "no job has a profile that can be simulated: a delay, a parallel task, or a sequence of those")
	}
	for _, a := range w.tasks.Attributes {
		w.say(fmt.Sprintf("the jobs' %.40q was only kept as an attribute", a.Name))
	}
	if widest := int(slices.Max(append([]int32{1}, w.tasks.Cores...))); w.Machines == 0 {
		w.Machines = widest
		w.say(fmt.Sprintf("nb_res is missing, so its cluster has the %d cores of its widest job", widest))
	} else if widest > w.Machines {
		w.say(fmt.Sprintf("its widest job needs %d machines, and cannot run on the %d of nb_res", widest, w.Machines))
	}
	doc.imply(cluster("cluster", w.Machines))
	doc.tasksAt = w.locate
	doc.warn(r.name, w.notes())
	return doc, nil
}

func (w *batsimWorkload) locate(path tree.Path) fault.Place {
	if i := position(path); i >= 0 && i < len(w.nodes) {
		return w.Jobs.Get(fmt.Sprint(w.nodes[i])).Place()
	}
	return w.Jobs.Place()
}

func (w *batsimWorkload) addJob(job batsimJob, n tree.Node, position int) error {
	work, err := w.workOf(job.Profile, 0)
	switch {
	case err != nil:
		return fmt.Errorf("job %q: %w", job.ID, err)
	case work.machines > 0 && work.machines != job.Machines:
		return fmt.Errorf("job %q asks for %d machines, but its profile %q is written for %d", job.ID, job.Machines, job.Profile, work.machines)
	case work.unknown:
		w.add("jobs skipped because their profile is not a delay, a parallel task or a sequence of those")
		return nil
	case work.communicates:
		w.add("jobs whose communication was left out")
	}
	if work.fails {
		w.add("jobs counted as done, though their profile returns a failure")
	}
	task := scenario.Task{ID: job.ID, Submit: job.Submit, Cores: job.Machines, Kind: job.Profile, Attributes: ownFields(n)}
	seconds := work.seconds
	if job.Walltime > 0 {
		task.Estimate = scenario.Some(job.Walltime * ReferenceSpeed)
		if seconds > job.Walltime {
			seconds = job.Walltime
			w.add("delays cut to the job's walltime")
		}
	}
	task.Length = seconds*ReferenceSpeed + (work.each+work.shared/float64(job.Machines))/flopsPerMI
	if task.Length > task.Estimate.Or(task.Length) {
		w.add("jobs that compute past their walltime at 1000 MIPS, and are not killed")
	}
	appendTask(&w.Decoder, n, w.tasks, task)
	w.nodes = append(w.nodes, int32(position))
	return nil
}

// ownFields returns the fields of a job that Batsim passes on to the scheduler unread.
func ownFields(job tree.Node) map[string]string {
	var fields map[string]string
	for m := range job.Children {
		if slices.Contains([]string{"id", "subtime", "res", "profile", "walltime"}, m.Key) || m.Kind == tree.Null {
			continue
		}
		if len(fields) > table.MaxColumns { // enough to be refused
			break
		}
		if fields == nil {
			fields = map[string]string{}
		}
		text := strings.Clone(m.Text)
		if !m.IsScalar() {
			text = string(m.AppendJSON(nil))
		}
		fields[strings.Clone(m.Key)] = text
	}
	return fields
}
