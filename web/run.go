package web

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"schedlab/result"
	"schedlab/scenario"
	"schedlab/store"
)

// Run is a run's inputs and what came of them.
type Run struct {
	Record   *store.RunRecord
	Scenario *scenario.Resolved
	Result   *result.Result  // nil if it failed
	Measured []result.Metric // see result.Measured
}

// RunView is what a run's page shows.
type RunView struct {
	Run
	ID, Name string
	Item     *store.Item // the run's own, or its experiment's
}

func (v *RunView) api() string { return "/api/runs/" + v.ID }

func (v *RunView) hasPeers() bool { return v.Scenario.Brokers == scenario.PerResource }

// runTab is a panel below the Gantt chart.
type runTab struct {
	id, label string
	panel     templ.Component
}

// tabs lists the panels that suit a run. A picture that ECharts can draw needs
// no tab of its own: list it in charts.runPictures. Anything else goes here.
func (v *RunView) tabs() []runTab {
	var tabs []runTab
	if v.Result != nil {
		tabs = append(tabs, runTab{"tasks", "Tasks", taskTable(v)}, runTab{"charts", "Charts", Figures(v.api() + "/figures")})
		if len(v.Result.Refusals)+len(v.Scenario.Application.Tasks.Store)+len(v.Result.Records.Series) > 0 {
			slices.Reverse(tabs) // The Gantt chart does not show refusals, fill or what was plotted.
		}
		if v.hasPeers() {
			tabs = slices.Insert(tabs, 0, runTab{"peers", "Peers", peersPanel(v)})
		}
		if tables := v.Result.Records.Tables; len(tables) > 0 {
			tabs = append(tabs, runTab{"records", "Recorded tables", recordedTables(v)})
		}
	}
	if v.Record.Log != "" {
		tabs = append(tabs, runTab{"log", "Printed output", listing(v.Record.Log)})
	}
	if source := v.Record.Settings.Algorithm.Source; source != "" {
		tabs = append(tabs, runTab{"source", "Source", numberedListing(source)})
	}
	return append(tabs, runTab{"workload", "Workload", Figures(v.api() + "/workload")})
}

// paramsText lists an algorithm's parameters on one line.
func paramsText(params map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		pairs = append(pairs, name+"="+params[name])
	}
	return strings.Join(pairs, ", ")
}

func modeText(r *store.RunRecord) string {
	how := map[string]string{"stock": "Built in", "interpret": "Interpreted", "compile": "Compiled"}[r.Mode]
	switch {
	case r.Elapsed == 0:
		return how
	case r.Elapsed < time.Second:
		return fmt.Sprintf("%s, %.3g ms", how, 1000*r.Elapsed.Seconds())
	}
	return fmt.Sprintf("%s, %.3g s", how, r.Elapsed.Seconds())
}

// maxRecorded bounds how many of an algorithm's own metrics, tables and warnings a page shows.
const maxRecorded = 48

// maxShownRows bounds the rows of a table on a page. Its download has them all.
const maxShownRows = 200

func firstOf[T any](list []T, n int) []T { return list[:min(len(list), n)] }
