package handlers

import (
	"context"
	"io"
	"slices"
	"strconv"

	"schedlab/charts"
	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/experiment/bundle"
	"schedlab/experiment/export"
	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/jobs"
	"schedlab/report"
	"schedlab/store"
	"schedlab/tabular"
)

// QuestionRef asks something of an experiment. What is left out is as its file says.
type QuestionRef struct {
	ItemRef
	Metric   string `query:"metric" doc:"What to compare; makespan by default."`
	Baseline string `query:"baseline" doc:"The algorithm that the others are compared with; the first by default."`
	Better   string `query:"better" enum:"lower,higher" doc:"Which way wins, for a metric that an algorithm records."`
}

func (in *QuestionRef) question() experiment.Question {
	return experiment.Question{Metric: in.Metric, Baseline: in.Baseline, Better: in.Better}
}

func (s *Server) analyseExperiment(ctx context.Context, v store.Viewer, in *QuestionRef) (*analysis.Analysis, error) {
	e, err := s.Jobs.Open(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return s.Jobs.Analyse(ctx, in.ID, e.Plan.Plan, in.question())
}

// ExperimentView is an analysis as its page shows it.
type ExperimentView struct {
	Progress store.Progress      `json:"progress"`
	Metric   metrics.Metric      `json:"metric"`
	Recorded bool                `json:"recorded" doc:"Whether the metric is an algorithm's own, so that the question must say which way wins."`
	Metrics  []metrics.Metric    `json:"metrics" doc:"Those that some run has."`
	Baseline string              `json:"baseline"`
	Verdict  string              `json:"verdict"`
	Failed   int                 `json:"failed"`
	Failure  *experiment.Failure `json:"failure,omitempty" doc:"The first."`
	Warnings []string            `json:"warnings" doc:"Of each algorithm, in the first run that has any."`
	Figures  []charts.Figure     `json:"figures"`
	Tables   []ShownTable        `json:"tables"`
}

// ShownTable is the first rows of a table, as text.
type ShownTable struct {
	Name    string     `json:"name"`
	Title   string     `json:"title"`
	Header  []string   `json:"header"`
	Numeric []bool     `json:"numeric" doc:"By column."`
	Rows    [][]string `json:"rows"`
	Total   int        `json:"total" doc:"The rows that its download has."`
}

// viewKey tells apart the views that can differ.
type viewKey struct {
	id       string
	progress store.Progress
	question experiment.Question
}

const keptViews = 64

func (s *Server) viewExperiment(ctx context.Context, v store.Viewer, in *QuestionRef) (*ExperimentView, error) {
	e, err := s.Jobs.Open(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return s.views.Get(viewKey{in.ID, *e.Progress, in.question()}, func() (*ExperimentView, error) {
		return s.buildView(context.WithoutCancel(ctx), e, in.question()) // Others may be waiting for it.
	})
}

func (s *Server) buildView(ctx context.Context, e *jobs.Experiment, q experiment.Question) (*ExperimentView, error) {
	results, err := s.Store.Results(ctx, e.Item.ID, e.Plan.Plan, store.Reading{Metrics: charts.Needs(e.Plan.Plan, q), Groups: true})
	if err != nil {
		return nil, err
	}
	a, figures, err := charts.Answer(e.Plan.Plan, results, q)
	if err != nil {
		return nil, err
	}
	view := &ExperimentView{
		Progress: *e.Progress, Metric: a.Metric, Baseline: a.Algorithms[a.Baseline], Verdict: a.Verdict, Failed: a.Failed, Figures: figures,
		Recorded: a.Metric.Doc == metrics.Of("").Doc,
	}
	if a.Finished > 0 {
		view.Tables = shownTables(a)
	}
	if view.Failure, err = s.Store.FirstFailure(ctx, e.Item.ID); err != nil {
		return nil, err
	}
	if results.Warnings, err = s.Store.Warnings(ctx, e.Item.ID); err != nil {
		return nil, err
	}
	view.Warnings = report.Warnings(e.Plan.Plan, results)
	view.Metrics, err = s.Store.Metrics(ctx, e.Item.ID)
	return view, err
}

func shownTables(a *analysis.Analysis) []ShownTable {
	const shownRows = 200
	var shown []ShownTable
	for _, t := range a.Tables() {
		table := ShownTable{Name: t.Name, Title: t.Title, Header: t.Header, Total: len(t.Rows)}
		for column := range t.Header {
			table.Numeric = append(table.Numeric, t.Numeric(column))
		}
		for _, row := range t.Rows[:min(len(t.Rows), shownRows)] {
			texts := make([]string, len(row))
			for i, entry := range row {
				texts[i] = entry.Text
			}
			table.Rows = append(table.Rows, texts)
		}
		shown = append(shown, table)
	}
	return shown
}

type experimentRunsRequest struct {
	QuestionRef
	Point     int  `query:"point" minimum:"0"`
	Algorithm int  `query:"algorithm" minimum:"0" doc:"Its position in the experiment, from 0."`
	Failed    bool `query:"failed" doc:"List every failed run instead."`
	Offset    int  `query:"offset" minimum:"0"`
	Limit     int  `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

// RunList is some of an experiment's runs.
type RunList struct {
	Total int         `json:"total"`
	Runs  []ListedRun `json:"runs"`
}

// ListedRun is one run of an experiment.
type ListedRun struct {
	ID       string   `json:"id" doc:"For /api/runs and /runs."`
	Label    string   `json:"label"`
	Finished bool     `json:"finished"`
	Value    *float64 `json:"value,omitempty" doc:"Of the metric."`
	Error    string   `json:"error,omitempty"`
}

func (s *Server) listExperimentRuns(ctx context.Context, v store.Viewer, in *experimentRunsRequest) (*RunList, error) {
	e, err := s.Jobs.Open(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	if in.Point >= e.Points() || in.Algorithm >= len(e.Algorithms) {
		return nil, fault.New(fault.NotFound, "the experiment has %d points and %d algorithms, numbered from 0", e.Points(), len(e.Algorithms))
	}
	needs := e.Needs(in.question())[:2] // The work column, and the metric.
	results, err := s.Store.Results(ctx, in.ID, e.Plan.Plan, store.Reading{Metrics: needs, Failures: true})
	if err != nil {
		return nil, err
	}
	list := &RunList{Total: e.Repetitions, Runs: []ListedRun{}}
	nth := func(n int) int {
		return e.Index(experiment.Run{Point: in.Point, Algorithm: in.Algorithm, Repetition: n})
	}
	if in.Failed {
		list.Total, nth = len(results.Failures), func(n int) int { return results.Failures[n].Run }
	}
	for n := in.Offset; n < list.Total && len(list.Runs) < in.Limit; n++ {
		record := results.Record(nth(n))
		run := ListedRun{ID: in.ID + "." + strconv.Itoa(nth(n)), Label: e.RunLabel(nth(n)), Finished: record.Finished, Error: record.Error}
		if len(record.Values) > 0 {
			run.Value = &record.Values[0].Value
		}
		list.Runs = append(list.Runs, run)
	}
	return list, nil
}

type experimentDownloadRequest struct {
	QuestionRef
	Format string `query:"format" default:"csv" enum:"csv,json,report,bundle" doc:"csv has a row for each run, with every metric."`
}

func (s *Server) downloadExperiment(ctx context.Context, v store.Viewer, in *experimentDownloadRequest) (*route.File, error) {
	e, err := s.Jobs.Open(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	if err := s.claimResults(ctx, e); err != nil {
		return nil, err
	}
	plan, name := e.Plan.Plan, e.Item.Name
	results, err := s.Store.Results(ctx, in.ID, plan, store.Reading{Failures: true})
	if err != nil {
		return nil, err
	}
	a, err := analysis.Of(plan, results, in.question())
	if err != nil {
		return nil, err
	}
	return map[string]*route.File{
		"csv":    route.NewFile(name+".csv", csvType, func(w io.Writer) error { return export.CSV(w, plan, results, true) }),
		"json":   route.NewFile(name+".json", jsonType, func(w io.Writer) error { return export.JSON(w, plan, results, a) }),
		"report": route.NewFile(name+".html", "text/html; charset=utf-8", func(w io.Writer) error { return report.Write(w, plan, results, in.question()) }),
		"bundle": route.NewFile(name+".bundle.zip", "application/zip", func(w io.Writer) error { return bundle.Write(w, plan, results) }),
	}[in.Format], nil
}

// claimResults claims the memory for all of an experiment's results, until the request ends.
func (s *Server) claimResults(ctx context.Context, e *jobs.Experiment) error {
	const bytesPerValue = 12
	measured, err := s.Store.Metrics(ctx, e.Item.ID)
	if err != nil {
		return err
	}
	claim, err := s.Memory.Claim(ctx, int64(bytesPerValue*e.Runs()*len(measured)))
	context.AfterFunc(ctx, claim.Release)
	return err
}

type tableRequest struct {
	QuestionRef
	Name   string `query:"name" default:"means" doc:"One of those that the view lists."`
	Format string `query:"format" default:"csv" enum:"csv,latex"`
}

func (s *Server) downloadExperimentTable(ctx context.Context, v store.Viewer, in *tableRequest) (*route.File, error) {
	a, err := s.analyseExperiment(ctx, v, &in.QuestionRef)
	if err != nil {
		return nil, err
	}
	tables := a.Tables()
	i := slices.IndexFunc(tables, func(t tabular.Table) bool { return t.Name == in.Name })
	if i < 0 {
		return nil, fault.New(fault.NotFound, "this experiment has no table of %s", in.Name)
	}
	if in.Format == "latex" {
		return route.NewFile(in.Name+".tex", "application/x-tex", tables[i].WriteLaTeX), nil
	}
	return route.NewFile(in.Name+".csv", csvType, tables[i].WriteCSV), nil
}
