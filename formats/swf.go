package formats

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/scenario"
	"schedlab/units"
)

// The fields of a line of the Standard Workload Format, counted from 0.
const (
	swfNumber    = 0
	swfSubmit    = 1
	swfRunTime   = 3
	swfAllocated = 4
	swfRequested = 7
	swfEstimate  = 8
	swfUser      = 11
	swfGroup     = 12
	swfQueue     = 14
	swfFields    = 18
)

// swfJob is what is kept of a line.
type swfJob struct {
	number, submit, runTime, estimate float64
	cores, user, group, queue, line   int32
}

// swfTrace is a trace being read.
type swfTrace struct {
	jobs               []swfJob
	maxProcs, maxNodes int
	fields             []float64
	tally
}

// swf reads a trace in the Parallel Workloads Archive's Standard Workload Format.
func (r reading) swf(in *input) (*Document, error) {
	var trace swfTrace
	err := in.eachLine(func(number int, line []byte) error {
		if err := trace.addLine(number, bytes.TrimSpace(line)); err != nil {
			return fault.At(fault.Place{File: r.name, Line: number}, "%v", err)
		}
		if len(trace.jobs) > scenario.MaxTasks {
			return tooMany(r.name, scenario.MaxTasks, "jobs")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	doc := workload("SWF")
	doc.imply(cluster("cluster", trace.fit()))
	doc.tasksAt = atLines(r.name, trace.fill(&doc.Scenario.Application.Tasks))
	doc.warn(r.name, trace.notes())
	return doc, nil
}

func (t *swfTrace) addLine(number int, line []byte) (err error) {
	line, comment, _ := bytes.Cut(line, []byte(";"))
	if len(line) == 0 {
		t.readComment(string(comment))
		return nil
	}
	if t.fields, err = appendNumbers(t.fields[:0], line); err != nil {
		return fmt.Errorf("field %d: %w", len(t.fields)+1, err)
	}
	f := t.fields
	if len(f) < swfFields {
		return fmt.Errorf("a job has %d fields, but this line has %d: one is missing, or the file is cut off", swfFields, len(f))
	}
	if len(f) >= 2*swfFields-1 {
		return fmt.Errorf("a job has %d fields, but this line has %d: a line break is missing", swfFields, len(f))
	} else if len(f) > swfFields {
		t.add("lines whose fields after the 18th were left out")
	}
	switch cores := positiveOr(f[swfRequested], f[swfAllocated]); {
	case f[swfRunTime] <= 0:
		t.add("jobs skipped because their run time is not positive")
	case f[swfSubmit] < 0:
		t.add("jobs skipped because their submit time is negative")
	case cores <= 0:
		t.add("jobs skipped because they need no processor")
	case cores != math.Trunc(cores):
		return fmt.Errorf("%g is not a whole number of processors", cores)
	default:
		t.jobs = append(t.jobs, swfJob{
			f[swfNumber], f[swfSubmit], f[swfRunTime], positiveOr(f[swfEstimate], f[swfRunTime]),
			small(cores), small(f[swfUser]), small(f[swfGroup]), small(f[swfQueue]), int32(number),
		})
	}
	return nil
}

func positiveOr(v, fallback float64) float64 {
	if v > 0 {
		return v
	}
	return fallback
}

// small converts a count or an identifier. Any negative one means unknown.
func small(v float64) int32 { return int32(max(-1, min(v, math.MaxInt32))) }

// readComment takes the machine's size from a line of the header.
func (t *swfTrace) readComment(comment string) {
	label, value, _ := strings.Cut(comment, ":")
	start := strings.IndexAny(value, "-0123456789")
	if start < 0 {
		return
	}
	value = value[start:]
	size, _ := strconv.Atoi(value[:len(value)-len(strings.TrimLeft(value, "0123456789"))]) // 0 if it is negative
	switch strings.ToLower(strings.Trim(label, "; \t")) {
	case "maxprocs":
		t.maxProcs = cmp.Or(t.maxProcs, size)
	case "maxnodes":
		t.maxNodes = cmp.Or(t.maxNodes, size)
	}
}

// fit returns the machine's cores, and drops the jobs that need more.
func (t *swfTrace) fit() int {
	cores := cmp.Or(t.maxProcs, t.maxNodes)
	if cores == 0 {
		cores = 1
		for _, j := range t.jobs {
			cores = max(cores, int(j.cores))
		}
		t.say(fmt.Sprintf("it has no line such as \"; MaxProcs: 128\", so its cluster has the %d cores of its widest job", cores))
	}
	t.jobs = slices.DeleteFunc(t.jobs, func(j swfJob) bool {
		if int(j.cores) > cores {
			t.add("jobs skipped because they need more processors than there are")
		}
		return int(j.cores) > cores
	})
	return cores
}

// fill turns the jobs into tasks, in order of submit time, and returns their lines.
func (t *swfTrace) fill(tasks *scenario.Tasks) []int32 {
	bySubmit := func(a, b swfJob) int { return cmp.Or(cmp.Compare(a.submit, b.submit), cmp.Compare(a.line, b.line)) }
	if !slices.IsSortedFunc(t.jobs, bySubmit) {
		slices.SortFunc(t.jobs, bySubmit)
	}
	n := len(t.jobs)
	*tasks = scenario.Tasks{
		Len: n, ID: make([]string, n), Submit: make([]float64, n), Length: make([]float64, n),
		Cores: make([]int32, n), Estimate: make([]scenario.Opt[float64], n), User: scenario.Names{Codes: make([]int32, n)},
	}
	lines := make([]int32, n)
	var groups, queues []string
	var store textStore
	var digits [32]byte
	labels := swfLabels{}
	for i, j := range t.jobs {
		if j.runTime > j.estimate {
			t.add("run times cut to the job's estimate")
		}
		tasks.ID[i] = store.clone(string(units.Append(digits[:0], j.number)))
		tasks.User.Codes[i] = tasks.User.Code(cmp.Or(labels.of(j.user), "unknown"))
		tasks.Submit[i], tasks.Cores[i], lines[i] = j.submit, j.cores, j.line
		tasks.Length[i] = min(j.runTime, j.estimate) * ReferenceSpeed
		tasks.Estimate[i] = scenario.Some(j.estimate * ReferenceSpeed)
		groups, queues = labels.set(groups, i, n, j.group), labels.set(queues, i, n, j.queue)
	}
	for _, a := range []scenario.Attribute{{Name: "group", Values: groups}, {Name: "queue", Values: queues}} {
		if len(a.Values) > 0 {
			tasks.Attributes = append(tasks.Attributes, a)
		}
	}
	return lines
}

// swfLabels holds the text of each identifier once.
type swfLabels map[int32]string

// of returns an identifier as text, or "" if it is unknown.
func (l swfLabels) of(id int32) string {
	if id < 0 {
		return ""
	}
	text, ok := l[id]
	if !ok {
		text = strconv.Itoa(int(id))
		l[id] = text
	}
	return text
}

// set puts an identifier into row i of a column of n rows, which is made when it is first needed.
func (l swfLabels) set(column []string, i, n int, id int32) []string {
	if id < 0 {
		return column
	}
	if len(column) == 0 {
		column = make([]string, n)
	}
	column[i] = l.of(id)
	return column
}
