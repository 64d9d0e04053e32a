package charts

import (
	"fmt"
	"math"
	"slices"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/result"
	"schedlab/scenario"
	"schedlab/units"
)

// maxUsers is the most users that get a bar each.
const maxUsers = 40

// perUser compares a few users: how many of their tasks were turned away, if any
// were, and how long all of them took.
func perUser(s *scenario.Resolved, r *result.Result) []Figure {
	n := len(s.Application.Users)
	if n < 2 || n > maxUsers {
		return nil
	}
	refused := make([]bool, len(r.Tasks))
	for _, refusal := range r.Refusals {
		refused[refusal.Task] = true
	}
	rejections, times, firsts := make([]float64, n), make([]float64, n), slices.Repeat([]float64{math.Inf(1)}, n)
	for i := range r.Tasks {
		t, u := &r.Tasks[i], s.Owner(i)
		if firsts[u] = min(firsts[u], t.Submit); refused[i] || r.Status[i] == result.Rejected {
			rejections[u]++
		}
		if r.Status[i] == result.Done {
			times[u] = max(times[u], t.Back)
		}
	}
	for u := range times {
		times[u] = max(0, times[u]-firsts[u])
	}
	var figures []Figure
	if slices.Max(rejections) > 0 {
		figures = append(figures, userBars(s, "tasks", rejections, Figure{
			ID: "rejections", Title: "Rejections by user", Caption: "Tasks that were turned away at least once, whether or not they were sent again.",
		}))
	}
	return append(figures, userBars(s, "seconds", times, Figure{
		ID: "processing-time", Title: "Processing time by user", Caption: "From the release of a user's first task to the return of the last.",
	}))
}

func userBars(s *scenario.Resolved, unit string, values []float64, f Figure) Figure {
	names, rounded, marks := make([]string, len(values)), make([]string, len(values)), make([]Mark, len(values))
	for u, v := range values {
		names[u], rounded[u] = s.Application.Users[u].Name, units.Round(v)
		marks[u].Tip = fmt.Sprintf("%s\n%s %s", names[u], rounded[u], unit)
	}
	p := newPlot(f, axis{categories: names}, axis{title: unit})
	labels := &opts.Label{Show: new(len(values) <= 10), Position: "top", Color: "inherit"}
	p.add(echarts.SingleSeries{Type: "bar", Data: rounded, Color: colourOf(0), Label: labels}, marks)
	return p.figure()
}
