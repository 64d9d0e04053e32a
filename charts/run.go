package charts

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"schedlab/result"
	"schedlab/scenario"
	"schedlab/units"
)

// slots is the resolution of a figure over time.
const slots = 400

// A RunPicture draws one side of a run, or returns nothing if the run has no such side.
type RunPicture func(*scenario.Resolved, *result.Result) []Figure

// runPictures are the figures of a run's page, in order. To add one, write a
// RunPicture in a file of its own and list it here.
var runPictures = []RunPicture{storageNodes, perUser, recordedSeries, queueLength, utilisation, waits}

// OfRun returns every figure that suits a run.
func OfRun(s *scenario.Resolved, r *result.Result) []Figure {
	var figures []Figure
	for _, draw := range runPictures {
		figures = append(figures, draw(s, r)...)
	}
	return figures
}

// span returns the time from the first release to the last return.
func span(r *result.Result) (from, to float64) {
	from = math.Inf(1)
	for i := range r.Tasks {
		from, to = min(from, r.Tasks[i].Submit), max(to, r.Tasks[i].Back)
	}
	return from, to
}

func queueLength(s *scenario.Resolved, r *result.Result) []Figure {
	from, to := span(r)
	if (to-from)/slots <= 0 {
		return nil
	}
	queue := newTimeline(from, to, slots)
	for i := range r.Tasks {
		queue.hold(r.Tasks[i].Submit, r.Tasks[i].End, 1)
	}
	for st := range result.Stints(s, r) {
		queue.hold(st.Start, st.End, -1)
	}
	f := Figure{ID: "queue", Title: "Queue length", Caption: "Tasks that are released and not running. Each step is a mean."}
	return []Figure{overTime(f, "tasks waiting", from, to, queue.means()).figure()}
}

func utilisation(s *scenario.Resolved, r *result.Result) []Figure {
	from, to := span(r)
	cores := 0
	for i := range s.Testbed.Resources {
		cores += s.Testbed.Resources[i].Cores()
	}
	if (to-from)/slots <= 0 || cores == 0 {
		return nil
	}
	busy := busyCores(s, r, newTimeline(from, to, slots))
	if len(r.Leases) > 0 { // Cores come and go, so there is no one whole to take a share of.
		f := Figure{ID: "utilisation", Title: "Busy cores", Caption: "Each step is a mean."}
		return []Figure{overTime(f, "cores busy", from, to, busy).figure()}
	}
	for i := range busy {
		busy[i] *= 100 / float64(cores)
	}
	f := Figure{ID: "utilisation", Title: "Utilisation", Caption: "The busy share of " + units.Plural(cores, "core") + ". Each step is a mean."}
	p := overTime(f, "cores busy (%)", from, to, busy)
	p.base.YAxisList[0].Max = 100
	return []Figure{p.figure()}
}

// busyCores returns the mean in each slot. On a time-shared resource tasks may
// want more cores than there are, so there the demand is followed in order of time.
func busyCores(s *scenario.Resolved, r *result.Result, busy *timeline) []float64 {
	type change struct{ at, by float64 }
	demands := make([][]change, len(s.Testbed.Resources))
	for st := range result.Stints(s, r) {
		width := float64(s.Application.Tasks.Width(st.Task))
		if s.Testbed.Resources[st.Resource].TimeShared() {
			demands[st.Resource] = append(demands[st.Resource], change{st.Start, width}, change{st.End, -width})
		} else {
			busy.hold(st.Start, st.End, width)
		}
	}
	for resource, changes := range demands {
		slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
		cores, demand := float64(s.Testbed.Resources[resource].Cores()), 0.0
		for _, c := range changes {
			busy.step(c.at, min(cores, demand+c.by)-min(cores, demand))
			demand += c.by
		}
	}
	return busy.means()
}

func waits(_ *scenario.Resolved, r *result.Result) []Figure {
	values := make([]float64, 0, len(r.Tasks))
	for i := range r.Tasks {
		if r.Status[i] == result.Done {
			values = append(values, max(0, r.Tasks[i].Wait()))
		}
	}
	return histogram(Figure{ID: "waits", Title: "Waits", Caption: "Done tasks, by the time from release to start."}, "wait (s)", values)
}

// maxRecorded bounds the figures of what an algorithm records.
const maxRecorded = 24

func recordedSeries(_ *scenario.Resolved, r *result.Result) []Figure {
	var figures []Figure
	for i, series := range r.Records.Series[:min(len(r.Records.Series), maxRecorded)] {
		p := newPlot(Figure{ID: fmt.Sprintf("recorded-%d", i+1), Title: series.Name, Caption: "Recorded by the algorithm."}, axis{}, axis{})
		p.base.YAxisList[0].Scale = new(true)
		s := styled("line", series.Name, 0)
		points := outline(series)
		s.Data, s.ShowSymbol = points, new(len(points) <= 50)
		p.add(s, nil)
		figures = append(figures, p.figure())
	}
	return figures
}

// outline thins a long series, keeping its ends and the extremes of each stretch.
func outline(series result.Series) []xy {
	all := []xy{}
	for i, x := range series.X {
		if y := series.Y[i]; !math.IsNaN(x+y) && !math.IsInf(x+y, 0) {
			all = append(all, xy{x, y})
		}
	}
	if len(all) <= maxMarks {
		return all
	}
	kept := []xy{all[0]}
	byHeight := func(a, b xy) int { return cmp.Compare(a[1], b[1]) }
	for stretch := range slices.Chunk(all, stride(len(all), maxMarks/2)) {
		low, high := slices.Index(stretch, slices.MinFunc(stretch, byHeight)), slices.Index(stretch, slices.MaxFunc(stretch, byHeight))
		kept = append(kept, stretch[min(low, high)], stretch[max(low, high)])
	}
	return append(kept, all[len(all)-1])
}
