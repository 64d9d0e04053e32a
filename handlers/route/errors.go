package route

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"schedlab/fault"
	"schedlab/store"
	"schedlab/web"
)

// Failure is the body of every answer that is an error.
type Failure struct { //nolint:errname // It is named for the API's readers.
	Status   int             `json:"status"`
	Message  string          `json:"message" doc:"All the problems, one to a line."`
	Problems []fault.Problem `json:"problems"`
}

// Error returns the message.
func (f *Failure) Error() string { return f.Message }

// GetStatus tells huma the HTTP status.
func (f *Failure) GetStatus() int { return f.Status }

func statusOf(kind fault.Kind) int {
	switch kind {
	case fault.Input, fault.Algorithm:
		return http.StatusUnprocessableEntity
	case fault.Limit:
		return http.StatusRequestEntityTooLarge
	case fault.NotFound:
		return http.StatusNotFound
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.Conflict:
		return http.StatusConflict
	default:
		return http.StatusInternalServerError
	}
}

// FailureOf words any error for the client. One that is not meant for a person
// is logged and not shown.
func FailureOf(ctx context.Context, err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	if e, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = fault.New(fault.Limit, "the upload is larger than the limit of %d MB", e.Limit/1e6)
	}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return &Failure{statusOf(e.Kind), e.Error(), e.Problems}
	}
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "request failed", "error", err)
	}
	if outage := store.Outage(err); outage != "" {
		return NewFailure(http.StatusServiceUnavailable, outage)
	}
	return NewFailure(http.StatusInternalServerError, unexplained)
}

const unexplained = "the server could not do this; its log says why"

// NewFailure returns an error that has a status of its own.
func NewFailure(status int, message string) *Failure {
	return &Failure{status, message, []fault.Problem{{Message: message}}}
}

// requestFailure gives huma's own complaints about a request the same shape.
func requestFailure(status int, message string, causes ...error) huma.StatusError {
	if status == http.StatusRequestEntityTooLarge && strings.Contains(message, strconv.Itoa(maxJSONBody)) {
		return NewFailure(status, fmt.Sprintf("the request is larger than the limit of %d MB; upload large inputs as files", maxJSONBody/1_000_000))
	}
	var e fault.Error
	const mostProblems = 100
	for _, cause := range causes[:min(len(causes), mostProblems)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			place := fault.Place{Key: strings.TrimPrefix(detail.Location, "body.")}
			e.Problems = append(e.Problems, fault.Problem{Place: place, Message: detail.Message})
		}
	}
	if len(e.Problems) == 0 {
		return NewFailure(status, message)
	}
	return &Failure{status, e.Error(), e.Problems}
}

// WriteError answers with JSON under /api, and with a page elsewhere.
func WriteError(w http.ResponseWriter, r *http.Request, err error) {
	failure := FailureOf(r.Context(), err)
	if !strings.HasPrefix(r.URL.Path, "/api/") {
		Render(w, r, failure.Status, web.ErrorPage(failure.Status, failure.Message))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(failure.Status)
	if err := json.NewEncoder(w).Encode(failure); err != nil {
		slog.DebugContext(r.Context(), "client left", "error", err)
	}
}

// At places the problems of a fault that have no place at a field of the request.
func At(key string, err error) error {
	e, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	placed := &fault.Error{Kind: e.Kind, Problems: slices.Clone(e.Problems)}
	for i := range placed.Problems {
		if p := &placed.Problems[i]; p.Place == (fault.Place{}) {
			p.Key = key
		}
	}
	return placed
}
