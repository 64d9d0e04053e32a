package analysis

import (
	"fmt"
	"slices"
	"strconv"

	"schedlab/experiment/stats"
	"schedlab/tabular"
)

// TableNames are the names of all that Tables may give.
var TableNames = []string{"means", "groups", "differences", "overall"}

// Tables lays the analysis out: the means at each point and of each group and, with several
// algorithms, their differences from the baseline and their overall standing.
func (a *Analysis) Tables() []tabular.Table {
	tables := []tabular.Table{a.means()}
	if len(a.Groups) > 0 {
		tables = append(tables, a.groups())
	}
	if len(a.Algorithms) > 1 && len(a.Points) > 1 {
		tables = append(tables, a.differences())
	}
	if len(a.Algorithms) > 1 {
		tables = append(tables, a.overall())
	}
	return tables
}

// pointHeader starts a header with the swept keys and the algorithm.
func (a *Analysis) pointHeader(rest ...string) []string {
	var header []string
	for _, axis := range a.Axes {
		header = append(header, axis.Key)
	}
	return slices.Concat(header, []string{"algorithm"}, rest)
}

func (a *Analysis) pointRow(p *Point, algorithm int) []tabular.Entry {
	var row []tabular.Entry
	for i, axis := range a.Axes {
		e := tabular.Text(axis.Labels[p.At[i]])
		if axis.Numbers != nil {
			e.Value, e.Number = axis.Numbers[p.At[i]], true
		}
		row = append(row, e)
	}
	return append(row, tabular.Text(a.Algorithms[algorithm]))
}

func count(n int) tabular.Entry       { return tabular.Number(float64(n)) }
func percent(v float64) tabular.Entry { return tabular.Rounded(100*v, 3) }
func chance(p float64) tabular.Entry  { return tabular.Rounded(p, 2) }

// numberIf leaves an entry empty where there is no such figure.
func numberIf(known bool, e tabular.Entry) tabular.Entry {
	if known {
		return e
	}
	return tabular.Entry{}
}

// intervalEntries gives the count, the mean, and the ends of its interval.
func intervalEntries(e stats.Interval) []tabular.Entry {
	return []tabular.Entry{count(e.N), numberIf(e.N > 0, tabular.Number(e.Mean)), numberIf(e.N > 1, tabular.Number(e.Low)), numberIf(e.N > 1, tabular.Number(e.High))}
}

func (a *Analysis) means() tabular.Table {
	t := tabular.Table{
		Name: "means", Title: "Means of " + a.Metric.Title() + ", with 95% confidence intervals",
		Header: a.pointHeader("runs", "mean", "low", "high", "median"),
	}
	if a.HasGap() {
		t.Header = append(t.Header, "% over bound")
	}
	t.Header = append(t.Header, "note")
	for i := range a.Points {
		p := &a.Points[i]
		for j, c := range p.Cells {
			row := append(a.pointRow(p, j), intervalEntries(c.Interval)...)
			row = append(row, numberIf(c.N > 0, tabular.Number(c.Median)))
			if a.HasGap() {
				row = append(row, numberIf(c.N > 0, percent(c.Gap)))
			}
			t.Rows = append(t.Rows, append(row, note(c.Failed, p.Unequal, remark(p.Winner == j, "wins"))))
		}
	}
	return t
}

func note(failed int, unequal bool, first []string) tabular.Entry {
	return tabular.Text(list(slices.Concat(first, remark(unequal, "unequal work"), remark(failed > 0, strconv.Itoa(failed)+" failed"))))
}

// remark gives a part of a note, if it applies.
func remark(applies bool, text string) []string {
	if applies {
		return []string{text}
	}
	return nil
}

var comparisonHeader = []string{"difference", "low", "high", "%", "p (Holm)", "effect", "wins", "ties", "losses", "note"}

func (c *Comparison) entries(failed int) []tabular.Entry {
	entries := make([]tabular.Entry, len(comparisonHeader)-1)
	if d := c.Difference; c.Tested() {
		entries = intervalEntries(d)[1:]
		entries = append(entries, numberIf(c.Relative != 0 || d.Mean == 0, percent(c.Relative)),
			numberIf(!c.Constant, chance(c.Adjusted)), chance(c.Effect), count(c.Wins), count(c.Ties), count(c.Losses))
	}
	return append(entries, note(failed, c.Unequal, remark(c.Constant, "one case")))
}

func (a *Analysis) differences() tabular.Table {
	t := tabular.Table{
		Name: "differences", Header: a.pointHeader(comparisonHeader...),
		Title: fmt.Sprintf("Paired differences in %s from %s, with Wilcoxon's signed-rank test", a.Metric.Title(), a.Algorithms[a.Baseline]),
	}
	for i := range a.Points {
		for j, c := range a.Points[i].Cells {
			if j != a.Baseline {
				t.Rows = append(t.Rows, append(a.pointRow(&a.Points[i], j), c.Versus.entries(c.Failed)...))
			}
		}
	}
	return t
}

func (a *Analysis) overall() tabular.Table {
	t := tabular.Table{
		Name: "overall", Header: append([]string{"algorithm", "mean", "rank"}, comparisonHeader...),
		Title: fmt.Sprintf("Overall %s, and paired differences from %s", a.Metric.Title(), a.Algorithms[a.Baseline]),
	}
	ranked := slices.DeleteFunc(slices.Clone(a.Overall), func(s Standing) bool { return s.Rank == 0 })
	if f := a.Friedman; f.Blocks > 1 && len(ranked) > 1 && !a.Constant {
		t.Title += fmt.Sprintf("; Friedman's test over %d %s gives p = %s", f.Blocks, a.Blocks, chance(f.P).Text)
	}
	for j, s := range a.Overall {
		row := []tabular.Entry{tabular.Text(a.Algorithms[j]), numberIf(s.Runs > 0, tabular.Number(s.Mean)), numberIf(s.Rank > 0, tabular.Rounded(s.Rank, 3))}
		t.Rows = append(t.Rows, append(row, s.Versus.entries(s.Failed)...))
	}
	return t
}
