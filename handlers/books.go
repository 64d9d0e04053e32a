package handlers

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"schedlab/formats"
	"schedlab/handlers/route"
	"schedlab/scenario"
	"schedlab/sheets"
	"schedlab/store"
	"schedlab/units"
	"schedlab/web"
)

// bookKind is a kind of item that is edited as sheets, and holds a T.
type bookKind[T any] struct {
	*Server
	kind      store.Kind
	part      formats.Part
	in        func(*scenario.Scenario) *T
	open      func(*T) *sheets.Book
	summarise func(*T) string
}

func (s *Server) testbeds() bookKind[scenario.Testbed] {
	return bookKind[scenario.Testbed]{s, store.Testbed, formats.Testbed, testbedIn, sheets.OfTestbed, summariseTestbed}
}

func (s *Server) storageTables() bookKind[scenario.Testbed] {
	return bookKind[scenario.Testbed]{s, store.StorageTable, formats.Storage, testbedIn, sheets.OfStorage, summariseStorage}
}

func (s *Server) applications() bookKind[scenario.Application] {
	return bookKind[scenario.Application]{s, store.Application, formats.Application, applicationIn, sheets.OfApplication, summariseApplication}
}

func testbedIn(s *scenario.Scenario) *scenario.Testbed         { return &s.Testbed }
func applicationIn(s *scenario.Scenario) *scenario.Application { return &s.Application }

func summariseTestbed(t *scenario.Testbed) string {
	cores := 0
	for i := range t.Resources {
		cores += t.Resources[i].Cores()
	}
	return units.Plural(len(t.Resources), "resource") + ", " + units.Plural(cores, "core")
}

func summariseStorage(t *scenario.Testbed) string {
	capacity := 0.0
	for i := range t.Resources {
		capacity += t.Resources[i].Capacity.Value
	}
	return units.Plural(len(t.Resources), "node") + ", " + units.Show(capacity, units.Bytes)
}

func summariseApplication(a *scenario.Application) string {
	users := max(1, len(a.Users), len(a.Tasks.User.Values))
	summary := units.Plural(a.Tasks.Len, "task") + ", " + units.Plural(users, "user")
	first, last := math.Inf(1), 0.0
	for i := range a.Tasks.Len {
		first, last = min(first, a.Tasks.Submit.At(i)), max(last, a.Tasks.Submit.At(i))
	}
	if last > first {
		summary += ", over " + units.Show(last-first, units.Time)
	}
	return summary
}

func (s *Server) bookRoutes() {
	s.testbeds().routes()
	s.storageTables().routes()
	s.applications().routes()
}

func (k bookKind[T]) routes() {
	path, noun := web.KindPath(k.kind), k.kind.Noun()
	k.router.Page(path+"/new", k.newPage)
	k.router.Page(path+"/{id}", k.itemPage)
	route.Endpoint(k.router, "POST /api"+path, fmt.Sprintf("Create one %s from rows of text", noun), k.create)
	route.Endpoint(k.router, "PUT /api"+path+"/{id}", "Save edited pages as the "+noun+"'s next version", k.save)
	route.Endpoint(k.router, "GET /api"+path+"/{id}/sheets", "Describe the "+noun+"'s sheets", k.outline)
	route.Endpoint(k.router, "GET /api"+path+"/{id}/sheets/{sheet}/{page}", "Read a page of the "+noun+"'s rows", k.rows)
	route.Endpoint(k.router, "POST /api"+path+"/rows", "Turn a pasted table into rows, without storing it", k.readRows)
	route.Endpoint(k.router, "POST /api"+path+"/search", "Search and sort the rows of one "+noun+", with any edits that are not saved", k.search)
}

func (k bookKind[T]) draft(name string, value *T) (store.Draft, error) {
	content, err := store.Encode(value)
	return store.Draft{Kind: k.kind, Name: name, Summary: k.summarise(value), Content: content}, err
}

func (k bookKind[T]) newPage(*http.Request, store.Viewer) (templ.Component, error) {
	return web.BookEditor(web.BookPage{Kind: k.kind, Outline: k.open(new(T)).Outline()}), nil
}

func (k bookKind[T]) itemPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	item, value, err := load[T](r.Context(), k.Server, v, k.kind, chi.URLParam(r, "id"), 0)
	if err != nil {
		return nil, err
	}
	return web.BookEditor(web.BookPage{Kind: k.kind, Item: item, Outline: k.open(value).Outline()}), nil
}

// VersionRef is the part of a request that names one version of an item.
type VersionRef struct {
	ItemRef
	Version int `query:"version" minimum:"0" doc:"The newest if left out."`
}

func (k bookKind[T]) outline(ctx context.Context, v store.Viewer, in *VersionRef) (*sheets.Outline, error) {
	_, value, err := load[T](ctx, k.Server, v, k.kind, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	return k.open(value).Outline(), nil
}

type rowsRequest struct {
	VersionRef
	Sheet string `path:"sheet"`
	Page  int    `path:"page" doc:"From 0."`
}

func (k bookKind[T]) rows(ctx context.Context, v store.Viewer, in *rowsRequest) (*[]sheets.Row, error) {
	_, value, err := load[T](ctx, k.Server, v, k.kind, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	rows, err := k.open(value).Page(in.Sheet, in.Page)
	return &rows, err
}

// Saving is what every editor sends along with its content.
type Saving struct {
	Name     string `json:"name"`
	From     string `json:"from,omitempty" doc:"For a new item: the id of the one that was edited, if any."`
	Version  int    `json:"version,omitempty" minimum:"0" doc:"The version that was edited."`
	Replaces int    `json:"replaces,omitempty" minimum:"0" doc:"After a conflict: the newer version to save over all the same."`
}

// base is the version that must still be the newest.
func (s Saving) base() int { return max(s.Version, s.Replaces) }

type bookBody struct {
	Saving
	sheets.Edit
}

type saveRequest[B any] struct {
	ItemRef
	Body B
}

func (k bookKind[T]) create(ctx context.Context, v store.Viewer, in *struct{ Body bookBody }) (*store.Item, error) {
	draft, err := k.edited(ctx, v, in.Body.From, &in.Body)
	if err != nil {
		return nil, err
	}
	if in.Body.From != "" {
		from, err := k.Store.Get(ctx, v, k.kind, in.Body.From)
		if err != nil {
			return nil, err
		}
		draft.Preset = from.Preset
	}
	return k.Store.Create(ctx, v, draft)
}

func (k bookKind[T]) save(ctx context.Context, v store.Viewer, in *saveRequest[bookBody]) (*store.Item, error) {
	if _, err := k.Store.Own(ctx, v, k.kind, in.ID); err != nil {
		return nil, err
	}
	draft, err := k.edited(ctx, v, in.ID, &in.Body)
	if err != nil {
		return nil, err
	}
	return k.Store.Save(ctx, v, in.ID, in.Body.base(), draft)
}

// valueOf returns what a version of an item holds or, with no id, an empty value.
func (k bookKind[T]) valueOf(ctx context.Context, v store.Viewer, id string, version int) (*T, error) {
	if id == "" {
		return new(T), nil
	}
	_, value, err := load[T](ctx, k.Server, v, k.kind, id, version)
	return value, err
}

// edited applies an edit to a version of an item or, with no id, to nothing.
func (k bookKind[T]) edited(ctx context.Context, v store.Viewer, id string, body *bookBody) (store.Draft, error) {
	value, err := k.valueOf(ctx, v, id, body.Version)
	if err != nil {
		return store.Draft{}, err
	}
	if err := k.open(value).Apply(body.Edit); err != nil {
		return store.Draft{}, err
	}
	return k.draft(body.Name, value)
}

type searchBody struct {
	Item    string `json:"item,omitempty" doc:"Its id, unless it is new."`
	Version int    `json:"version,omitempty" minimum:"0" doc:"The newest if left out."`
	sheets.Search
}

func (k bookKind[T]) search(ctx context.Context, v store.Viewer, in *struct{ Body searchBody }) (*sheets.Found, error) {
	leave, err := k.readings.Wait(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	defer leave()
	value, err := k.valueOf(ctx, v, in.Body.Item, in.Body.Version)
	if err != nil {
		return nil, err
	}
	return k.open(value).Find(in.Body.Search)
}

type pastedTable struct {
	Text string `json:"text" doc:"A table with its header, in any supported format."`
}

type pastedRows struct {
	Rows     []sheets.Row `json:"rows" doc:"Of the main sheet."`
	Warnings []string     `json:"warnings"`
}

func (k bookKind[T]) readRows(_ context.Context, _ store.Viewer, in *struct{ Body pastedTable }) (*pastedRows, error) {
	doc, err := formats.ReadPart(k.part, "", strings.NewReader(in.Body.Text), nil)
	if err != nil {
		return nil, err
	}
	return &pastedRows{k.open(k.in(&doc.Scenario)).FirstRows(math.MaxInt), doc.Warnings}, nil
}
