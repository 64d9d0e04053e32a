package route

import (
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
)

// logRequests logs each request at debug level, and turns a panic into an error.
// It gives the route and not the path, which may hold a link's secret.
func logRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, began := r.Context(), time.Now()
		answer := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		defer func() {
			request := slog.Group("", "method", r.Method, "route", chi.RouteContext(ctx).RoutePattern())
			if cause := recover(); cause != nil {
				if cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so too.
					slog.ErrorContext(ctx, "request panicked", request, "error", cause, "stack", string(debug.Stack()))
				}
				if answer.Status() != 0 {
					panic(http.ErrAbortHandler) // so that the client does not take half an answer for the whole
				}
				WriteError(answer, r, NewFailure(http.StatusInternalServerError, unexplained))
			}
			slog.DebugContext(ctx, "request", request, "status", answer.Status(), "bytes", answer.BytesWritten(), "seconds", time.Since(began).Seconds())
		}()
		next.ServeHTTP(answer, r)
	})
}
