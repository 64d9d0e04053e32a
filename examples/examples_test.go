package examples

import (
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/formats/tree"
	"schedlab/plugins"
)

func TestMain(m *testing.M) {
	plugins.Main()
	os.Exit(m.Run())
}

func newRunner(t *testing.T) *plugins.Runner {
	t.Helper()
	runner := plugins.NewRunner(plugins.Options{})
	t.Cleanup(runner.Close)
	return runner
}

// planOf loads an experiment as the server does: from its stored inputs alone.
func planOf(t *testing.T, id string) *experiment.Plan {
	t.Helper()
	e, err := Find(id)
	if err != nil {
		t.Fatal(err)
	}
	p, err := e.Plan()
	if err == nil {
		p, err = experiment.Parse(p.Inputs)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// analysisOf runs a whole experiment and asks its own question.
func analysisOf(t *testing.T, id string) *analysis.Analysis {
	t.Helper()
	p := planOf(t, id)
	r, err := p.RunAll(t.Context(), newRunner(t), runtime.GOMAXPROCS(0), nil)
	if err != nil {
		t.Fatal(err)
	}
	a, err := analysis.Of(p, r, experiment.Question{})
	if err != nil || a.Failed > 0 {
		t.Fatal(err, r.Failures)
	}
	return a
}

func simulate(t *testing.T, e Example) *experiment.Outcome {
	t.Helper()
	s, err := e.Scenario()
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := s.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := experiment.Simulate(t.Context(), newRunner(t), resolved, s.Algorithm)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestEveryFileParses(t *testing.T) {
	names, _ := fs.Glob(files, "*/*"+extension)
	for _, name := range names {
		text, _ := files.ReadFile(name)
		if _, err := tree.Parse(name, string(text)); err != nil {
			t.Error(err)
		}
	}
}

// TestEveryExampleRuns makes only the first point of an experiment, once.
func TestEveryExampleRuns(t *testing.T) {
	for _, e := range All() {
		t.Run(e.ID, func(t *testing.T) {
			if folder, _, _ := strings.Cut(e.ID, "/"); e.Description == "" || e.Paper == folder {
				t.Errorf("it needs a description, and its folder a README.md: %+v", e)
			}
			if !e.Experiment {
				if sum := simulate(t, e).Summary; sum.Done == 0 {
					t.Errorf("no task was done: %+v", sum)
				}
				return
			}
			p, runner := planOf(t, e.ID), newRunner(t)
			if err := p.Check(t.Context(), runner); err != nil {
				t.Fatal(err)
			}
			r, err := p.Run(t.Context(), runner, 0, len(p.Algorithms))
			if err != nil || len(r.Failures) > 0 {
				t.Fatal(err, r)
			}
		})
	}
}
