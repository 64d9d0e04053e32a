// Package examples holds the papers' experiments, as ordinary scenario and
// experiment files.
//
// A folder is one paper or topic, named by the first line of its README.md. Each
// YAML file in it that has a `title` is an example, and any other file is there
// for examples to name. Adding files is all it takes to add an example.
package examples

import (
	"bytes"
	"cmp"
	"embed"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"schedlab/experiment"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

//go:embed */*
var files embed.FS

// Example is a scenario or an experiment that is ready to run.
type Example struct {
	ID          string `json:"id"` // its path, without ".yaml"
	Title       string `json:"title"`
	Paper       string `json:"paper"`
	Description string `json:"description"`
	Experiment  bool   `json:"experiment"` // or else a scenario
}

const extension = ".yaml"

var all = sync.OnceValue(func() []Example {
	var found []Example
	names, _ := fs.Glob(files, "*/*"+extension) // the pattern is valid
	for _, name := range names {
		if e := describe(name); e.Title != "" {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, func(a, b Example) int { return cmp.Compare(units.NameKey(a.ID), units.NameKey(b.ID)) })
	return found
})

// describe reads the head of a file. The tests run every file, so it looks for no errors.
func describe(name string) Example {
	text, _ := files.ReadFile(name)
	root, _ := tree.Parse(name, string(text))
	readme, _ := files.ReadFile(path.Join(path.Dir(name), "README.md"))
	heading, _, _ := strings.Cut(string(readme), "\n")
	return Example{
		ID: strings.TrimSuffix(name, extension), Paper: cmp.Or(strings.Trim(heading, "# \r"), path.Dir(name)),
		Title: root.Member("title").Text, Description: strings.TrimSpace(root.Member("description").Text),
		Experiment: root.Member("algorithms").Kind != tree.Null,
	}
}

// All lists the examples, by folder and name. The caller must not change the list.
func All() []Example { return all() }

// Find returns the example with an ID.
func Find(id string) (Example, error) {
	var ids []string
	for _, e := range All() {
		if e.ID == id {
			return e, nil
		}
		ids = append(ids, e.ID)
	}
	return Example{}, fault.New(fault.NotFound, "%s", fault.Unknown("example", id, ids))
}

// within opens the embedded files, relative to a folder.
func within(folder string) formats.Files {
	return func(name string) (io.ReadCloser, error) { return files.Open(path.Join(folder, filepath.ToSlash(name))) }
}

// Plan loads an experiment. The plan's Inputs hold the files that it names.
func (e Example) Plan() (*experiment.Plan, error) {
	return experiment.Load(e.ID+extension, within("."))
}

// Scenario loads a scenario, with anything that it generates.
func (e Example) Scenario() (*scenario.Scenario, error) {
	text, err := files.ReadFile(e.ID + extension)
	if err != nil {
		return nil, err
	}
	single, err := experiment.ReadSingle(e.ID+extension, bytes.NewReader(text), within(path.Dir(e.ID)))
	if err != nil {
		return nil, err
	}
	return single.Generated()
}
