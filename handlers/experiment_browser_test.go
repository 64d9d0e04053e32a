package handlers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"schedlab/handlers/browsertest"
	"schedlab/store"
)

const finished = "#experiment[data-state=finished]"

// meansChart is a promise of the chart of means, in JavaScript.
const meansChart = `import(new URL("../lib/echarts.js", document.querySelector("script[src$='/app.js']").src))
	.then((echarts) => echarts.getInstanceByDom(document.querySelector("[data-figure^=means] .figure-plot")))`

// clickMark clicks the nth point of the first line in the chart of means.
func clickMark(b *browsertest.Browser, n int) {
	point := browsertest.Eval[[2]float64](b, meansChart+fmt.Sprintf(`.then((chart) => {
		const [x, y] = chart.convertToPixel("grid", chart.getOption().series[0].data[%d]);
		const { left, top } = chart.getDom().getBoundingClientRect();
		return [left + x, top + y];
	})`, n))
	b.Do("click a mark", chromedp.MouseEvent("mouseMoved", point[0], point[1]), chromedp.MouseClickXY(point[0], point[1]))
}

func scrollTo(b *browsertest.Browser, selector string) {
	browsertest.Eval[bool](b, `!document.querySelector(`+browsertest.Quote(selector)+`).scrollIntoView({block: "center", behavior: "instant"})`)
}

// saved returns the file that a figure's button saves, as a data URL.
func saved(b *browsertest.Browser, format string) string {
	return browsertest.Eval[string](b, `new Promise((resolve) => {
		HTMLAnchorElement.prototype.click = function () { resolve(this.href); };
		document.querySelector("[data-figure^=means] [title$=`+format+`]").click();
	})`)
}

func TestEvaluateInABrowser(t *testing.T) {
	c := newSite(t).user("owner")
	keepScenario(c, "The paper's", figure10(t))
	b := c.browser(t)
	b.Go("/experiments/new")
	b.WaitText("#count", "2 algorithms × 10 points × 30 repetitions = 600 runs")
	b.Fill(".sweep-values", "20, 40, 60")
	scrollTo(b, "#add-sweep") // from behind the footer
	b.Click("#add-sweep")
	b.Click("#add-algorithm")
	b.Fill("[name=repetitions]", "10")
	b.Fill("[name='generate.input']", "lots")
	b.Click("[type=submit]")
	b.Wait("[name='generate.input'].is-invalid")
	b.Fill("[name='generate.input']", "0.005 kB")
	b.WaitText("#count", "3 algorithms × 30 points × 10 repetitions = 900 runs")
	b.Screenshot("evaluate")
	b.Click("#to-text")
	b.Screenshot("evaluate-text")
	b.Click("[type=submit]")

	b.Wait(finished)
	b.WaitText(".verdict", "time-opt")
	for _, id := range []string{"means-3", "heat-3", "spread", "profile", "trade-off"} {
		scrollTo(b, "[data-figure="+id+"]")
		b.Wait("[data-figure=" + id + "] canvas")
	}
	scrollTo(b, "h1")
	b.Screenshot("experiment")
	if svg, png := saved(b, "SVG"), saved(b, "PNG"); !strings.Contains(svg, "time-opt") || !strings.HasPrefix(png, "data:image/png") {
		t.Errorf("saved %.80s and %.80s", svg, png)
	}

	b.Fill("[name=metric]", "cost")
	b.WaitText("[data-figure^=means] h2", "Cost")
	b.Click("[data-open=more]")
	b.Click("#more [type=submit]")
	b.WaitText(".heading", "20 repetitions")
	b.Wait(finished + " ~ #figures [data-figure^=means] canvas")
	clickMark(b, 9)
	b.WaitText("#cell-runs", "1–15 of 20 runs")
	b.Fill("#cell-runs select", "1")
	b.WaitText("#cell-runs h2", "time-opt")
	b.Screenshot("experiment-runs")
	b.Click("#cell-runs a")
	b.Wait(drawn)
	b.WaitText("h1", "repetition 1")
	b.Screenshot("experiment-run")
}

func TestCancelResumeAndImportInABrowser(t *testing.T) {
	c := newSite(t).user("owner")
	long := call[store.Item](c, "POST", "/api/experiments", ExperimentRequest{Text: strings.Replace(smallExperiment(150_000), "5, 10, 20", "500, 1000, 2000", 1)})
	b := c.browser(t)
	b.Go("/experiments/" + long.ID)
	b.Wait("[data-figure^=means] canvas")
	b.Screenshot("experiment-running")
	b.Click("#cancel")
	b.WaitText(".experiment-progress", "cancelled")
	b.Click("#resume")
	b.WaitText(".experiment-progress", "running")
	b.Click("#cancel")
	b.Wait("#resume")

	example := "/api/experiments/" + call[store.Item](c, "POST", "/api/examples/run", `{"id": "wgridsp/figure-11"}`).ID
	await(c, example)
	bundle := filepath.Join(t.TempDir(), "figure-11.zip")
	if err := os.WriteFile(bundle, c.send("GET", example+"/download?format=bundle", nil).body, 0o600); err != nil {
		t.Fatal(err)
	}
	b.Go("/experiments/new")
	b.Upload("#bundle", bundle)
	b.WaitText("main", "imported from a bundle")
	b.Wait("[data-figure^=means] canvas")
	verdict := b.Text(".verdict")
	b.Screenshot("experiment-figure-11")
	b.Click("#again")
	b.WaitText("#count", "2,000 runs")
	b.Click("[type=submit]")
	b.Wait(finished)
	b.WaitText(".verdict", verdict)

	mine := uploaded(c, "mine.go", contractRoundRobin)[0]
	b.Click("#again")
	b.Wait("#insert")
	browsertest.Eval[bool](b, `(text => !text.setSelectionRange(text.value.indexOf("random,"), text.value.indexOf("random,") + 6))(document.querySelector("[name=text]"))`)
	b.Fill("#evaluate [name=name]", "with mine")
	browsertest.Eval[bool](b, `Object.assign(document.querySelector("#insert"), {value: "`+mine.ID+`"}).dispatchEvent(new Event("change", {bubbles: true}))`)
	b.Screenshot("evaluate-again")
	b.Click("#evaluate [type=submit]")
	b.WaitText(finished+" ~ #tables", "mine v1.go")
}

func TestComparingOnStoredApplications(t *testing.T) {
	c := newSite(t).user("owner")
	first := keepScenario(c, "first: a/b", figure10(t)).Application
	second := keep(c, store.Application, "second", &readScenario(t, troubled).Application)
	mine := uploaded(c, "mine.go", contractRoundRobin)[0].ID
	b := c.browser(t)
	b.Go("/experiments/new?application=" + first + "&application=" + second + "&algorithm=" + mine + "@1&algorithm=round-robin")
	b.WaitText("#count", "2 algorithms × 2 points")
	b.Until(`document.querySelectorAll("[name='params.first']").length === 2`)
	scrollTo(b, "#add-sweep")
	b.Click("#add-sweep")
	b.Fill(".sweep select", "params.first")
	b.Fill(".sweep-values", "0 to x")
	b.Click("#evaluate [type=submit]")
	b.Wait(".sweep-values.is-invalid")
	b.Fill(".sweep-values", "0; 1")
	b.Screenshot("evaluate-stored")
	b.Click("#evaluate [type=submit]")
	b.WaitText(finished+" ~ #tables", "first: a-b")
	b.WaitText("#tables", "mine v1")
	b.Screenshot("experiment-stored")
}

func TestAnAlgorithmsWarningShowsOnItsExperiment(t *testing.T) {
	c := newSite(t).user("owner")
	api := startExperiment(c, ExperimentRequest{
		Text:  strings.Replace(smallExperiment(2), "round-robin", "mine.go", 1),
		Files: map[string]string{"mine.go": scheduling(`for _, t := range g.Waiting { g.Assign(t, g.Resources[0]) }; g.Row("warnings", "warning"); g.Row("warnings", "only one resource")`)},
	})
	b := c.browser(t)
	b.Go(strings.TrimPrefix(api, "/api"))
	b.WaitText("#warnings", "only one resource")
}
