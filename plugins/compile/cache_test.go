package compile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

var small = shelf{name: "small", kept: 3}

// emptyCache gives a test its own cache, and returns its folder.
func emptyCache(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(cache, "schedlab")
}

func fill(draft string) error { return writeFile(filepath.Join(draft, "in", "file"), []byte("whole")) }

// fetch returns the path of an entry's file, which must be whole.
func fetch(t *testing.T, name string, fill func(string) error) string {
	t.Helper()
	folder, err := small.entry(name, fill)
	path := filepath.Join(folder, "in", "file")
	if text, unread := os.ReadFile(path); err != nil || string(text) != "whole" {
		t.Errorf("entry %s has %q: %v", name, text, errors.Join(err, unread))
	}
	return path
}

func wantEntries(t *testing.T, folder string, want int) {
	t.Helper()
	if got := len(newestFirst(folder)); got != want {
		t.Errorf("%s has %d entries, want %d", folder, got, want)
	}
}

func age(t *testing.T, path string, by time.Duration) {
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
		t.Fatal(err)
	}
}

func TestTheCacheKeepsWhatWasUsedLast(t *testing.T) {
	root := emptyCache(t)
	fetch(t, "favourite", fill)
	for i := range 10 {
		fetch(t, fmt.Sprint(i), fill)
		age(t, filepath.Join(root, small.name, fmt.Sprint(i)), time.Minute)
		fetch(t, "favourite", func(string) error { return errors.New("it was pruned") })
	}
	wantEntries(t, filepath.Join(root, small.name), small.kept)
	wantEntries(t, filepath.Join(root, "drafts"), 0)
}

func TestManyMakeOneEntryAtOnce(t *testing.T) {
	root := emptyCache(t)
	var filling, all sync.WaitGroup
	filling.Add(8)
	for range 8 {
		all.Go(func() {
			fetch(t, "one", func(draft string) error {
				filling.Done()
				filling.Wait()
				return fill(draft)
			})
		})
	}
	all.Wait()
	wantEntries(t, filepath.Join(root, "drafts"), 0)
}

func TestAFailedEntryLeavesNothing(t *testing.T) {
	root := emptyCache(t)
	_, err := small.entry("one", func(draft string) error { return errors.Join(fill(draft), syscall.ENOSPC) })
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
	wantEntries(t, filepath.Join(root, small.name), 0)
	wantEntries(t, filepath.Join(root, "drafts"), 0)
	fetch(t, "one", fill)
}

func TestADamagedEntryIsMadeAgain(t *testing.T) {
	emptyCache(t)
	for _, damage := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 2) }} {
		if err := damage(fetch(t, "one", fill)); err != nil {
			t.Fatal(err)
		}
		fetch(t, "one", fill)
	}
}

func TestTheDraftsOfKilledProcessesAreRemoved(t *testing.T) {
	drafts := filepath.Join(emptyCache(t), "drafts")
	if err := errors.Join(fill(filepath.Join(drafts, "killed")), fill(filepath.Join(drafts, "under way"))); err != nil {
		t.Fatal(err)
	}
	age(t, filepath.Join(drafts, "killed"), 2*abandoned)
	fetch(t, "one", fill)
	if left := newestFirst(drafts); len(left) != 1 || left[0].Name() != "under way" {
		t.Errorf("%d drafts are left", len(left))
	}
}
