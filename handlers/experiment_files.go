package handlers

import (
	"bytes"
	"context"
	"strings"

	"schedlab/fault"
	"schedlab/formats"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/turns"
)

// experimentFile is what messages call a request's text.
const experimentFile = "experiment"

// experimentFiles are those that a request's text may name. Only those that it does are read, and kept.
type experimentFiles struct {
	*Server
	viewer  store.Viewer
	request *ExperimentRequest
	files   map[string][]byte

	claim *turns.Claim
	tasks int // in the items that have been read
}

func (f *experimentFiles) read(ctx context.Context, name string) ([]byte, error) {
	if name == experimentFile {
		return []byte(f.request.Text), nil
	}
	if ref, isItem := f.request.Items[name]; isItem {
		return f.readItem(ctx, ref)
	}
	if data, known := f.files[name]; known {
		return data, nil
	}
	return nil, fault.New(fault.Input, "it is not among this experiment's files")
}

// item finds an item, and waits for the memory to run it.
func (f *experimentFiles) item(ctx context.Context, id string) (*store.Item, error) {
	item, err := f.Store.Get(ctx, f.viewer, "", id)
	if err != nil {
		return nil, err
	}
	tasks, err := f.Store.Weight(ctx, item.Content)
	if err != nil {
		return nil, err
	}
	f.tasks += tasks
	return item, f.claim.Raise(ctx, turns.ToRun(f.tasks))
}

// readItem writes an item as a file.
func (f *experimentFiles) readItem(ctx context.Context, ref string) ([]byte, error) {
	if application, testbed, joined := strings.Cut(ref, "+"); joined {
		return f.readPair(ctx, application, testbed)
	}
	id, _, _ := strings.Cut(ref, "@")
	item, err := f.item(ctx, id)
	if err != nil {
		return nil, err
	}
	switch item.Kind {
	case store.Algorithm:
		algorithm, err := f.runs.Algorithm(ctx, f.viewer, ref)
		return []byte(algorithm.Source), err
	case store.Testbed, store.StorageTable:
		testbed, err := store.Load[scenario.Testbed](ctx, f.Store, item.Content)
		if err != nil {
			return nil, err
		}
		return asJSON(testbed)
	case store.Application:
		return f.readApplication(ctx, item)
	default:
		return nil, fault.New(fault.Input, "%s is a result, not an input", item.Name)
	}
}

func (f *experimentFiles) readApplication(ctx context.Context, item *store.Item) ([]byte, error) {
	a, err := store.Load[scenario.Application](ctx, f.Store, item.Content)
	if err != nil {
		return nil, err
	}
	f.trim(a)
	return asJSON(a)
}

// trim leaves the tasks out of a preview, which is asked for at every pause in
// typing. They matter to it only if the text sweeps a key among them.
func (f *experimentFiles) trim(a *scenario.Application) {
	if f.request.isPreview && !strings.Contains(f.request.Text, "application.") {
		a.Tasks = scenario.Tasks{}
	}
}

// readPair writes an application and a testbed as one scenario.
func (f *experimentFiles) readPair(ctx context.Context, applicationID, testbedID string) ([]byte, error) {
	application, err := f.item(ctx, applicationID)
	if err != nil {
		return nil, err
	}
	testbed, err := f.item(ctx, testbedID)
	if err != nil {
		return nil, err
	}
	if application.Kind != store.Application || testbed.Kind != store.Testbed && testbed.Kind != store.StorageTable {
		return nil, fault.New(fault.Input, "only an application and a testbed can be joined, in that order")
	}
	t, err := store.Load[scenario.Testbed](ctx, f.Store, testbed.Content)
	if err != nil {
		return nil, err
	}
	a, _, err := f.loadFitted(ctx, application, t)
	if err != nil {
		return nil, err
	}
	f.trim(a)
	return asJSON(&scenario.Scenario{Testbed: *t, Application: *a, Seed: 1})
}

func asJSON[T formats.Writable](value *T) ([]byte, error) {
	var text bytes.Buffer
	err := formats.WriteJSON(&text, value)
	return text.Bytes(), err
}
