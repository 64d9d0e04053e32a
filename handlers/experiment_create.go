package handlers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/turns"
	"schedlab/web"
)

func (s *Server) evaluatePage(r *http.Request, v store.Viewer) (templ.Component, error) {
	choices, err := s.choices(r.Context(), v)
	if err != nil {
		return nil, err
	}
	query := r.URL.Query()
	form := &web.ExperimentForm{Choices: choices, Like: query.Get("like"), Testbed: query.Get("testbed"), Applications: query["application"]}
	if form.Like != "" {
		like, err := s.Jobs.Open(r.Context(), v, form.Like)
		if err != nil {
			return nil, err
		}
		form.Name, form.Text, form.Files = like.Item.Name, string(like.Inputs.Text), slices.Sorted(maps.Keys(like.Inputs.Files))
		if like.Item.Mine && query.Get("as") != "text" { // Its fields name its owner's items.
			form.Filled = like.Item.Preset
		}
	}
	return web.Evaluate(form), nil
}

// ExperimentRequest is an experiment file and the files that it names.
type ExperimentRequest struct {
	Name  string            `json:"name,omitempty" doc:"By default the file's title, or its algorithms."`
	Text  string            `json:"text" doc:"The experiment file, in YAML or JSON, as schedlab compare takes it."`
	Items map[string]string `json:"items,omitempty" doc:"By the file name that the text uses, the id of a testbed, application or algorithm; an algorithm's may end in @VERSION. APPLICATION+TESTBED is a scenario of both."`
	Files map[string]string `json:"files,omitempty" doc:"By the file name that the text uses, its content."`
	Like  string            `json:"like,omitempty" doc:"The id of an experiment whose files the text may name too."`
	Form  json.RawMessage   `json:"form,omitempty" doc:"For the Evaluate page: the fields from which the text was written."`

	isPreview bool
}

// maxFormSize bounds the bytes of the fields that are kept with an experiment.
const maxFormSize = 64_000

type experimentRequest struct{ Body ExperimentRequest }

// withPlan parses a request, and uses its plan while there is memory for its largest run.
func (s *Server) withPlan(ctx context.Context, v store.Viewer, in *ExperimentRequest, use func(*experiment.Plan) error) error {
	files := map[string][]byte{}
	if in.Like != "" {
		like, err := s.Jobs.Open(ctx, v, in.Like)
		if err != nil {
			return route.At("like", err)
		}
		maps.Copy(files, like.Inputs.Files)
	}
	for name, text := range in.Files {
		files[name] = []byte(text)
	}
	leave, err := s.readings.Wait(ctx, v.ID)
	if err != nil {
		return err
	}
	defer leave()
	shelf := &experimentFiles{Server: s, viewer: v, request: in, files: files, claim: s.Memory.Nothing()}
	defer shelf.claim.Release()
	plan, err := experiment.Load(experimentFile, func(name string) (io.ReadCloser, error) {
		data, err := shelf.read(ctx, name)
		return io.NopCloser(bytes.NewReader(data)), err
	})
	if err != nil {
		return err
	}
	if err := shelf.claim.Raise(ctx, turns.ToRun(plan.Size())); err != nil {
		return err
	}
	return use(plan)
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

func (s *Server) previewExperiment(ctx context.Context, v store.Viewer, in *experimentRequest) (design *Design, err error) {
	in.Body.isPreview = true
	err = s.withPlan(ctx, v, &in.Body, func(plan *experiment.Plan) error {
		design = new(designOf(plan))
		return nil
	})
	return design, err
}

func (s *Server) createExperiment(ctx context.Context, v store.Viewer, in *experimentRequest) (item *store.Item, err error) {
	err = s.withPlan(ctx, v, &in.Body, func(plan *experiment.Plan) error {
		draft := experimentDraft(in.Body.Name, plan)
		if len(in.Body.Form) <= maxFormSize { // A larger one is opened as text.
			draft.Preset = in.Body.Form
		}
		item, err = s.startExperiment(ctx, v, draft, plan)
		return err
	})
	return item, err
}

func (s *Server) startExperiment(ctx context.Context, v store.Viewer, draft store.Draft, plan *experiment.Plan) (*store.Item, error) {
	if err := plan.Check(ctx, s.Runner); err != nil {
		return nil, err
	}
	return s.Jobs.Submit(ctx, v, draft, plan)
}

func experimentDraft(name string, plan *experiment.Plan) store.Draft {
	name = cmp.Or(strings.TrimSpace(name), plan.Title, strings.Join(plan.Algorithms, " vs "))
	return store.Draft{Name: store.Shorten(name, store.MaxNameLength), Summary: web.DesignText(plan)}
}

// importExperiment stores a bundle. Its results are kept up to the first run
// that it lacks; resuming makes the rest.
func (s *Server) importExperiment(ctx context.Context, v store.Viewer, in *struct{ route.Uploaded }) (*store.Item, error) {
	data, err := io.ReadAll(in.Content)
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
