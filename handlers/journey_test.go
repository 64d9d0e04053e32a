package handlers

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"schedlab/handlers/browsertest"
)

const contractRoundRobin = `// Package roundrobin deals tasks to the resources in turn.
package roundrobin

import "schedlab/broker"

type roundRobin struct{ next int }

func New(p *broker.Params) broker.Broker {
	return &roundRobin{next: p.Int("first", 0, "resource that gets the first task")}
}

func (b *roundRobin) Schedule(g *broker.Grid) {
	for _, t := range g.Waiting {
		g.Assign(t, g.Resources[b.next%len(g.Resources)])
		b.next++
	}
}
`

// pick chooses the option of a select whose text begins in some way.
func pick(b *browsertest.Browser, selector, text string) {
	b.Wait(selector)
	b.Fill(selector, browsertest.Eval[string](b,
		`[...document.querySelector(`+browsertest.Quote(selector)+`).options].find((o) => o.text.startsWith(`+browsertest.Quote(text)+`)).value`))
}

func TestFromASourceToAComparison(t *testing.T) {
	b := newSite(t).user("newcomer").browser(t)
	b.Click("#first-example")
	b.WaitText(drawn+" .gantt-legend", "Load query")

	b.Go("/")
	b.Click(`[data-api="POST /api/examples/copy"][data-body*="` + firstExample + `"]`)
	b.WaitText("#editor-state", "8 tasks, 3 users")
	b.Go("/algorithms/new")
	setSource(b, contractRoundRobin)
	b.Fill("[name=name]", "pasted")
	b.Click("#save")
	b.WaitText("#editor-state", "version 1")

	b.Click(`.sidebar [href="/runs/new"]`)
	pick(b, "#algorithm", "pasted")
	b.Fill("[name=brokers]", "per-user")
	b.Fill(`[name="params.first"]`, "1")
	b.Click("#settings summary")
	b.Fill(`[name="terms.tasks.deadline"]`, "1 min")
	b.Screenshot("simulate-all")
	b.Click("#simulate [type=submit]")
	b.WaitText(drawn+" .gantt-legend", "Past its deadline")
	b.WaitText(".facts", "Interpreted")
	b.WaitText("#tasks [data-task='3']", "R3")
	b.WaitText("#tasks .late", "missed")
	b.Screenshot("run-deadlines")
	b.Click("#again")
	b.Until(`document.querySelector("[name='terms.tasks.deadline']")?.value && document.querySelector("[name='params.first']")?.value === "1"`)

	b.Click(`.sidebar [href="/experiments/new"]`)
	b.Click("#add-algorithm")
	pick(b, `[name="algorithms[2]"]`, "pasted")
	b.Fill(".distribution:not([hidden]) select", "normal")
	b.Fill("[name='generate.length']", "20000")
	b.WaitText("#count", "3 algorithms × 10 points × 30 repetitions")
	b.Click("#evaluate [type=submit]")
	b.Wait(finished + " ~ #figures [data-figure=means] canvas")
	if names := browsertest.Eval[string](b, meansChart+`.then((chart) => chart.getOption().legend[0].data.join())`); names != "random,time-opt,pasted" {
		t.Errorf("the makespan chart has %s", names)
	}
	b.WaitText(".verdict", "makespan")
	b.Screenshot("experiment-journey")
}

func TestARealTraceFromUploadToFigures(t *testing.T) {
	const trace = "../../shared/data/swf/KTH-SP2-1996-2.1-cln.swf.gz"
	if _, err := os.Stat(trace); err != nil {
		t.Skipf("skipped, because the public data is not in shared/ beside the repository: %v", err)
	}
	b := newSite(t).user("owner").browser(t)
	b.Go("/import")
	b.Upload("#file", trace)
	b.Click("#import [type=submit]")
	b.WaitText("#editor-state", "28,467 tasks")

	for algorithm, figures := range map[string]map[string]float64{
		"fcfs": {"done": 28467, "mean_wait": 353949.9320616855, "mean_bounded_slowdown": 6818.321584689864, "makespan": 28779758},
		"easy": {"done": 28467, "mean_wait": 6837.485052868234, "mean_bounded_slowdown": 92.72992484221581, "makespan": 28763776},
	} {
		b.Go("/runs/new")
		b.Fill("#algorithm", algorithm)
		b.Click("#simulate [type=submit]")
		b.Wait(drawn)
		for name, want := range figures {
			exact := browsertest.Eval[string](b, `document.querySelector("[data-metric=`+name+`]").title`)
			if got, err := strconv.ParseFloat(strings.Fields(exact)[0], 64); err != nil || got < want*(1-1e-9) || got > want*(1+1e-9) {
				t.Errorf("%s: %s is %q, want %v", algorithm, name, exact, want)
			}
		}
		b.Screenshot("trace-" + algorithm)
	}
	b.Click("gantt-chart [type=search]")
	b.Type("20000\r")
	b.WaitText(drawn+" .gantt-picked", "Task 20000")
	b.Click("[data-tab=charts]")
	b.Wait("[data-figure=waits] canvas")
	b.Screenshot("trace-task")
	b.Click("[data-tab=workload]")
	b.Wait("[data-figure=arrivals] canvas")
	b.Screenshot("trace-workload")
}
