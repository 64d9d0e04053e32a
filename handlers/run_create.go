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
	"schedlab/runs"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

// RunRequest says what to simulate.
type RunRequest struct {
	Testbed     string            `json:"testbed,omitempty" doc:"An item's id. It may be left out if there is a storage table."`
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
	Replaces    string            `json:"replaces,omitempty" doc:"The id of a run of yours that moves to the bin once this one is stored."`
}

func (s *Server) createRun(ctx context.Context, v store.Viewer, in *struct{ Body RunRequest }) (_ *RunAnswer, err error) {
	d := &runs.Draft{Record: store.RunRecord{Settings: scenario.Scenario{Seed: 1}}}
	if in.Body.Like != "" {
		if d, err = s.runs.DraftLike(ctx, v, in.Body.Like); err != nil {
			return nil, at("like", err)
		}
	}
	if err := s.pickInputs(ctx, v, &d.Record, &in.Body); err != nil {
		return nil, err
	}
	if err := s.pickAlgorithm(ctx, v, d, &in.Body); err != nil {
		return nil, at("algorithm", err)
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

// dropReplaced bins a run, if it is the viewer's and nobody else can see it.
func (s *Server) dropReplaced(ctx context.Context, v store.Viewer, id string) error {
	old, err := s.Store.Get(ctx, v, store.Run, id)
	if fault.KindOf(err) == fault.NotFound {
		return nil
	}
	if err == nil && old.Mine && !old.Shared && old.Link == "" {
		_, err = s.Store.Alter(ctx, v, id, store.Change{Binned: new(true)})
	}
	return err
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
	root := tree.ObjectOf()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, key) {
			return fault.At(fault.Place{Key: "settings"}, "%s", fault.Unknown("key", key, known))
		}
		var err error
		if root, err = root.Set(key, tree.Text(values[key])); err != nil {
			return err
		}
	}
	var set scenario.Scenario
	err := formats.Decode(root, "", &set, nil)
	set.Algorithm, set.Brokers, set.Seed = s.Algorithm, s.Brokers, s.Seed
	*s = set
	return err
}

func (s *Server) pickInputs(ctx context.Context, v store.Viewer, r *store.RunRecord, in *RunRequest) error {
	for _, part := range []struct {
		key, id string
		kind    store.Kind
		input   *store.Input
	}{
		{"testbed", in.Testbed, store.Testbed, &r.Testbed},
		{"storage", in.Storage, store.StorageTable, &r.Storage},
		{"application", in.Application, store.Application, &r.Application},
	} {
		if part.id == "" {
			continue
		}
		item, err := s.Store.Get(ctx, v, part.kind, part.id)
		if err != nil {
			return at(part.key, err)
		}
		*part.input = store.InputOf(item)
	}
	switch {
	case r.Testbed.Content == "" && r.Storage.Content == "":
		return fault.At(fault.Place{Key: "testbed"}, "choose a testbed")
	case r.Application.Content == "":
		return fault.At(fault.Place{Key: "application"}, "choose an application")
	}
	return nil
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
