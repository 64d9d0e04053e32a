package sheets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schedlab/scenario"
)

// idsFound returns the ids of the tasks that a search lists.
func idsFound(t rapid.TB, b *Book, q Search) (ids []string) {
	q.Sheet, q.Limit = "tasks", cmp.Or(q.Limit, PageSize)
	found, err := b.Find(q)
	if err != nil {
		t.Fatal(err)
	}
	for _, hit := range found.Hits {
		ids = append(ids, hit.Cells["id"])
	}
	return ids
}

func TestSearching(t *testing.T) {
	b := OfApplication(&scenario.Application{Tasks: scenario.TasksOf(
		scenario.Task{ID: "a", User: "Ann", Input: 2e6},
		scenario.Task{ID: "b", User: "Joanna"},
		scenario.Task{ID: "c", User: "Ann", Input: 900e3},
	)})
	edited := []Page{{"tasks", 0, []Row{{}, {"id": "new", "input": "lots"}, {"id": "a", "input": "5"}}}}
	for _, c := range []struct {
		search Search
		want   string
	}{
		{Search{Text: "ANN"}, "a b c"},
		{Search{Text: "user=ann"}, "a c"},
		{Search{Text: "ann kB"}, "c"},
		{Search{Text: "input=2000000"}, "a"},
		{Search{Text: "input=2MB"}, "a"},
		{Search{Text: "input="}, "b"},
		{Search{Sort: "input"}, "c a b"},
		{Search{Sort: "-input"}, "a c b"},
		{Search{Sort: "-user", Offset: 1}, "a c"},
		{Search{Offset: 9}, ""},
		{Search{Sort: "input", Pages: edited}, "a new"},
	} {
		if got := strings.Join(idsFound(t, b, c.search), " "); got != c.want {
			t.Errorf("%+v found %q, want %q", c.search, got, c.want)
		}
	}
}

func TestAHitIsWhereItSaysAndInOrder(t *testing.T) {
	var testbed scenario.Testbed
	for i := range 2*PageSize + 7 {
		machines := slices.Repeat([]scenario.Machine{{Speed: float64(1 + i*i%97)}}, 1+i%3)
		testbed.Resources = append(testbed.Resources, scenario.Resource{Machines: machines})
	}
	b := OfTestbed(&testbed)
	var pages [3][]Row
	for i := range pages {
		pages[i], _ = b.Page("resources", i)
	}
	speed := func(h Hit) int {
		n, _ := strconv.Atoi(h.Cells["speed"])
		return n
	}
	for offset := 0; offset < 4000; offset += 1000 {
		found, err := b.Find(Search{Sheet: "resources", Sort: "speed", Offset: offset, Limit: 1000})
		if err != nil || len(found.Hits) != 1000 || !slices.IsSortedFunc(found.Hits, func(a, b Hit) int { return speed(a) - speed(b) }) {
			t.Fatalf("from %d: %v, %v", offset, found, err)
		}
		for _, hit := range found.Hits {
			if there := pages[hit.Page][hit.Row]; there["name"] != hit.Cells["name"] || there["speed"] != hit.Cells["speed"] {
				t.Fatalf("%+v, but there is %v", hit, there)
			}
		}
	}
}
