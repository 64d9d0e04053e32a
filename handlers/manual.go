package handlers

import (
	"io/fs"
	"net/http"
	"path"

	"github.com/go-chi/chi/v5"

	"schedlab/docs"
	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/manual"
	"schedlab/web"
)

// manualRoutes are open to anyone: they show nothing of the lab.
func (s *Server) manualRoutes() {
	s.router.Get("/manual", serveManual)
	s.router.Get("/manual/*", serveManual)
}

func serveManual(w http.ResponseWriter, r *http.Request) {
	chapters, err := manual.Chapters()
	name := chi.URLParam(r, "*")
	switch page := manual.Find(chapters, name); {
	case err != nil:
		route.WriteError(w, r, err)
	case name == "":
		route.Render(w, r, http.StatusOK, web.ManualIndex(chapters))
	case page != nil:
		route.Render(w, r, http.StatusOK, web.ManualPage(chapters, page))
	case isPicture(name):
		http.ServeFileFS(w, r, docs.Files, name)
	default:
		route.WriteError(w, r, fault.New(fault.NotFound, "the manual has no such page"))
	}
}

func isPicture(name string) bool {
	_, err := fs.Stat(docs.Files, name)
	return err == nil && (path.Ext(name) == ".png" || path.Ext(name) == ".svg")
}
