package store_test

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"schedlab/fault"
	"schedlab/store"
	"schedlab/store/storetest"
)

// shelf is a store with one user, whose methods end the test on any error.
type shelf struct {
	*store.Store
	t     *testing.T
	owner store.Viewer
}

func newShelf(t *testing.T) shelf {
	s := storetest.Open(t)
	return shelf{s, t, storetest.Viewer(t, s, "owner")}
}

func (s shelf) draft(text string) store.Draft {
	content, err := store.Encode(&text)
	if err != nil {
		s.t.Fatal(err)
	}
	return store.Draft{Kind: store.Algorithm, Name: "mine", Content: content}
}

func (s shelf) ok(item *store.Item, err error) *store.Item {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	return item
}

func (s shelf) purge(item *store.Item) {
	s.t.Helper()
	s.ok(s.Alter(s.t.Context(), s.owner, item.ID, store.Change{Binned: new(true)}))
	s.ok(nil, s.Purge(s.t.Context(), s.owner, item.ID))
}

func TestOfSavesAtOnceOneWins(t *testing.T) {
	s := newShelf(t)
	item := s.ok(s.Create(t.Context(), s.owner, s.draft("first")))
	var saved atomic.Int32
	var tabs sync.WaitGroup
	for range 8 {
		draft := s.draft("second")
		tabs.Go(func() {
			if _, err := s.Save(t.Context(), s.owner, item.ID, 1, draft); err == nil {
				saved.Add(1)
			} else if fault.KindOf(err) != fault.Conflict {
				t.Error(err)
			}
		})
	}
	tabs.Wait()
	if versions, err := s.Versions(t.Context(), s.owner, item.ID); saved.Load() != 1 || len(versions) != 2 {
		t.Errorf("%d saves made %d versions (%v)", saved.Load(), len(versions), err)
	}
}

func TestAContentLastsAsLongAsAnythingNeedsIt(t *testing.T) {
	s := newShelf(t)
	input := s.ok(s.Create(t.Context(), s.owner, s.draft("input")))
	result := s.draft("result")
	result.Keep = []store.Content{store.Stored(input.Content)}
	run := s.ok(s.Create(t.Context(), s.owner, result))

	if err := s.Purge(t.Context(), s.owner, input.ID); fault.KindOf(err) != fault.Conflict {
		t.Errorf("purging what is not in the bin: %v", err)
	}
	s.purge(input)
	if text, err := store.Load[string](t.Context(), s.Store, input.Content); err != nil || *text != "input" {
		t.Fatalf("the run has lost its input: %v", err)
	}
	s.purge(run)
	if _, err := store.Load[string](t.Context(), s.Store, input.Content); fault.KindOf(err) != fault.NotFound {
		t.Errorf("the input outlives all that needed it: %v", err)
	}
}

func TestSharingShowsNeitherThePastNorTheLinkNorTheBin(t *testing.T) {
	s, ctx := newShelf(t), t.Context()
	colleague := storetest.Viewer(t, s.Store, "colleague")
	item := s.ok(s.Create(ctx, s.owner, s.draft("secret")))
	s.ok(s.Save(ctx, s.owner, item.ID, 1, s.draft("public")))
	s.ok(s.Alter(ctx, s.owner, item.ID, store.Change{Shared: new(true), Link: new(true)}))

	if seen := s.ok(s.Get(ctx, colleague, "", item.ID)); seen.Link != "" || seen.Mine {
		t.Errorf("a colleague sees %+v", seen)
	}
	if _, err := s.GetVersion(ctx, colleague, "", item.ID, 1); fault.KindOf(err) != fault.NotFound {
		t.Errorf("a colleague asks for an earlier version: %v", err)
	}
	for _, scope := range []store.Scope{store.Visible, store.Lab} {
		if listing, err := s.List(ctx, store.Viewer{}, store.Query{Scope: scope, Limit: 9}); err != nil || listing.Total > 0 {
			t.Errorf("a visitor lists %+v (%v)", listing, err)
		}
	}
	s.ok(s.Alter(ctx, s.owner, item.ID, store.Change{Binned: new(true)}))
	if _, err := s.Get(ctx, colleague, "", item.ID); fault.KindOf(err) != fault.NotFound {
		t.Errorf("a colleague looks in the bin: %v", err)
	}
}

func TestQuotas(t *testing.T) {
	for name, quota := range map[string]store.UserChange{"items": {QuotaItems: new(int64(1))}, "bytes": {QuotaBytes: new(int64(40))}} {
		s := newShelf(t)
		if _, err := s.AlterUser(t.Context(), s.owner.ID, quota); err != nil {
			t.Fatal(err)
		}
		first := s.ok(s.Create(t.Context(), s.owner, s.draft("first")))
		if _, err := s.Create(t.Context(), s.owner, s.draft("second")); fault.KindOf(err) != fault.Limit {
			t.Errorf("past the quota of %s: %v", name, err)
		}
		s.purge(first)
		s.ok(s.Create(t.Context(), s.owner, s.draft("second")))
	}
}

func TestWritesAtOnceDoNotPassAQuota(t *testing.T) {
	const quota = 3
	s := newShelf(t)
	if _, err := s.AlterUser(t.Context(), s.owner.ID, store.UserChange{QuotaItems: new(int64(quota))}); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for i := range 40 {
		draft := s.draft(strconv.Itoa(i))
		writers.Go(func() {
			if _, err := s.Create(t.Context(), s.owner, draft); err != nil && fault.KindOf(err) != fault.Limit {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if m, err := s.Member(t.Context(), s.owner.ID); err != nil || m.Items != quota {
		t.Errorf("got %+v (%v)", m, err)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	url := storetest.URL(t)
	s, err := store.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Pool().Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), url); fault.KindOf(err) != fault.Input {
		t.Errorf("got %v", err)
	}
}
