package handlers

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/a-h/templ"

	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/generate"
	"schedlab/handlers/route"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/turns"
	"schedlab/web"
)

func (s *Server) generatorRoutes() {
	for _, kind := range []store.Kind{store.Testbed, store.Application} {
		s.router.Page(web.KindPath(kind)+"/generate", func(r *http.Request, v store.Viewer) (templ.Component, error) {
			choices, err := s.choices(r.Context(), v)
			return web.Generator(kind, choices), err
		})
	}
	route.Endpoint(s.router, "POST /api/generate", "Draw an application or a testbed at random, and store it", s.generateItems)
}

type generateBody struct {
	Name        string          `json:"name"`
	Generate    json.RawMessage `json:"generate" doc:"As the key generate of a scenario."`
	Seed        json.RawMessage `json:"seed,omitempty" doc:"1 if left out."`
	Testbed     string          `json:"testbed,omitempty" doc:"The id of the testbed to which a load or a CCR refers."`
	Application string          `json:"application,omitempty" doc:"The id of the application to start from."`
}

func (s *Server) generateItems(ctx context.Context, v store.Viewer, in *struct{ Body generateBody }) (*imported, error) {
	leave, err := s.readings.Wait(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	defer leave()
	spec, sc := new(generate.Spec), &scenario.Scenario{Seed: 1}
	if err := decodeRaw("generate", in.Body.Generate, spec); err != nil {
		return nil, err
	}
	if err := decodeRaw("seed", in.Body.Seed, &sc.Seed); err != nil {
		return nil, err
	}
	if err := s.testbeds().loadInto(ctx, v, in.Body.Testbed, sc); err != nil {
		return nil, err
	}
	if err := s.applications().loadInto(ctx, v, in.Body.Application, sc); err != nil {
		return nil, err
	}
	claim, err := s.Memory.Claim(ctx, turns.ToHold(spec.Size(sc)))
	if err != nil {
		return nil, err
	}
	defer claim.Release()
	given := formats.Encode(sc.Testbed).AppendJSON(nil)
	if err := spec.Apply(sc); err != nil {
		return nil, err
	}
	if string(formats.Encode(sc.Testbed).AppendJSON(nil)) == string(given) {
		sc.Testbed = scenario.Testbed{} // It is stored already.
	}
	found := &imported{Name: in.Body.Name}
	if found.setup, err = s.generatedSetup(ctx, v, &in.Body); err != nil {
		return nil, err
	}
	if spec.ETC != nil {
		found.setup.Columns = len(sc.Testbed.Resources) // none if it was drawn for a stored testbed
	}
	if err := s.addScenario(ctx, v, found, sc, false); err != nil {
		return nil, err
	}
	if len(found.Parts) == 0 {
		return nil, fault.At(fault.Place{Key: "generate.tasks"}, "say how many tasks to draw")
	}
	return found, s.storeParts(ctx, v, found)
}

// generatedSetup returns what a drawn application goes with: the testbed that it was
// drawn for, or else that of the application that it started from.
func (s *Server) generatedSetup(ctx context.Context, v store.Viewer, in *generateBody) (setup, error) {
	if in.Testbed != "" || in.Application == "" {
		return setup{Testbed: in.Testbed}, nil
	}
	from, err := s.Store.Get(ctx, v, store.Application, in.Application)
	if err != nil {
		return setup{}, err
	}
	return setupOf(from)
}

// decodeRaw reads one key of a request as it would be read in a scenario file,
// with units and all. It leaves the value as it is if the key was left out.
func decodeRaw[T any](key string, raw json.RawMessage, into *T) error {
	if len(raw) == 0 {
		return nil
	}
	root, err := tree.Parse("", `{"`+key+`":`+string(raw)+`}`)
	if err != nil {
		return err
	}
	return formats.Decode(root, key, into, nil)
}

// loadInto puts a stored item in its place in a scenario, unless id is empty.
func (k bookKind[T]) loadInto(ctx context.Context, v store.Viewer, id string, sc *scenario.Scenario) error {
	if id == "" {
		return nil
	}
	_, value, err := load[T](ctx, k.Server, v, k.kind, id, 0)
	if err == nil {
		*k.in(sc) = *value
	}
	return err
}
