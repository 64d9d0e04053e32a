package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"schedlab/explain"
	"schedlab/tabular"
	"schedlab/units"
)

// sheet writes paragraphs and tables with an empty line between them.
type sheet struct {
	*bufio.Writer
	begun bool
}

func (p *sheet) gap() {
	if p.begun {
		fmt.Fprintln(p)
	}
	p.begun = true
}

// lines writes a paragraph, unless it is empty.
func (p *sheet) lines(lines ...string) {
	for i, line := range lines {
		if i == 0 {
			p.gap()
		}
		fmt.Fprintln(p, tabular.Printable(line))
	}
}

// tabulate writes a row for each item, unless there are none.
func tabulate[T any](p *sheet, title string, header []string, items []T, row func(T) []tabular.Entry) {
	t := tabular.Table{Title: title, Header: header}
	for _, item := range items {
		t.Rows = append(t.Rows, row(item))
	}
	if len(items) > 0 {
		p.gap()
		_ = t.WriteText(p) // Flush reports it
	}
}

type cells = []tabular.Entry

var word, number = tabular.Text, tabular.Number

// instant keeps the decimals of a late time, by which it differs from the next.
func instant(v float64) tabular.Entry {
	return tabular.Entry{Text: figure(v), Value: v, Number: true}
}

func blank() tabular.Entry { return tabular.Entry{Text: "-", Number: true} }

// WriteExplanation writes the answer to a question about a run.
func WriteExplanation(w io.Writer, a *explain.Answer) error {
	p := &sheet{Writer: bufio.NewWriter(w)}
	if c := a.Chain; c != nil {
		p.lines(c.Text)
		p.stretches(c.Links, c.Earlier)
		p.totals(c.Totals)
	}
	if a.Task != nil {
		p.task(a.Task)
	}
	if a.Insight != nil {
		p.insight(a.Insight)
		if a.Task == nil {
			p.notes(a.Insight.Notes)
		}
	}
	return p.Flush()
}

func (p *sheet) stretches(stretches []explain.Stretch, earlier int) {
	title := ""
	if earlier > 0 {
		title = fmt.Sprintf("The last %d of %d:", len(stretches), len(stretches)+earlier)
	}
	tabulate(p, title, []string{"from", "to", "seconds", "task", "resource", "spent on"}, stretches, func(s explain.Stretch) cells {
		return cells{instant(s.From), instant(s.To), number(s.To - s.From), word(s.Task), word(s.Resource), word(s.Label)}
	})
}

func (p *sheet) totals(totals []explain.Total) {
	tabulate(p, "", []string{"in all", "seconds", "%"}, totals, func(t explain.Total) cells {
		return cells{word(t.Label), number(t.Seconds), {Text: strconv.FormatFloat(100*t.Share, 'f', 1, 64), Number: true}}
	})
}

func (p *sheet) task(t *explain.Task) {
	p.lines(t.Text)
	p.stretches(t.Stretches, t.Earlier)
	if t.Earlier+len(t.Stretches) > len(t.Totals) {
		p.totals(t.Totals)
	}
	var lines, rivals []string
	if t.Parent != "" {
		lines = append(lines, "Its last parent was task "+t.Parent+".")
	}
	for _, rival := range t.Behind {
		rivals = append(rivals, fmt.Sprintf("%s (%s s)", rival.Task, units.Round(rival.Seconds)))
	}
	if t.Others > 0 {
		rivals = append(rivals, fmt.Sprintf("and %d more", t.Others))
	}
	if len(rivals) > 0 {
		lines = append(lines, "In its way: "+strings.Join(rivals, ", ")+".")
	}
	if t.OnChain {
		lines = append(lines, "It is on the chain that sets the makespan.")
	}
	p.lines(lines...)
	if len(t.Decisions) > 1 {
		tabulate(p, "", []string{"decision", "time", "by", "to"}, t.Decisions, func(d explain.Decision) cells {
			return cells{number(float64(d.Number)), instant(d.Time), word(d.By), word(d.Text)}
		})
	}
	p.notes(t.Notes)
}

func (p *sheet) notes(notes []explain.Note) {
	tabulate(p, "", []string{"time", "note"}, notes, func(n explain.Note) cells { return cells{instant(n.Time), word(n.Text)} })
}

func (p *sheet) insight(in *explain.Insight) {
	header := []string{"resource", "knowledge", "running", "queued", "work left", "would start", "would be back", ""}
	tabulate(p, in.Sentence, header, in.Prospects, func(seen explain.Prospect) cells {
		row := cells{word(seen.Resource), word(seen.Source), blank(), blank(), blank(), blank(), blank(), word("")}
		if load := seen.Load; load != nil {
			row[2], row[3], row[4] = number(float64(load.Running)), number(float64(load.Queued)), number(load.Work)
		}
		if seen.Start != nil {
			row[5], row[6] = instant(*seen.Start), instant(*seen.Back)
		}
		if seen.Chosen {
			row[7] = word("<- chosen")
		}
		return row
	})
}

// WriteDiff writes where two runs part, and what comes of it.
func WriteDiff(w io.Writer, d *explain.Diff) error {
	p, a, b := &sheet{Writer: bufio.NewWriter(w)}, d.Names[0], d.Names[1]
	p.lines(d.Text)
	tabulate(p, "", []string{"decision", "time", a, "time", b, ""}, d.Steps, func(s explain.Step) cells {
		row := cells{number(float64(s.Number)), blank(), word(""), blank(), word(""), word("")}
		if s.A != nil {
			row[1], row[2] = instant(s.A.Time), word(s.A.Text)
		}
		if s.B != nil {
			row[3], row[4] = instant(s.B.Time), word(s.B.Text)
		}
		if s.Same {
			row[5] = word("same")
		}
		return row
	})
	for _, list := range []struct {
		how    string
		movers explain.Movers
	}{{"back sooner under " + b, d.Sooner}, {"back later under " + b, d.Later}, {"with another fate", d.Fates}} {
		title := units.Plural(list.movers.Count, "task") + " " + list.how + ":"
		tabulate(p, title, []string{"task", a, "back", b, "back", "change", "mostly"}, list.movers.Most, func(m explain.Mover) cells {
			return cells{word(m.Task), word(m.Where[0]), instant(m.Back[0]), word(m.Where[1]), instant(m.Back[1]), number(m.Change), word(m.Mostly.Label)}
		})
	}
	tabulate(p, "", []string{"figure", a, b}, d.Figures, func(f explain.Figure) cells {
		return cells{word(f.Title()), instant(f.Values[0]), instant(f.Values[1])}
	})
	return p.Flush()
}
