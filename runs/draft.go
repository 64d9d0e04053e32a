package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"schedlab/result"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/units"
	"schedlab/web"
)

// Draft is a run that is being put together.
type Draft struct {
	Record store.RunRecord
	Name   string // by default, its algorithm's and its application's

	// A draft may hold a scenario that is not in the store yet, and its parts' contents.
	held  scenario.Scenario
	fresh map[store.Hash]store.Content
}

// DraftOf begins a run of a scenario that comes from no item, such as an example.
// Its parts go by one name.
func DraftOf(whole *scenario.Scenario, name string) (*Draft, error) {
	testbed, err := store.Encode(&whole.Testbed)
	if err != nil {
		return nil, err
	}
	application, err := store.Encode(&whole.Application)
	if err != nil {
		return nil, err
	}
	d := &Draft{
		Record: recordOf(whole, name), held: *whole,
		fresh: map[store.Hash]store.Content{testbed.Hash: testbed, application.Hash: application},
	}
	d.Record.Testbed.Content, d.Record.Application.Content = testbed.Hash, application.Hash
	return d, nil
}

// DraftLike begins a run with the inputs that another had.
func (k *Keeper) DraftLike(ctx context.Context, v store.Viewer, id string) (*Draft, error) {
	like, err := k.OpenRecord(ctx, v, id)
	if err != nil {
		return nil, err
	}
	r := like.Record
	if like.Item.Kind == store.Experiment {
		return DraftOf(like.Written, r.Application.Name)
	}
	return &Draft{Record: store.RunRecord{
		Settings: r.Settings, Testbed: r.Testbed, Storage: r.Storage, Application: r.Application, Algorithm: r.Algorithm,
	}}, nil
}

// Make simulates a draft and stores it as a run, also if the algorithm fails.
func (k *Keeper) Make(ctx context.Context, v store.Viewer, d *Draft) (*Opened, error) {
	stored, err := k.Store.Weight(ctx, d.Record.Contents()...)
	if err != nil {
		return nil, err
	}
	leave, err := k.Turn(ctx, v, max(stored, d.held.Application.Tasks.Len))
	if err != nil {
		return nil, err
	}
	defer leave()
	whole, err := k.assemble(ctx, d)
	if err != nil {
		return nil, err
	}
	record := d.Record // a copy, so that the run does not keep the draft
	resolved, r, err := k.simulate(ctx, &record, whole)
	if err != nil {
		return nil, err
	}
	var run *Run
	var charting sync.WaitGroup
	charting.Go(func() { run = newRun(&record, whole, resolved, r) })
	item, err := k.store(ctx, v, d, &record, r)
	if charting.Wait(); err != nil {
		return nil, err
	}
	k.loaded.Put(key{content: item.Content}, run)
	return &Opened{run, item, item.Name}, nil
}

func (k *Keeper) store(ctx context.Context, v store.Viewer, d *Draft, record *store.RunRecord, r *result.Result) (*store.Item, error) {
	item := store.Draft{Name: cmp.Or(store.Shorten(d.Name, store.MaxNameLength), DefaultName(record)), Summary: Summary(record)}
	for _, hash := range record.Contents() {
		if content, isFresh := d.fresh[hash]; isFresh {
			item.Keep = append(item.Keep, content)
		} else if hash != "" {
			item.Keep = append(item.Keep, store.Stored(hash))
		}
	}
	if r != nil {
		content, err := store.EncodeResult(r)
		if err != nil {
			return nil, err
		}
		record.Result, item.Keep = content.Hash, append(item.Keep, content)
	}
	return k.Store.CreateRun(ctx, v, item, record)
}

// assemble puts a draft's scenario together, from the store and from what it holds.
func (k *Keeper) assemble(ctx context.Context, d *Draft) (_ *scenario.Scenario, err error) {
	whole := d.Record.Settings
	var storage scenario.Testbed
	if whole.Testbed, err = loadPart(ctx, k.Store, d, d.Record.Testbed, d.held.Testbed); err != nil {
		return nil, err
	}
	if storage, err = loadPart(ctx, k.Store, d, d.Record.Storage, storage); err != nil {
		return nil, err
	}
	if whole.Application, err = loadPart(ctx, k.Store, d, d.Record.Application, d.held.Application); err != nil {
		return nil, err
	}
	whole.Testbed.Resources = slices.Concat(whole.Testbed.Resources, storage.Resources)
	return &whole, nil
}

// loadPart reads an input from the store, unless the draft holds it or there is none.
func loadPart[T any](ctx context.Context, db *store.Store, d *Draft, in store.Input, held T) (T, error) {
	if _, isFresh := d.fresh[in.Content]; isFresh || in.Content == "" {
		return held, nil
	}
	part, err := store.Load[T](ctx, db, in.Content)
	if err != nil {
		return held, err
	}
	return *part, nil
}

// DefaultName is what a run is called until someone names it.
func DefaultName(r *store.RunRecord) string {
	return strings.TrimSpace(store.Shorten(r.Algorithm.Name+" on "+r.Application.Name, store.MaxNameLength))
}

// Summary is a run's line in lists.
func Summary(r *store.RunRecord) string {
	const longestReason = 160
	if r.Failure != nil {
		reason, _, _ := strings.Cut(r.Failure[0].String(), "\n")
		return "Failed: " + store.Shorten(reason, longestReason)
	}
	line := fmt.Sprintf("Makespan %s, %s done", web.Duration(r.Summary.Makespan), units.Plural(r.Summary.Done, "task"))
	if left := r.Summary.Rejected + r.Summary.Failed; left > 0 {
		line += ", " + units.Grouped(left) + " not"
	}
	return line
}

// TestbedOf returns a draft's testbed, without any storage table.
func (k *Keeper) TestbedOf(ctx context.Context, d *Draft) (scenario.Testbed, error) {
	return loadPart(ctx, k.Store, d, d.Record.Testbed, d.held.Testbed)
}

// HoldApplication has a draft run a changed copy of its application, under the same name.
func (d *Draft) HoldApplication(a *scenario.Application) error {
	content, err := store.Encode(a)
	if err != nil {
		return err
	}
	if d.fresh == nil {
		d.fresh = map[store.Hash]store.Content{}
	}
	d.held.Application, d.fresh[content.Hash], d.Record.Application.Content = *a, content, content.Hash
	return nil
}
