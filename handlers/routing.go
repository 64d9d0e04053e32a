package handlers

import (
	"context"
	"io"
	"log/slog"
	"mime"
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

	"schedlab/store"
	"schedlab/web"
)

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
	if t.PkgPath() == "" || t.PkgPath() == reflect.TypeFor[Server]().PkgPath() {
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

// page adds a page.
func (s *Server) page(path string, build func(*http.Request, store.Viewer) (templ.Component, error)) {
	s.router.Get(path, func(w http.ResponseWriter, r *http.Request) {
		v := web.ViewerOf(r.Context())
		if !admits(v, r.Method, path) {
			http.Redirect(w, r, "/sign-in?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
			return
		}
		page, err := build(r, v)
		if err != nil {
			writeError(w, r, err)
			return
		}
		render(w, r, http.StatusOK, page)
	})
}

func render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	templ.Handler(page, templ.WithStatus(status)).ServeHTTP(w, r)
}

// reply is an answer whose body is JSON.
type reply[T any] struct{ Body *T }

// endpoint adds an operation to the JSON API. The route is a method and a path,
// such as "GET /api/items/{id}". The fields of In are tagged as huma wants.
func endpoint[In, Out any](s *Server, route, summary string, handle func(context.Context, store.Viewer, *In) (*Out, error)) {
	register(s, s.operation(route, summary), replying(handle))
}

func replying[In, Out any](handle func(context.Context, store.Viewer, *In) (*Out, error)) func(context.Context, store.Viewer, *In) (*reply[Out], error) {
	return func(ctx context.Context, v store.Viewer, in *In) (*reply[Out], error) {
		out, err := handle(ctx, v, in)
		return &reply[Out]{out}, err
	}
}

// action adds an operation that has nothing to answer but that it is done.
func action[In any](s *Server, route, summary string, handle func(context.Context, store.Viewer, *In) error) {
	register(s, s.operation(route, summary), func(ctx context.Context, v store.Viewer, in *In) (*struct{}, error) {
		return nil, handle(ctx, v, in)
	})
}

// file is an answer that a browser saves.
type file struct {
	name      string
	mediaType string
	write     func(io.Writer) error
}

// download adds an operation that answers with a file.
func download[In any](s *Server, route, summary string, handle func(context.Context, store.Viewer, *In) (*file, error)) {
	register(s, s.operation(route, summary), func(ctx context.Context, v store.Viewer, in *In) (*huma.StreamResponse, error) {
		f, err := handle(ctx, v, in)
		if err != nil {
			return nil, err
		}
		return &huma.StreamResponse{Body: f.send}, nil
	})
}

func (f *file) send(c huma.Context) {
	name := strings.NewReplacer("/", "-", `\`, "-").Replace(f.name)
	c.SetHeader("Content-Type", f.mediaType)
	c.SetHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	if err := f.write(c.BodyWriter()); err != nil {
		slog.WarnContext(c.Context(), "download cut short", "error", err)
		panic(http.ErrAbortHandler) // so that the client does not take half a file for the whole
	}
}

// operation describes a route that is behind the door, and whose body is JSON if it has one.
func (s *Server) operation(route, summary string) huma.Operation {
	op := guardedOperation(route, summary)
	op.MaxBodyBytes, op.BodyReadTimeout = maxJSONBody, bodyTimeout
	op.Middlewares = append(op.Middlewares, s.queueLargeBodies)
	return op
}

// guardedOperation describes a route that is behind the door.
func guardedOperation(route, summary string) huma.Operation {
	op := openOperation(route, summary)
	op.Middlewares = huma.Middlewares{func(c huma.Context, next func(huma.Context)) {
		if !admits(web.ViewerOf(c.Context()), op.Method, op.Path) {
			r, w := humachi.Unwrap(c)
			writeError(w, r, newFailure(http.StatusUnauthorized, "sign in, or send an API token as \"Authorization: Bearer TOKEN\""))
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

func register[In, Out any](s *Server, op huma.Operation, handle func(context.Context, store.Viewer, *In) (*Out, error)) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, web.ViewerOf(ctx), in)
		if err != nil {
			return nil, failureOf(ctx, err)
		}
		return out, nil
	})
}

// Exchange is the part of a request through which a handler reaches its cookies.
type Exchange struct {
	r *http.Request
	w http.ResponseWriter
}

// Resolve takes the request and its answer. Huma calls it.
func (e *Exchange) Resolve(c huma.Context) []error {
	e.r, e.w = humachi.Unwrap(c)
	return nil
}

// redirect adds a route that anyone may follow, and that sends them on.
func (s *Server) redirect(path string, handle func(http.ResponseWriter, *http.Request) (string, error)) {
	s.router.Get(path, func(w http.ResponseWriter, r *http.Request) {
		next, err := handle(w, r)
		if err != nil {
			writeError(w, r, err)
			return
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	})
}

// ItemRef is the part of a request that names an item in its path.
type ItemRef struct {
	ID string `path:"id"`
}
