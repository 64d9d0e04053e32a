// Package export writes every run of an experiment, as CSV or JSON.
package export

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"iter"
	"math"
	"strconv"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/experiment/metrics"
	"schedlab/formats"
	"schedlab/units"
)

// listed yields the finished runs with their numbers: by point, then repetition, then algorithm.
func listed(p *experiment.Plan, r *experiment.Results) iter.Seq2[int, experiment.Run] {
	work := r.Values(metrics.Work)
	return func(yield func(int, experiment.Run) bool) {
		for point := range p.Points() {
			for i := range p.Repetitions * len(p.Algorithms) {
				run := experiment.Run{Point: point, Repetition: i / len(p.Algorithms), Algorithm: i % len(p.Algorithms)}
				if index := p.Index(run); !math.IsNaN(work[index]) && !yield(index, run) {
					return
				}
			}
		}
	}
}

// CSV writes a row for each finished run: its algorithm, swept values,
// repetition and summary or, if asked, all its reproducible metrics. If any run
// failed, a last column says why.
func CSV(w io.Writer, p *experiment.Plan, r *experiment.Results, allMetrics bool) error {
	var columns []experiment.Column
	for _, m := range metrics.OfSummary() {
		columns = append(columns, experiment.Column{Name: m.Name, Values: r.Values(m.Name)})
	}
	for _, c := range r.Reproducible() {
		if allMetrics && metrics.Position(c.Name) >= len(metrics.OfSummary()) {
			columns = append(columns, c)
		}
	}
	out, row := csv.NewWriter(w), []string{"algorithm"}
	for _, axis := range p.Axes {
		row = append(row, formats.SafeCell(axis.Key))
	}
	row = append(row, "repetition")
	for _, c := range columns {
		row = append(row, formats.SafeCell(c.Name))
	}
	if len(r.Failures) > 0 {
		row = append(row, "error")
	}
	_ = out.Write(row) // Error reports it
	for index, run := range listed(p, r) {
		row = append(row[:0], formats.SafeCell(p.Algorithms[run.Algorithm]))
		for i, at := range p.Point(run.Point) {
			row = append(row, cell(&p.Axes[i], at))
		}
		row = append(row, strconv.Itoa(run.Repetition+1))
		for _, c := range columns {
			if v := c.Values[index]; math.IsNaN(v) {
				row = append(row, "")
			} else {
				row = append(row, units.Bare(v))
			}
		}
		if len(r.Failures) > 0 {
			row = append(row, formats.SafeCell(r.Failure(index)))
		}
		_ = out.Write(row)
	}
	out.Flush()
	return out.Error()
}

// cell writes a swept value for a spreadsheet: a number in its bare unit.
func cell(a *experiment.Axis, at int) string {
	label := a.Labels[at]
	if _, err := strconv.ParseUint(label, 10, 64); err == nil || a.Numbers == nil { // a seed may not fit a float
		return formats.SafeCell(label)
	}
	return units.Bare(a.Numbers[at])
}

// JSON writes an object with the analysis and, a line each, the finished runs.
func JSON(w io.Writer, p *experiment.Plan, r *experiment.Results, a *analysis.Analysis) error {
	answer, err := json.Marshal(a)
	if err != nil {
		return err
	}
	out, columns := bufio.NewWriter(w), r.Reproducible()
	quoted := map[string][]byte{}
	appendText := func(line []byte, text string) []byte {
		if quoted[text] == nil {
			quoted[text], _ = json.Marshal(text) // a string always encodes
		}
		return append(line, quoted[text]...)
	}
	line := append(append([]byte(`{"analysis":`), answer...), ",\n\"runs\":["...)
	separator := "\n"
	for index, run := range listed(p, r) {
		line = appendText(append(line, separator+`{"algorithm":`...), p.Algorithms[run.Algorithm])
		line = strconv.AppendInt(append(line, `,"point":`...), int64(run.Point), 10)
		line = strconv.AppendInt(append(line, `,"repetition":`...), int64(run.Repetition+1), 10)
		if message := r.Failure(index); message != "" {
			line = appendText(append(line, `,"error":`...), message)
		}
		line = append(line, `,"metrics":{`...)
		comma := ""
		for _, c := range columns {
			if v := c.Values[index]; !math.IsNaN(v) {
				line = append(append(appendText(append(line, comma...), c.Name), ':'), units.Bare(v)...)
				comma = ","
			}
		}
		_, _ = out.Write(append(line, "}}"...)) // Flush reports it
		line, separator = line[:0], ",\n"
	}
	_, _ = out.Write(append(line, "\n]}\n"...))
	return out.Flush()
}
