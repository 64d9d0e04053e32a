package handlers

import (
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"schedlab/algorithms"
	"schedlab/broker"
	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/plugins"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/units"
	"schedlab/web"
	"schedlab/web/completion"
)

func (s *Server) algorithmRoutes() {
	s.router.Page("/algorithms/new", s.newAlgorithmPage)
	s.router.Page("/algorithms/{id}", s.algorithmPage)
	route.Endpoint(s.router, "POST /api/algorithms", "Store a new algorithm, whether or not it compiles", s.createAlgorithm)
	route.Endpoint(s.router, "PUT /api/algorithms/{id}", "Save an algorithm's next version", s.saveAlgorithm)
	route.Endpoint(s.router, "GET /api/algorithms/{ref}/params", "List the parameters that an algorithm declares", s.algorithmParams)
	route.Endpoint(s.router, "GET /api/stock", "List the stock algorithms, with their sources", listStock)

	route.Endpoint(s.router, "POST /api/source/check", "Find a source's compile errors, without running any of it", s.checkSource)
	route.Endpoint(s.router, "POST /api/source/params", "List the parameters that a source declares", s.sourceParams)
	route.Endpoint(s.router, "POST /api/source/format", "Format a source as gofmt does", s.formatSource)
	route.Endpoint(s.router, "GET /api/source/symbols", "List what a source can name", func(context.Context, store.Viewer, *struct{}) (*completion.Index, error) {
		index, err := completion.Build()
		return &index, err
	})
}

// blankAlgorithm is what a new algorithm starts as.
const blankAlgorithm = `// Package mine deals tasks to the resources in turn.
package mine

import "schedlab/broker"

type mine struct{ next int }

// New is called before each run.
func New(p *broker.Params) broker.Broker {
	first := p.Int("first", 0, "resource that gets the first task")
	return &mine{next: first}
}

// Schedule is called whenever there is news.
func (b *mine) Schedule(g *broker.Grid) {
	for _, t := range g.Waiting {
		g.Assign(t, g.Resources[b.next%len(g.Resources)])
		b.next++
	}
}
`

func (s *Server) newAlgorithmPage(r *http.Request, v store.Viewer) (_ templ.Component, err error) {
	page := web.AlgorithmPage{Name: "my-algorithm", Source: blankAlgorithm}
	if name := r.FormValue("fork"); name != "" {
		stock, err := algorithms.Find(name)
		if err != nil {
			return nil, err
		}
		page.Name, page.Source = "my-"+stock.Name, stock.Source
	}
	page.Choices, err = s.choices(r.Context(), v)
	return web.AlgorithmEditor(page), err
}

func (s *Server) algorithmPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	item, stored, err := load[scenario.Algorithm](r.Context(), s, v, store.Algorithm, chi.URLParam(r, "id"), 0)
	if err != nil {
		return nil, err
	}
	choices, err := s.choices(r.Context(), v)
	return web.AlgorithmEditor(web.AlgorithmPage{Item: item, Name: item.Name, Source: stored.Source, Choices: choices}), err
}

// Source is the text of an algorithm.
type Source struct {
	Source string `json:"source" doc:"One Go file with a function New."`
}

func (s Source) algorithm() (scenario.Algorithm, error) {
	if strings.TrimSpace(s.Source) == "" {
		return scenario.Algorithm{}, fault.New(fault.Input, "the source is empty")
	}
	return scenario.Algorithm{Name: "algorithm.go", Source: s.Source}, nil
}

type algorithmBody struct {
	Saving
	Source
}

func (s *Server) createAlgorithm(ctx context.Context, v store.Viewer, in *struct{ Body algorithmBody }) (*store.Item, error) {
	draft, _, err := s.algorithmDraft(ctx, v, in.Body.Name, in.Body.Source)
	if err != nil {
		return nil, err
	}
	return s.Store.Create(ctx, v, draft)
}

func (s *Server) saveAlgorithm(ctx context.Context, v store.Viewer, in *saveRequest[algorithmBody]) (*store.Item, error) {
	if _, err := s.Store.Own(ctx, v, store.Algorithm, in.ID); err != nil {
		return nil, err
	}
	draft, _, err := s.algorithmDraft(ctx, v, in.Body.Name, in.Body.Source)
	if err != nil {
		return nil, err
	}
	return s.Store.Save(ctx, v, in.ID, in.Body.base(), draft)
}

// algorithmDraft readies a source for storing, and returns its compile errors.
// Those do not stop it being stored: half-written work is worth keeping.
func (s *Server) algorithmDraft(ctx context.Context, v store.Viewer, name string, source Source) (store.Draft, []fault.Problem, error) {
	algorithm, err := source.algorithm()
	if err != nil {
		return store.Draft{}, nil, err
	}
	if !utf8.ValidString(algorithm.Source) {
		return store.Draft{}, nil, fault.New(fault.Input, "Go source must be text in UTF-8")
	}
	found, err := s.checkSource(ctx, v, &struct{ Body Source }{source})
	if err != nil {
		return store.Draft{}, nil, err
	}
	summary := units.Plural(1+strings.Count(strings.TrimSpace(algorithm.Source), "\n"), "line")
	if len(found.Errors) > 0 {
		summary += ", " + units.Plural(len(found.Errors), "compile error")
	}
	content, err := store.Encode(&algorithm)
	return store.Draft{Kind: store.Algorithm, Name: name, Summary: summary, Content: content}, found.Errors, err
}

type diagnosis struct {
	Errors        []fault.Problem `json:"errors" doc:"With these it runs in no mode."`
	NeedsCompiler []fault.Problem `json:"needs_compiler" doc:"With these it cannot be interpreted."`
	HasCompiler   bool            `json:"has_compiler" doc:"Whether this server has a Go toolchain."`
}

func (s *Server) checkSource(ctx context.Context, v store.Viewer, in *struct{ Body Source }) (*diagnosis, error) {
	leave, err := s.checks.Wait(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	defer leave()
	found, err := plugins.Diagnose(ctx, scenario.Algorithm{Name: "algorithm.go", Source: in.Body.Source})
	return &diagnosis{found.Errors, found.NeedsCompiler, plugins.Toolchain()}, err
}

func (s *Server) formatSource(ctx context.Context, v store.Viewer, in *struct{ Body Source }) (*Source, error) {
	leave, err := s.checks.Wait(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	defer leave()
	formatted, err := plugins.Format(in.Body.Source)
	return &Source{formatted}, err
}

func (s *Server) sourceParams(ctx context.Context, v store.Viewer, in *struct{ Body Source }) (*[]broker.Param, error) {
	algorithm, err := in.Body.algorithm()
	if err != nil {
		return nil, err
	}
	return s.declaredBy(ctx, v, algorithm)
}

type paramsRequest struct {
	Ref string `path:"ref" doc:"A stock algorithm's name, an item's id, or ID@VERSION."`
}

func (s *Server) algorithmParams(ctx context.Context, v store.Viewer, in *paramsRequest) (*[]broker.Param, error) {
	picked, err := s.runs.Algorithm(ctx, v, in.Ref)
	if err != nil {
		return nil, err
	}
	return s.declaredBy(ctx, v, picked)
}

func (s *Server) declaredBy(ctx context.Context, v store.Viewer, algorithm scenario.Algorithm) (*[]broker.Param, error) {
	leave, err := s.runs.Turn(ctx, v, 0)
	if err != nil {
		return nil, err
	}
	defer leave()
	params, err := s.Runner.Check(ctx, algorithm)
	return new(append([]broker.Param{}, params...)), err
}

type stockAlgorithm struct {
	Name    string `json:"name"`
	Family  string `json:"family"`
	Summary string `json:"summary"`
	Source  string `json:"source"`
}

func listStock(context.Context, store.Viewer, *struct{}) (*[]stockAlgorithm, error) {
	var all []stockAlgorithm
	for _, stock := range algorithms.All() {
		all = append(all, stockAlgorithm{stock.Name, stock.Family, stock.Summary, stock.Source})
	}
	return &all, nil
}
