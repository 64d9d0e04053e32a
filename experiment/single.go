package experiment

import (
	"io"
	"slices"

	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/generate"
	"schedlab/scenario"
)

// Single is the file of one run: a scenario, which may have a title and a generator.
type Single struct {
	*formats.Document
	extras
}

// extras are the keys that a Single has beside those of a scenario.
type extras struct {
	About
	Generate *generate.Spec `json:"generate"`
}

// ReadSingle reads a scenario, or a workload in any supported format.
func ReadSingle(name string, r io.Reader, files formats.Files) (*Single, error) {
	own := keysOf[extras]()
	foreign := slices.DeleteFunc(keysOf[file](), func(key string) bool { return slices.Contains(own, key) })
	doc, err := formats.Read(name, r, files, slices.Concat(own, foreign)...)
	if err != nil {
		return nil, err
	}
	for _, key := range foreign {
		if n := doc.Root.Member(key); n.Kind != tree.Null {
			return nil, at(n, key, "this is a key of experiments, which `schedlab compare` runs, and Evaluate in the browser (Edit as text)")
		}
	}
	s := &Single{Document: doc}
	if doc.Root.Kind == tree.Object {
		err = formats.Decode(doc.Root.Only(own...), "", &s.extras, files)
	}
	return s, err
}

// Use replaces a part, and whatever would have generated it.
func (s *Single) Use(part formats.Part, from *formats.Document) {
	s.Document.Use(part, from)
	switch g := s.Generate; {
	case g == nil:
	case part == formats.Testbed:
		g.Testbed = nil
		if g.ETC != nil {
			g.ETC.Machines = 0
		}
	case part == formats.Application && g.Tasks.Given && from.Scenario.Application.Tasks.Len > 0:
		s.Generate = &generate.Spec{Testbed: g.Testbed}
	}
}

// Generated returns the scenario with its generated parts drawn from its seed.
func (s *Single) Generated() (*scenario.Scenario, error) {
	drawn := s.Scenario
	return &drawn, s.Locate(s.Generate.Apply(&drawn))
}
