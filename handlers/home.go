package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"schedlab/examples"
	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

func (s *Server) homeRoutes() {
	s.router.Page("/", s.homePage)
	route.Endpoint(s.router, "GET /api/examples", "List the papers' examples", func(context.Context, store.Viewer, *struct{}) (*[]examples.Example, error) {
		return new(examples.All()), nil
	})
	route.Endpoint(s.router, "POST /api/examples/copy", "Store an example's application and testbed, and describe the first", s.copyExample)
}

func (s *Server) homePage(r *http.Request, v store.Viewer) (templ.Component, error) {
	const shown = 5
	recent, err := s.Store.List(r.Context(), v, store.Query{Scope: store.Mine, Limit: shown})
	if err != nil {
		return nil, err
	}
	first, err := examples.Find(firstExample)
	return web.Home(first, examples.All(), recent.Items), err
}

// firstExample is the one that the home page leads with, and of which every new
// account gets a copy.
const firstExample = "wgridsp/figure-10"

type exampleToCopy struct {
	ID string `json:"id"`
}

func (s *Server) copyExample(ctx context.Context, v store.Viewer, in *struct{ Body exampleToCopy }) (*store.Item, error) {
	return s.storeExample(ctx, v, in.Body.ID)
}

func (s *Server) storeExample(ctx context.Context, v store.Viewer, id string) (*store.Item, error) {
	example, err := examples.Find(id)
	if err != nil {
		return nil, err
	}
	if example.Experiment {
		return nil, fault.New(fault.Input, "%s is an experiment, which has no one application to copy", id)
	}
	sc, err := example.Scenario()
	if err != nil {
		return nil, err
	}
	found := &imported{Name: example.Title}
	if err := s.addScenario(ctx, v, found, sc, true); err != nil {
		return nil, err
	}
	if err := s.storeParts(ctx, v, found); err != nil {
		return nil, err
	}
	return &found.Items[0], nil
}

// welcome gives a new account a testbed and an application to try things on.
func (s *Server) welcome(ctx context.Context, user *store.User) error {
	_, err := s.storeExample(ctx, store.Viewer{User: *user}, firstExample)
	return err
}
