package handlers

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"golang.org/x/sync/errgroup"

	"schedlab/explain"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/handlers/route"
	"schedlab/runs"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

func (s *Server) explainRoutes() {
	s.router.Page("/runs/{id}/explain", s.explainPage)
	s.router.Page("/runs/{id}/diff", s.diffPage)
	route.Endpoint(s.router, "GET /api/runs/{id}/explain", "Say what set a run's makespan, what a task's time was spent on, or what a broker knew", s.explainRun)
	route.Endpoint(s.router, "GET /api/runs/{id}/diff", "Say where two runs of one testbed and application part", s.diffRuns)
}

// traceKey names a traced run, and diffKey two runs whose inputs were compared.
type (
	traceKey struct {
		content store.Hash
		id      string
	}
	diffKey [2]traceKey
)

const (
	bytesPerTraceRow = 100 // for each task and event of a traced run
	keptDiffs        = 100 // at a few kilobytes each
)

// tracedRun is a run that a viewer may see, made again with tracing.
type tracedRun struct {
	*runs.Opened
	key   traceKey
	trace *explain.Run
}

func (s *Server) openTracedRun(ctx context.Context, v store.Viewer, id string) (*tracedRun, error) {
	run, err := s.runs.OpenFinished(ctx, v, id)
	if err != nil {
		return nil, err
	}
	key := traceKey{run.Item.Content, id}
	trace, err := s.traces.Get(key, func() (*explain.Run, error) {
		return s.trace(context.WithoutCancel(ctx), v, run) // Others may be waiting for it.
	})
	return &tracedRun{run, key, trace}, err
}

func (s *Server) trace(ctx context.Context, v store.Viewer, run *runs.Opened) (*explain.Run, error) {
	leave, err := s.runs.Turn(ctx, v, run.Scenario.Application.Tasks.Len)
	if err != nil {
		return nil, err
	}
	defer leave()
	trace, err := explain.Trace(ctx, s.Runner, run.Scenario, run.Record.Settings.Algorithm)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(trace.Result.Tasks, run.Result.Tasks) {
		return nil, fault.New(fault.Conflict, "another version of schedlab made this run, and this one gives other times: run it again, and ask about that")
	}
	trace.Name = run.Record.Algorithm.Name
	return trace, nil
}

func (s *Server) explainPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	id := chi.URLParam(r, "id")
	run, err := s.runs.OpenFinished(r.Context(), v, id)
	if err != nil {
		return nil, err
	}
	return web.ExplainPage(viewOf(run, id)), nil
}

type explainRequest struct {
	ItemRef
	explain.Question
}

func (s *Server) explainRun(ctx context.Context, v store.Viewer, in *explainRequest) (*explain.Answer, error) {
	run, err := s.openTracedRun(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	leave, err := s.runs.Turn(ctx, v, run.Scenario.Application.Tasks.Len)
	if err != nil {
		return nil, err
	}
	defer leave()
	return run.trace.Answer(ctx, in.Question)
}

// diffPage compares a run with the one that the query names or, without one, asks for it.
func (s *Server) diffPage(r *http.Request, v store.Viewer) (templ.Component, error) {
	id := chi.URLParam(r, "id")
	a, err := s.runs.OpenFinished(r.Context(), v, id)
	if err != nil {
		return nil, err
	}
	rival := web.Rival{Run: r.FormValue("with")}
	var theirs string // the algorithm of the other run
	if rival.Run != "" {
		b, err := s.runs.OpenFinished(r.Context(), v, runIDOf(rival.Run))
		switch {
		case err == nil && sameInputs(a.Run, b.Run):
			return web.DiffPage(viewOf(a, id), viewOf(b, runIDOf(rival.Run))), nil
		case err == nil:
			rival.Problem = "“" + b.Name + "” has another testbed or application, so its decisions cannot be set against these. " +
				"Run its algorithm on this scenario instead, above."
			theirs = algorithmRef(b.Record)
		case fault.KindOf(err) == fault.Internal:
			return nil, err
		default:
			rival.Problem = err.Error()
		}
	}
	choices, err := s.choices(r.Context(), v)
	if err != nil {
		return nil, err
	}
	rival.Algorithm = choices.RivalOf(algorithmRef(a.Record))
	if choices.Offers(theirs) {
		rival.Algorithm = theirs
	}
	return web.DiffForm(viewOf(a, id), choices, rival), nil
}

// algorithmRef returns the id or the stock name of a run's algorithm.
func algorithmRef(r *store.RunRecord) string {
	return cmp.Or(r.Algorithm.Item, r.Settings.Algorithm.Name)
}

// runIDOf takes a run's id, or the address of its page.
func runIDOf(text string) string {
	if _, path, isAddress := strings.Cut(text, "/runs/"); isAddress {
		text = path
	}
	if end := strings.IndexAny(text, "/?#"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSpace(text)
}

type diffRequest struct {
	ItemRef
	With  string `query:"with" required:"true" doc:"The id of the other run, B."`
	From  int    `query:"from" minimum:"0" doc:"The number of the first decision to list; by default, the first that differs."`
	Steps int    `query:"steps" minimum:"0" maximum:"10000" default:"10" doc:"The most decisions to list."`
}

func (s *Server) diffRuns(ctx context.Context, v store.Viewer, in *diffRequest) (*explain.Diff, error) {
	var b *tracedRun
	var tracing errgroup.Group
	tracing.Go(func() (err error) {
		b, err = s.openTracedRun(ctx, v, in.With)
		return route.At("with", err)
	})
	a, err := s.openTracedRun(ctx, v, in.ID)
	if err := cmp.Or(err, tracing.Wait()); err != nil {
		return nil, err
	}
	pair := explain.Pair{A: a.trace, B: b.trace}
	diff, err := s.diffs.Get(diffKey{a.key, b.key}, func() (*explain.Diff, error) {
		if !sameInputs(a.Run, b.Run) {
			return nil, fault.At(fault.Place{Key: "with"}, "only runs of the same testbed and application can be compared")
		}
		return pair.Diff(), nil
	})
	if err != nil {
		return nil, err
	}
	return pair.WithSteps(diff, in.From, in.Steps), nil
}

// sameInputs reports whether two runs have one testbed and one application.
func sameInputs(a, b *runs.Run) bool {
	if a.Record.Application.Content != "" && slices.Equal(a.Record.Contents(), b.Record.Contents()) {
		return true
	}
	if a.Written.Application.Tasks.Len != b.Written.Application.Tasks.Len {
		return false
	}
	digest := func(run *runs.Run) []byte {
		hash := sha256.New()
		_ = formats.WriteJSON(hash, &scenario.Scenario{Testbed: run.Written.Testbed, Application: run.Written.Application}) // A hash takes any bytes.
		return hash.Sum(nil)
	}
	return bytes.Equal(digest(a), digest(b))
}
