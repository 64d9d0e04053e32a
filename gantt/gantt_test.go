package gantt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"schedlab/algorithms"
	"schedlab/broker"
	"schedlab/formats"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/simengine"
)

// scheduler is a broker that is one function.
type scheduler func(*broker.Grid)

func (f scheduler) Schedule(g *broker.Grid) { f(g) }

// chartOf simulates a scenario with its stock algorithm or, if one is given, a scheduler.
func chartOf(t testing.TB, s *scenario.Scenario, own scheduler) *Chart {
	t.Helper()
	find := algorithms.Factory
	if own != nil {
		find = func(scenario.Algorithm) (broker.Factory, error) {
			return func(*broker.Params) broker.Broker { return own }, nil
		}
	}
	resolved, err := s.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	r, err := simengine.Run(t.Context(), resolved, s.Algorithm, find)
	if err != nil {
		t.Fatal(err)
	}
	return New(resolved, r)
}

func read(t testing.TB, text string) *scenario.Scenario {
	t.Helper()
	doc, err := formats.Read("", strings.NewReader(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return &doc.Scenario
}

func draw(t testing.TB, c *Chart, v View) *Picture {
	t.Helper()
	p, err := c.Draw(v)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// outline words each bar as its phase and its times.
func outline(bars []Bar) (words []string) {
	for _, b := range bars {
		words = append(words, fmt.Sprintf("%s %g-%g", phases[b.Phase].Name, b.From, b.To))
	}
	return words
}

func wantBars(t *testing.T, bars []Bar, want ...string) {
	t.Helper()
	if got := outline(bars); !slices.Equal(got, want) {
		t.Errorf("the bars are %q, want %q", got, want)
	}
}

func TestPhasesOfATask(t *testing.T) {
	c := chartOf(t, read(t, `
testbed: {network: dedicated, resources: [{bandwidth: 8, machines: [{speed: 1}]}]}
application: {tasks: [{length: 10, input: 1, resource: R0}, {id: b, length: 5, input: 2, output: 3, deadline: 12, resource: R0}]}
algorithm: pinned`), nil)
	wantBars(t, draw(t, c, View{}).Bars,
		"Input 0-1", "Execution 1-11", "Input 0-2", "Queueing 2-11", "Output 16-19", "Execution 11-16", "Past its deadline 12-19")
	wantBars(t, draw(t, c, View{Rows: ByCore}).Bars, "Execution 1-11", "Execution 11-16", "Past its deadline 12-16")
	wantBars(t, draw(t, c, View{From: 3, To: 4, Top: 1, Bottom: 2}).Bars, "Queueing 2-11")
}

func TestSharedCoresShowTheShareThatATaskGot(t *testing.T) {
	c := chartOf(t, read(t, `
testbed: {network: none, resources: [{policy: time, machines: [{speed: 1}]}]}
application: {tasks: [{length: 10}, {length: 30}]}
algorithm: round-robin`), nil)
	p := draw(t, c, View{Rows: ByCore})
	wantBars(t, p.Bars, "Execution 0-20", "Execution 0-40")
	if p.Bars[0].Share != 0.5 || p.Bars[1].Share != 0.75 || p.Bands[0].Cores != 0 {
		t.Errorf("the picture is %+v", p)
	}
}

func TestAResumedTaskIsDrawnInPieces(t *testing.T) {
	var first *broker.Task
	c := chartOf(t, read(t, `
testbed: {network: none, resources: [{machines: [{speed: 1}]}]}
application: {tasks: [{length: 10}]}
preemption: {overhead: 1}`), func(g *broker.Grid) {
		switch {
		case first == nil:
			first = g.Waiting[0]
			g.Assign(first, g.Resources[0])
			g.WakeAt(4)
		case g.Now == 4 && len(g.Waiting) == 0:
			g.Suspend(first)
			g.WakeAt(6)
		case g.Now == 6:
			g.Assign(first, g.Resources[0])
		}
	})
	wantBars(t, draw(t, c, View{Rows: ByCore}).Bars, "Execution 0-4", "Loading or resuming 6-7", "Execution 7-13")
	wantBars(t, draw(t, c, View{Rows: ByUser}).Bars, "With the broker 0-13", "Execution 0-4", "Loading or resuming 6-7", "Execution 7-13")
}

// unruly makes a scenario with every policy and with outages, and a broker that queries and rejects.
func unruly(rng *rand.Rand, tasks int) (*scenario.Scenario, scheduler) {
	s := &scenario.Scenario{Seed: rng.Uint64(), Brokers: []scenario.Brokers{scenario.Central, scenario.PerUser}[rng.IntN(2)]}
	for _, policy := range []scenario.Policy{scenario.Space, scenario.Space, scenario.Time, scenario.TimePerCore} {
		r := scenario.Resource{Policy: policy, Bandwidth: 800, Machines: []scenario.Machine{{Cores: 3 + rng.IntN(4), Speed: 10}}}
		if rng.IntN(2) == 0 {
			r.Outages = []scenario.Outage{{From: 20.5, To: scenario.Some(25.5)}}
		}
		s.Testbed.Resources = append(s.Testbed.Resources, r)
	}
	for i := range tasks {
		s.Application.Tasks.Append(scenario.Task{
			User: fmt.Sprint("u", i%11), Submit: float64(rng.IntN(tasks)), Length: float64(10 * rng.IntN(12)), Cores: 1 + rng.IntN(3),
			Input: float64(rng.IntN(100)), Output: float64(rng.IntN(100)), Priority: scenario.Some(rng.IntN(9)),
		})
	}
	return s, func(g *broker.Grid) {
		for _, t := range g.Waiting {
			r := g.Resources[g.Rand.IntN(len(g.Resources))]
			if g.Rand.IntN(8) == 0 || g.Now >= 20.5 && g.Now <= 25.5 {
				g.Reject(t, "unlucky")
				continue
			}
			g.Query(r)
			g.Assign(t, r)
		}
	}
}

func overlap(a, b Bar) bool {
	const touch = 1e-9
	return min(a.To, b.To) > max(a.From, b.From) && min(a.Top+a.Height, b.Top+b.Height) > max(a.Top, b.Top)+touch
}

func TestEveryTaskIsSeenAndNoneHidesAnother(t *testing.T) {
	for seed := range uint64(30) {
		s, schedule := unruly(rand.New(rand.NewPCG(seed, 0)), 40)
		c := chartOf(t, s, schedule)
		for i, rows := range []Rows{ByResource, ByCore, ByUser} {
			colour := []Colour{ColourPhase, ColourUser, ColourResource, ColourPriority, ColourWait}[(int(seed)+i)%5]
			checkPicture(t, c, draw(t, c, View{Rows: rows, Colour: colour}))
		}
	}
}

func checkPicture(t *testing.T, c *Chart, p *Picture) {
	bars := slices.DeleteFunc(slices.Clone(p.Bars), func(b Bar) bool { return b.Phase == Outage })
	seen := map[int32]bool{}
	for i, a := range bars {
		seen[a.of] = seen[a.of] || a.Phase == Execution || a.Phase >= Rejected
		if a.Top < 0 || a.Top+a.Height > p.Lanes+1e-9 || a.From < p.Start || a.To > p.End || int(a.Paint) >= len(p.Styles) {
			t.Fatalf("%+v is outside %+v", a, p.View)
		}
		for _, b := range bars[:i] {
			if overlap(a, b) && (a.of != b.of || a.Phase == Query || b.Phase == Query) {
				t.Fatalf("by %s, %+v hides %+v", p.View.Rows, a, b)
			}
		}
		if a.Phase == Execution && a.To > a.From {
			if d, _ := c.At(p.View, a.From+(a.To-a.From)/math.Pi, a.Top+0.5); d.Task != c.s.Application.Tasks.Name(int(a.of)) {
				t.Fatalf("by %s, on %+v lies %+v", p.View.Rows, a, d)
			}
		}
	}
	for i, task := range c.r.Tasks {
		d, err := c.Find(p.View, c.s.Application.Tasks.Name(i))
		if err != nil || !seen[int32(i)] {
			t.Fatalf("by %s, task %d cannot be seen: %v", p.View.Rows, i, err)
		}
		spent := 0.0
		for _, stage := range d.Stages {
			spent += stage.To - stage.From
		}
		if math.Abs(spent-(task.Back-task.Submit)) > 1e-9 {
			t.Fatalf("the stages of %+v are %+v", task, d.Stages)
		}
	}
}

func TestTheTableAgreesWithAFullSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	s, schedule := unruly(rng, 300)
	c := chartOf(t, s, schedule)
	all, _ := c.Tasks(Selection{Limit: 1000})
	done := func(r Row) bool { return r.Status == "done" }
	for sort, order := range map[string]func(a, b Row) int{
		"-cores": func(a, b Row) int { return b.Cores - a.Cores },
		"submit": func(a, b Row) int { return cmp.Compare(a.Submit, b.Submit) },
		"user":   func(a, b Row) int { return cmp.Or(len(a.User)-len(b.User), cmp.Compare(a.User, b.User)) },
		"-wait": func(a, b Row) int {
			if done(a) && done(b) {
				return cmp.Compare(b.Wait, a.Wait)
			}
			return cmp.Compare(a.Status, b.Status)
		},
	} {
		want := slices.DeleteFunc(slices.Clone(all.Rows), func(r Row) bool { return !strings.Contains(r.ID, "1") })
		slices.SortStableFunc(want, order)
		for offset := 0; offset < len(want); offset += 1 + rng.IntN(30) {
			page, err := c.Tasks(Selection{Search: "1", Sort: sort, Offset: offset})
			if err != nil || page.Total != len(want) || !slices.Equal(page.Rows, want[offset:min(offset+PageSize, len(want))]) {
				t.Fatalf("by %s from %d: %+v, %v", sort, offset, page, err)
			}
		}
	}
	if page, _ := c.Tasks(Selection{Status: "rejected"}); page.Total == 0 || page.Rows[0].Reason != "unlucky" {
		t.Errorf("the rejected tasks are %+v", page)
	}
}

// stream is tasks that keep 100 cores a little over half busy.
func TestAStorageNodeThatWasNeverAskedTakesNoRoom(t *testing.T) {
	c := chartOf(t, read(t, `{storage: [{id: small, capacity: 1, bandwidth: 8, cpu: 1}, {id: large, capacity: 9, bandwidth: 8, cpu: 1}],
		application: {tasks: [{store: 5}]}, algorithm: first-fit-storage}`), nil)
	if bands := draw(t, c, View{}).Bands; len(bands) != 1 || bands[0].Name != "large" {
		t.Errorf("the bands are %+v", bands)
	}
}

func TestTheTableHasDeadlines(t *testing.T) {
	c := chartOf(t, read(t, `{testbed: {network: none, resources: [{machines: [{speed: 1}]}]}, algorithm: fcfs,
		application: {tasks: [{length: 2}, {length: 2, submit: 1, deadline: 2}, {length: 2, submit: 1, deadline: 9}]}}`), nil)
	page, err := c.Tasks(Selection{Sort: "-deadline"})
	if rows := page.Rows; err != nil || *rows[0].Deadline != 10 || rows[0].Late || !rows[1].Late || rows[2].Deadline != nil {
		t.Errorf("by deadline: %+v, %v", page, err)
	}
	if late, err := c.Tasks(Selection{Status: "late"}); err != nil || late.Total != 1 || late.Rows[0].ID != "2" {
		t.Errorf("the late ones: %+v, %v", late, err)
	}
}

func stream(t testing.TB, tasks int) *Chart {
	rng := rand.New(rand.NewPCG(3, 4))
	s := read(t, "{testbed: {network: none, resources: [{machines: [{count: 25, cores: 4, speed: 1}]}]}, algorithm: round-robin}")
	now := 0.0
	for i := range tasks {
		now += 30 * rng.ExpFloat64()
		s.Application.Tasks.Append(scenario.Task{User: fmt.Sprint("u", i%50), Submit: now, Length: 400 * rng.ExpFloat64(), Cores: 1 + rng.IntN(8)})
	}
	return chartOf(t, s, nil)
}

func TestManyBarsBecomeAnImageOfTheRightDensity(t *testing.T) {
	c := stream(t, 20_000)
	p := draw(t, c, View{Colour: ColourPhase})
	img, err := png.Decode(bytes.NewReader(p.Image))
	if err != nil || len(p.Bars) > 0 {
		t.Fatalf("%d bars, and %v", len(p.Bars), err)
	}
	solid := 0.0
	for y := range p.View.Height {
		for x := range p.View.Width {
			if _, _, _, alpha := img.At(x, y).RGBA(); alpha == math.MaxUint16 {
				solid++
			}
		}
	}
	want := result.Summarize(c.s, c.r).Utilisation
	if got := solid / float64(p.View.Width*p.View.Height); math.Abs(got-want) > 0.03 {
		t.Errorf("%.3f of the image is solid, and the utilisation is %.3f", got, want)
	}
	if near := draw(t, c, View{From: 1000, To: 3000}); near.Image != nil || len(near.Bars) == 0 {
		t.Errorf("up close there are %d bars", len(near.Bars))
	}
}

func TestABarBetweenPixelsLeavesATraceOfItsWholeLength(t *testing.T) {
	s := read(t, "{testbed: {network: none, resources: [{machines: [{cores: 10000, speed: 1}]}]}, algorithm: round-robin}")
	s.Application.Tasks.Append(scenario.Task{Length: 100})
	for range 9999 {
		s.Application.Tasks.Append(scenario.Task{Length: 1})
	}
	img, err := png.Decode(bytes.NewReader(draw(t, chartOf(t, s, nil), View{}).Image))
	if err != nil {
		t.Fatal(err)
	}
	_, _, _, on := img.At(900, 0).RGBA()
	if _, _, _, below := img.At(900, 1).RGBA(); on == 0 || below != 0 {
		t.Errorf("the opacity is %d on the long task, and %d below it", on, below)
	}
}

func BenchmarkMillionTasks(b *testing.B) {
	c := stream(b, 1_000_000)
	steps := map[string]func() (any, error){
		"open":        func() (any, error) { return New(c.s, c.r).Draw(View{}) },
		"by-resource": func() (any, error) { return New(c.s, c.r).Draw(View{Rows: ByResource}) },
		"by-user":     func() (any, error) { return New(c.s, c.r).Draw(View{Rows: ByUser}) },
		"whole":       func() (any, error) { return c.Draw(View{Width: 1400, Height: 600}) },
		"whole-user":  func() (any, error) { return c.Draw(View{Rows: ByUser, Width: 1400, Height: 600}) },
		"tenth":       func() (any, error) { return c.Draw(View{From: 1e6, To: 4e6, Width: 1400, Height: 600}) },
		"hour":        func() (any, error) { return c.Draw(View{From: 1e6, To: 1e6 + 3600}) },
		"hover":       func() (any, error) { return c.At(View{}, 1e6, 3) },
		"find":        func() (any, error) { return c.Find(View{}, "999999") },
		"sort":        func() (any, error) { return c.Tasks(Selection{Sort: "-wait", Offset: 500_000}) },
		"sort-id":     func() (any, error) { return New(c.s, c.r).Tasks(Selection{Sort: "-id"}) },
		"filter":      func() (any, error) { return c.Tasks(Selection{Search: "77"}) },
	}
	for name, step := range steps {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				answer, err := step()
				if _, encoding := json.Marshal(answer); err != nil || encoding != nil {
					b.Fatal(err, encoding)
				}
			}
		})
	}
}
