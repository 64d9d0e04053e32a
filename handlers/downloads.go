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
	var file tree.Node
	switch item.Kind {
	case store.Testbed, store.StorageTable:
		file, err = s.gridFile(ctx, item)
	case store.Application:
		file, err = s.applicationFile(ctx, v, item)
	case store.Algorithm:
		return s.sourceFile(ctx, item)
	default:
		err = fault.New(fault.Input, "download this from /api/%ss/%s/download", item.Kind, item.ID)
	}
	if err != nil {
		return nil, err
	}
	return route.NewFile(item.Name+".json", "application/json", file.WriteJSON), nil
}

// gridFile returns a scenario that has only a testbed or a storage table.
func (s *Server) gridFile(ctx context.Context, item *store.Item) (tree.Node, error) {
	testbed, err := store.Load[scenario.Testbed](ctx, s.Store, item.Content)
	if err != nil {
		return tree.Node{}, err
	}
	return tree.ObjectOf(gridMember(testbed, item.Kind == store.StorageTable)), nil
}

// applicationFile returns a scenario that has an application, and what that came with.
func (s *Server) applicationFile(ctx context.Context, v store.Viewer, item *store.Item) (tree.Node, error) {
	whole, err := s.loadWithSetup(ctx, v, item)
	if err != nil {
		return tree.Node{}, err
	}
	members := slices.Collect(formats.Encode(whole).Without(formats.Testbed.String()).Children)
	if len(whole.Testbed.Resources) > 0 {
		members = slices.Insert(members, 0, gridMember(&whole.Testbed, isStorageTable(&whole.Testbed)))
	}
	return tree.ObjectOf(members...), nil
}

// gridMember returns a testbed under its key in a scenario.
func gridMember(t *scenario.Testbed, asStorage bool) tree.Node {
	if asStorage {
		return storageNodes(formats.Encode(t)).Named(formats.Storage.String())
	}
	return formats.Encode(t).Named(formats.Testbed.String())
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
