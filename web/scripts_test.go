package web

import (
	"io/fs"
	"path"
	"regexp"
	"testing"
)

// ownScripts returns the text of each script that is not a library's, by its name.
func ownScripts(t *testing.T) map[string][]byte {
	t.Helper()
	names, err := fs.Glob(assets, "static/js/*.js")
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d scripts: %v", len(names), err)
	}
	scripts := map[string][]byte{}
	for _, name := range names {
		scripts[path.Base(name)] = embedded("js/" + path.Base(name))
	}
	return scripts
}

func TestOneScriptAloneUsesTheBrowsersStorage(t *testing.T) {
	storage := regexp.MustCompile(`localStorage|sessionStorage|indexedDB|document\.cookie|caches\.`)
	for name, text := range ownScripts(t) {
		if uses := storage.Match(text); uses != (name == "kept.js") {
			t.Errorf("%s: using storage is %v; only kept.js, which keeps users apart, may", name, uses)
		}
	}
}
