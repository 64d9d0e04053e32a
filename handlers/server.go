// Package handlers serves the platform's pages and its JSON API.
//
// Pages are rendered by package web and only read. Every change goes through
// the JSON API, so a script can do all that a person can. Package route has the
// plumbing, and package accounts the routes about people.
package handlers

import (
	"net/http"
	"net/url"
	"runtime"

	"github.com/go-chi/chi/v5/middleware"

	"schedlab/explain"
	"schedlab/handlers/accounts"
	"schedlab/handlers/route"
	"schedlab/jobs"
	"schedlab/memo"
	"schedlab/plugins"
	"schedlab/runs"
	"schedlab/store"
	"schedlab/turns"
	"schedlab/web"
)

// Config is what a server is made from.
type Config struct {
	Store  *store.Store
	Runner *plugins.Runner
	Jobs   *jobs.Queue
	Memory *turns.Memory
	// PublicURL is where others reach the server; nil if only by its address.
	PublicURL *url.URL
	// OIDC is the provider through which people can sign in, if it has an issuer.
	OIDC accounts.OIDC
}

// Server is the platform's HTTP handler.
type Server struct {
	Config
	Accounts *accounts.Service
	router   *route.Router

	readings *turns.Line // of generators and experiments' files
	checks   *turns.Line // of sources

	runs  *runs.Keeper
	views *memo.Cache[viewKey, *ExperimentView]

	traces   *memo.Cache[traceKey, *explain.Run]
	diffs    *memo.Cache[diffKey, *explain.Diff]
	searches *searches
}

// How many jobs of one kind are under way at once. More wait.
const (
	turnsPerUser = 2
	turnsPerCore = 4
)

// New returns a server with all its routes.
func New(config Config) *Server {
	newLine := func() *turns.Line { return turns.NewLine(turnsPerUser, turnsPerCore*runtime.GOMAXPROCS(0)) }
	s := &Server{
		Config: config, readings: newLine(), checks: newLine(),
		runs:  runs.New(runs.Config{Store: config.Store, Runner: config.Runner, Jobs: config.Jobs, Memory: config.Memory, Line: newLine()}),
		views: memo.New[viewKey](keptViews, func(*ExperimentView) int { return 1 }),

		traces:   memo.New[traceKey](config.Memory.ForCache()/bytesPerTraceRow, (*explain.Run).Size),
		diffs:    memo.New[diffKey](keptDiffs, func(*explain.Diff) int { return 1 }),
		searches: newSearches(),
	}
	s.Accounts = &accounts.Service{Store: s.Store, PublicURL: s.PublicURL, OIDC: s.OIDC, Welcome: s.welcome}
	s.router = route.New(route.Config{PublicURL: s.PublicURL, Identify: s.Accounts.Identify, Memory: s.Memory, Uploads: newLine()})
	s.router.Get("/healthz", s.health)
	s.router.With(middleware.Compress(1)).Get("/static/{version}/*", web.ServeAsset)

	s.Accounts.AddRoutes(s.router)
	s.homeRoutes()
	s.manualRoutes()
	s.runRoutes()
	s.explainRoutes()
	s.challengeRoutes()
	s.storageGroupRoutes()
	s.experimentRoutes()
	s.itemRoutes()
	s.bookRoutes()
	s.algorithmRoutes()
	s.fileRoutes()
	s.generatorRoutes()
	return s
}

// ServeHTTP answers a request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if s.Store.Ping(r.Context()) != nil {
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	http.Error(w, "ok", http.StatusOK)
}
