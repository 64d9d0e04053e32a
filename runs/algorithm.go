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
	stock, stockErr := algorithms.Find(ref)
	if stockErr == nil {
		return scenario.Algorithm{Name: stock.Name}, nil
	}
	id, suffix, versioned := strings.Cut(ref, "@")
	version, err := strconv.Atoi(suffix)
	if versioned && err != nil {
		return scenario.Algorithm{}, fault.New(fault.Input, "%q is not an algorithm's id, an @ and a version's number", ref)
	}
	if !store.IsID(id) {
		return scenario.Algorithm{}, stockErr // It suggests the nearest stock name.
	}
	item, err := k.Store.GetVersion(ctx, v, store.Algorithm, id, version)
	if err != nil {
		return scenario.Algorithm{}, err
	}
	stored, err := store.Load[scenario.Algorithm](ctx, k.Store, item.Content)
	if err != nil {
		return scenario.Algorithm{}, err
	}
	if versioned {
		item.Name = fmt.Sprintf("%s v%d", item.Name, item.Version)
	}
	return scenario.Algorithm{Name: SourceName(item.Name), Source: stored.Source}, nil
}

// SourceName is the name of an algorithm's file.
func SourceName(name string) string { return strings.TrimSuffix(name, ".go") + ".go" }

// Pick gives a draft the algorithm that a reference names.
func (k *Keeper) Pick(ctx context.Context, v store.Viewer, d *Draft, ref string) error {
	picked, err := k.Algorithm(ctx, v, ref)
	if err != nil {
		return err
	}
	d.Record.Settings.Algorithm, d.Record.Algorithm = picked, store.Input{Name: strings.TrimSuffix(picked.Name, ".go")}
	if picked.Source != "" {
		d.Record.Algorithm.Item, _, _ = strings.Cut(ref, "@")
	}
	return nil
}

// Edit has a draft run a source in place of its algorithm's saved one.
func (d *Draft) Edit(source string) {
	const unsaved = " (unsaved)"
	algorithm, input := &d.Record.Settings.Algorithm, &d.Record.Algorithm
	if source != algorithm.Source {
		name := cmp.Or(strings.TrimSuffix(input.Name, unsaved), "algorithm")
		algorithm.Name, algorithm.Source, input.Name = SourceName(name), source, name+unsaved
	}
}
