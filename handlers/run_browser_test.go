package handlers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"schedlab/gantt"
	"schedlab/handlers/browsertest"
)

const drawn = "gantt-chart[ready]"

// pointAt returns where on the screen the middle of a task's last bar is, in a chart that shows all of a run.
func pointAt(c *client, b *browsertest.Browser, task string) (x, y float64) {
	src := browsertest.Eval[string](b, `document.querySelector("gantt-chart").getAttribute("src")`)
	p := call[gantt.Picture](c, "GET", src+"/gantt", nil)
	bars := call[gantt.Detail](c, "GET", src+"/gantt/task?task="+task, nil).Bars
	bar := bars[len(bars)-1]
	point := browsertest.Eval[[2]float64](b, fmt.Sprintf(`(async () => {
		const { Frame } = await import(new URL("gantt-frame.js", document.querySelector("script[src$='/app.js']").src));
		const box = document.querySelector(".gantt-plot canvas").getBoundingClientRect();
		const frame = new Frame({from: %g, to: %g, top: 0, bottom: %g}, box.width, box.height);
		return [box.left + frame.x(%g), box.top + frame.y(%g)];
	})()`, p.Start, p.End, p.Lanes, (bar.From+bar.To)/2, bar.Top+bar.Height/2))
	return point[0], point[1]
}

func TestTheGanttChartInABrowser(t *testing.T) {
	c := newSite(t).user("owner")
	keepScenario(c, "The paper's", figure10(t))
	b := c.browser(t)
	b.Go("/runs/new")
	b.Fill("#algorithm", "time-opt")
	b.Fill("[name=brokers]", "per-user")
	b.Fill("[name=seed]", "one")
	b.Click("[type=submit]")
	b.WaitText(".invalid-feedback", "whole number")
	b.Screenshot("simulate")
	b.Fill("[name=seed]", "3")
	b.Click("[type=submit]")
	b.Wait(drawn)
	for _, phase := range []string{"Load query", "Input", "Execution", "Output"} {
		b.WaitText(".gantt-legend", phase)
	}
	b.WaitText("[data-metric=done]", "8")
	b.WaitText("#tasks .pager", "1–8 of 8 tasks")

	x, y := pointAt(c, b, "3")
	b.Do("point at task 3", chromedp.MouseEvent("mouseMoved", x, y))
	b.WaitText(".gantt-tip", "25000 MI")
	b.Screenshot("run")
	b.Do("click task 3", chromedp.MouseClickXY(x, y))
	b.WaitText(".gantt-picked", "Task 3")
	b.Type("+" + kb.ArrowRight)
	b.Until(`new URLSearchParams(location.search).get("from") > 0 && location.search.includes("task=3")`)

	b.Click("[data-rows=user]")
	b.Fill("[data-choice=user]", "User1")
	b.Fill("#tasks [name=user]", "User1")
	b.WaitText("#tasks .pager", "1–4 of 4 tasks")
	b.Wait(drawn)
	b.Click("[data-sort=wait]")
	b.Until(`["rows=user", "&user=User1", "tasks.sort=wait"].every((part) => location.search.includes(part))`)
	b.Go(browsertest.Eval[string](b, "location.pathname + location.search"))
	b.WaitText("#tasks .pager", "1–4 of 4 tasks")
	b.Wait(drawn + " [data-rows=user].active")
	b.Until(`document.querySelector("[data-choice=user]").value === "User1"`)
	b.Click("#theme")
	b.Click("[data-tab=charts]")
	b.Wait("[data-figure=utilisation] canvas")
	b.Screenshot("run-dark")

	b.Click("#again")
	b.Fill("#algorithm", "round-robin")
	b.Click("[type=submit]")
	b.WaitText("h1", "round-robin on")
	b.WaitText(".facts", "per-user")
}

// troubled has an outage, a time-shared resource, a workflow and names that look like markup.
const troubled = `
testbed:
  resources:
    - {name: "<b>flaky</b>", bandwidth: 8000, machines: [{cores: 4, speed: 100}], outages: [{from: 12, to: 30}]}
    - {name: shared, policy: time, bandwidth: 8000, machines: [{cores: 2, speed: 100}]}
application:
  tasks:
    - {id: "<img src=x>", length: 2000, input: 2000, output: 1000}
    - {id: b, length: 1500, input: 1000}
    - {id: wide, length: 900, cores: 2, submit: 5}
    - {id: d, length: 2500, submit: 3}
    - {id: e, length: 800, after: [b]}
    - {id: f, length: 1200, submit: 4}
    - {id: g, length: 1000, submit: 31, after: [d, wide]}
    - {id: unwanted, length: 7, submit: 20}
    - {id: orphan, length: 100, after: [unwanted]}
`

const recording = `
	for i, t := range g.Waiting {
		if t.Length == 7 {
			g.Reject(t, "too <i>small</i>")
			continue
		}
		r := g.Resources[(i+t.Index)%2]
		if g.Now >= 12 && g.Now < 30 {
			r = g.Resources[1]
		}
		g.Note(t, "sent to "+r.Name)
		g.Assign(t, r)
		g.Row("<u>choices</u>", t.ID, r.Name)
		g.Plot("waiting", g.Now, float64(len(g.Waiting)))
	}
	g.Record("last call", g.Now)`

func TestTroubleIsVisibleAndNamesStayText(t *testing.T) {
	c := newSite(t).user("owner")
	request := keepScenario(c, "troubled", readScenario(t, troubled))
	request.Source = scheduling(recording)
	b := c.browser(t)
	b.Go("/runs/" + call[RunAnswer](c, "POST", "/api/runs", request).ID + "?rows=resource")
	for _, trouble := range []string{"Outage", "Cut short", "Rejected", "Failed"} {
		b.WaitText(".gantt-legend", trouble)
	}
	b.Click("[data-tab=tasks]")
	b.WaitText("#tasks", "too <i>small</i>")
	b.WaitText(".run-figures", "last call")
	b.Screenshot("run-troubled")
	b.Click("[data-rows=core]")
	b.Wait(drawn + " [data-rows=core].active") // Its height has settled.
	b.Click("[data-task^='<img'] button")
	b.WaitText(".gantt-picked", "Task <img src=x>")
	b.WaitText(".gantt-picked", "sent to <b>flaky</b>")
	b.Click("[data-move='0']")
	b.WaitText(drawn+" .gantt-hint", "Ctrl+scroll")
	b.Click("[data-tab=records]")
	b.WaitText(".table-title", "<u>choices</u>")
	b.Click("[data-tab=log]")
	b.WaitText("[data-panel=log]", "called at 0")
	b.Click("[data-tab=workload]")
	b.Wait("[data-figure=workflow] canvas")
	b.Screenshot("run-workload")
	if markup := browsertest.Eval[int](b, `document.querySelectorAll("main :is(b, i, u, img)").length`); markup > 0 {
		t.Errorf("%d elements were made from names", markup)
	}

	request.Source = scheduling(strings.Replace(recording, "%2]", "%3]", 1))
	b.Go("/runs/" + call[RunAnswer](c, "POST", "/api/runs", request).ID + "?tab=source")
	b.WaitText(".run-failure", "index out of range")
	b.Screenshot("run-failed")
}
