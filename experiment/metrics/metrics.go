// Package metrics names and computes the figures by which runs are compared.
package metrics

import (
	"reflect"
	"strings"
	"sync"

	"schedlab/result"
	"schedlab/units"
)

// ComputingTime names the one metric that depends on the machine. It is kept
// out of every output that must be reproducible.
const ComputingTime = "computing_time"

// Metric describes a column of results.
type Metric struct {
	Name      string `json:"name"`
	Label     string `json:"label"`
	Unit      string `json:"unit,omitempty"` // as written on an axis, such as "s"
	Doc       string `json:"doc,omitempty"`
	Higher    bool   `json:"higher,omitempty"`     // more is better
	EqualWork bool   `json:"equal_work,omitempty"` // leaving tasks undone would improve it

	BlindToUndone bool `json:"-"` // likewise, but runs are compared all the same
}

// summaryTraits lists the summary's figures that are not like makespan, of
// which less is better and which needs equal work.
var summaryTraits = map[string]Metric{
	"done":          {Higher: true},
	"rejected":      {},
	"failed":        {},
	"utilisation":   {Higher: true},
	"late":          {BlindToUndone: true},
	"tardiness":     {BlindToUndone: true},
	"success_share": {Higher: true},
}

// taskMetrics are the figures of a tally that the summary lacks.
var taskMetrics = []Metric{
	{Name: "mean_turnaround", Unit: "s", EqualWork: true, Doc: "From release to return."},
	{Name: "p95_wait", Label: "95th-percentile wait", Unit: "s", EqualWork: true, Doc: "Only one task in twenty waited longer."},
	{Name: "max_wait", Label: "longest wait", Unit: "s", EqualWork: true, Doc: "From release to start."},
	{Name: "throughput", Unit: "1/s", Higher: true, EqualWork: true, Doc: "Tasks done in a second."},
	{Name: "fairness", Higher: true, EqualWork: true, Doc: "Jain's index of the tasks' bounded slowdowns: 1 if all are equal."},
	{Name: "refused", Doc: "Tasks that were turned away at least once, to be sent again."},
	{Name: "user_fairness", Higher: true, EqualWork: true, Doc: "Jain's index of the users' mean bounded slowdowns."},
}

// catalogue is the built-in metrics, the summary's first.
type catalogue struct {
	metrics   []Metric
	summary   int // how many are the summary's
	positions map[string]int
}

var builtIn = sync.OnceValue(func() *catalogue {
	c := &catalogue{positions: map[string]int{}}
	for field := range reflect.TypeFor[result.Summary]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		m, listed := summaryTraits[name]
		m.Name, m.Unit, m.Doc = name, units.Base(units.Quantity(field.Tag.Get("unit"))), field.Tag.Get("doc")
		m.EqualWork = m.EqualWork || !listed
		c.add(m)
	}
	c.summary = len(c.metrics)
	for _, m := range taskMetrics {
		c.add(m)
	}
	for _, m := range measures {
		c.add(m.Metric)
	}
	c.add(Metric{Name: ComputingTime, Unit: "s", Doc: "Real time that the run took. It depends on the machine."})
	return c
})

func (c *catalogue) add(m Metric) {
	if m.Label == "" {
		m.Label = strings.ReplaceAll(m.Name, "_", " ")
	}
	c.positions[m.Name] = len(c.metrics)
	c.metrics = append(c.metrics, m)
}

// All lists the built-in metrics. The caller must not change the list.
func All() []Metric { return builtIn().metrics }

// OfSummary lists the metrics that are the summary's figures, in its order.
func OfSummary() []Metric { return All()[:builtIn().summary] }

// SummaryValues returns a summary's figures, in the order of OfSummary.
func SummaryValues(s *result.Summary) []float64 {
	fields := reflect.ValueOf(s).Elem()
	values := make([]float64, fields.NumField())
	for i := range values {
		if f := fields.Field(i); f.CanInt() {
			values[i] = float64(f.Int())
		} else {
			values[i] = f.Float()
		}
	}
	return values
}

// Position returns a metric's place among the built-in ones, or one past them.
func Position(name string) int {
	if at, known := builtIn().positions[name]; known {
		return at
	}
	return len(All())
}

// Of describes a built-in metric, one of a group such as
// "mean_wait[user=U0]", or else one that an algorithm recorded.
func Of(name string) Metric {
	base, group, grouped := strings.Cut(name, "[")
	at, known := builtIn().positions[base]
	if !known {
		return Metric{Name: name, Label: name, Doc: "Recorded by the algorithm."}
	}
	m := All()[at]
	if grouped {
		m.Name = name
		m.Label += " of " + strings.Replace(strings.TrimSuffix(group, "]"), "=", " ", 1)
	}
	return m
}

// recordedName keeps an algorithm's own metric from passing for a built-in one.
func recordedName(name string) string {
	base, _, _ := strings.Cut(name, "[")
	if _, taken := builtIn().positions[base]; taken || name == Work {
		return "recorded." + name
	}
	return name
}

// Title gives the metric's label with its unit, as in "makespan (s)".
func (m Metric) Title() string {
	if m.Unit == "" {
		return m.Label
	}
	return m.Label + " (" + m.Unit + ")"
}

// Gain turns a difference into how much better it is.
func (m Metric) Gain(difference float64) float64 {
	if m.Higher {
		return difference
	}
	return -difference
}
