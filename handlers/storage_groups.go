package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"schedlab/algorithms"
	"schedlab/broker"
	"schedlab/charts"
	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

// clusterer is the stock algorithm whose groups are kept with a storage table.
const clusterer = "hcm-sndm"

func (s *Server) storageGroupRoutes() {
	path := web.KindPath(store.StorageTable) + "/{id}/groups"
	s.router.Page(path, s.groupsPage)
	route.Endpoint(s.router, "GET /api"+path, "Get the groups of a storage table's nodes", s.getGroups)
	route.Endpoint(s.router, "PUT /api"+path, "Cluster a storage table's nodes, and save the groups with it", s.saveGroups)
}

func (s *Server) groupsPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	table, err := s.Store.Get(r.Context(), v, store.StorageTable, chi.URLParam(r, "id"))
	if err != nil {
		return nil, err
	}
	stock, err := algorithms.Find(clusterer)
	if err != nil {
		return nil, err
	}
	return web.StorageGroups(table, clusterer, broker.Declared(stock.New)), nil
}

// GroupsAnswer is a table's groups, and their picture.
type GroupsAnswer struct {
	*store.Grouping
	Gallery
}

// getGroups answers with the saved groups. If the table has changed since, it
// clusters the nodes again, by the saved parameters.
func (s *Server) getGroups(ctx context.Context, v store.Viewer, in *ItemRef) (*GroupsAnswer, error) {
	table, testbed, err := load[scenario.Testbed](ctx, s, v, store.StorageTable, in.ID, 0)
	if err != nil {
		return nil, err
	}
	g, err := s.Store.LoadGrouping(ctx, table)
	if err == nil && g.Version != table.Version {
		g, err = s.cluster(ctx, v, table, testbed, g.Params)
	}
	if err != nil {
		return nil, err
	}
	return groupsAnswer(testbed, g), nil
}

type groupsRequest struct {
	ItemRef
	Body struct {
		Params map[string]string `json:"params,omitempty" doc:"Of hcm-sndm."`
	}
}

func (s *Server) saveGroups(ctx context.Context, v store.Viewer, in *groupsRequest) (*GroupsAnswer, error) {
	table, err := s.Store.Own(ctx, v, store.StorageTable, in.ID)
	if err != nil {
		return nil, err
	}
	testbed, err := store.Load[scenario.Testbed](ctx, s.Store, table.Content)
	if err != nil {
		return nil, err
	}
	g, err := s.cluster(ctx, v, table, testbed, in.Body.Params)
	if err != nil {
		return nil, err
	}
	return groupsAnswer(testbed, g), s.Store.SaveGrouping(ctx, table, g)
}

func groupsAnswer(testbed *scenario.Testbed, g *store.Grouping) *GroupsAnswer {
	return &GroupsAnswer{g, Gallery{charts.OfStorage(testbed.Resources, nil, g.Groups)}}
}

// cluster has the algorithm store one byte, for the groups that it records on the way.
func (s *Server) cluster(ctx context.Context, v store.Viewer, table *store.Item, testbed *scenario.Testbed, params map[string]string) (*store.Grouping, error) {
	probe := &scenario.Scenario{
		Testbed:     *testbed,
		Application: scenario.Application{Tasks: scenario.TasksOf(scenario.Task{Store: 1})},
		Algorithm:   scenario.Algorithm{Name: clusterer, Params: params},
	}
	run, err := s.runs.Try(ctx, v, probe)
	if err != nil {
		return nil, err
	}
	if run.Result == nil {
		return nil, &fault.Error{Kind: fault.Algorithm, Problems: run.Record.Failure}
	}
	records := &run.Result.Records
	return &store.Grouping{Version: table.Version, Params: params, Groups: records.Groups(), Warnings: records.Warnings()}, nil
}

// useSavedGroups gives a form for hcm-sndm on a storage table the parameters of that table's groups.
func (s *Server) useSavedGroups(ctx context.Context, v store.Viewer, form *web.RunForm) error {
	record := &form.Record
	if form.Like != "" || record.Storage.Item == "" || record.Algorithm.Item != clusterer {
		return nil
	}
	table, err := s.Store.Get(ctx, v, store.StorageTable, record.Storage.Item)
	if err != nil {
		return err
	}
	g, err := s.Store.LoadGrouping(ctx, table)
	if err == nil {
		record.Settings.Algorithm.Params = g.Params
	}
	return err
}
