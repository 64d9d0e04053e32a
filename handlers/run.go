package handlers

import (
	"context"
	"encoding/csv"
	"io"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"schedlab/charts"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/gantt"
	"schedlab/handlers/route"
	"schedlab/result"
	"schedlab/runs"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/units"
	"schedlab/web"
)

func (s *Server) runRoutes() {
	s.router.Page("/runs/new", s.simulatePage)
	s.router.Page("/runs/{id}", s.runPage)

	route.Endpoint(s.router, "POST /api/runs", "Simulate, and store the run", s.createRun)
	route.Endpoint(s.router, "POST /api/examples/run", "Run an example, as a run or an experiment of your own", s.runExample)
	route.Endpoint(s.router, "GET /api/runs/{id}", "Describe a run; EXPERIMENT.NUMBER is the id of an experiment's run", s.getRun)
	route.Endpoint(s.router, "GET /api/runs/{id}/tiles", "Get a run's figures as its page shows them", s.runTiles)
	route.Endpoint(s.router, "GET /api/runs/{id}/gantt", "Draw what can be seen of a run's Gantt chart in a window", s.drawGantt)
	route.Endpoint(s.router, "GET /api/runs/{id}/gantt/at", "Describe what is at a point of the Gantt chart", s.pointAtGantt)
	route.Endpoint(s.router, "GET /api/runs/{id}/gantt/task", "Describe a task, and say where it is in the Gantt chart", s.findInGantt)
	route.Endpoint(s.router, "GET /api/runs/{id}/tasks", "List a run's tasks, filtered and sorted", s.listRunTasks)
	route.Endpoint(s.router, "GET /api/runs/{id}/figures", "Chart a run's queue, utilisation, waits and records", s.runFigures)
	route.Endpoint(s.router, "GET /api/runs/{id}/peers", "Chart the load of a run's peers, their overlay and a request's path", s.runPeers)
	route.Endpoint(s.router, "GET /api/runs/{id}/workload", "Chart the workload that a run was given", s.runWorkload)
	route.Endpoint(s.router, "GET /api/applications/{id}/figures", "Chart an application's profile and its workflow", s.applicationFigures)
	route.Download(s.router, "GET /api/runs/{id}/download", "Download a run's result or its scenario", s.downloadRun)
	route.Download(s.router, "GET /api/runs/{id}/tables/{number}", "Download a table that the algorithm recorded, as CSV", s.downloadRecorded)
}

func (s *Server) runPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	id := chi.URLParam(r, "id")
	run, err := s.runs.Open(r.Context(), v, id)
	if err != nil {
		return nil, err
	}
	return web.RunPage(viewOf(run, id)), nil
}

func viewOf(run *runs.Opened, id string) *web.RunView {
	return &web.RunView{Run: run.Run.Run, ID: id, Name: run.Name, Item: run.Item}
}

// RunAnswer describes a run.
type RunAnswer struct {
	store.Item
	Inputs  map[string]store.Input `json:"inputs" doc:"Its testbed, storage, application and algorithm."`
	Params  map[string]string      `json:"params,omitempty"`
	Seed    uint64                 `json:"seed"`
	Figures *result.Summary        `json:"figures,omitempty" doc:"The summary of its result; left out if it failed."`
	Failure []fault.Problem        `json:"failure,omitempty" doc:"Why it failed."`
	Log     string                 `json:"log" doc:"What the algorithm printed."`
	Mode    string                 `json:"mode" doc:"How the algorithm ran: stock, interpret or compile."`
	Seconds float64                `json:"seconds" doc:"The real time that the simulation took."`
}

func runAnswer(item *store.Item, r *store.RunRecord) *RunAnswer {
	answer := &RunAnswer{
		Item: *item, Params: r.Settings.Algorithm.Params, Seed: r.Settings.Seed,
		Inputs:  map[string]store.Input{"testbed": r.Testbed, "storage": r.Storage, "application": r.Application, "algorithm": r.Algorithm},
		Failure: r.Failure, Log: r.Log, Mode: r.Mode, Seconds: r.Elapsed.Seconds(),
	}
	if r.Failure == nil {
		answer.Figures = &r.Summary
	}
	return answer
}

func (s *Server) getRun(ctx context.Context, v store.Viewer, in *ItemRef) (*RunAnswer, error) {
	run, err := s.runs.OpenRecord(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	answer := runAnswer(run.Item, run.Record)
	answer.ID, answer.Kind, answer.Name, answer.Summary = in.ID, store.Run, run.Name, runs.Summary(run.Record)
	return answer, nil
}

func (s *Server) runTiles(ctx context.Context, v store.Viewer, in *ItemRef) (*[]web.Tile, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return new(run.Tiles()), nil
}

// GanttRef names a view of a run.
type GanttRef struct {
	ItemRef
	gantt.View
}

func (s *Server) drawGantt(ctx context.Context, v store.Viewer, in *GanttRef) (*gantt.Picture, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	if in.Colour == gantt.ColourChain {
		traced, err := s.openTracedRun(ctx, v, in.ID)
		if err != nil {
			return nil, err
		}
		in.View = in.WithChain(traced.trace.OnChain())
	}
	return run.Chart.Draw(in.View)
}

type pointRequest struct {
	GanttRef
	Time float64 `query:"time"`
	Lane float64 `query:"lane"`
}

// Pointed is what lies at a point of a Gantt chart.
type Pointed struct {
	Detail *gantt.Detail `json:"detail,omitempty" doc:"Left out if nothing does."`
}

func (s *Server) pointAtGantt(ctx context.Context, v store.Viewer, in *pointRequest) (*Pointed, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	detail, err := run.Chart.At(in.View, in.Time, in.Lane)
	return &Pointed{detail}, err
}

type findRequest struct {
	GanttRef
	Task string `query:"task" required:"true" doc:"An id, or a part of one."`
}

func (s *Server) findInGantt(ctx context.Context, v store.Viewer, in *findRequest) (*gantt.Detail, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return run.Chart.Find(in.View, in.Task)
}

type runTasksRequest struct {
	ItemRef
	gantt.Selection
}

func (s *Server) listRunTasks(ctx context.Context, v store.Viewer, in *runTasksRequest) (*gantt.Page, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return run.Chart.Tasks(in.Selection)
}

// Gallery is some charts.
type Gallery struct {
	Figures []charts.Figure `json:"figures"`
}

func (s *Server) runFigures(ctx context.Context, v store.Viewer, in *ItemRef) (*Gallery, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return &Gallery{run.Figures()}, nil
}

func (s *Server) runWorkload(ctx context.Context, v store.Viewer, in *ItemRef) (*Gallery, error) {
	run, err := s.runs.Open(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return &Gallery{charts.OfWorkload(&run.Scenario.Application)}, nil
}

func (s *Server) applicationFigures(ctx context.Context, v store.Viewer, in *ItemRef) (*Gallery, error) {
	_, application, err := load[scenario.Application](ctx, s, v, store.Application, in.ID, 0)
	if err != nil {
		return nil, err
	}
	return &Gallery{charts.OfWorkload(application)}, nil
}

type runDownloadRequest struct {
	ItemRef
	Format string `query:"format" default:"json" enum:"json,csv,evalys,scenario" doc:"json and csv are what schedlab run prints; scenario is what it takes."`
}

const (
	csvType  = "text/csv; charset=utf-8"
	jsonType = "application/json"
)

func (s *Server) downloadRun(ctx context.Context, v store.Viewer, in *runDownloadRequest) (*route.File, error) {
	open := s.runs.OpenFinished
	if in.Format == "scenario" {
		open = s.runs.Open
	}
	run, err := open(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	whole, r := run.Scenario, run.Result
	return map[string]*route.File{
		"scenario": route.NewFile(run.Name+".scenario.json", jsonType, func(w io.Writer) error { return formats.WriteJSON(w, run.Written) }),
		"json":     route.NewFile(run.Name+".json", jsonType, func(w io.Writer) error { return formats.WriteResultJSON(w, whole, r, run.Record.Summary, true) }),
		"csv":      route.NewFile(run.Name+".csv", csvType, func(w io.Writer) error { return formats.WriteResultCSV(w, whole, r) }),
		"evalys":   route.NewFile(run.Name+"_jobs.csv", csvType, func(w io.Writer) error { return formats.WriteEvalys(w, whole, r) }),
	}[in.Format], nil
}

type recordedRequest struct {
	ItemRef
	Number int `path:"number" minimum:"1"`
}

func (s *Server) downloadRecorded(ctx context.Context, v store.Viewer, in *recordedRequest) (*route.File, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	tables := run.Result.Records.Tables
	if in.Number > len(tables) {
		return nil, fault.New(fault.NotFound, "the algorithm recorded %s", units.Plural(len(tables), "table"))
	}
	table := tables[in.Number-1]
	return route.NewFile(run.Name+"-"+strconv.Itoa(in.Number)+".csv", csvType, func(w io.Writer) error { return writeCells(w, table.Rows) }), nil
}

// writeCells writes rows of users' text as CSV.
func writeCells(w io.Writer, rows [][]string) error {
	out := csv.NewWriter(w)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = formats.SafeCell(text)
		}
		_ = out.Write(cells) // Error reports it.
	}
	out.Flush()
	return out.Error()
}
