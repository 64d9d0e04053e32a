package handlers

import (
	"context"

	"schedlab/algorithms"
	"schedlab/store"
	"schedlab/web"
)

// choices returns what the viewer can pick from in a form.
func (s *Server) choices(ctx context.Context, v store.Viewer) (*web.Choices, error) {
	c := &web.Choices{Stock: algorithms.All()}
	for kind, items := range map[store.Kind]*[]store.Item{
		store.Testbed: &c.Testbeds, store.StorageTable: &c.StorageTables,
		store.Application: &c.Applications, store.Algorithm: &c.Algorithms,
	} {
		const offered = 2000
		listing, err := s.Store.List(ctx, v, store.Query{Kind: kind, Limit: offered})
		if err != nil {
			return nil, err
		}
		*items = listing.Items
	}
	return c, nil
}

// load returns an item that the viewer may see, and what it holds at a version,
// of which 0 is the newest.
func load[T any](ctx context.Context, s *Server, v store.Viewer, kind store.Kind, id string, version int) (*store.Item, *T, error) {
	item, err := s.Store.GetVersion(ctx, v, kind, id, version)
	if err != nil {
		return nil, nil, err
	}
	claim, err := s.runs.ClaimToLoad(ctx, item.Content)
	if err != nil {
		return nil, nil, err
	}
	defer claim.Release()
	value, err := store.Load[T](ctx, s.Store, item.Content)
	return item, value, err
}
