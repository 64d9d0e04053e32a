package web

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"schedlab/experiment/metrics"
	"schedlab/units"
)

// Tile is one figure of a run, as pages show it.
type Tile struct {
	Key   string  `json:"key" doc:"The metric's name; empty if the algorithm recorded it."`
	Label string  `json:"label"`
	Text  string  `json:"text" doc:"The value, rounded and with its unit."`
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitempty"`
	Doc   string  `json:"doc"`
}

// alwaysShown are the summary's figures that get a tile even when they are 0.
var alwaysShown = []string{"done", "makespan", "mean_wait", "cost"}

// Tiles returns a finished run's summary, the measures that apply to it, and what its algorithm recorded.
func (r *Run) Tiles() []Tile {
	var tiles []Tile
	for i, value := range metrics.SummaryValues(&r.Record.Summary) {
		m := metrics.OfSummary()[i]
		shown := value != 0 || slices.Contains(alwaysShown, m.Name)
		if m.Name == "success_share" {
			shown = r.Scenario.HasTerms()
		}
		if shown {
			tiles = append(tiles, tileOf(m, value))
		}
	}
	for _, measured := range r.Measured {
		tiles = append(tiles, tileOf(metrics.Of(measured.Name), measured.Value))
	}
	for _, m := range firstOf(r.Result.Records.Metrics, maxRecorded) {
		tiles = append(tiles, Tile{Label: m.Name, Text: amount(m.Value), Value: m.Value, Doc: "Recorded by the algorithm."})
	}
	return tiles
}

func tileOf(m metrics.Metric, value float64) Tile {
	t := Tile{Key: m.Name, Label: units.Capitalised(m.Label), Value: value, Unit: m.Unit, Doc: m.Doc}
	switch quantity := units.QuantityOf("1 " + m.Unit); {
	case m.Name == "utilisation" || strings.HasSuffix(m.Name, "_share"):
		t.Text = fmt.Sprintf("%.3g%%", 100*value)
	case quantity == units.Time:
		t.Text = Duration(value)
	case quantity == units.Plain:
		t.Text = amount(value)
	default:
		t.Text = units.Show(value, quantity)
	}
	return t
}

// exact is the tile's value with all its digits.
func (t Tile) exact() string { return units.Bare(t.Value) + " " + t.Unit }

// amount rounds a bare number for reading.
func amount(value float64) string {
	if value >= 1000 && value < 1e15 {
		return units.Grouped(int(math.Round(value)))
	}
	return units.Show(value, units.Plain)
}

// Duration words simulated time: in seconds, as the Gantt chart does, unless it is hours long.
func Duration(seconds float64) string {
	if seconds < 3*time.Hour.Seconds() {
		return amount(seconds) + " s"
	}
	return units.Show(seconds, units.Time)
}
