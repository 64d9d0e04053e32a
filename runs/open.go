package runs

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"schedlab/fault"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/store"
)

// Opened is a run that a viewer may see, and the item that allows it.
type Opened struct {
	*Run
	Item *store.Item // the run's own, or its experiment's
	Name string
}

// Open finds a run by its id. That of an experiment's run is the experiment's id,
// a dot and the run's number. Such a run is not stored: it is made again, which
// gives the same result.
func (k *Keeper) Open(ctx context.Context, v store.Viewer, id string) (*Opened, error) {
	if experiment, number, dotted := strings.Cut(id, "."); dotted {
		return k.repeat(ctx, v, experiment, number)
	}
	item, err := k.Store.Get(ctx, v, store.Run, id)
	if err != nil {
		return nil, err
	}
	run, err := k.loaded.Get(key{content: item.Content}, func() (*Run, error) {
		return k.load(context.WithoutCancel(ctx), item) // Others may be waiting for it.
	})
	return &Opened{run, item, item.Name}, err
}

// OpenFinished is Open for questions about a result.
func (k *Keeper) OpenFinished(ctx context.Context, v store.Viewer, id string) (*Opened, error) {
	run, err := k.Open(ctx, v, id)
	if err == nil && run.Result == nil {
		return nil, fault.New(fault.Conflict, "this run failed, so it has no result")
	}
	return run, err
}

// OpenRecord is Open for questions about a run's Record, which is all that it is sure to load.
func (k *Keeper) OpenRecord(ctx context.Context, v store.Viewer, id string) (*Opened, error) {
	if !store.IsID(id) {
		return k.Open(ctx, v, id)
	}
	item, err := k.Store.Get(ctx, v, store.Run, id)
	if err != nil {
		return nil, err
	}
	run := &Run{}
	run.Record, err = k.Store.LoadRun(ctx, item)
	return &Opened{run, item, item.Name}, err
}

func (k *Keeper) load(ctx context.Context, item *store.Item) (*Run, error) {
	record, err := k.Store.LoadRun(ctx, item)
	if err != nil {
		return nil, err
	}
	claim, err := k.ClaimToLoad(ctx, append(record.Contents(), record.Result)...)
	if err != nil {
		return nil, err
	}
	defer claim.Release()

	var whole *scenario.Scenario
	var resolved *scenario.Resolved
	var r *result.Result
	var loading errgroup.Group
	loading.Go(func() (err error) {
		if whole, err = k.assemble(ctx, &Draft{Record: *record}); err == nil {
			resolved, err = whole.Resolve()
		}
		return err
	})
	loading.Go(func() (err error) {
		if record.Result != "" {
			r, err = k.Store.LoadResult(ctx, record.Result)
		}
		return err
	})
	if err := loading.Wait(); err != nil {
		return nil, err
	}
	return newRun(record, whole, resolved, r), nil
}

func (k *Keeper) repeat(ctx context.Context, v store.Viewer, experiment, numberText string) (*Opened, error) {
	e, err := k.Jobs.Open(ctx, v, experiment)
	if err != nil {
		return nil, err
	}
	number, err := strconv.Atoi(numberText)
	if err != nil || number < 0 || number >= e.Runs() {
		return nil, fault.New(fault.NotFound, "this experiment's runs are numbered from 0 to %d", e.Runs()-1)
	}
	run, err := k.loaded.Get(key{e.Item.Content, number}, func() (*Run, error) {
		ctx := context.WithoutCancel(ctx) // Others may be waiting for it, and a run has its own time limit.
		leave, err := k.Turn(ctx, v, e.Size())
		if err != nil {
			return nil, err
		}
		defer leave()
		whole, err := e.Scenario(ctx, k.Runner, number)
		if err != nil {
			return nil, err
		}
		record := recordOf(whole, "from the experiment")
		record.Algorithm.Name = e.Algorithms[e.Locate(number).Algorithm]
		return k.runUnstored(ctx, record, whole)
	})
	return &Opened{run, e.Item, e.RunLabel(number)}, err
}
