package store

import (
	"context"
	"time"

	"schedlab/fault"
	"schedlab/result"
	"schedlab/scenario"
)

// recordFormat is the version of RunRecord and experimentRecord. Adding a field
// to them, or to what they hold, needs no new version; changing a meaning does.
const recordFormat = 1

func checkFormat(noun string, format int) error {
	if format > recordFormat {
		return fault.New(fault.Input, "this %s is stored in format %d, and this schedlab knows only up to %d: use a newer schedlab",
			noun, format, recordFormat)
	}
	return nil
}

// RunRecord is the content of a run: what it was made from and how it ended.
// Its large parts are contents of their own, which runs share.
type RunRecord struct {
	Format      int
	Description string // of an example

	// Settings is the scenario without its testbed and its application.
	Settings                      scenario.Scenario
	Testbed, Storage, Application Input
	Algorithm                     Input // its content is in Settings

	Result  Hash // of a result.Result; empty if the run failed
	Summary result.Summary
	Failure []fault.Problem
	Log     string
	Mode    string
	Elapsed time.Duration
}

// Contents lists those of the testbed, the storage and the application. Any may be empty.
func (r *RunRecord) Contents() []Hash {
	return []Hash{r.Testbed.Content, r.Storage.Content, r.Application.Content}
}

// Input is one part of a run's scenario, as it was then.
type Input struct {
	Item    string `json:"item,omitempty" doc:"The id of the item that it came from, if any."`
	Name    string `json:"name"`
	Version int    `json:"version,omitempty"`
	Content Hash   `json:"-"`
}

// InputOf refers to an item's present version.
func InputOf(item *Item) Input { return Input{item.ID, item.Name, item.Version, item.Content} }

// CreateRun stores a run. The draft must keep the contents that the record names.
func (s *Store) CreateRun(ctx context.Context, v Viewer, d Draft, record *RunRecord) (_ *Item, err error) {
	record.Format, d.Kind = recordFormat, Run
	if d.Content, err = Encode(record); err != nil {
		return nil, err
	}
	return s.Create(ctx, v, d)
}

// LoadRun returns the record of a run's item.
func (s *Store) LoadRun(ctx context.Context, item *Item) (*RunRecord, error) {
	record, err := Load[RunRecord](ctx, s, item.Content)
	if err != nil {
		return nil, err
	}
	return record, checkFormat("run", record.Format)
}
