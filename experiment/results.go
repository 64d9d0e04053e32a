package experiment

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/result"
)

// The limits of what an experiment measures, and so of its memory.
const (
	maxColumns = 20_000
	maxValues  = 200_000_000 // runs × columns
)

// Results are the measurements of the runs from First on, kept by column so
// that an analysis reads only what it needs.
type Results struct {
	First, Count int
	Columns      []Column  // in a fixed order, whatever order the runs came in
	Failures     []Failure // in order of run
	Warnings     []Warning // of each algorithm, those of its first run that had any
}

// Column is one metric of every run. NaN stands for no value.
type Column struct {
	Name   string
	Values []float64
}

// Failure says why a run has no measurements.
type Failure struct {
	Run     int        `json:"run"`
	Kind    fault.Kind `json:"kind"`
	Message string     `json:"message"`
	Overran bool       `json:"overran,omitempty"` // the algorithm passed a limit
}

// Reproducible returns the failure without what depends on the machine: which
// limit an algorithm passed first, and at what line it was stopped.
func (f Failure) Reproducible() Failure {
	if f.Overran {
		f.Message = "the algorithm passed a limit of time, memory or output"
	}
	return f
}

// Warning is what an algorithm warned of in a run.
type Warning struct {
	Run, Algorithm int
	Text           string
}

// Record is all that is known of one run.
type Record struct {
	Finished bool   // it ran, whether well or not
	Error    string // why it failed, if it did
	Values   []result.Metric
}

// Bytes encodes the values, as little-endian IEEE 754 doubles.
func (c Column) Bytes() []byte {
	data := make([]byte, 8*len(c.Values))
	for i, v := range c.Values {
		binary.LittleEndian.PutUint64(data[8*i:], math.Float64bits(v))
	}
	return data
}

// ColumnOf decodes what Column.Bytes wrote.
func ColumnOf(name string, data []byte) Column {
	values := make([]float64, len(data)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return Column{name, values}
}

// NewResults returns the results of the whole experiment, with no run finished.
func (p *Plan) NewResults() *Results { return &Results{Count: p.Runs()} }

// Add takes in a batch of the runs. Batches may come in any order, more than
// once, and with only some of their columns.
func (r *Results) Add(batch *Results) error {
	if batch.First < r.First || batch.First+batch.Count > r.First+r.Count {
		return fault.New(fault.Internal, "runs %d to %d are not of this experiment", batch.First, batch.First+batch.Count-1)
	}
	for _, c := range batch.Columns {
		values, err := r.column(c.Name)
		if err != nil {
			return err
		}
		copy(values[batch.First-r.First:][:batch.Count], c.Values)
	}
	for _, f := range batch.Failures {
		if at, known := r.findFailure(f.Run); !known {
			r.Failures = slices.Insert(r.Failures, at, f)
		}
	}
	for _, w := range batch.Warnings {
		r.warn(w)
	}
	return nil
}

// warn keeps a warning, unless its algorithm has one from an earlier run.
func (r *Results) warn(w Warning) {
	if slices.ContainsFunc(r.Warnings, func(old Warning) bool { return old == w || old.Algorithm == w.Algorithm && old.Run < w.Run }) {
		return
	}
	r.Warnings = slices.DeleteFunc(r.Warnings, func(old Warning) bool { return old.Algorithm == w.Algorithm && old.Run > w.Run })
	r.Warnings = append(r.Warnings, w)
	slices.SortStableFunc(r.Warnings, func(a, b Warning) int { return cmp.Compare(a.Run, b.Run) })
}

// column returns the values under a name, adding the column if it is new.
func (r *Results) column(name string) ([]float64, error) {
	at, known := r.findColumn(name)
	if !known {
		if n := len(r.Columns) + 1; n > maxColumns || n*r.Count > maxValues {
			return nil, fault.New(fault.Limit, "the runs measure more than the limit of %d metrics, or of %d values in all: "+
				"use fewer groups in `by`, or record fewer metrics", maxColumns, maxValues)
		}
		r.Columns = slices.Insert(r.Columns, at, Column{name, blank(r.Count)})
	}
	return r.Columns[at].Values, nil
}

func blank(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// findColumn orders the built-in metrics first, then the others by name.
func (r *Results) findColumn(name string) (at int, known bool) {
	position := metrics.Position(name)
	return slices.BinarySearchFunc(r.Columns, name, func(c Column, name string) int {
		return cmp.Or(cmp.Compare(metrics.Position(c.Name), position), cmp.Compare(c.Name, name))
	})
}

func (r *Results) findFailure(run int) (at int, failed bool) {
	return slices.BinarySearchFunc(r.Failures, run, func(f Failure, run int) int { return cmp.Compare(f.Run, run) })
}

// Values returns the column of that name: all NaN if no run has it.
func (r *Results) Values(name string) []float64 {
	if at, known := r.findColumn(name); known {
		return r.Columns[at].Values
	}
	return blank(r.Count)
}

// Metrics lists the metrics that some run has.
func (r *Results) Metrics() []metrics.Metric {
	var measured []metrics.Metric
	for _, c := range r.Columns {
		if c.Name != metrics.Work {
			measured = append(measured, metrics.Of(c.Name))
		}
	}
	return measured
}

// Record gathers the values of one run.
func (r *Results) Record(run int) Record {
	var record Record
	if run < r.First || run >= r.First+r.Count {
		return record
	}
	if at, failed := r.findFailure(run); failed {
		record.Finished, record.Error = true, r.Failures[at].Message
	}
	for _, c := range r.Columns {
		v := c.Values[run-r.First]
		if math.IsNaN(v) {
			continue
		}
		record.Finished = true
		if c.Name != metrics.Work {
			record.Values = append(record.Values, result.Metric{Name: c.Name, Value: v})
		}
	}
	return record
}

// CheckMetric refuses a name that is neither built in nor measured by any run.
func (r *Results) CheckMetric(name string) error {
	var names []string
	for _, m := range slices.Concat(metrics.All(), r.Metrics()) {
		names = append(names, m.Name)
	}
	if slices.Contains(names, name) {
		return nil
	}
	return fault.At(fault.Place{Key: "metric"}, "%s", fault.Unknown("metric", name, names))
}

// Reproducible returns the metrics' columns that are the same on every machine.
func (r *Results) Reproducible() []Column {
	var columns []Column
	for _, c := range r.Columns {
		if c.Name != metrics.Work && c.Name != metrics.ComputingTime {
			columns = append(columns, c)
		}
	}
	return columns
}

// Failure returns why a run failed, in words that are the same on every machine, or "".
func (r *Results) Failure(run int) string {
	if at, failed := r.findFailure(run); failed {
		return r.Failures[at].Reproducible().Message
	}
	return ""
}
