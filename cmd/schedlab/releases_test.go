package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var record = flag.String("record", "", "first record this build's backup and bundle as those of the named release")

// recordRelease saves a backup of a lab, a bundle, and what the API said of them.
func recordRelease(t *testing.T, folder string) {
	p := newPlatform(t, t.TempDir()).start()
	experiment := p.populate()
	p.write("bundle.zip", p.call("GET", "/api/experiments/"+experiment+"/download?format=bundle", ""))
	answers, err := json.MarshalIndent(p.everything(), "", " ")
	p.check(err)
	p.write("answers.json", string(answers))
	p.sql(`DELETE FROM tokens`)
	p.prints("backup lab.zip --data " + p.data)
	p.check(os.MkdirAll(folder, 0o777))
	for _, name := range []string{"lab.zip", "bundle.zip", "answers.json"} {
		p.check(os.WriteFile(filepath.Join(folder, name), []byte(p.read(name)), 0o666))
	}
}

func TestEveryReleaseOpens(t *testing.T) {
	releases, err := filepath.Abs("testdata/releases")
	if *record != "" {
		recordRelease(t, filepath.Join(releases, *record))
	}
	folders, _ := os.ReadDir(releases)
	if err != nil || len(folders) == 0 {
		t.Fatalf("no release is recorded: %v", err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			p := newPlatform(t, t.TempDir())
			p.check(os.CopyFS(p.folder, os.DirFS(filepath.Join(releases, folder.Name()))))
			p.prints("restore lab.zip --data " + p.data)
			now := p.start().everything()
			var then map[string]string
			p.check(json.Unmarshal([]byte(p.read("answers.json")), &then))
			for path, want := range then {
				if !covers(json.RawMessage(now[path]), json.RawMessage(want)) {
					t.Errorf("%s was:\n%.1000s\nand is now:\n%.1000s", path, want, now[path])
				}
			}
			p.contains(p.prints("reproduce bundle.zip --mode interpret"), "all 12 runs")
			p.create("/api/experiments/import", p.read("bundle.zip"))

			p.write("other.zip", p.edited(p.read("bundle.zip"), `"schedlab": "`, `"schedlab": "9`))
			_, warning := p.exits(0, "reproduce", "other.zip", "--mode", "interpret")
			p.contains(warning, "made with schedlab 9"+folder.Name())

			p.write("newer.zip", p.edited(p.read("bundle.zip"), `"format": `, `"format": 9`))
			_, stderr := p.exits(2, "reproduce", "newer.zip")
			p.contains(stderr, "this bundle has format 9", "use a newer")
		})
	}
}

// covers reports whether an answer has all that an earlier one had. JSON objects may have gained keys.
func covers(now, then json.RawMessage) bool {
	var nowKeys, thenKeys map[string]json.RawMessage
	var nowList, thenList []json.RawMessage
	switch {
	case json.Unmarshal(now, &nowKeys) == nil && json.Unmarshal(then, &thenKeys) == nil:
		for key, value := range thenKeys {
			if !covers(nowKeys[key], value) {
				return false
			}
		}
		return true
	case json.Unmarshal(now, &nowList) == nil && json.Unmarshal(then, &thenList) == nil:
		return slices.EqualFunc(nowList, thenList, covers)
	default:
		return bytes.Equal(now, then)
	}
}
