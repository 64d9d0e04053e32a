package web

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"schedlab/experiment/metrics"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/units"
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
		if v.Scenario.Brokers == scenario.PerResource {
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

// tile is one figure of a run.
type tile struct{ key, label, text, exact, doc string }

// alwaysShown are the summary's figures that get a tile even when they are 0.
var alwaysShown = []string{"done", "makespan", "mean_wait", "cost"}

// maxRecordedTiles bounds the tiles of what an algorithm recorded.
const maxRecordedTiles = 48

// tiles returns the summary's figures, the measures that apply, and those that the algorithm recorded.
func (v *RunView) tiles() []tile {
	var tiles []tile
	figures := metrics.OfSummary()
	for i, value := range metrics.SummaryValues(&v.Record.Summary) {
		m, unit := figures[i], units.Quantity(reflect.TypeFor[result.Summary]().Field(i).Tag.Get("unit"))
		shown := value != 0 || slices.Contains(alwaysShown, m.Name)
		if m.Name == "success_share" {
			shown = v.Scenario.HasTerms()
		}
		if shown {
			tiles = append(tiles, tile{m.Name, units.Capitalised(m.Label), figureText(m.Name, value, unit), units.Bare(value) + " " + m.Unit, m.Doc})
		}
	}
	for _, measured := range v.Measured {
		m := metrics.Of(measured.Name)
		unit := map[string]units.Quantity{"": units.Plain, "B": units.Bytes}[m.Unit]
		tiles = append(tiles, tile{m.Name, units.Capitalised(m.Label), figureText(m.Name, measured.Value, unit), units.Bare(measured.Value) + " " + m.Unit, m.Doc})
	}
	for _, m := range firstOf(v.Result.Records.Metrics, maxRecordedTiles) {
		tiles = append(tiles, tile{"", m.Name, figureText("", m.Value, units.Plain), units.Bare(m.Value), "Recorded by the algorithm."})
	}
	return tiles
}

func figureText(name string, value float64, unit units.Quantity) string {
	switch {
	case name == "utilisation" || strings.HasSuffix(name, "_share"):
		return fmt.Sprintf("%.3g%%", 100*value)
	case unit == units.Time:
		return Duration(value)
	case unit == units.Plain && value >= 1000 && value < 1e15:
		return units.Grouped(int(value + 0.5))
	}
	return units.Show(value, unit)
}

// Duration words simulated time: in seconds, as the Gantt chart does, unless it is hours long.
func Duration(seconds float64) string {
	if seconds < 3*time.Hour.Seconds() {
		return figureText("", seconds, units.Plain) + " s"
	}
	return units.Show(seconds, units.Time)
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

// maxShownRows bounds the rows of a table on a page. Its download has them all.
const maxShownRows = 200

func firstOf[T any](list []T, n int) []T { return list[:min(len(list), n)] }
