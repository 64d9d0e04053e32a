package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

// maxBundle is in bytes.
const maxBundle = 500_000_000

func (s *Server) experimentRoutes() {
	s.router.Page("/experiments/new", s.evaluatePage)
	s.router.Page("/experiments/{id}", s.experimentPage)

	route.Endpoint(s.router, "POST /api/experiments", "Start an experiment", s.createExperiment)
	route.Endpoint(s.router, "POST /api/experiments/preview", "Count an experiment's runs without starting it", s.previewExperiment)
	route.Upload(s.router, "POST /api/experiments/import", "Store the experiment in a bundle, with its results", maxBundle, s.importExperiment)
	route.Endpoint(s.router, "GET /api/experiments/{id}", "Describe an experiment and its progress", s.getExperiment)
	route.Endpoint(s.router, "GET /api/experiments/{id}/analysis", "Compare the algorithms on the runs so far", s.analyseExperiment)
	route.Endpoint(s.router, "GET /api/experiments/{id}/view", "Get the analysis as a page shows it: verdict, charts and tables", s.viewExperiment)
	route.Endpoint(s.router, "GET /api/experiments/{id}/runs", "List one algorithm's runs at one point, or the runs that failed", s.listExperimentRuns)
	route.Action(s.router, "POST /api/experiments/{id}/cancel", "Stop an experiment, keeping its results", s.cancelExperiment)
	route.Action(s.router, "POST /api/experiments/{id}/resume", "Go on with an experiment, perhaps to more repetitions", s.resumeExperiment)
	route.Download(s.router, "GET /api/experiments/{id}/download", "Download an experiment's runs, report or bundle", s.downloadExperiment)
	route.Download(s.router, "GET /api/experiments/{id}/table", "Download a table of the analysis", s.downloadExperimentTable)
}

func (s *Server) experimentPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	e, err := s.Jobs.Open(r.Context(), v, chi.URLParam(r, "id"))
	if err != nil {
		return nil, err
	}
	return web.ExperimentPage(e.Item, e.Plan.Plan, e.Imported), nil
}

// ExperimentAnswer describes an experiment.
type ExperimentAnswer struct {
	store.Item
	Design   Design         `json:"design"`
	Progress store.Progress `json:"progress"`
	Text     string         `json:"text" doc:"The experiment file."`
}

func (s *Server) getExperiment(ctx context.Context, v store.Viewer, in *ItemRef) (*ExperimentAnswer, error) {
	e, err := s.Jobs.Open(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	return &ExperimentAnswer{*e.Item, designOf(e.Plan.Plan), *e.Progress, string(e.Inputs.Text)}, nil
}

func (s *Server) cancelExperiment(ctx context.Context, v store.Viewer, in *ItemRef) error {
	if _, err := s.Store.Own(ctx, v, store.Experiment, in.ID); err != nil {
		return err
	}
	return s.Store.Halt(ctx, in.ID, store.Cancelled, "")
}

// Resumption says how far to go on.
type Resumption struct {
	Repetitions int `json:"repetitions,omitempty" doc:"The new total; the present one if left out. Finished runs are kept."`
}

type resumeRequest struct {
	ItemRef
	Body *Resumption
}

func (s *Server) resumeExperiment(ctx context.Context, v store.Viewer, in *resumeRequest) error {
	e, err := s.Jobs.Open(ctx, v, in.ID)
	if err != nil {
		return err
	}
	plan := e.Plan.Plan
	if in.Body != nil && in.Body.Repetitions != 0 {
		if in.Body.Repetitions < plan.Repetitions {
			return fault.At(fault.Place{Key: "repetitions"}, "it has %d already, and they are kept: give the new total", plan.Repetitions)
		}
		if plan, err = plan.WithRepetitions(in.Body.Repetitions); err != nil {
			return route.At("repetitions", err)
		}
	}
	if err := s.Store.Resume(ctx, v, in.ID, plan); err != nil {
		return err
	}
	if plan.Runs() > e.Progress.Finished { // Its verdict is open again.
		err = s.Store.SetSummary(ctx, in.ID, web.DesignText(plan))
	}
	s.Jobs.Wake(ctx, in.ID)
	return err
}
