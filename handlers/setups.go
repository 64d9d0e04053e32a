package handlers

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

	"schedlab/fault"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

// setup is what an application came with, in a file or an example. It is the
// application's preset: forms start from it (see setup.js).
type setup struct {
	Testbed string `json:"testbed,omitempty"` // an item's id
	Storage string `json:"storage,omitempty"` // an item's id
	// Columns is the width of the matrix of run times that the application was, or 0.
	Columns int `json:"columns,omitempty"`
	// Fields holds the algorithm, the brokers, the seed and web.Settings, where they are not the defaults.
	Fields map[string]string `json:"fields,omitempty"`
	Params map[string]string `json:"params,omitempty"`
}

func setupOf(application *store.Item) (s setup, err error) {
	if application.Preset != nil {
		err = json.Unmarshal(application.Preset, &s)
	}
	return s, err
}

// takeSettings notes the keys of a scenario that no item holds.
func (s *setup) takeSettings(sc *scenario.Scenario) {
	s.Fields, s.Params = map[string]string{}, sc.Algorithm.Params
	note := func(key, value, byDefault string) {
		if value != "" && value != byDefault {
			s.Fields[key] = value
		}
	}
	note("brokers", string(sc.Brokers), string(scenario.Central))
	note("seed", strconv.FormatUint(sc.Seed, 10), "1")
	if sc.Algorithm.Source == "" {
		note("algorithm", sc.Algorithm.Name, "")
	}
	for _, setting := range web.Settings(sc) {
		note(setting.Key, setting.Value, "")
	}
}

// link gives the drafts of one file their ids, and its application the setup that names the others.
func (s setup) link(drafts []store.Draft) (err error) {
	for i := range drafts {
		id := store.NewID()
		drafts[i].ID = id
		switch drafts[i].Kind {
		case store.Testbed:
			s.Testbed, s.Storage = id, ""
		case store.StorageTable:
			s.Testbed, s.Storage = "", id
		case store.Algorithm:
			if s.Fields != nil {
				s.Fields["algorithm"] = id
			}
		default:
		}
	}
	for i := range drafts {
		if drafts[i].Kind == store.Application {
			drafts[i].Preset, err = json.Marshal(s)
		}
	}
	return err
}

// fitMatrix gives the columns of a matrix to the first resources of a testbed, in
// their order, as the command line does. It reports whether that renamed any.
func (s setup) fitMatrix(a *scenario.Application, t *scenario.Testbed) (renamed bool, err error) {
	if len(t.Resources) < s.Columns {
		return false, fault.At(fault.Place{Key: "testbed"},
			"the matrix has a column for each of %d resources, but the testbed has %d", s.Columns, len(t.Resources))
	}
	names := map[string]string{}
	for i, resource := range t.Resources[:s.Columns] {
		if column := "R" + strconv.Itoa(i); cmp.Or(resource.Name, column) != column {
			names[column] = resource.Name
		}
	}
	if len(names) == 0 {
		return false, nil
	}
	for _, row := range a.Tasks.Runtimes {
		for i := range row {
			row[i].Resource = cmp.Or(names[row[i].Resource], row[i].Resource)
		}
	}
	return true, nil
}

// loadFitted returns what an application holds, for a testbed, and whether it had to be fitted to that.
func (s *Server) loadFitted(ctx context.Context, application *store.Item, t *scenario.Testbed) (a *scenario.Application, fitted bool, err error) {
	brought, err := setupOf(application)
	if err != nil {
		return nil, false, err
	}
	if a, err = store.Load[scenario.Application](ctx, s.Store, application.Content); err != nil {
		return nil, false, err
	}
	fitted, err = brought.fitMatrix(a, t)
	return a, fitted, err
}

// loadWithSetup returns an application and what it came with, as far as the viewer can see that.
func (s *Server) loadWithSetup(ctx context.Context, v store.Viewer, application *store.Item) (*scenario.Scenario, error) {
	brought, err := setupOf(application)
	if err != nil {
		return nil, err
	}
	whole, err := s.settingsOf(ctx, v, brought)
	if err != nil {
		return nil, err
	}
	a, err := store.Load[scenario.Application](ctx, s.Store, application.Content)
	if err != nil {
		return nil, err
	}
	whole.Application = *a
	grid, err := s.Store.Get(ctx, v, "", cmp.Or(brought.Testbed, brought.Storage))
	if fault.KindOf(err) == fault.NotFound {
		return whole, nil
	}
	if err != nil {
		return nil, err
	}
	testbed, err := store.Load[scenario.Testbed](ctx, s.Store, grid.Content)
	if err != nil {
		return nil, err
	}
	if _, err := brought.fitMatrix(a, testbed); err == nil { // A testbed that has become too small is left out.
		whole.Testbed = *testbed
	}
	return whole, nil
}

// settingsOf returns a setup's fields and parameters as a scenario.
func (s *Server) settingsOf(ctx context.Context, v store.Viewer, brought setup) (*scenario.Scenario, error) {
	settings, err := scenarioOf(brought.Fields)
	if err != nil || settings.Algorithm.Name == "" {
		return &settings, err
	}
	settings.Algorithm, err = s.runs.Algorithm(ctx, v, settings.Algorithm.Name)
	if fault.KindOf(err) == fault.NotFound {
		return &settings, nil
	}
	settings.Algorithm.Params = brought.Params
	return &settings, err
}
