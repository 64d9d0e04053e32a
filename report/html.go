package report

import (
	_ "embed" // for the page's template
	"html/template"
	"io"
	"slices"
	"strings"

	"schedlab/charts"
	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/tabular"
	"schedlab/web"
)

// A page lists no more than anyone would scroll through; the CSV files have the rest.
const (
	maxRows     = 2000
	maxFailures = 20
	maxSource   = 20_000 // bytes of the experiment file
)

//go:embed report.html
var pageTemplate string

// page is what the template shows.
type page struct {
	*experiment.Plan
	Analysis *analysis.Analysis
	Figures  template.HTML
	Tables   []table
	Failures []failure
	Warnings []string
	Times    string
	Source   string
}

type table struct {
	tabular.Table
	LeftOut int
}

type failure struct{ Run, Message string }

// Write writes an experiment as one HTML page that needs no network: the
// verdict, the charts of the web platform, the tables and the experiment's file.
func Write(w io.Writer, p *experiment.Plan, r *experiment.Results, q experiment.Question) error {
	a, figures, err := charts.Answer(p, r, q)
	if err != nil {
		return err
	}
	var drawing strings.Builder // WriteFigures escapes users' text
	if err := web.WriteFigures(&drawing, figures); err != nil {
		return err
	}
	view := page{Plan: p, Analysis: a, Figures: template.HTML(drawing.String()), Times: ComputingTimes(p, r)}
	view.Warnings = slices.Concat(p.Warnings, Warnings(p, r))
	for _, t := range a.Tables() {
		leftOut := max(0, len(t.Rows)-maxRows)
		t.Rows = t.Rows[:len(t.Rows)-leftOut]
		view.Tables = append(view.Tables, table{t, leftOut})
	}
	for _, f := range r.Failures[:min(len(r.Failures), maxFailures)] {
		view.Failures = append(view.Failures, failure{p.RunLabel(f.Run), f.Message})
	}
	if len(p.Inputs.Text) <= maxSource {
		view.Source = string(p.Inputs.Text)
	}
	t, err := template.New("report").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, view)
}
