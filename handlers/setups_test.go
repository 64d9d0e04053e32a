package handlers

import (
	"bytes"
	"net/http"
	"path"
	"strings"
	"testing"

	"schedlab/examples"
	"schedlab/handlers/browsertest"
	"schedlab/handlers/route"
	"schedlab/store"
)

const (
	// On machines in this order, met gives the two tasks a makespan of 2.5.
	matrix = "1.5 9 9 9\n9 9 9 2.5\n"
	// named has the matrix's own names in other places, and room to spare.
	named = "network: none\nresources: [{name: R3, machines: [{speed: 1}]}, {name: a, machines: [{speed: 1}]}, " +
		"{name: b, machines: [{speed: 1}]}, {name: R0, machines: [{speed: 1}]}, {name: spare, machines: [{speed: 1}]}]"
)

func TestAMatrixBringsItsTestbedAndFitsAnother(t *testing.T) {
	c := newSite(t).user("owner")
	stored := uploaded(c, "times", matrix)
	call[store.Item](c, "PATCH", "/api/items/"+stored[1].ID, store.Change{Name: new("renamed")})
	request := RunRequest{Application: call[store.Item](c, "POST", "/api/items/"+stored[0].ID+"/copy", nil).ID, Algorithm: "met"}
	for testbed, want := range map[string]string{"": "R0 R3", uploaded(c, "named", named)[0].ID: "R3 R0"} {
		request.Testbed = testbed
		run := call[RunAnswer](c, "POST", "/api/runs", request)
		c.site.forgetRuns()
		rows := call[struct{ Rows []struct{ Resource string } }](c, "GET", "/api/runs/"+run.ID+"/tasks", nil).Rows
		if got := rows[0].Resource + " " + rows[1].Resource; got != want || run.Figures.Makespan != 2.5 {
			t.Errorf("on %q the tasks ran on %s until %v, want %s", testbed, got, run.Figures.Makespan, want)
		}
	}
	experiment := startExperiment(c, ExperimentRequest{Text: "{testbed: grid, application: {tasks: [{length: 1}]}, algorithms: [met]}", Files: map[string]string{"grid": named}})
	again := RunRequest{Like: path.Base(experiment) + ".0", Application: request.Application}
	if got := call[RunAnswer](c, "POST", "/api/runs", again).Figures.Makespan; got != 2.5 {
		t.Errorf("on an experiment's testbed the makespan is %v", got)
	}
	request.Testbed = uploaded(c, "small", "resources: [{machines: [{speed: 1}]}]")[0].ID
	if failure := expect[route.Failure](c, http.StatusUnprocessableEntity, "POST", "/api/runs", request); !strings.Contains(failure.Message, "each of 4 resources") {
		t.Errorf("on one resource: %s", failure.Message)
	}
}

func TestEachFormPicksAnApplicationsOwnTestbed(t *testing.T) {
	c := newSite(t).user("owner")
	trace := uploaded(c, "trace.swf", swfTrace(5))
	newer := uploaded(c, "trace", "resources: [{machines: [{speed: 5}]}]")[0]
	b := c.browser(t)
	for _, path := range []string{"/runs/new", "/algorithms/new", "/experiments/new?application=" + trace[0].ID} {
		b.Go(path)
		valueIs(b, "[name=testbed]", trace[1].ID)
	}
	b.Go("/experiments/new")
	b.Click("[name=workload][value=stored]")
	b.Click("[name=instances]")
	valueIs(b, "[name=testbed]", trace[1].ID)
	b.Go("/runs/new?testbed=" + newer.ID)
	b.Wait("#params label")
	valueIs(b, "[name=testbed]", newer.ID)
}

func TestACopyOfAnExampleRunsAsTheExampleDoes(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	for _, example := range examples.All() {
		if example.Experiment {
			continue
		}
		body := exampleToCopy{example.ID}
		original := call[store.Item](c, "POST", "/api/examples/run", body).ID
		b.Go("/runs/new?application=" + call[store.Item](c, "POST", "/api/examples/copy", body).ID)
		b.Click("#simulate [type=submit]")
		b.Wait(".facts")
		copied := path.Base(browsertest.Eval[string](b, "location.pathname"))
		if !bytes.Equal(csvOf(c, "/api/runs/"+original), csvOf(c, "/api/runs/"+copied)) {
			t.Errorf("the copy of %s ran otherwise, with\n%s", example.ID, b.Text(".facts"))
		}
	}
}

func TestEvaluateTakesAnApplicationsSettingsButNotItsAlgorithm(t *testing.T) {
	c := newSite(t).user("owner")
	application := uploaded(c, "whole.yaml", strings.Replace(fourTasks, "algorithm:", "seed: 7, terms: {tasks: {deadline: 5}}, algorithm:", 1))[0].ID
	b := c.browser(t)
	b.Go("/experiments/new?algorithm=mct&application=" + application)
	valueIs(b, "[name=seed]", "7")
	valueIs(b, "[name='terms.tasks.deadline']", "5")
	valueIs(b, "[name='algorithms[0]']", "mct")

	other := uploaded(c, "other.yaml", strings.Replace(fourTasks, "algorithm:", "seed: 8, terms: {tasks: {deadline: 5}}, algorithm:", 1))[0].ID
	b.Go("/experiments/new?application=" + application + "&application=" + other)
	valueIs(b, "[name='terms.tasks.deadline']", "5")
	b.WaitText("#differing", "different values of seed.")

	b.Go("/algorithms/new")
	b.Fill("[name=application]", application)
	b.Click("#run")
	b.WaitText("#brought", "seed = 7")
	b.WaitText("#figures", "Late")
}

func TestEvaluatingMatricesAndChangingTheFields(t *testing.T) {
	c := newSite(t).user("owner")
	wide, narrow := uploaded(c, "wide", matrix)[0].ID, uploaded(c, "narrow", "3.5 9\n9 0.5\n")[0].ID
	other := uploaded(c, "named", named)[0].ID
	b := c.browser(t)
	b.Go("/experiments/new?algorithm=met&algorithm=local-search&application=" + wide + "&application=" + narrow)
	valueIs(b, "#testbed", "own")
	b.Fill("[name=repetitions]", "2")
	startAndCheck := func() {
		b.Click("#evaluate [type=submit]")
		b.WaitText(finished+" ~ #tables", "2.5")
		b.WaitText("#tables", "3.5")
		b.Until(`document.querySelector("#failures").hidden`)
	}
	startAndCheck()

	b.Click("#again")
	b.Wait("#designer")
	b.WaitText("#count", "2 algorithms × 2 points × 2 repetitions")
	valueIs(b, "[name='algorithms[1]']", "local-search")
	b.Screenshot("evaluate-again-fields")
	b.Fill("#testbed", other)
	startAndCheck()

	call[store.Item](c, "PATCH", "/api/items/"+narrow, store.Change{Binned: new(true)})
	b.Click("#again")
	b.Wait("[name=text]")
	startAndCheck()
}

// scenarioOfRun returns what a run was made from, as JSON.
func scenarioOfRun(c *client, id string) []byte {
	return c.send("GET", "/api/runs/"+id+"/download?format=scenario", nil).body
}

func TestADownloadedApplicationHasWhatItCameWith(t *testing.T) {
	c := newSite(t).user("owner")
	for _, example := range examples.All() {
		if example.Experiment {
			continue
		}
		body := exampleToCopy{example.ID}
		want := scenarioOfRun(c, call[store.Item](c, "POST", "/api/examples/run", body).ID)
		download := csvOf(c, "/api/items/"+call[store.Item](c, "POST", "/api/examples/copy", body).ID)
		got, err := asJSON(readScenario(t, string(download)))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s came back as\n%.600s\nnot as\n%.600s\n%v", example.ID, got, want, err)
		}
	}
}

func TestADownloadedApplicationKeepsOthersItemsPrivate(t *testing.T) {
	s := newSite(t)
	owner, reader := s.user("owner"), s.user("reader")
	whole := strings.Replace(fourTasks, "round-robin", "{name: mine.go, source: "+browsertest.Quote(blankAlgorithm)+"}", 1)
	path := "/api/items/" + uploaded(owner, "whole.yaml", whole)[0].ID
	call[store.Item](owner, "PATCH", path, store.Change{Shared: new(true)})
	for c, sees := range map[*client]bool{owner: true, reader: false} {
		got := readScenario(t, string(csvOf(c, path)))
		if got.Application.Tasks.Len != 4 || (got.Algorithm.Source != "") != sees || (got.Testbed.Resources != nil) != sees {
			t.Errorf("%s got %+v", c.Name, got)
		}
	}
}
