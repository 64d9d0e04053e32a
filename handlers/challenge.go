package handlers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/a-h/templ"
	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"schedlab/challenge"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/handlers/route"
	"schedlab/runs"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

const (
	searchPatience = time.Minute
	progressEvery  = 150 * time.Millisecond
	linesType      = "application/x-ndjson"
)

func (s *Server) challengeRoutes() {
	s.router.Page("/challenge", s.challengePage)
	op := s.router.Operation("POST /api/challenges", "Search for a small scenario on which A loses to B, or fails; closing the connection cancels it")
	event := s.router.API.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[ChallengeEvent](), true, "")
	op.Responses = map[string]*huma.Response{
		"200": {Description: "One event to a line, as they happen.", Content: map[string]*huma.MediaType{linesType: {Schema: event}}},
	}
	route.Register(s.router, op, s.startChallenge)
}

func (s *Server) challengePage(r *http.Request, v store.Viewer) (templ.Component, error) {
	choices, err := s.choices(r.Context(), v)
	return web.ChallengePage(choices, r.URL.Query()), err
}

// ChallengeRequest says what to search for.
type ChallengeRequest struct {
	A       string            `json:"a" doc:"The algorithm that should lose: a stock name, or an item's id."`
	B       string            `json:"b,omitempty" doc:"Its rival. If it is left out, only failures are sought."`
	ParamsA map[string]string `json:"params_a,omitempty"`
	ParamsB map[string]string `json:"params_b,omitempty"`
	Testbed string            `json:"testbed,omitempty" doc:"An item's id. If it is left out, the resources vary too."`
	Seed    *uint64           `json:"seed,omitempty" doc:"1 if left out."`
	challenge.Bounds
}

// ChallengeEvent is one line of the answer: progress, then the finding, then the runs or an error.
type ChallengeEvent struct {
	Progress *challenge.Progress `json:"progress,omitempty"`
	Finding  *challenge.Finding  `json:"finding,omitempty"`
	Scenario json.RawMessage     `json:"scenario,omitempty" doc:"With the finding, unless nothing was found: what schedlab run takes."`
	Runs     []store.Item        `json:"runs,omitempty" doc:"Stored runs of the scenario: under A and under B, or under the one that fails."`
	Error    *route.Failure      `json:"error,omitempty"`
}

func (s *Server) startChallenge(ctx context.Context, v store.Viewer, in *struct{ Body ChallengeRequest }) (*huma.StreamResponse, error) {
	c, err := s.challengeOf(ctx, v, &in.Body)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(hc huma.Context) {
		r, w := humachi.Unwrap(hc)
		out := &eventStream{w: w}
		switch err := s.search(ctx, v, c, &in.Body, out); {
		case err == nil:
		case out.last.IsZero():
			route.WriteError(w, r, err)
		default:
			out.send(ChallengeEvent{Error: route.FailureOf(ctx, err)})
		}
	}}, nil
}

func (s *Server) challengeOf(ctx context.Context, v store.Viewer, in *ChallengeRequest) (c *challenge.Challenge, err error) {
	c = &challenge.Challenge{Bounds: in.Bounds, Seed: *cmp.Or(in.Seed, new(uint64(1))), Patience: searchPatience}
	if c.A, err = s.runs.Algorithm(ctx, v, in.A); err != nil {
		return nil, route.At("a", err)
	}
	if in.B != "" {
		if c.B, err = s.runs.Algorithm(ctx, v, in.B); err != nil {
			return nil, route.At("b", err)
		}
	}
	c.A.Params, c.B.Params = in.ParamsA, in.ParamsB
	if in.Testbed != "" {
		_, c.Testbed, err = load[scenario.Testbed](ctx, s, v, store.Testbed, in.Testbed, 0)
	}
	return c, route.At("testbed", err)
}

// eventStream writes events as they happen.
type eventStream struct {
	w    http.ResponseWriter
	last time.Time // when it last wrote one
}

// send ignores a client that has left, since that ends the request's context.
func (e *eventStream) send(event ChallengeEvent) {
	e.w.Header().Set("Content-Type", linesType)
	e.w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back
	e.last = time.Now()
	control := http.NewResponseController(e.w)
	_ = control.SetWriteDeadline(e.last.Add(searchPatience)) // A client that does not read must not keep its slot.
	_ = json.NewEncoder(e.w).Encode(event)
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
}

func (s *Server) search(ctx context.Context, v store.Viewer, c *challenge.Challenge, in *ChallengeRequest, out *eventStream) error {
	leave, err := s.searches.enter(ctx, v.ID, func() {
		out.send(ChallengeEvent{Progress: &challenge.Progress{Stage: "waiting for others' searches"}})
	})
	if err != nil {
		return err
	}
	defer leave()
	c.Watch = func(p challenge.Progress) {
		if time.Since(out.last) >= progressEvery {
			out.send(ChallengeEvent{Progress: &p})
		}
	}
	found, err := c.Search(ctx, s.Runner)
	if err != nil {
		return err
	}
	if found.Scenario == nil {
		out.send(ChallengeEvent{Finding: found})
		return nil
	}
	var text bytes.Buffer
	if err := formats.WriteJSON(&text, found.Scenario); err != nil {
		return err
	}
	out.send(ChallengeEvent{Finding: found, Scenario: text.Bytes()}) // before storing it, which a quota may refuse
	runs, err := s.storeFinding(ctx, v, found, in)
	if err == nil {
		out.send(ChallengeEvent{Runs: runs})
	}
	return err
}

// storeFinding stores the runs that show what was found.
func (s *Server) storeFinding(ctx context.Context, v store.Viewer, found *challenge.Finding, in *ChallengeRequest) ([]store.Item, error) {
	requests, name := []RunRequest{{Algorithm: in.A, Params: in.ParamsA}, {Algorithm: in.B, Params: in.ParamsB}}, "a losing case"
	if found.Failure != nil {
		requests, name = requests[found.Culprit:][:1], "a failing case"
	}
	var items []store.Item
	for _, request := range requests {
		d, err := runs.DraftOf(found.Scenario, name)
		if err != nil {
			return nil, err
		}
		if err := s.pickAlgorithm(ctx, v, d, &request); err != nil {
			return nil, err
		}
		run, err := s.runs.Make(ctx, v, d)
		if err != nil {
			return nil, err
		}
		items = append(items, *run.Item)
	}
	return items, nil
}

// searches gives each person one search at a time, and all of them together half the cores.
type searches struct {
	slots chan struct{}
	users sync.Map // the ids of those who have one
}

func newSearches() *searches {
	return &searches{slots: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))}
}

// enter returns when a user's search may start, and calls waiting first if that is not at once.
func (s *searches) enter(ctx context.Context, user int64, waiting func()) (leave func(), err error) {
	if _, busy := s.users.LoadOrStore(user, true); busy {
		return nil, fault.New(fault.Conflict, "you have a search going, and each person has one at a time: cancel it, or wait for it to end")
	}
	if len(s.slots) == cap(s.slots) {
		waiting()
	}
	select {
	case s.slots <- struct{}{}:
		return func() { <-s.slots; s.users.Delete(user) }, nil
	case <-ctx.Done():
		s.users.Delete(user)
		return nil, ctx.Err()
	}
}
