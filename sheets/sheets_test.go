package sheets

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schedlab/examples"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/scenario"
)

func jsonOf[T formats.Writable](t rapid.TB, v *T) string {
	var text bytes.Buffer
	if err := formats.WriteJSON(&text, v); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// resend applies an edit that holds every page just as it was served.
func resend(t rapid.TB, b *Book) {
	outline := b.Outline()
	edit := Edit{Values: outline.Values}
	for _, sheet := range outline.Sheets {
		rows, err := b.Page(sheet.Key, 0)
		if err != nil {
			t.Fatal(err)
		}
		edit.Pages = append(edit.Pages, Page{sheet.Key, 0, rows})
	}
	if err := b.Apply(edit); err != nil {
		t.Fatalf("%v\nin %v", err, edit)
	}
}

var (
	amounts = rapid.Float64Range(1e-3, 1e15)
	words   = rapid.OneOf(
		rapid.SampledFrom([]string{"null", "~", "007", "1e3", "a, b", "x: y", "#", "[", "-", "*a", "true", "<<", `"`, "é\tü"}),
		rapid.StringMatching(`[!-~]{1,6}`))
)

func TestAnApplicationSurvivesItsCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(words, 1, 5, rapid.ID).Draw(t, "ids")
		var a scenario.Application
		for i, id := range ids {
			task := scenario.Task{
				ID: id, Length: amounts.Draw(t, "length"), Input: amounts.Draw(t, "input"), Priority: scenario.Some(i - 1),
				Requires:   rapid.SliceOfN(words, 0, 2).Draw(t, "requires"),
				Attributes: rapid.MapOfN(words, words, 0, 1).Draw(t, "attributes"),
				Runtimes:   scenario.Runtimes{{Resource: words.Draw(t, "resource"), Seconds: amounts.Draw(t, "seconds")}},
			}
			for j, parent := range ids[:i] {
				task.After = append(task.After, scenario.Dependency{Task: parent, Bytes: float64(j)})
			}
			a.Tasks.Append(task)
		}
		want := jsonOf(t, &a)
		resend(t, OfApplication(&a))
		if got := jsonOf(t, &a); got != want {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestATestbedSurvivesItsCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		testbed := scenario.Testbed{Network: scenario.Queued}
		for _, name := range rapid.SliceOfNDistinct(words, 1, 4, rapid.ID).Draw(t, "names") {
			r := scenario.Resource{
				Name: name, Bandwidth: amounts.Draw(t, "bandwidth"), Silent: true, Outages: []scenario.Outage{{From: 0, To: scenario.Some(2.5)}},
				Algorithm: scenario.Algorithm{Name: "easy", Params: rapid.MapOfN(words, words, 0, 1).Draw(t, "params")},
			}
			for range rapid.IntRange(1, 3).Draw(t, "kinds") {
				r.Machines = append(r.Machines, scenario.Machine{Speed: amounts.Draw(t, "speed"), Labels: rapid.SliceOfN(words, 0, 2).Draw(t, "labels")})
			}
			testbed.Resources = append(testbed.Resources, r)
		}
		want := jsonOf(t, &testbed)
		resend(t, OfTestbed(&testbed))
		if got := jsonOf(t, &testbed); got != want {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestTheExamplesSurviveTheirCells(t *testing.T) {
	for _, example := range examples.All() {
		if example.Experiment {
			continue
		}
		s, err := example.Scenario()
		if err != nil {
			t.Fatal(err)
		}
		books := []*Book{OfTestbed(&s.Testbed), OfApplication(&s.Application)}
		want := jsonOf(t, s)
		for _, b := range books {
			resend(t, b)
		}
		if got := jsonOf(t, s); got != want {
			t.Errorf("%s: got %.500s\nwant %.500s", example.ID, got, want)
		}
	}
}

func TestColumnsHaveDistinctKeys(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range OfTestbed(&scenario.Testbed{}).Outline().Sheets[0].Columns {
		if seen[c.Key] {
			t.Errorf("resources and machines both have the key %s", c.Key)
		}
		seen[c.Key] = true
	}
}

func chain(n int) *scenario.Application {
	a := &scenario.Application{Tasks: scenario.TasksOf(scenario.Task{Length: 1})}
	for i := 1; i < n; i++ {
		a.Tasks.Append(scenario.Task{Length: float64(i + 1), After: []scenario.Dependency{{Task: strconv.Itoa(i)}}})
	}
	return a
}

func TestInsertingARowKeepsOtherPagesAndTheirParents(t *testing.T) {
	a := chain(2*PageSize + 5)
	b := OfApplication(a)
	rows, _ := b.Page("tasks", 1)
	rows = slices.Insert(rows, 0, Row{"id": "new", "length": "7"}, Row{"length": " "})
	if err := b.Apply(Edit{Pages: []Page{{"tasks", 1, rows}}}); err != nil {
		t.Fatal(err)
	}
	last := a.Tasks.Row(a.Tasks.Len - 1)
	if a.Tasks.Len != 2*PageSize+6 || a.Tasks.Name(PageSize) != "new" || last.ID != "2005" || last.After[0].Task != "2004" {
		t.Errorf("%d tasks, the last %+v", a.Tasks.Len, last)
	}
}

func TestDeletingAResourceRenamesNoOther(t *testing.T) {
	testbed := scenario.Testbed{Resources: slices.Repeat([]scenario.Resource{{Machines: []scenario.Machine{{Speed: 1}}}}, PageSize+1)}
	b := OfTestbed(&testbed)
	rows, _ := b.Page("resources", 0)
	if err := b.Apply(Edit{Pages: []Page{{"resources", 0, rows[1:]}}}); err != nil || testbed.Resources[PageSize-1].Name != "R1000" {
		t.Errorf("the last is now %+v: %v", testbed.Resources[PageSize-1], err)
	}
}

func TestProblemsLieAtTheirCells(t *testing.T) {
	testbed := func() *Book { return OfTestbed(&scenario.Testbed{}) }
	for _, c := range []struct {
		book      *Book
		sheet     string
		rows      []Row
		key, says string
	}{
		{testbed(), "resources", []Row{{}, {"name": "A", "speed": "fast"}}, "resources/0/1/speed", "fast"},
		{testbed(), "resources", []Row{{"name": "A", "speed": "1"}, {"name": "A", "speed": "0"}}, "resources/0/1/speed", "positive"},
		{testbed(), "resources", []Row{{"name": "A", "speed": "1"}, {"name": "A"}}, "resources/0/1/speed", "required"},
		{testbed(), "resources", []Row{{"name": "A", "speed": "1", "price": "1"}, {"name": "A", "speed": "1", "price": "2"}}, "resources/0/1/price", "one resource"},
		{testbed(), "resources", []Row{{"name": "A", "speed": "1"}, {"speed": "1"}, {"name": "A", "speed": "1"}}, "resources/0/2/name", "another"},
		{testbed(), "resources", []Row{{"name": "A"}}, "resources/0/0/speed", "machine"},
		{testbed(), "resources", []Row{{"speed": "1", "prize": "1"}}, "resources/0/0/prize", "price"},
		{testbed(), "resources", []Row{{"speed": "1", "attributes": "a:b"}}, "resources/0/0/attributes", "name: value"},
		{OfStorage(&scenario.Testbed{}), "resources", []Row{{"name": "n", "capacity": "1 GB"}, {"name": "m"}}, "resources/0/1/capacity", "capacity"},
		{OfApplication(chain(1)), "tasks", []Row{{"id": "a"}}, "tasks/0/0/length", "required"},
		{OfApplication(chain(PageSize + 3)), "tasks", []Row{{"length": "1"}}, "tasks/1/0/after", "1000"},
		{OfApplication(chain(1)), "users", []Row{{"name": "u", "bandwidth": "5 kg"}}, "users/0/0/bandwidth", "kg"},
	} {
		err := c.book.Apply(Edit{Pages: []Page{{c.sheet, 0, c.rows}}})
		e, ok := errors.AsType[*fault.Error](err)
		if !ok || e.Problems[0].Key != c.key || !strings.Contains(e.Problems[0].Message, c.says) {
			t.Errorf("%v: got %v, want %q at %s", c.rows, err, c.says, c.key)
		}
	}
}
