package handlers

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"schedlab/experiment"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/handlers/route"
	"schedlab/scenario"
	"schedlab/sheets"
	"schedlab/store"
	"schedlab/turns"
	"schedlab/web"
)

// maxUploadBody is in bytes.
const maxUploadBody = 2_000_000_000

func (s *Server) fileRoutes() {
	s.router.Page("/import", func(*http.Request, store.Viewer) (templ.Component, error) { return web.Import(), nil })
	route.Upload(s.router, "POST /api/files", "Store each part that a file in any supported format holds", maxUploadBody, s.importFile)
	route.Download(s.router, "GET /api/items/{id}/download", "Download a testbed, a storage table, an application or an algorithm", s.downloadItem)
}

type importRequest struct {
	route.Uploaded
	File    string `query:"file" doc:"The file's name. That of an algorithm ends in .go."`
	Name    string `query:"name" doc:"For what is stored; the file's if left out."`
	Preview bool   `query:"preview" doc:"Only say what was read."`
}

// imported is what was read from a file, or drawn by a generator.
type imported struct {
	Name     string       `json:"name"`
	Format   string       `json:"format,omitempty"`
	Warnings []string     `json:"warnings" doc:"What was skipped or changed."`
	Parts    []part       `json:"parts"`
	Items    []store.Item `json:"items" doc:"What was stored, one for each part."`
	setup    setup
}

// part is one thing to store.
type part struct {
	Kind    store.Kind      `json:"kind"`
	Summary string          `json:"summary"`
	Columns []sheets.Column `json:"columns,omitempty"`
	Rows    []sheets.Row    `json:"rows,omitempty" doc:"The first few."`
	draft   store.Draft
}

func (s *Server) importFile(ctx context.Context, v store.Viewer, in *importRequest) (*imported, error) {
	name := cmp.Or(in.Name, store.Shorten(stem(in.File), store.MaxNameLength), "Upload")
	read := s.readScenario
	if strings.HasSuffix(strings.ToLower(in.File), ".go") {
		read = s.readSource
	}
	found, err := read(ctx, v, in, name)
	if err != nil || in.Preview {
		return found, err
	}
	return found, s.storeParts(ctx, v, found)
}

// stem returns a file's name without its folder and its extensions.
func stem(file string) string {
	name := strings.TrimSuffix(file[strings.LastIndexAny(file, `/\`)+1:], ".gz")
	if extension := path.Ext(name); strings.Trim(extension, ".0123456789") != "" {
		return strings.TrimSuffix(name, extension)
	}
	return name // u_c_hihi.0 is a name of its own
}

func (s *Server) storeParts(ctx context.Context, v store.Viewer, found *imported) (err error) {
	drafts := make([]store.Draft, len(found.Parts))
	for i, p := range found.Parts {
		drafts[i] = p.draft
	}
	if err := found.setup.link(drafts); err != nil {
		return err
	}
	found.Items, err = s.Store.CreateAll(ctx, v, drafts)
	return err
}

func (s *Server) readSource(ctx context.Context, v store.Viewer, in *importRequest, name string) (*imported, error) {
	source, err := io.ReadAll(io.LimitReader(in.Content, formats.MaxSource+1))
	if err != nil {
		return nil, err
	}
	found := &imported{Name: name, Format: "Go"}
	return found, s.addAlgorithm(ctx, v, found, string(source))
}

func (s *Server) addAlgorithm(ctx context.Context, v store.Viewer, found *imported, source string) error {
	draft, problems, err := s.algorithmDraft(ctx, v, found.Name, Source{source})
	for _, problem := range problems {
		problem.File = ""
		found.Warnings = append(found.Warnings, problem.String())
	}
	found.Parts = append(found.Parts, part{Kind: store.Algorithm, Summary: draft.Summary, draft: draft})
	return err
}

func (s *Server) readScenario(ctx context.Context, v store.Viewer, in *importRequest, name string) (*imported, error) {
	single, err := experiment.ReadSingle(in.File, in.Content, nil)
	if err != nil {
		return nil, err
	}
	if err := in.Claim.Raise(ctx, turns.ToHold(single.Generate.Size(&single.Scenario))); err != nil {
		return nil, err
	}
	drawn, err := single.Generated()
	if err != nil {
		return nil, err
	}
	found := &imported{Name: name, Format: single.Format, Warnings: single.Warnings}
	if err := s.addScenario(ctx, v, found, drawn, single.Has(formats.Application)); err != nil {
		return nil, single.Locate(err)
	}
	if len(found.Parts) == 0 {
		return nil, fault.At(fault.Place{File: in.File}, "it holds no testbed, application or algorithm")
	}
	if single.Format == "ETC" || single.Generate != nil && single.Generate.ETC != nil && !single.Has(formats.Testbed) {
		found.setup.Columns = len(drawn.Testbed.Resources)
	}
	if keys := slices.Sorted(maps.Keys(found.setup.Fields)); len(keys) > 0 && found.Parts[0].Kind != store.Application {
		found.Warnings = append(found.Warnings, "not stored, since there is no application to keep them with: "+strings.Join(keys, ", "))
	}
	return found, nil
}

// addScenario adds the parts of a scenario that are not empty, with any application first.
func (s *Server) addScenario(ctx context.Context, v store.Viewer, found *imported, sc *scenario.Scenario, evenEmptyApplication bool) error {
	found.setup.takeSettings(sc)
	if evenEmptyApplication || sc.Application.Tasks.Len > 0 {
		if err := s.applications().addTo(found, sc); err != nil {
			return err
		}
	}
	if len(sc.Testbed.Resources) > 0 {
		kind := s.testbeds()
		if isStorageTable(&sc.Testbed) {
			kind = s.storageTables()
		}
		if err := kind.addTo(found, sc); err != nil {
			return err
		}
	}
	if sc.Algorithm.Source == "" {
		return nil
	}
	return s.addAlgorithm(ctx, v, found, sc.Algorithm.Source)
}

// isStorageTable reports whether a testbed has nothing but storage nodes.
func isStorageTable(t *scenario.Testbed) bool {
	computes := func(r scenario.Resource) bool { return len(r.Machines) > 0 || !r.Capacity.Given || r.Name == "" }
	return t.Network == "" && len(t.Datasets) == 0 && !slices.ContainsFunc(t.Resources, computes)
}

// addTo checks this kind's part of a scenario, and adds it to what was found.
func (k bookKind[T]) addTo(found *imported, sc *scenario.Scenario) error {
	const sampled = 6
	book := k.open(k.in(sc))
	if err := book.Check(); err != nil {
		return err
	}
	draft, err := k.draft(found.Name, k.in(sc))
	found.Parts = append(found.Parts, part{k.kind, draft.Summary, book.Outline().Sheets[0].Columns, book.FirstRows(sampled), draft})
	return err
}
