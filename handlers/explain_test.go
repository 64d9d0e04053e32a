package handlers

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"schedlab/challenge"
	"schedlab/explain"
	"schedlab/gantt"
	"schedlab/handlers/browsertest"
	"schedlab/handlers/route"
	"schedlab/store"
)

const fourTasks = `{testbed: {network: none, resources: [{machines: [{speed: 1}]}, {machines: [{speed: 1}]}]},
  application: {tasks: [{id: "<b>long", length: 9}, {length: 1}, {length: 2}, {length: 1}]}, algorithm: round-robin}`

func TestExplainAndDiff(t *testing.T) {
	s := newSite(t)
	c := s.user("owner")
	request := keepScenario(c, "four", readScenario(t, fourTasks))
	a := call[store.Item](c, "POST", "/api/runs", request).ID
	path := "/api/runs/" + a
	if chain := call[explain.Answer](c, "GET", path+"/explain", nil).Chain; chain.Last != "3" || len(chain.Links) != 2 || chain.Makespan != 11 {
		t.Errorf("%+v", chain)
	}
	answer := call[explain.Answer](c, "GET", path+"/explain?task=3", nil)
	if answer.Task.Behind[0].Task != "<b>long" || answer.Insight.Prospects[0].Resource != "R1" || !answer.Insight.Prospects[1].Chosen {
		t.Errorf("%+v %+v", answer.Task, answer.Insight)
	}
	picture := call[gantt.Picture](c, "GET", path+"/gantt?colour=chain", nil)
	for _, bar := range picture.Bars {
		if onChain := strings.HasPrefix(picture.Styles[bar.Paint].Name, "On the chain"); bar.Label != "" && onChain != (bar.Label == "3" || bar.Label == "<b>long") {
			t.Errorf("task %s is drawn as %+v", bar.Label, picture.Styles[bar.Paint])
		}
	}

	// The same scenario, though saved anew.
	request = keepScenario(c, "again", readScenario(t, fourTasks))
	request.Algorithm = "mct"
	b := call[store.Item](c, "POST", "/api/runs", request).ID
	if diff := call[explain.Diff](c, "GET", path+"/diff?with="+b, nil); diff.Parting != 3 || diff.Steps[0].Number != 3 || diff.Sooner.Most[0].Change != -8 {
		t.Errorf("%+v", diff)
	}

	stranger := s.user("stranger")
	theirs := call[store.Item](stranger, "POST", "/api/runs", keepScenario(stranger, "four", readScenario(t, fourTasks))).ID
	other := call[store.Item](c, "POST", "/api/runs", keepScenario(c, "other", figure10(t))).ID
	expect[route.Failure](c, http.StatusNotFound, "GET", path+"/diff?with="+theirs, nil)
	expect[route.Failure](c, http.StatusUnprocessableEntity, "GET", path+"/diff?with="+other, nil)
	expect[route.Failure](c, http.StatusNotFound, "GET", path+"/explain?task=9", nil)
}

// searched makes a search, and returns its last events: the finding and what follows it.
func searched(c *client, request ChallengeRequest) (finding, last ChallengeEvent) {
	t := c.site.t
	t.Helper()
	a := c.send("POST", "/api/challenges", request)
	for line := range bytes.Lines(a.body) {
		last = ChallengeEvent{}
		if err := json.Unmarshal(line, &last); err != nil {
			t.Fatal(err)
		}
		if last.Finding != nil {
			finding = last
		}
	}
	if finding.Finding == nil {
		t.Fatalf("status %d: %s", a.status, a.body)
	}
	return finding, last
}

func TestAChallengeStoresItsRuns(t *testing.T) {
	s := newSite(t)
	c, quick := s.user("owner"), challenge.Bounds{Trials: 200}
	found, last := searched(c, ChallengeRequest{A: "round-robin", B: "mct", Bounds: quick})
	for side, run := range last.Runs {
		if got := call[RunAnswer](c, "GET", "/api/runs/"+run.ID, nil).Figures.Makespan; got != found.Finding.Values[side] {
			t.Errorf("the run of side %d has the makespan %v: %s", side, got, found.Finding.Text)
		}
	}
	if len(last.Runs) != 2 || readScenario(t, string(found.Scenario)).Algorithm.Name != "round-robin" {
		t.Errorf("%+v\n%s", last, found.Scenario)
	}

	stalling := uploaded(c, "idle.go", scheduling(""))[0].ID
	found, last = searched(c, ChallengeRequest{A: "mct", B: stalling, Bounds: quick})
	if run := call[RunAnswer](c, "GET", "/api/runs/"+last.Runs[0].ID, nil); run.Failure == nil || found.Finding.Culprit != 1 {
		t.Errorf("%+v: %s", run, found.Finding.Text)
	}
	expect[route.Failure](c, http.StatusUnprocessableEntity, "POST", "/api/challenges", ChallengeRequest{A: "mct", Bounds: challenge.Bounds{Tasks: 1000}})

	call[store.Member](s.admin("admin"), "PATCH", fmt.Sprint("/api/people/", c.ID), `{"quota_items": 1}`)
	if found, last = searched(c, ChallengeRequest{A: "round-robin", B: "mct", Bounds: quick}); found.Scenario == nil || last.Error == nil {
		t.Errorf("past the quota: %+v", last)
	}
}

func TestOneSearchAtATimeUntilItIsCancelled(t *testing.T) {
	c := newSite(t).user("owner")
	endless := ChallengeRequest{A: "mct", B: "mct", Bounds: challenge.Bounds{Trials: challenge.MaxTrials}}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, c.site.url+"/api/challenges", bytes.NewReader(encodeBody(t, endless)))
	if err != nil {
		t.Fatal(err)
	}
	r.Header = c.header.Clone()
	r.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if line, err := bufio.NewReader(response.Body).ReadString('\n'); !strings.Contains(line, "looking for failures") {
		t.Fatalf("%q: %v", line, err)
	}
	quick := ChallengeRequest{A: "mct", Bounds: challenge.Bounds{Trials: 1}}
	expect[route.Failure](c, http.StatusConflict, "POST", "/api/challenges", quick)
	cancel()
	for deadline := time.Now().Add(searchPatience / 2); c.send("POST", "/api/challenges", quick).status != http.StatusOK; {
		if time.Now().After(deadline) {
			t.Fatal("the search goes on")
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestFromALosingCaseToItsCauseInABrowser(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/challenge?a=mct&b=mct&trials=10000000")
	b.Click("[type=submit]")
	b.WaitText("#searching", "looking for failures")
	b.Screenshot("challenge-searching")
	b.Click("#cancel")
	b.WaitText("#toasts", "cancelled")
	b.Fill("#b", "max-min")
	b.Fill("[name=trials]", "1500")
	b.Fill("[name=resources]", "2")
	b.Fill("[name=vary]", "sped")
	b.Click("[type=submit]")
	b.WaitText(".invalid-feedback", `nearest is "speed"`)
	b.Fill("[name=vary]", "length")
	b.Click("[type=submit]")
	b.WaitText("#finding", "1.5 times as bad")
	b.Wait("#finding a.btn-primary")
	b.Until(`document.querySelector("#searching").hidden`) // which moves the buttons
	b.Click("#finding button")
	b.WaitText("#toasts", "Saved")
	b.Wait("#finding a[href^='/runs/new?application=']")
	b.Screenshot("challenge-found")
	search := browsertest.Eval[string](b, "location.search")

	b.Click("#finding a.btn-primary")
	b.WaitText("#parting", "They part at decision 1")
	b.WaitText("#knowledge", "What max-min knew")
	b.Until(`[...document.querySelectorAll("gantt-chart[ready]")].map(c => c.picked).join() === "1,3"`)
	b.Screenshot("diff")
	b.Click(`[data-step="1"]`)
	b.Until(`[...document.querySelectorAll("gantt-chart")].map(c => c.picked).join() === "2,1" && location.search.includes("decision=2")`)
	b.Click(`.sides > :first-child [data-move="+"]`)
	b.Until(`performance.getEntriesByType("resource").some(r => r.name.includes(new URLSearchParams(location.search).get("with") + "/gantt?from="))`)

	b.Click(".sides > :first-child h2 .btn")
	b.WaitText("#chain", "A chain of 2 tasks")
	b.WaitText("#task", "In its way: 1")
	b.Click("#task p .task-link")
	b.WaitText("#task", "Task 1:")

	b.Go("/challenge" + search) // as Back does
	b.WaitText("#finding", "1.5 times as bad")

	signIn(b, c.site.user("next"))
	b.Go("/challenge" + search)
	b.Wait("#challenge")
	if found := browsertest.Eval[string](b, `document.querySelector("#finding").textContent`); found != "" {
		t.Errorf("the next person in this tab is shown %q", found)
	}
}

func TestExplainingARunInABrowser(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/runs/" + call[store.Item](c, "POST", "/api/runs", keepScenario(c, "The paper's", figure10(t))).ID + "?task=5")
	b.Until(`document.querySelector("#explain").search === "?task=5"`)
	b.Screenshot("run-with-questions")
	b.Click("#why")
	b.WaitText("#task", "a reply 18.109 s old")
	b.WaitText("#chain", "waiting for replies")
	b.Wait(drawn)
	b.Screenshot("explain")

	b.Go("/runs/" + call[store.Item](c, "POST", "/api/runs", keepScenario(c, "four", readScenario(t, fourTasks))).ID)
	b.Click("#diff")
	b.Fill("#algorithm", "mct")
	b.Screenshot("diff-form")
	b.Click("#rival [type=submit]")
	b.WaitText("#steps", "assign task <b>long to R0")
	if browsertest.Eval[bool](b, `document.querySelector(".answers b") !== null`) {
		t.Error("a task's id became markup")
	}
	for key, number := range map[string]int{"j": 1, "k": -1} {
		b.Fill("#stepper input", "2")
		b.Type(key)
		valueIs(b, "#stepper input", strconv.Itoa(2+number))
	}
}

func TestComparingUnrelatedRunsOffersAWayOn(t *testing.T) {
	c := newSite(t).user("owner")
	request := keepScenario(c, "four", readScenario(t, fourTasks))
	request.Algorithm = "mct"
	run := call[store.Item](c, "POST", "/api/runs", request).ID
	unrelated := call[store.Item](c, "POST", "/api/runs", keepScenario(c, "paper", figure10(t))).ID
	b := c.browser(t)
	b.Go("/runs/" + run + "/diff")
	valueIs(b, "#algorithm", "olb")
	b.Go("/runs/" + run + "/diff?with=nothing")
	b.WaitText(".invalid-feedback", "no such run")
	b.Go("/runs/" + run + "/diff?with=" + unrelated)
	b.WaitText(".invalid-feedback", "another testbed or application")
	valueIs(b, "#algorithm", "time-opt")
	b.Screenshot("diff-unrelated")
}
