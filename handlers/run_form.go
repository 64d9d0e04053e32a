package handlers

import (
	"cmp"
	"context"
	"net/http"

	"github.com/a-h/templ"

	"schedlab/examples"
	"schedlab/runs"
	"schedlab/store"
	"schedlab/web"
)

func (s *Server) simulatePage(r *http.Request, v store.Viewer) (templ.Component, error) {
	choices, err := s.choices(r.Context(), v)
	if err != nil {
		return nil, err
	}
	form := &web.RunForm{Choices: choices, Like: r.FormValue("like")}
	form.Record.Settings.Seed = 1
	if form.Like != "" {
		like, err := s.runs.OpenRecord(r.Context(), v, form.Like)
		if err != nil {
			return nil, err
		}
		form.TakeAfter(like.Record)
	}
	for key, input := range map[string]*store.Input{
		"testbed": &form.Record.Testbed, "storage": &form.Record.Storage,
		"application": &form.Record.Application, "algorithm": &form.Record.Algorithm,
	} {
		input.Item = cmp.Or(r.FormValue(key), input.Item)
	}
	return web.Simulate(form), s.useSavedGroups(r.Context(), v, form)
}

type exampleRequest struct {
	Body struct {
		ID string `json:"id" example:"wgridsp/figure-10"`
	}
}

// runExample stores an example as the viewer's own run or experiment.
func (s *Server) runExample(ctx context.Context, v store.Viewer, in *exampleRequest) (*store.Item, error) {
	example, err := examples.Find(in.Body.ID)
	if err != nil {
		return nil, err
	}
	if example.Experiment {
		plan, err := example.Plan()
		if err != nil {
			return nil, err
		}
		return s.startExperiment(ctx, v, experimentDraft("", plan), plan)
	}
	whole, err := example.Scenario()
	if err != nil {
		return nil, err
	}
	d, err := runs.DraftOf(whole, example.ID)
	if err != nil {
		return nil, err
	}
	d.Name, d.Record.Description = example.Title, example.Description
	run, err := s.runs.Make(ctx, v, d)
	if err != nil {
		return nil, err
	}
	return run.Item, nil
}
