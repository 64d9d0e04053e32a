package charts

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"schedlab/result"
	"schedlab/scenario"
)

func TestManyGroupsGiveWayToTheirParents(t *testing.T) {
	resources := make([]scenario.Resource, 30_000)
	var groups []result.Group
	for i := range resources {
		resources[i] = scenario.Resource{Name: fmt.Sprint(i), Capacity: scenario.Some(2e9)}
		groups = append(groups, result.Group{Name: fmt.Sprintf("%d.1-%[1]d.2/%d", 1+i/10_000, i), Nodes: []string{resources[i].Name}})
	}
	f := OfStorage(resources, []float64{1e9}, groups)[0]
	bars, tree := f.Marks[0], fmt.Sprint(f.Marks[2])
	if len(bars) > maxStorageBars+2*maxLeaves || !strings.Contains(bars[0].Tip, "1 GB stored") || !json.Valid(f.Option) {
		t.Errorf("%d bars, of which the first says %q", len(bars), bars[0].Tip)
	}
	if len(f.Marks[2]) != 3+3+1 || !strings.Contains(tree, "Group 2.1-2.2\n10,000 nodes") || !strings.Contains(tree, "30,000 nodes in all") {
		t.Errorf("the tree is %s", tree)
	}
}

func TestManyPeersShareSquaresAndKeepAPath(t *testing.T) {
	s := scenario.Scenario{Brokers: scenario.PerResource}
	s.Application.Tasks = scenario.TasksOf(scenario.Task{Length: 1, Resource: "R0"})
	for range 22_223 {
		s.Testbed.Resources = append(s.Testbed.Resources, scenario.Resource{Machines: []scenario.Machine{{Speed: 1}}})
	}
	resolved, err := s.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	f := OfPeers(resolved, &result.Result{
		Tasks: []result.Task{{End: 1, Resource: 22_222}}, Status: []result.Status{result.Done},
		Hops: []result.Hop{{To: 7, Bounced: true}, {To: 22_222}},
	}, -1)
	if len(f.Marks[0]) > maxLatticeSide*maxLatticeSide || !strings.Contains(f.Caption, "R0 → R7 (down) → R22222, where it was done") || !json.Valid(f.Option) {
		t.Errorf("%d squares, and the caption %q", len(f.Marks[0]), f.Caption)
	}
}
