package runs

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"schedlab/algorithms"
	"schedlab/fault"
	"schedlab/scenario"
	"schedlab/store"
)

// Algorithm returns the algorithm that a reference names: a stock name, the id
// of a stored one, or ID@VERSION. A stored one is named as its item, with ".go".
func (k *Keeper) Algorithm(ctx context.Context, v store.Viewer, ref string) (scenario.Algorithm, error) {
	a, _, err := k.find(ctx, v, ref)
	return a, err
}

// find returns the algorithm that a reference names, and where it is from.
func (k *Keeper) find(ctx context.Context, v store.Viewer, ref string) (a scenario.Algorithm, from store.Input, err error) {
	stock, stockErr := algorithms.Find(ref)
	if stockErr == nil {
		return scenario.Algorithm{Name: stock.Name}, store.Input{Name: stock.Name}, nil
	}
	id, suffix, versioned := strings.Cut(ref, "@")
	version, err := strconv.Atoi(suffix)
	if versioned && err != nil {
		return a, from, fault.New(fault.Input, "%q is not an algorithm's id, an @ and a version's number", ref)
	}
	if !store.IsID(id) {
		return a, from, stockErr // It suggests the nearest stock name.
	}
	item, err := k.Store.GetVersion(ctx, v, store.Algorithm, id, version)
	if err != nil {
		return a, from, err
	}
	stored, err := store.Load[scenario.Algorithm](ctx, k.Store, item.Content)
	if err != nil {
		return a, from, err
	}
	if versioned {
		item.Name = fmt.Sprintf("%s v%d", item.Name, item.Version)
	}
	from = store.Input{Item: item.ID, Name: strings.TrimSuffix(item.Name, ".go"), Version: item.Version}
	return scenario.Algorithm{Name: SourceName(item.Name), Source: stored.Source}, from, nil
}

// SourceName is the name of an algorithm's file.
func SourceName(name string) string { return strings.TrimSuffix(name, ".go") + ".go" }

// Pick gives a draft the algorithm that a reference names.
func (k *Keeper) Pick(ctx context.Context, v store.Viewer, d *Draft, ref string) (err error) {
	d.Record.Settings.Algorithm, d.Record.Algorithm, err = k.find(ctx, v, ref)
	return err
}

// Edit has a draft run a source in place of its algorithm's saved one.
func (d *Draft) Edit(source string) {
	const unsaved = " (unsaved)"
	algorithm, input := &d.Record.Settings.Algorithm, &d.Record.Algorithm
	if source != algorithm.Source {
		name := cmp.Or(strings.TrimSuffix(input.Name, unsaved), "algorithm")
		algorithm.Name, algorithm.Source = SourceName(name), source
		input.Name, input.Version = name+unsaved, 0
	}
}
