package handlers

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"schedlab/examples"
	"schedlab/experiment"
	"schedlab/formats"
	"schedlab/gantt"
	"schedlab/handlers/route"
	"schedlab/scenario"
	"schedlab/store"
)

// keep stores a value as one of the client's items, and returns its id.
func keep[T any](c *client, kind store.Kind, name string, value *T) string {
	t := c.site.t
	t.Helper()
	content, err := store.Encode(value)
	if err != nil {
		t.Fatal(err)
	}
	item, err := c.site.Store.Create(t.Context(), c.Viewer, store.Draft{Kind: kind, Name: name, Summary: "from a test", Content: content})
	if err != nil {
		t.Fatal(err)
	}
	return item.ID
}

// keepScenario stores a scenario's testbed and application, and returns the request that runs it.
func keepScenario(c *client, name string, s *scenario.Scenario) RunRequest {
	return RunRequest{
		Testbed: keep(c, store.Testbed, name, &s.Testbed), Application: keep(c, store.Application, name, &s.Application),
		Algorithm: s.Algorithm.Name, Brokers: s.Brokers,
	}
}

func figure10(t testing.TB) *scenario.Scenario {
	t.Helper()
	example, err := examples.Find("wgridsp/figure-10")
	if err != nil {
		t.Fatal(err)
	}
	s, err := example.Scenario()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func readScenario(t testing.TB, text string) *scenario.Scenario {
	t.Helper()
	doc, err := formats.Read("", strings.NewReader(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return &doc.Scenario
}

// scheduling returns a source whose Schedule has some body.
func scheduling(body string) string {
	return `package mine

import (
	"fmt"

	"schedlab/broker"
)

type mine struct{}

func New(*broker.Params) broker.Broker { return mine{} }

func (mine) Schedule(g *broker.Grid) {
	fmt.Println("called at", g.Now)
` + body + "\n}\n"
}

func TestARunKeepsItsInputs(t *testing.T) {
	site := newSite(t)
	c := site.user("owner")
	request := keepScenario(c, "paper", figure10(t))
	run := call[RunAnswer](c, "POST", "/api/runs", request)
	if run.Figures.Done != 8 || run.Mode == "" || run.Name != "time-opt on paper" {
		t.Fatalf("the run is %+v", run)
	}
	before := c.send("GET", "/api/runs/"+run.ID+"/download", nil).body

	for _, id := range []string{request.Testbed, request.Application} {
		call[store.Item](c, "PATCH", "/api/items/"+id, `{"binned": true}`)
	}
	expect[struct{}](c, http.StatusNoContent, "DELETE", "/api/bin", nil)
	site.runs = New(site.Config).runs // as after a restart

	if after := c.send("GET", "/api/runs/"+run.ID+"/download", nil).body; !bytes.Equal(before, after) {
		t.Errorf("the result changed from %s to %s", before, after)
	}
	again := call[RunAnswer](c, "POST", "/api/runs", RunRequest{Like: run.ID})
	if *again.Figures != *run.Figures {
		t.Errorf("running it again gave %+v, not %+v", again.Figures, run.Figures)
	}
}

func TestARunsScenarioRepeatsIt(t *testing.T) {
	site := newSite(t)
	c := site.user("owner")
	request := keepScenario(c, "paper", figure10(t))
	request.Algorithm, request.Seed = "random", new(uint64(7))
	run := call[RunAnswer](c, "POST", "/api/runs", request)

	s := readScenario(t, string(c.send("GET", "/api/runs/"+run.ID+"/download?format=scenario", nil).body))
	resolved, err := s.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := experiment.Simulate(t.Context(), site.Runner, resolved, s.Algorithm)
	if err != nil || outcome.Summary != *run.Figures || s.Seed != 7 {
		t.Errorf("with seed %d it gives %+v, %v; want %+v", s.Seed, outcome.Summary, err, run.Figures)
	}
}

func TestAFailedRunSaysWhy(t *testing.T) {
	c := newSite(t).user("owner")
	request := keepScenario(c, "paper", figure10(t))
	for body, want := range map[string]string{`panic("out of ideas")`: "out of ideas", "": "stall"} {
		request.Source = scheduling(body)
		run := call[RunAnswer](c, "POST", "/api/runs", request)
		if run.Figures != nil || !strings.Contains(fmt.Sprint(run.Failure), want) || !strings.Contains(run.Log, "called at 0") {
			t.Errorf("%q ended as %+v", body, run)
		}
		if page := c.send("GET", "/runs/"+run.ID, nil); !bytes.Contains(page.body, []byte(want)) {
			t.Errorf("the page of %q does not say %q", body, want)
		}
		expect[route.Failure](c, http.StatusConflict, "GET", "/api/runs/"+run.ID+"/gantt", nil)
	}
}

func TestBadRequestsStoreNoRun(t *testing.T) {
	site := newSite(t)
	c := site.user("owner")
	good := keepScenario(c, "paper", figure10(t))
	foreign := keepScenario(site.user("other"), "theirs", figure10(t))
	for want, spoil := range map[string]func(*RunRequest){
		"testbed: choose":          func(r *RunRequest) { r.Testbed = "" },
		"application: there is no": func(r *RunRequest) { r.Application = foreign.Application },
		"round-robin":              func(r *RunRequest) { r.Algorithm = "round-robbin" },
		"colour":                   func(r *RunRequest) { r.Params = map[string]string{"colour": "red"} },
		":15:1: undefined":         func(r *RunRequest) { r.Source = scheduling("nothing()") },
	} {
		request := good
		spoil(&request)
		if a := c.send("POST", "/api/runs", request); a.status/100 != 4 || !bytes.Contains(a.body, []byte(want)) {
			t.Errorf("want %q, got %d %s", want, a.status, a.body)
		}
	}
	if runs := call[store.Listing](c, "GET", "/api/items?kind=run", nil); len(runs.Items) > 0 {
		t.Errorf("stored %+v", runs.Items)
	}
}

func TestARunReplacesOnlyYourOwn(t *testing.T) {
	site := newSite(t)
	c, other := site.user("owner"), site.user("other")
	request, theirs := keepScenario(c, "paper", figure10(t)), keepScenario(other, "theirs", figure10(t))
	first := call[RunAnswer](c, "POST", "/api/runs", request)
	for _, attempt := range []struct {
		by      *client
		request RunRequest
		gone    bool
	}{{other, theirs, false}, {c, request, true}} {
		attempt.request.Replaces = first.ID
		call[RunAnswer](attempt.by, "POST", "/api/runs", attempt.request)
		if gone := c.send("GET", "/api/items/"+first.ID, nil).status == http.StatusNotFound; gone != attempt.gone {
			t.Errorf("after %s's run, gone is %v", attempt.by.Name, gone)
		}
	}
	for _, change := range []store.Change{{Name: new("a keeper")}, {Shared: new(true)}, {Link: new(true)}} {
		request.Replaces = call[RunAnswer](c, "POST", "/api/runs", request).ID
		call[store.Item](c, "PATCH", "/api/items/"+request.Replaces, change)
		call[RunAnswer](c, "POST", "/api/runs", request)
		call[store.Item](c, "GET", "/api/items/"+request.Replaces, nil)
	}
}

func TestTheGanttChartIsAskedByWindow(t *testing.T) {
	c := newSite(t).user("owner")
	path := "/api/runs/" + call[store.Item](c, "POST", "/api/examples/run", `{"id": "wgridsp/figure-10"}`).ID
	one := call[gantt.Picture](c, "GET", path+"/gantt?rows=user&user=User2", nil)
	if len(one.Bands) != 1 || one.Bars[0].Phase != gantt.Query || one.Bars[0].From != 50 {
		t.Errorf("User2's chart is %+v", one)
	}
	task := call[gantt.Detail](c, "GET", path+"/gantt/task?task=8", nil)
	bar := task.Bars[len(task.Bars)-1]
	at := call[Pointed](c, "GET", fmt.Sprintf("%s/gantt/at?time=%g&lane=%g", path, (bar.From+bar.To)/2, bar.Top+0.5), nil)
	if at.Detail == nil || at.Detail.Task != "8" {
		t.Errorf("at task 8 there is %+v", at.Detail)
	}
	if page := call[gantt.Page](c, "GET", path+"/tasks?user=User1&sort=-id&limit=1", nil); page.Total != 4 || page.Rows[0].ID != "7" {
		t.Errorf("the page is %+v", page)
	}
	for _, query := range []string{"from=NaN&to=Inf", "from=-1e308&to=1e308", "from=1&to=1.0000000000000002&top=-5&bottom=1e300&width=1&height=1"} {
		if a := c.send("GET", path+"/gantt?"+query, nil); a.status >= 500 {
			t.Errorf("%s: %d %s", query, a.status, a.body)
		}
	}
}
