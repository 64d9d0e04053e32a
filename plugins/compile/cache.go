package compile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// shelf is a folder of the cache, which keeps its most recently used entries.
//
// An entry is a folder that is made among the drafts and then renamed, and it
// leaves in the same way. So processes can share the cache, and be killed at any time.
type shelf struct {
	name  string
	kept  int
	inUse time.Duration // for so long after it was fetched, an entry is kept in any case
}

var (
	modules  = shelf{"modules", 3, 10 * time.Minute} // of 1 MB
	kits     = shelf{"kits", 3, 10 * time.Minute}    // of 55 MB
	programs = shelf{"programs", 64, 0}              // of 4 MB
)

// abandoned is the age at which a draft is taken to be that of a process that was killed.
const abandoned = 30 * time.Minute

// digest names an entry after all that it is made from.
func digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

// entry returns the folder that has a name, which fill makes if it is not there.
func (s shelf) entry(name string, fill func(draft string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(cache, "schedlab")
	folder, drafts := filepath.Join(root, s.name, name), filepath.Join(root, "drafts")
	if isWhole(folder) {
		_ = os.Chtimes(folder, time.Now(), time.Now()) // or it is pruned sooner
		return folder, nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(folder), 0o700), os.MkdirAll(drafts, 0o700)); err != nil {
		return "", err
	}
	s.prune(filepath.Dir(folder), drafts)
	draft, err := os.MkdirTemp(drafts, "")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }() // what is left is pruned in time
	if err := fill(draft); err != nil {
		return "", err
	}
	return folder, publish(draft, folder)
}

// seal is an empty file whose name is the size of the others in an entry. It
// shows if they were cut short by a power cut, or removed by a cleaner.
func seal(folder string) string {
	var size int64
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	}) // after an error the size is wrong, which is the answer
	return filepath.Join(folder, fmt.Sprint(size, ".size"))
}

func isWhole(folder string) bool {
	_, err := os.Stat(seal(folder))
	return err == nil
}

// publish makes a draft an entry, unless another process has been first.
func publish(draft, folder string) error {
	if err := os.WriteFile(seal(draft), nil, 0o600); err != nil {
		return err
	}
	if os.Rename(draft, folder) == nil || isWhole(folder) {
		return nil
	}
	discard(folder, draft+"-damaged")
	if err := os.Rename(draft, folder); err != nil && !isWhole(folder) {
		return err
	}
	return nil
}

// discard removes an entry by way of another name. It may fail without harm.
func discard(folder, as string) {
	_ = os.Rename(folder, as)
	_ = os.RemoveAll(as)
}

// prune makes room for one more entry, and removes abandoned drafts.
func (s shelf) prune(folder, drafts string) {
	entries := newestFirst(folder)
	for _, entry := range entries[min(s.kept-1, len(entries)):] {
		if time.Since(entry.ModTime()) > s.inUse {
			discard(filepath.Join(folder, entry.Name()), filepath.Join(drafts, entry.Name()))
		}
	}
	for _, draft := range newestFirst(drafts) {
		if time.Since(draft.ModTime()) > abandoned {
			_ = os.RemoveAll(filepath.Join(drafts, draft.Name()))
		}
	}
}

// newestFirst lists what it can of a folder.
func newestFirst(folder string) []fs.FileInfo {
	entries, _ := os.ReadDir(folder)
	var list []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			list = append(list, info)
		}
	}
	slices.SortFunc(list, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return list
}
