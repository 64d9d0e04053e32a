package handlers

import (
	"context"

	"schedlab/charts"
	"schedlab/fault"
	"schedlab/scenario"
	"schedlab/store"
)

type peersRequest struct {
	ItemRef
	Request string `query:"request" doc:"The id of the task whose path to draw; one that went far if left out."`
}

func (s *Server) runPeers(ctx context.Context, v store.Viewer, in *peersRequest) (*Gallery, error) {
	run, err := s.runs.OpenFinished(ctx, v, in.ID)
	if err != nil {
		return nil, err
	}
	if run.Scenario.Brokers != scenario.PerResource {
		return nil, fault.New(fault.Conflict, "this run has no peers: its brokers are not per-resource")
	}
	tasks, task := &run.Scenario.Application.Tasks, -1
	for i := 0; in.Request != "" && task < 0; i++ {
		if i == tasks.Len {
			return nil, fault.New(fault.NotFound, "this run has no request %q", in.Request)
		}
		if tasks.Name(i) == in.Request {
			task = i
		}
	}
	return &Gallery{[]charts.Figure{charts.OfPeers(run.Scenario, run.Result, task)}}, nil
}
