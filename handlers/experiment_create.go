package handlers

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"schedlab/experiment"
	"schedlab/experiment/bundle"
	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

func (s *Server) evaluatePage(r *http.Request, v store.Viewer) (templ.Component, error) {
	choices, err := s.choices(r.Context(), v)
	if err != nil {
		return nil, err
	}
	query := r.URL.Query()
	form := &web.ExperimentForm{
		Choices: choices, Like: query.Get("like"),
		Testbed: query.Get("testbed"), Applications: query["application"], Algorithms: query["algorithm"],
	}
	if form.Like != "" {
		like, err := s.openExperiment(r.Context(), v, form.Like)
		if err != nil {
			return nil, err
		}
		form.Name, form.Text, form.Files = like.item.Name, string(like.Inputs.Text), slices.Sorted(maps.Keys(like.Inputs.Files))
	}
	return web.Evaluate(form), nil
}

// ExperimentRequest is an experiment file and the files that it names.
type ExperimentRequest struct {
	Name  string            `json:"name,omitempty" doc:"By default the file's title, or its algorithms."`
	Text  string            `json:"text" doc:"The experiment file, in YAML or JSON, as schedlab compare takes it."`
	Items map[string]string `json:"items,omitempty" doc:"By the file name that the text uses, the id of a testbed, application or algorithm; an algorithm's may end in @VERSION."`
	Files map[string]string `json:"files,omitempty" doc:"By the file name that the text uses, its content."`
	Like  string            `json:"like,omitempty" doc:"The id of an experiment whose files the text may name too."`
}

type experimentRequest struct{ Body ExperimentRequest }

// plan gathers a request's files and parses it.
func (s *Server) plan(ctx context.Context, v store.Viewer, in *ExperimentRequest) (*experiment.Plan, error) {
	inputs := experiment.Inputs{Name: "experiment", Text: []byte(in.Text), Files: map[string][]byte{}}
	if in.Like != "" {
		like, err := s.openExperiment(ctx, v, in.Like)
		if err != nil {
			return nil, at("like", err)
		}
		maps.Copy(inputs.Files, like.Inputs.Files)
	}
	for name, text := range in.Files {
		inputs.Files[name] = []byte(text)
	}
	// Only what the text names is read, and kept.
	return experiment.Load(inputs.Name, func(name string) (io.ReadCloser, error) {
		data, known := inputs.Files[name]
		var err error
		switch id, isItem := in.Items[name]; {
		case name == inputs.Name:
			data = inputs.Text
		case isItem:
			data, err = s.itemFile(ctx, v, id)
		case !known:
			err = fault.New(fault.Input, "it is not among this experiment's files")
		}
		return io.NopCloser(bytes.NewReader(data)), err
	})
}

// itemFile writes an item as a file that an experiment can name.
func (s *Server) itemFile(ctx context.Context, v store.Viewer, ref string) ([]byte, error) {
	id, _, _ := strings.Cut(ref, "@")
	item, err := s.Store.Get(ctx, v, "", id)
	if err != nil {
		return nil, err
	}
	switch item.Kind {
	case store.Algorithm:
		algorithm, err := s.algorithm(ctx, v, ref)
		return []byte(algorithm.Source), err
	case store.Testbed, store.StorageTable:
		return asJSON[scenario.Testbed](ctx, s.Store, item.Content)
	case store.Application:
		return asJSON[scenario.Application](ctx, s.Store, item.Content)
	default:
		return nil, fault.New(fault.Input, "%s is a result, not an input", item.Name)
	}
}

func asJSON[T formats.Writable](ctx context.Context, db *store.Store, content store.Hash) ([]byte, error) {
	value, err := store.Load[T](ctx, db, content)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = formats.WriteJSON(&text, value)
	return text.Bytes(), err
}

// Design is the size of an experiment.
type Design struct {
	Algorithms  []string          `json:"algorithms"`
	Axes        []experiment.Axis `json:"axes" doc:"The swept keys. Points are numbered with the last turning fastest."`
	Points      int               `json:"points"`
	Repetitions int               `json:"repetitions"`
	Runs        int               `json:"runs"`
	Warnings    []string          `json:"warnings,omitempty"`
}

func designOf(p *experiment.Plan) Design {
	return Design{p.Algorithms, p.Axes, p.Points(), p.Repetitions, p.Runs(), p.Warnings}
}

func (s *Server) previewExperiment(ctx context.Context, v store.Viewer, in *experimentRequest) (*Design, error) {
	plan, err := s.plan(ctx, v, &in.Body)
	if err != nil {
		return nil, err
	}
	return new(designOf(plan)), nil
}

func (s *Server) createExperiment(ctx context.Context, v store.Viewer, in *experimentRequest) (*store.Item, error) {
	plan, err := s.plan(ctx, v, &in.Body)
	if err != nil {
		return nil, err
	}
	return s.startExperiment(ctx, v, in.Body.Name, plan)
}

func (s *Server) startExperiment(ctx context.Context, v store.Viewer, name string, plan *experiment.Plan) (*store.Item, error) {
	if err := plan.Check(ctx, s.Runner); err != nil {
		return nil, err
	}
	item, err := s.Store.CreateExperiment(ctx, v, experimentDraft(name, plan), plan, nil)
	if err != nil {
		return nil, err
	}
	s.Jobs.Wake(ctx, item.ID)
	return item, nil
}

func experimentDraft(name string, plan *experiment.Plan) store.Draft {
	name = cmp.Or(strings.TrimSpace(name), plan.Title, strings.Join(plan.Algorithms, " vs "))
	return store.Draft{Name: shorten(name, store.MaxNameLength), Summary: web.DesignText(plan)}
}

// importExperiment stores a bundle. Its results are kept up to the first run
// that it lacks; resuming makes the rest.
func (s *Server) importExperiment(ctx context.Context, v store.Viewer, in *struct{ Upload }) (*store.Item, error) {
	leave, err := s.readings.wait(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	defer leave()
	data, err := io.ReadAll(in.body)
	if err != nil {
		return nil, err
	}
	b, err := bundle.Read(data)
	if err != nil {
		return nil, err
	}
	results := b.Results
	if missing := slices.IndexFunc(results.Values(metrics.Work), math.IsNaN); missing >= 0 {
		results.Count = missing
		results.Failures = slices.DeleteFunc(results.Failures, func(f experiment.Failure) bool { return f.Run >= missing })
	}
	return s.Store.CreateExperiment(ctx, v, experimentDraft("", b.Plan), b.Plan, results)
}
