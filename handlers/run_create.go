package handlers

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/handlers/route"
	"schedlab/runs"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

// RunRequest says what to simulate.
type RunRequest struct {
	Testbed     string            `json:"testbed,omitempty" doc:"An item's id. With no storage table either, the one that the application came with."`
	Storage     string            `json:"storage,omitempty" doc:"The id of a storage table, whose nodes join the testbed."`
	Application string            `json:"application,omitempty" doc:"An item's id."`
	Algorithm   string            `json:"algorithm,omitempty" doc:"A stock algorithm's name, or an item's id."`
	Source      string            `json:"source,omitempty" doc:"Go source to run in place of the algorithm's saved one."`
	Params      map[string]string `json:"params,omitempty"`
	Brokers     scenario.Brokers  `json:"brokers,omitempty" enum:"central,per-user,per-resource"`
	Seed        *uint64           `json:"seed,omitempty" doc:"1 if left out."`
	Settings    map[string]string `json:"settings,omitempty" doc:"The scenario's other keys, such as terms.tasks.deadline or preemption.overhead."`
	Like        string            `json:"like,omitempty" doc:"A run's id. What is left out here is taken from that run, as it was then."`
	Name        string            `json:"name,omitempty"`
	Replaces    string            `json:"replaces,omitempty" doc:"The id of a run of yours that is deleted once this one is stored, unless it has been renamed or shared."`
}

func (s *Server) createRun(ctx context.Context, v store.Viewer, in *struct{ Body RunRequest }) (_ *RunAnswer, err error) {
	d := &runs.Draft{Record: store.RunRecord{Settings: scenario.Scenario{Seed: 1}}}
	if in.Body.Like != "" {
		if d, err = s.runs.DraftLike(ctx, v, in.Body.Like); err != nil {
			return nil, route.At("like", err)
		}
	}
	if err := s.pickInputs(ctx, v, d, &in.Body); err != nil {
		return nil, err
	}
	if err := s.pickAlgorithm(ctx, v, d, &in.Body); err != nil {
		return nil, route.At("algorithm", err)
	}
	settings := &d.Record.Settings
	if err := applySettings(settings, in.Body.Settings); err != nil {
		return nil, err
	}
	settings.Brokers = cmp.Or(in.Body.Brokers, settings.Brokers)
	settings.Seed = *cmp.Or(in.Body.Seed, &settings.Seed)
	d.Name = strings.TrimSpace(in.Body.Name)
	run, err := s.runs.Make(ctx, v, d)
	if err != nil {
		return nil, err
	}
	return runAnswer(run.Item, run.Record), s.dropReplaced(ctx, v, in.Body.Replaces)
}

// dropReplaced deletes one of the viewer's runs, unless they have shown that they want to keep it.
func (s *Server) dropReplaced(ctx context.Context, v store.Viewer, id string) error {
	if !store.IsID(id) {
		return nil
	}
	old, err := s.runs.OpenRecord(ctx, v, id)
	if fault.KindOf(err) == fault.NotFound {
		return nil
	}
	if err != nil {
		return err
	}
	if item := old.Item; !item.Mine || item.Shared || item.Link != "" || item.Name != runs.DefaultName(old.Record) {
		return nil
	}
	return s.Store.Delete(ctx, v, id)
}

// applySettings replaces the keys that web.Settings lists, unless values is nil.
func applySettings(s *scenario.Scenario, values map[string]string) error {
	if values == nil {
		return nil
	}
	var known []string
	for _, setting := range web.Settings(s) {
		known = append(known, setting.Key)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, key) {
			return fault.At(fault.Place{Key: "settings"}, "%s", fault.Unknown("key", key, known))
		}
	}
	set, err := scenarioOf(values)
	set.Algorithm, set.Brokers, set.Seed = s.Algorithm, s.Brokers, s.Seed
	*s = set
	return err
}

// scenarioOf returns a scenario that has only some values, given by their dotted keys.
func scenarioOf(values map[string]string) (s scenario.Scenario, err error) {
	root := tree.ObjectOf()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if root, err = root.Set(key, tree.Text(values[key])); err != nil {
			return s, err
		}
	}
	s.Seed = 1
	err = formats.Decode(root, "", &s, nil)
	return s, err
}

func (s *Server) pickInputs(ctx context.Context, v store.Viewer, d *runs.Draft, in *RunRequest) error {
	r, brought := &d.Record, setup{}
	application, err := s.pickInput(ctx, v, store.Application, in.Application, &r.Application)
	if application != nil {
		brought, err = setupOf(application)
	}
	if err != nil {
		return route.At("application", err)
	}
	testbed, storage := in.Testbed, in.Storage
	if testbed == "" && storage == "" && in.Like == "" {
		testbed, storage = brought.Testbed, brought.Storage
	}
	if _, err := s.pickInput(ctx, v, store.Testbed, testbed, &r.Testbed); err != nil {
		return route.At("testbed", err)
	}
	if _, err := s.pickInput(ctx, v, store.StorageTable, storage, &r.Storage); err != nil {
		return route.At("storage", err)
	}
	switch {
	case r.Application.Content == "":
		return fault.At(fault.Place{Key: "application"}, "choose an application")
	case r.Testbed.Content == "" && r.Storage.Content == "":
		return fault.At(fault.Place{Key: "testbed"}, "choose a testbed")
	case brought.Columns > 0 && r.Testbed.Content != "":
		return s.fitToTestbed(ctx, d, application)
	}
	return nil
}

// pickInput makes an item one of a run's inputs, unless id is empty.
func (s *Server) pickInput(ctx context.Context, v store.Viewer, kind store.Kind, id string, input *store.Input) (item *store.Item, err error) {
	if id == "" {
		return nil, nil
	}
	if item, err = s.Store.Get(ctx, v, kind, id); err != nil {
		return nil, err
	}
	*input = store.InputOf(item)
	return item, nil
}

// fitToTestbed gives the columns of a draft's matrix to its testbed's resources.
func (s *Server) fitToTestbed(ctx context.Context, d *runs.Draft, matrix *store.Item) error {
	claim, err := s.runs.ClaimToLoad(ctx, matrix.Content, d.Record.Testbed.Content)
	if err != nil {
		return err
	}
	defer claim.Release()
	testbed, err := s.runs.TestbedOf(ctx, d)
	if err != nil {
		return err
	}
	application, fitted, err := s.loadFitted(ctx, matrix, &testbed)
	if !fitted {
		return err
	}
	return d.HoldApplication(application)
}

func (s *Server) pickAlgorithm(ctx context.Context, v store.Viewer, d *runs.Draft, in *RunRequest) error {
	if in.Algorithm != "" {
		if err := s.runs.Pick(ctx, v, d, in.Algorithm); err != nil {
			return err
		}
	}
	if in.Source != "" {
		d.Edit(in.Source)
	}
	algorithm := &d.Record.Settings.Algorithm
	if in.Params != nil {
		algorithm.Params = in.Params
	}
	if algorithm.Name == "" {
		return fault.New(fault.Input, "choose an algorithm")
	}
	return nil
}
