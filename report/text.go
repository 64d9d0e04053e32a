// Package report words runs and experiments for people: as text for a terminal,
// and as one self-contained HTML page.
package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"schedlab/broker"
	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/experiment/metrics"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/tabular"
	"schedlab/units"
)

const (
	maxReasons  = 10 // how many tasks' reasons for not being done are listed
	alwaysShown = 7  // figures of the summary; a later one is 0 where its feature is not used
)

// WriteRun writes a run as text: what the algorithm printed, the tasks if asked
// for, and last, where a terminal leaves it in view, the summary.
func WriteRun(w io.Writer, s *scenario.Resolved, o *experiment.Outcome, withTasks bool) error {
	out, r := bufio.NewWriterSize(w, 1<<16), o.Result
	if r.Log != "" {
		fmt.Fprintf(out, "%s\n", Log(r.Log))
	}
	if withTasks && len(r.Tasks) > 0 {
		writeTasks(out, s, r)
		fmt.Fprintln(out)
	}
	if len(r.Reasons) > 0 {
		writeReasons(out, s, r)
		fmt.Fprintln(out)
	}
	var labels, values []string
	for i, v := range metrics.SummaryValues(&o.Summary) {
		if m := metrics.OfSummary()[i]; v != 0 || i < alwaysShown {
			labels, values = append(labels, m.Label), append(values, figure(v)+" "+m.Unit)
		}
	}
	for _, m := range result.Measured(s, r) {
		metric := metrics.Of(m.Name)
		labels, values = append(labels, metric.Label), append(values, figure(m.Value)+" "+metric.Unit)
	}
	for _, m := range r.Records.Metrics {
		labels, values = append(labels, tabular.Printable(m.Name)), append(values, figure(m.Value))
	}
	width := widest(len(labels), func(i int) string { return labels[i] })
	for i, label := range labels {
		fmt.Fprintf(out, "%-*s  %s\n", width, label, strings.TrimSpace(values[i]))
	}
	return out.Flush()
}

// figure keeps two decimals of a large number, where Round would keep none.
func figure(v float64) string {
	if v >= 1000 && v < 1e15 {
		return strings.TrimSuffix(strconv.FormatFloat(v, 'f', 2, 64), ".00")
	}
	return units.Round(v)
}

// Log returns text that an algorithm had a hand in, as whole lines that cannot steer a terminal.
func Log(log string) string {
	var text strings.Builder
	for line := range strings.Lines(log) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i, field := range fields {
			fields[i] = tabular.Printable(field)
		}
		text.WriteString(strings.Join(fields, "\t") + "\n")
	}
	return text.String()
}

func widest(n int, text func(i int) string) int {
	width := 0
	for i := range n {
		width = max(width, utf8.RuneCountInString(text(i)))
	}
	return width
}

// writeTasks streams its rows, since there may be millions.
func writeTasks(out *bufio.Writer, s *scenario.Resolved, r *result.Result) {
	tasks, users, resources := &s.Application.Tasks, s.Application.Users, s.Testbed.Resources
	var latest, dearest float64
	for i := range r.Tasks {
		latest, dearest = max(latest, r.Tasks[i].Back), max(dearest, r.Tasks[i].Cost)
	}
	decimals := 3
	if latest < 1 {
		decimals = 6
	}
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', decimals, 64) }
	header := []string{"task", "user", "resource", "status", "submit", "arrive", "start", "end", "back", "cost"}
	const textColumns = 4
	widths := slices.Concat([]int{
		widest(tasks.Len, tasks.Name),
		widest(len(users), func(i int) string { return users[i].Name }),
		widest(len(resources), func(i int) string { return resources[i].Name }),
		widest(tasks.Len, func(i int) string { return r.Status[i].String() }),
	}, slices.Repeat([]int{len(number(latest))}, 5), []int{len(number(dearest))})
	writeRow := func(cells ...string) {
		line := out.AvailableBuffer()
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(0, max(widths[i], len(header[i]))-utf8.RuneCountInString(cell)))
			if i < textColumns {
				line = append(append(line, tabular.Printable(cell)...), padding...)
			} else {
				line = append(append(line, padding...), cell...)
			}
			line = append(line, "  "...)
		}
		_, _ = out.Write(append(line[:len(line)-2], '\n')) // Flush reports it
	}
	writeRow(header...)
	for i := range r.Tasks {
		t, name, user := &r.Tasks[i], tasks.Name(i), users[s.Owner(i)].Name
		if r.Status[i] == result.Done {
			writeRow(name, user, resources[t.Resource].Name, "done",
				number(t.Submit), number(t.Arrive), number(t.Start), number(t.End), number(t.Back), number(t.Cost))
		} else {
			writeRow(name, user, "-", r.Status[i].String(), number(t.Submit), "-", "-", "-", "-", number(t.Cost))
		}
	}
}

func writeReasons(out io.Writer, s *scenario.Resolved, r *result.Result) {
	for _, reason := range r.Reasons[:min(len(r.Reasons), maxReasons)] {
		line := fmt.Sprintf("task %s %v: %s", s.Application.Tasks.Name(int(reason.Task)), r.Status[reason.Task], reason.Text)
		fmt.Fprintln(out, tabular.Printable(line))
	}
	if more := len(r.Reasons) - maxReasons; more > 0 {
		fmt.Fprintf(out, "and %d more were not done\n", more)
	}
}

// WriteAnalysis writes an experiment's tables and, last, its verdict.
func WriteAnalysis(w io.Writer, p *experiment.Plan, a *analysis.Analysis) error {
	out := bufio.NewWriter(w)
	if p.Title != "" {
		fmt.Fprintf(out, "%s\n\n", tabular.Printable(p.Title))
	}
	for _, t := range a.Tables() {
		if err := t.WriteText(out); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, tabular.Printable(a.Verdict))
	return out.Flush()
}

// WriteParams lists the parameters that an algorithm declares.
func WriteParams(w io.Writer, params []broker.Param) error {
	t := tabular.Table{Header: []string{"parameter", "type", "default", "meaning"}}
	for _, p := range params {
		if len(p.Choices) > 0 {
			p.Type = strings.Join(p.Choices, "|")
		}
		t.Rows = append(t.Rows, []tabular.Entry{{Text: p.Name}, {Text: p.Type}, {Text: p.Default}, {Text: p.Help}})
	}
	return t.WriteText(w)
}

// ComputingTimes words the real time that each algorithm took for a run.
func ComputingTimes(p *experiment.Plan, r *experiment.Results) string {
	seconds := r.Values(metrics.ComputingTime)
	var parts []string
	for j, label := range p.Algorithms {
		var sum, n float64
		for run := j; run < len(seconds); run += len(p.Algorithms) {
			if seconds[run] >= 0 {
				sum, n = sum+seconds[run], n+1
			}
		}
		if n > 0 {
			parts = append(parts, tabular.Printable(label)+" "+units.Show(sum/n, units.Time))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Mean computing time of a run, which depends on the machine: " + strings.Join(parts, ", ") + "."
}

// Warnings words what the algorithms of an experiment warned of.
func Warnings(p *experiment.Plan, r *experiment.Results) []string {
	var lines []string
	for _, w := range r.Warnings {
		lines = append(lines, p.RunLabel(w.Run)+": "+w.Text)
	}
	return lines
}
