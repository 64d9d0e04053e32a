package handlers

import (
	"context"
	"io"
	"slices"

	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/handlers/route"
	"schedlab/runs"
	"schedlab/scenario"
	"schedlab/store"
)

// downloadItem answers with a file that the command line and an upload both take.
func (s *Server) downloadItem(ctx context.Context, v store.Viewer, in *VersionRef) (*route.File, error) {
	item, err := s.Store.GetVersion(ctx, v, "", in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	claim, err := s.runs.ClaimToLoad(ctx, item.Content)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, claim.Release) // when the file has been sent
	switch item.Kind {
	case store.Testbed:
		return s.testbeds().file(ctx, item)
	case store.StorageTable:
		return s.storageTables().file(ctx, item)
	case store.Application:
		return s.applications().file(ctx, item)
	case store.Algorithm:
		return s.sourceFile(ctx, item)
	default:
		return nil, fault.New(fault.Input, "download this from /api/%ss/%s/download", item.Kind, item.ID)
	}
}

// file writes an item as a scenario that has this one part.
func (k bookKind[T]) file(ctx context.Context, item *store.Item) (*route.File, error) {
	value, err := store.Load[T](ctx, k.Store, item.Content)
	if err != nil {
		return nil, err
	}
	node := formats.Encode(value)
	if k.part == formats.Storage {
		node = storageNodes(node)
	}
	return route.NewFile(item.Name+".json", "application/json", tree.ObjectOf(node.Named(k.part.String())).WriteJSON), nil
}

// storageNodes lists a testbed's resources as a storage table does: by id, not by name.
func storageNodes(testbed tree.Node) tree.Node {
	var nodes []tree.Node
	for resource := range testbed.Member("resources").Children {
		members := slices.Collect(resource.Without("name").Children)
		nodes = append(nodes, tree.ObjectOf(slices.Insert(members, 0, resource.Member("name").Named("id"))...))
	}
	return tree.ListOf(nodes...)
}

func (s *Server) sourceFile(ctx context.Context, item *store.Item) (*route.File, error) {
	algorithm, err := store.Load[scenario.Algorithm](ctx, s.Store, item.Content)
	if err != nil {
		return nil, err
	}
	return route.NewFile(runs.SourceName(item.Name), "text/plain; charset=utf-8", func(w io.Writer) error {
		_, err := io.WriteString(w, algorithm.Source)
		return err
	}), nil
}
