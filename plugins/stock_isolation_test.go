package plugins

import (
	"testing"

	"schedlab/scenario"
)

func TestOnlyAShapeThatWasQuickInAChildRunsHere(t *testing.T) {
	bag := func(tasks int) *scenario.Resolved {
		s := scenario.Scenario{Testbed: scenario.Testbed{Resources: []scenario.Resource{{Machines: []scenario.Machine{{Speed: 1}}}}}}
		for range tasks {
			s.Application.Tasks.Append(scenario.Task{Length: 1})
		}
		resolved, err := s.Resolve()
		if err != nil {
			t.Fatal(err)
		}
		return resolved
	}
	from := func(first string) scenario.Algorithm {
		return scenario.Algorithm{Name: "round-robin", Params: map[string]string{"first": first}}
	}
	r := NewRunner(Options{IsolateStock: true})
	defer r.Close()
	for !r.quick.has(shapeOf(bag(5), from("0"))) { // A busy machine may take several tries.
		if _, err := r.Run(t.Context(), bag(5), from("0")); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		tasks   int
		first   string
		inChild bool
	}{{6, "0", false}, {50, "0", true}, {6, "1", true}} {
		r.idle.close()
		r.idle.closed = false
		if _, err := r.Run(t.Context(), bag(c.tasks), from(c.first)); err != nil || (len(r.idle.idle) > 0) != c.inChild {
			t.Errorf("%+v left %d children (%v)", c, len(r.idle.idle), err)
		}
	}
}
