package handlers

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

// ItemRef is the part of a request that names an item in its path.
type ItemRef struct {
	ID string `path:"id"`
}

// itemRoutes adds what is the same for every kind of item.
func (s *Server) itemRoutes() {
	for _, kind := range []store.Kind{store.Testbed, store.StorageTable, store.Application, store.Algorithm, store.Run, store.Experiment} {
		s.router.Page(web.KindPath(kind), func(r *http.Request, v store.Viewer) (templ.Component, error) {
			return s.listPage(r, v, store.Query{Kind: kind, Scope: store.Scope(r.FormValue("scope"))})
		})
	}
	s.router.Page("/bin", func(r *http.Request, v store.Viewer) (templ.Component, error) {
		return s.listPage(r, v, store.Query{Scope: store.Bin})
	})
	s.router.Page("/history/{id}", s.historyPage)

	route.Endpoint(s.router, "GET /api/items", "List items, newest first", s.listItems)
	route.Endpoint(s.router, "GET /api/items/{id}", "Describe an item", s.getItem)
	route.Endpoint(s.router, "PATCH /api/items/{id}", "Rename, share, bin or restore an item", s.alterItem)
	route.Endpoint(s.router, "POST /api/items/{id}/copy", "Copy an item that you can see", s.copyItem)
	route.Endpoint(s.router, "GET /api/items/{id}/versions", "List an item's versions", s.listVersions)
	route.Endpoint(s.router, "POST /api/items/{id}/versions/{number}/restore", "Save an earlier version as the newest", s.restoreVersion)
	route.Action(s.router, "DELETE /api/bin/{id}", "Delete a binned item for good", func(ctx context.Context, v store.Viewer, in *ItemRef) error {
		return s.Store.Purge(ctx, v, in.ID)
	})
	route.Action(s.router, "DELETE /api/bin", "Empty the bin", func(ctx context.Context, v store.Viewer, _ *struct{}) error {
		return s.Store.Purge(ctx, v, "")
	})
}

func (s *Server) listPage(r *http.Request, v store.Viewer, q store.Query) (templ.Component, error) {
	const pageSize = 25
	page, _ := strconv.ParseUint(r.FormValue("page"), 10, 24) // Anything else is the first page.
	q.Search, q.Offset, q.Limit = strings.TrimSpace(r.FormValue("q")), max(int(page)-1, 0)*pageSize, pageSize
	listing, err := s.Store.List(r.Context(), v, q)
	if err != nil {
		return nil, err
	}
	return web.List(q, listing), nil
}

func (s *Server) historyPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	item, err := s.Store.Own(r.Context(), v, "", chi.URLParam(r, "id"))
	if err != nil {
		return nil, err
	}
	versions, err := s.Store.Versions(r.Context(), v, item.ID)
	return web.History(item, versions), err
}

type listRequest struct {
	Kind   store.Kind  `query:"kind" enum:"testbed,storage-table,application,algorithm,run,experiment"`
	Scope  store.Scope `query:"scope" enum:"mine,lab,bin" doc:"Yours and the lab's if left out."`
	Search string      `query:"q" doc:"Part of a name."`
	Offset int         `query:"offset" minimum:"0"`
	Limit  int         `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

func (s *Server) listItems(ctx context.Context, v store.Viewer, in *listRequest) (*store.Listing, error) {
	return s.Store.List(ctx, v, store.Query(*in))
}

func (s *Server) getItem(ctx context.Context, v store.Viewer, in *ItemRef) (*store.Item, error) {
	return s.Store.Get(ctx, v, "", in.ID)
}

type alterRequest struct {
	ItemRef
	Body store.Change
}

func (s *Server) alterItem(ctx context.Context, v store.Viewer, in *alterRequest) (*store.Item, error) {
	return s.Store.Alter(ctx, v, in.ID, in.Body)
}

func (s *Server) copyItem(ctx context.Context, v store.Viewer, in *ItemRef) (*store.Item, error) {
	item, err := s.Store.Get(ctx, v, "", in.ID)
	if err != nil {
		return nil, err
	}
	if !item.Kind.Editable() {
		return nil, fault.New(fault.Input, "a result is not copied: run it again from its page")
	}
	const suffix = " (copy)"
	draft := item.Draft()
	draft.Name = store.Shorten(item.Name, store.MaxNameLength-len(suffix)) + suffix
	return s.Store.Create(ctx, v, draft)
}

func (s *Server) listVersions(ctx context.Context, v store.Viewer, in *ItemRef) (*[]store.Version, error) {
	versions, err := s.Store.Versions(ctx, v, in.ID)
	return &versions, err
}

type restoreRequest struct {
	ItemRef
	Number int `path:"number" minimum:"1"`
}

func (s *Server) restoreVersion(ctx context.Context, v store.Viewer, in *restoreRequest) (*store.Item, error) {
	newest, err := s.Store.Own(ctx, v, "", in.ID)
	if err != nil || newest.Version == in.Number {
		return newest, err
	}
	old, err := s.Store.GetVersion(ctx, v, "", in.ID, in.Number)
	if err != nil {
		return nil, err
	}
	return s.Store.Save(ctx, v, in.ID, newest.Version, old.Draft())
}
