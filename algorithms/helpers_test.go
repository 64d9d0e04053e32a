package algorithms_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"schedlab/broker"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/simengine"
)

// scheduler is a broker made of one function.
type scheduler func(g *broker.Grid)

func (f scheduler) Schedule(g *broker.Grid) { f(g) }

func runWith(t *testing.T, s *scenario.Resolved, f scheduler) (*result.Result, error) {
	return simengine.Run(t.Context(), s, scenario.Algorithm{Name: "test"}, func(scenario.Algorithm) (broker.Factory, error) {
		return func(*broker.Params) broker.Broker { return f }, nil
	})
}

func mustRunWith(t *testing.T, s *scenario.Resolved, f scheduler) *result.Result {
	t.Helper()
	r, err := runWith(t, s, f)
	if err != nil {
		t.Fatalf("seed %d: %v", s.Seed, err)
	}
	return r
}

// drawn returns a random scenario with the named traits.
func drawn(t *testing.T, seed uint64, names ...string) *scenario.Resolved {
	d := newDraft(seed)
	for _, name := range names {
		traits[slices.IndexFunc(traits, func(c trait) bool { return c.name == name })].apply(d)
	}
	d.Application.Tasks = scenario.TasksOf(d.tasks...)
	return resolve(t, &d.Scenario)
}

func byGap(a, b broker.Choice) int { return cmp.Compare(a.Second-a.Finish, b.Second-b.Finish) }

func TestBatchFindsWhatAFullScanFinds(t *testing.T) {
	for seed := range uint64(60) {
		mustRunWith(t, drawn(t, seed, "multi-core", "listed run times"), func(g *broker.Grid) {
			for batch := broker.NewBatch(g, g.Triage()); batch.Len() > 0; {
				all := batch.Choices()
				byFinish := func(a, b broker.Choice) int { return cmp.Compare(a.Finish, b.Finish) }
				got := []broker.Choice{batch.Soonest(), batch.Latest(), batch.MostSuffering()}
				most := slices.MaxFunc(all, byGap) // equal gaps may differ by rounding
				if got[0] != slices.MinFunc(all, byFinish) || got[1] != slices.MaxFunc(all, byFinish) ||
					got[2].Second-got[2].Finish < most.Second-most.Finish-1e-9 {
					t.Fatalf("seed %d: chose %v of %v", seed, got, all)
				}
				c := got[g.Rand.IntN(len(got))]
				if want := g.Finish(c.Task, c.Resource); !near(c.Finish, want) {
					t.Fatalf("seed %d: %v, but the engine expects %v", seed, c, want)
				}
				batch.Assign(c)
			}
		})
	}
}

// Unrelated times make a batch change its index on the way. Times that scale with
// length, exactly or nearly, let it rule out boxes by the line through them.
func TestSufferageOnALargeBatch(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		cost := randomMatrix(random, 600, 12, []int{10, 1000, 1, 20}[seed%4])
		if seed%4 >= 2 {
			paces := randomMatrix(random, 1, 12, 50)[0]
			for _, row := range cost {
				length := float64(random.IntN(1000))
				for j := range row {
					row[j] += length * paces[j]
				}
			}
		}
		mustRunWith(t, resolve(t, etcScenario(scenario.NoNetwork, cost, nil)), func(g *broker.Grid) {
			for batch := broker.NewBatch(g, g.Triage()); batch.Len() > 0; {
				got, want := batch.MostSuffering(), slices.MaxFunc(batch.Choices(), byGap)
				if got != want {
					t.Fatalf("seed %d: chose %v, want %v", seed, got, want)
				}
				batch.Assign(got)
			}
		})
	}
}

func TestEvaluatorPredictsTheSimulation(t *testing.T) {
	for seed := range uint64(60) {
		s, backs, cost := drawn(t, seed, "multi-core", "stream"), map[int]float64{}, 0.0
		batchOf := map[int]int{} // a batch is known by its first task
		r := mustRunWith(t, s, func(g *broker.Grid) {
			if e := broker.NewEvaluator(g, g.Triage()); len(e.Tasks) > 0 {
				plan := e.Random()
				score := e.Evaluate(plan)
				backs[e.Tasks[0].Index], cost = g.Now+score.Makespan, cost+score.Cost
				for _, task := range e.Tasks {
					batchOf[task.Index] = e.Tasks[0].Index
				}
				e.Assign(plan)
			}
		})
		last := map[int]float64{}
		for i, task := range r.Tasks {
			last[batchOf[i]] = max(last[batchOf[i]], task.Back)
		}
		for batch, want := range last {
			if !near(backs[batch], want) {
				t.Errorf("seed %d: a batch was back at %v, not %v", seed, want, backs[batch])
			}
		}
		if want := result.Summarize(s, r).Cost; !near(cost, want) || r.Records.Metrics[0].Value != float64(len(last)) {
			t.Errorf("seed %d: predicted a cost of %v for %v, and recorded %v", seed, cost, want, r.Records.Metrics)
		}
	}
}

func TestTimelinePredictsTheSimulation(t *testing.T) {
	for seed := range uint64(100) {
		timeline, slots := broker.NewTimeline(), map[int]broker.Slot{}
		s := drawn(t, seed, "multi-core", "mixed machines", "stream of workflows", "dedicated network")
		r := mustRunWith(t, s, func(g *broker.Grid) {
			w := timeline.Unplanned(g)
			for _, task := range w.Order(w.UpwardRanks()) {
				slots[task.Index] = timeline.Earliest(task)
				timeline.Reserve(slots[task.Index])
			}
		})
		for i, got := range r.Tasks {
			if want := slots[i]; !near(got.Start, want.Start) || !near(got.Back, want.Back) {
				t.Fatalf("seed %d: task %d went %+v, but its slot was %+v", seed, i, got, want)
			}
		}
	}
}

func TestCalendarKeepsItsPromises(t *testing.T) {
	s := load(t, `generate: {tasks: 500, length: {uniform: [1000, 50000]}, cores: {uniform: [1, 8]}, estimate_factor: {uniform: [1, 4]},
		arrivals: {load: 0.9}, testbed: {resources: 3, cores: 8, speed: {uniform: [500, 2000]}, network: none}}`)
	queue, calendar, promised := broker.NewBackfillQueue(broker.NewParams(nil)), broker.NewCalendar(), map[int]float64{}
	r := mustRunWith(t, s, func(g *broker.Grid) {
		calendar.Update(g)
		arrived := queue.Admit(g)
		calendar.Advance(queue.Fillers())
		calendar.Book(arrived)
		for _, task := range arrived {
			promised[task.Index] = calendar.Promised(task)
		}
		for _, task := range calendar.StartDue() {
			queue.Remove(task)
		}
	})
	gained := 0
	for i, start := range starts(r) {
		if start > promised[i] {
			t.Errorf("task %d started at %v, but was promised %v", i, start, promised[i])
		} else if start < promised[i] {
			gained++
		}
	}
	if gained == 0 {
		t.Error("no task moved up")
	}
}

func TestMisusedHelpersSayWhatIsWrong(t *testing.T) {
	s := load(t, `{testbed: {resources: [{machines: [{speed: 1}]}]},
		application: {tasks: [{id: a, length: 1}, {length: 1}, {length: 1, after: [a]}, {id: wide, length: 1, cores: 2}]}}`)
	for want, misuse := range map[string]scheduler{
		"task wide needs no core or fits no resource": func(g *broker.Grid) { broker.NewBatch(g, g.Waiting) },
		"no task left":                func(g *broker.Grid) { broker.NewBatch(g, nil).Soonest() },
		"not this batch's":            func(g *broker.Grid) { broker.NewBatch(g, g.Triage()).Assign(broker.Choice{}) },
		"has 1 entries, for 2 tasks":  func(g *broker.Grid) { broker.NewEvaluator(g, g.Triage()).Evaluate([]int{0}) },
		`task "a" on resource 3`:      func(g *broker.Grid) { broker.NewEvaluator(g, g.Triage()).Evaluate([]int{3, 0}) },
		"NewBackfillQueue":            func(*broker.Grid) { broker.NewQueue(broker.NewParams(nil)).Fillers() },
		"has a parent without a slot": func(g *broker.Grid) { tl := broker.NewTimeline(); tl.Earliest(tl.Unplanned(g).Tasks[2]) },
		"has been taken": func(g *broker.Grid) {
			tl := broker.NewTimeline()
			tasks := tl.Unplanned(g).Tasks
			first, second := tl.Earliest(tasks[0]), tl.Earliest(tasks[1])
			tl.Reserve(first)
			tl.Reserve(second)
		},
	} {
		if _, err := runWith(t, s, misuse); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTooManyPairsAreRefused(t *testing.T) {
	s := load(t, "generate: {tasks: 10001, length: 1, testbed: {resources: 5000}}")
	for _, alg := range []string{"min-min", "ga", "peft"} {
		if _, err := attempt(t, s, alg); !strings.Contains(fmt.Sprint(err), "the limit is 50000000") {
			t.Errorf("%s: got %v, want to hear of the limit", alg, err)
		}
	}
}
