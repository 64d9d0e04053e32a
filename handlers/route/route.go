// Package route turns plain functions into pages and operations of the JSON API.
// It keeps the door, bounds and decodes requests, and words errors, so that a
// handler need only say what its route does.
package route

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"schedlab/fault"
	"schedlab/store"
	"schedlab/turns"
	"schedlab/web"
)

// Config is what a Router is made from.
type Config struct {
	// PublicURL is where others reach the server; nil if only by its address.
	PublicURL *url.URL
	// Identify is the middleware that finds out who is asking.
	Identify func(http.Handler) http.Handler

	Memory  *turns.Memory
	Uploads *turns.Line
}

// Router holds a server's routes.
type Router struct {
	chi.Router
	Config
	API    huma.API
	bodies *turns.Line // of large JSON requests
}

// New returns a router with no routes but the API's description.
func New(config Config) *Router {
	rt := &Router{Router: chi.NewRouter(), Config: config, bodies: turns.NewLine(1, 2)}
	rt.Use(logRequests, securityHeaders, rt.checkHost, checkOrigin, config.Identify)
	rt.API = newAPI(rt.Router)
	rt.NotFound(func(w http.ResponseWriter, r *http.Request) {
		WriteError(w, r, fault.New(fault.NotFound, "there is nothing at this address"))
	})
	return rt
}

var useOwnErrors = sync.OnceFunc(func() { huma.NewError = requestFailure })

func newAPI(router chi.Router) huma.API {
	useOwnErrors()
	config := huma.DefaultConfig("schedlab", "1")
	config.OpenAPIPath = "/api/openapi"
	config.DocsPath = "" // huma's page would load scripts from another site
	config.SchemasPath = ""
	config.CreateHooks = nil
	config.Formats = map[string]huma.Format{"application/json": boundedJSON(), "json": boundedJSON()}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	return humachi.New(router, config)
}

// schemaName tells apart the types that have one name in different packages.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if t.PkgPath() == "" || strings.HasPrefix(t.PkgPath(), "schedlab/handlers") {
		return name
	}
	return path.Base(t.PkgPath()) + "." + name
}

// admits is the one rule of who gets past the door: whoever is signed in and,
// to read a route about one item, whoever has followed a read-only link. The
// store then decides about the item itself.
func admits(v store.Viewer, method, path string) bool {
	return v.SignedIn() || len(v.Links) > 0 && method == http.MethodGet && strings.Contains(path, "{id}")
}

// Page adds a page.
func (rt *Router) Page(path string, build func(*http.Request, store.Viewer) (templ.Component, error)) {
	rt.Get(path, func(w http.ResponseWriter, r *http.Request) {
		v := web.ViewerOf(r.Context())
		if !admits(v, r.Method, path) {
			http.Redirect(w, r, "/sign-in?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
			return
		}
		page, err := build(r, v)
		if err != nil {
			WriteError(w, r, err)
			return
		}
		Render(w, r, http.StatusOK, page)
	})
}

// Render answers with a page.
func Render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	templ.Handler(page, templ.WithStatus(status)).ServeHTTP(w, r)
}

// Handler answers a viewer's request. The fields of In are tagged as huma wants.
type Handler[In, Out any] = func(context.Context, store.Viewer, *In) (*Out, error)

// reply is an answer whose body is JSON.
type reply[T any] struct{ Body *T }

// Endpoint adds an operation to the JSON API. The route is a method and a path,
// such as "GET /api/items/{id}".
func Endpoint[In, Out any](rt *Router, route, summary string, handle Handler[In, Out]) {
	Register(rt, rt.Operation(route, summary), replying(handle))
}

// OpenEndpoint is Endpoint for a small request that anyone may make, any number at once.
func OpenEndpoint[In, Out any](rt *Router, route, summary string, handle Handler[In, Out]) {
	op := openOperation(route, summary)
	op.MaxBodyBytes = maxOpenBody
	Register(rt, op, replying(handle))
}

func replying[In, Out any](handle Handler[In, Out]) Handler[In, reply[Out]] {
	return func(ctx context.Context, v store.Viewer, in *In) (*reply[Out], error) {
		out, err := handle(ctx, v, in)
		return &reply[Out]{out}, err
	}
}

// Action adds an operation that has nothing to answer but that it is done.
func Action[In any](rt *Router, route, summary string, handle func(context.Context, store.Viewer, *In) error) {
	Register(rt, rt.Operation(route, summary), func(ctx context.Context, v store.Viewer, in *In) (*struct{}, error) {
		return nil, handle(ctx, v, in)
	})
}

// Operation describes a route that is behind the door, and whose body is JSON if it has one.
func (rt *Router) Operation(route, summary string) huma.Operation {
	op := guardedOperation(route, summary)
	op.MaxBodyBytes, op.BodyReadTimeout = maxJSONBody, bodyTimeout
	op.Middlewares = append(op.Middlewares, rt.queueLargeBodies)
	return op
}

// guardedOperation describes a route that is behind the door.
func guardedOperation(route, summary string) huma.Operation {
	op := openOperation(route, summary)
	op.Middlewares = huma.Middlewares{func(c huma.Context, next func(huma.Context)) {
		if !admits(web.ViewerOf(c.Context()), op.Method, op.Path) {
			r, w := humachi.Unwrap(c)
			WriteError(w, r, NewFailure(http.StatusUnauthorized, "sign in, or send an API token as \"Authorization: Bearer TOKEN\""))
			return
		}
		next(c)
	}}
	return op
}

// openOperation describes a route that anyone may call.
func openOperation(route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	subject := strings.TrimPrefix(path, "/api")
	return huma.Operation{
		OperationID: huma.GenerateOperationID(method, subject, struct{}{}),
		Method:      method, Path: path, Summary: summary,
		Tags: []string{strings.Split(subject, "/")[1]},
	}
}

// Register adds an operation whose answer is shaped as huma wants.
func Register[In, Out any](rt *Router, op huma.Operation, handle Handler[In, Out]) {
	huma.Register(rt.API, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, web.ViewerOf(ctx), in)
		if err != nil {
			return nil, FailureOf(ctx, err)
		}
		return out, nil
	})
}

// Exchange is the part of a request through which a handler reaches its cookies.
type Exchange struct {
	Request *http.Request
	Answer  http.ResponseWriter
}

// Resolve takes the request and its answer. Huma calls it.
func (e *Exchange) Resolve(c huma.Context) []error {
	e.Request, e.Answer = humachi.Unwrap(c)
	return nil
}

// Redirect adds a route that anyone may follow, and that sends them on.
func (rt *Router) Redirect(path string, handle func(http.ResponseWriter, *http.Request) (string, error)) {
	rt.Get(path, func(w http.ResponseWriter, r *http.Request) {
		next, err := handle(w, r)
		if err != nil {
			WriteError(w, r, err)
			return
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	})
}
