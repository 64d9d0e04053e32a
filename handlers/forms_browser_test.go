package handlers

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"schedlab/fault"
	"schedlab/handlers/accounts"
	"schedlab/handlers/browsertest"
	"schedlab/store"
)

// valueIs waits until a field holds a value.
func valueIs(b *browsertest.Browser, selector, value string) {
	b.Until(`document.querySelector(` + browsertest.Quote(selector) + `)?.value === ` + browsertest.Quote(value))
}

func TestEvaluateStaysAsItWasLeft(t *testing.T) {
	c := newSite(t).user("owner")
	older := keepScenario(c, "older", figure10(t)).Testbed
	keepScenario(c, "newer", figure10(t))
	b := c.browser(t)
	asText := func() string {
		b.Click("#to-text")
		b.Wait("[name=text]")
		return browsertest.Eval[string](b, `document.querySelector("[name=text]").value`)
	}
	b.Go("/experiments/new")
	b.Fill("[name='algorithms[0]']", "round-robin")
	b.Click(".algorithm summary")
	b.Fill("[name='params.first']", "2")
	b.Fill("#testbed", older)
	b.Fill("[data-key='generate.input'] select", "normal")
	b.Fill(".sweep select", "params.first")
	b.Fill(".sweep-values", "0, 1")
	b.Fill("[name=repetitions]", "7")
	designed := asText()
	b.Click("#to-text")

	b.Go("/experiments/new")
	b.Wait("#restored")
	valueIs(b, "[name='params.first']", "2")
	valueIs(b, "#testbed", older)
	b.Screenshot("evaluate-restored")
	if again := asText(); again != designed {
		t.Errorf("the fields described\n%s\nand after a reload\n%s", designed, again)
	}

	b.Fill("[name=text]", strings.Replace(designed, "repetitions: 7", "repetitions: 9", 1))
	b.Go("/experiments/new")
	b.Wait("[name=text]")
	b.WaitText("#count", "9 repetitions")
	b.Click("#afresh")
	b.WaitText("#count", "600 runs")
}

func TestARunShowsItsSettings(t *testing.T) {
	c := newSite(t).user("owner")
	request := keepScenario(c, "paper", figure10(t))
	request.Settings = map[string]string{"preemption.overhead": "2 s"}
	page := string(c.send("GET", "/runs/"+call[store.Item](c, "POST", "/api/runs", request).ID, nil).body)
	if !strings.Contains(page, "Preemption: overhead") || strings.Contains(page, "Preemption: checkpoint") {
		t.Error("the page should show the setting that was given, and no other")
	}
}

func TestAnUploadedExperimentIsSentToEvaluate(t *testing.T) {
	c := newSite(t).user("owner")
	file := "testbed: {resources: [{machines: [{speed: 1}]}]}\nmetric: cost\nwarmup: 5\nalgorithms: [random]\n"
	refusal := expect[struct{ Problems []fault.Problem }](c, http.StatusUnprocessableEntity, "POST", "/api/files?file=study.yaml", file)
	if len(refusal.Problems) != 1 || !strings.Contains(refusal.Problems[0].Message, "Evaluate") {
		t.Errorf("problems = %v", refusal.Problems)
	}
}

func TestARunThatPlotsOpensOnItsCharts(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/runs/" + call[store.Item](c, "POST", "/api/examples/run", `{"id": "baselines/search"}`).ID)
	b.WaitText(".tabs [aria-current=true]", "Charts")
}

// signIn makes another user the one who is signed in to a browser.
func signIn(b *browsertest.Browser, c *client) {
	path, err := accounts.SignInPath(c.site.t.Context(), c.site.Store, &c.User)
	if err != nil {
		c.site.t.Fatal(err)
	}
	b.Go(path)
	b.WaitText(".sidebar", c.Name)
}

func TestADraftIsKeptForItsAuthorAlone(t *testing.T) {
	s := newSite(t)
	author := s.user("author")
	b := author.browser(t)
	b.Go("/algorithms/new")
	setSource(b, "// my secret idea")

	signIn(b, s.user("next"))
	b.Go("/algorithms/new")
	b.WaitText(".cm-content", "Package mine")
	signIn(b, author)
	b.Go("/algorithms/new")
	b.WaitText(".cm-content", "my secret idea")
}

func TestRunningAgainChangesOnlyWhatIsChanged(t *testing.T) {
	c := newSite(t).user("owner")
	parts, algorithm := uploaded(c, "four.yaml", fourTasks), uploaded(c, "mine.go", blankAlgorithm)[0].ID
	request := RunRequest{Application: parts[0].ID, Algorithm: algorithm, Params: map[string]string{"first": "1"}}
	saved := call[store.Item](c, "POST", "/api/runs", request).ID
	request.Source = strings.Replace(blankAlgorithm, "b.next++", "", 1)
	unsaved := call[store.Item](c, "POST", "/api/runs", request).ID

	b := c.browser(t)
	runsAsBefore := func(earlier string) {
		b.Go("/runs/new?like=" + earlier)
		valueIs(b, "[name='params.first']", "1")
		b.Click("#simulate [type=submit]")
		b.Wait(".facts")
		if again := browsertest.Eval[string](b, "location.pathname"); !bytes.Equal(csvOf(c, "/api"+again), csvOf(c, "/api/runs/"+earlier)) {
			t.Errorf("it ran otherwise, with\n%s", b.Text(".facts"))
		}
	}
	runsAsBefore(unsaved)
	call[store.Item](c, "PUT", "/api/algorithms/"+algorithm, map[string]any{"name": "mine", "version": 1, "source": request.Source})
	b.Go("/testbeds/" + parts[1].ID)
	b.Click(cell(1, "speed"))
	b.Type("7")
	b.Ctrl('s')
	b.WaitText("#editor-state", "version 2")
	runsAsBefore(saved)

	b.Go("/runs/new?like=" + saved)
	b.Fill("#algorithm", algorithm)
	b.Click("#simulate [type=submit]")
	b.WaitText(".facts", "mine version 2")
}

func TestACellThatIsBeingTypedSurvivesAReload(t *testing.T) {
	b := newSite(t).user("owner").browser(t)
	b.Go("/testbeds/new")
	b.Click(cell(1, "name"))
	b.Type("half")
	b.Go("/testbeds/new")
	b.WaitText(cell(1, "name"), "half")
}
