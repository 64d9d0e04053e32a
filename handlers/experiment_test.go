package handlers

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"schedlab/experiment/bundle"
	"schedlab/handlers/route"
	"schedlab/store"
)

// smallExperiment has 2 algorithms and 3 points.
func smallExperiment(repetitions int) string {
	return fmt.Sprintf(`
testbed: {network: none, resources: [{price: 1, machines: [{cores: 2, speed: 100}]}, {price: 2, machines: [{speed: 300}]}]}
generate: {length: {uniform: [100, 900]}}
algorithms: [random, round-robin]
sweep: {generate.tasks: [5, 10, 20]}
repetitions: %d
`, repetitions)
}

// startExperiment returns the path of a new experiment in the API.
func startExperiment(c *client, request ExperimentRequest) string {
	c.site.t.Helper()
	return "/api/experiments/" + call[store.Item](c, "POST", "/api/experiments", request).ID
}

// await returns an experiment's progress once it is no longer running.
func await(c *client, path string) store.Progress {
	c.site.t.Helper()
	for {
		if p := call[ExperimentAnswer](c, "GET", path, nil).Progress; p.State != store.Running {
			return p
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func csvOf(c *client, path string) []byte { return c.send("GET", path+"/download", nil).body }

func TestMoreRepetitionsGiveWhatALongerExperimentDoes(t *testing.T) {
	c := newSite(t).user("owner")
	short, long := startExperiment(c, ExperimentRequest{Text: smallExperiment(7)}), startExperiment(c, ExperimentRequest{Text: smallExperiment(40)})
	await(c, short)
	expect[route.Failure](c, http.StatusUnprocessableEntity, "POST", short+"/resume", Resumption{3})
	expect[route.Failure](c, http.StatusRequestEntityTooLarge, "POST", short+"/resume", Resumption{1_000_000})
	expect[struct{}](c, http.StatusNoContent, "POST", short+"/resume", Resumption{40})
	want := store.Progress{State: store.Finished, Repetitions: 40, Runs: 240, Finished: 240}
	if a, b := await(c, short), await(c, long); a != want || b != want {
		t.Fatalf("they ended as %+v and %+v", a, b)
	}
	if a, b := csvOf(c, short), csvOf(c, long); !bytes.Equal(a, b) || bytes.Count(a, []byte("\n")) != 241 {
		t.Errorf("their runs are\n%s\nand\n%s", a, b)
	}
}

func TestEachMarkOpensItsRunsAndEachRunRepeats(t *testing.T) {
	c := newSite(t).user("owner")
	path := startExperiment(c, ExperimentRequest{Text: smallExperiment(5)})
	await(c, path)
	view := call[ExperimentView](c, "GET", path+"/view", nil)
	cell := view.Figures[0].Marks[2][1].Cell
	list := call[RunList](c, "GET", fmt.Sprintf("%s/runs?point=%d&algorithm=%d", path, cell.Point, cell.Algorithm), nil)
	if list.Total != 5 || len(list.Runs) != 5 {
		t.Fatalf("the runs are %+v", list)
	}
	for _, listed := range list.Runs {
		run := call[RunAnswer](c, "GET", "/api/runs/"+listed.ID, nil)
		if run.Figures.Makespan != *listed.Value || run.Figures.Done != 10 || run.Inputs["algorithm"].Name != "round-robin" {
			t.Errorf("%+v opens as %+v", listed, run)
		}
	}
	if kept := call[RunAnswer](c, "POST", "/api/runs", RunRequest{Like: list.Runs[4].ID}); kept.Figures.Makespan != *list.Runs[4].Value {
		t.Errorf("stored as a run of its own, it is %+v", kept)
	}
	expect[route.Failure](c.site.user("stranger"), http.StatusNotFound, "GET", "/api/runs/"+list.Runs[0].ID, nil)
}

func TestABundleComesBackWhole(t *testing.T) {
	site := newSite(t)
	c, other := site.user("owner"), site.user("other")
	path := startExperiment(c, ExperimentRequest{Text: smallExperiment(5)})
	await(c, path)
	packed := c.send("GET", path+"/download?format=bundle", nil).body
	imported := "/api/experiments/" + call[store.Item](other, "POST", "/api/experiments/import", packed).ID
	if p := await(other, imported); p.State != store.Finished || !bytes.Equal(csvOf(c, path), csvOf(other, imported)) {
		t.Errorf("the copy is %+v:\n%s", p, csvOf(other, imported))
	}
	expect[route.Failure](other, http.StatusUnprocessableEntity, "POST", "/api/experiments/import", packed[:len(packed)/2])

	half, err := bundle.Read(packed)
	if err != nil {
		t.Fatal(err)
	}
	first, err := half.Plan.Run(t.Context(), site.Runner, 0, 13)
	if half.Results = half.Plan.NewResults(); err == nil {
		err = half.Results.Add(first)
	}
	var partial bytes.Buffer
	if err != nil || bundle.Write(&partial, half.Plan, half.Results) != nil {
		t.Fatal("no partial bundle: ", err)
	}
	imported = "/api/experiments/" + call[store.Item](other, "POST", "/api/experiments/import", partial.Bytes()).ID
	if p := await(other, imported); p.State != store.Cancelled || p.Finished != 13 {
		t.Errorf("the partial copy is %+v", p)
	}
	expect[struct{}](other, http.StatusNoContent, "POST", imported+"/resume", nil)
	if await(other, imported); !bytes.Equal(csvOf(c, path), csvOf(other, imported)) {
		t.Errorf("resumed, it is\n%s", csvOf(other, imported))
	}
}

func TestFailedRunsAreShownAsSuch(t *testing.T) {
	c := newSite(t).user("owner")
	source := scheduling(`if len(g.Waiting) > 10 { panic("too many") }; for _, t := range g.Waiting { g.Assign(t, g.Resources[0]) }`)
	text := strings.Replace(smallExperiment(3), "round-robin", "./mine.go", 1)
	path := startExperiment(c, ExperimentRequest{Text: text, Files: map[string]string{"mine.go": source}})
	await(c, path)
	view := call[ExperimentView](c, "GET", path+"/view", nil)
	list := call[RunList](c, "GET", path+"/runs?failed=true", nil)
	if view.Failed != 3 || !strings.Contains(view.Failure.Message, "too many") || list.Total != 3 {
		t.Fatalf("%d failed, the first as %+v; listed: %+v", view.Failed, view.Failure, list)
	}
	if run := call[RunAnswer](c, "GET", "/api/runs/"+list.Runs[2].ID, nil); !strings.Contains(fmt.Sprint(run.Failure), "too many") {
		t.Errorf("it opens as %+v", run)
	}
}

func TestBadExperimentsAreRefused(t *testing.T) {
	site := newSite(t)
	c := site.user("owner")
	foreign := keep(site.user("other"), store.Testbed, "theirs", &figure10(t).Testbed)
	named := "testbed: grid.json\nalgorithms: [random]\ngenerate: {tasks: 1, length: 1}"
	for want, request := range map[string]ExperimentRequest{
		"1200000 runs":     {Text: smallExperiment(200_000)},
		"round-robin":      {Text: strings.Replace(smallExperiment(1), "robin", "robbin", 1)},
		"not among":        {Text: strings.Replace(named, "grid.json", "../go.mod", 1)},
		"not yours to see": {Text: named, Items: map[string]string{"grid.json": foreign}},
	} {
		if a := c.send("POST", "/api/experiments", request); a.status/100 != 4 || !bytes.Contains(a.body, []byte(want)) {
			t.Errorf("want %q, got %d %s", want, a.status, a.body)
		}
	}
}
