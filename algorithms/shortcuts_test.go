package algorithms_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"schedlab/broker"
	"schedlab/scenario"
)

// anyScenario returns a scenario with a random third of the traits.
func anyScenario(t *testing.T, seed uint64) *scenario.Resolved {
	d, pick := newDraft(seed), rand.New(rand.NewPCG(seed, 3))
	for _, c := range traits {
		if pick.IntN(3) == 0 {
			c.apply(d)
		}
	}
	d.Application.Tasks = scenario.TasksOf(d.tasks...)
	return resolve(t, &d.Scenario)
}

func leastBy(resources []*broker.Resource, measure func(*broker.Resource) float64) *broker.Resource {
	return slices.MinFunc(resources, func(a, b *broker.Resource) int { return cmp.Compare(measure(a), measure(b)) })
}

// The helpers pass over resources that cannot win, which must not change their answers.
func TestHelpersChooseAsAFullScanDoes(t *testing.T) {
	asked := 0
	for seed := range uint64(200) {
		mustRunWith(t, anyScenario(t, seed), func(g *broker.Grid) {
			for _, task := range g.Triage() {
				fitting := slices.DeleteFunc(slices.Clone(g.Resources), func(r *broker.Resource) bool { return !g.Fits(task, r) || !g.Up(r) })
				got := []*broker.Resource{g.Earliest(task), g.Fastest(task), g.FirstFree(task)}
				want := []*broker.Resource{
					leastBy(fitting, func(r *broker.Resource) float64 { return g.Finish(task, r) }),
					leastBy(fitting, func(r *broker.Resource) float64 { return g.Trip(task, r).Total() }),
					leastBy(fitting, func(r *broker.Resource) float64 { return g.FreeAt(r, task.Cores) }),
				}
				if asked++; !slices.Equal(got, want) || !slices.Equal(g.Fitting(task), fitting) {
					t.Errorf("seed %d, task %v: chose %v of %v, want %v of %v", seed, task, got, g.Fitting(task), want, fitting)
				}
				g.Assign(task, got[g.Rand.IntN(len(got))])
			}
		})
	}
	if asked < 2000 {
		t.Errorf("only %d tasks were asked about, which tests too little", asked)
	}
}

func TestTimelineChoosesAsAFullScanDoes(t *testing.T) {
	for seed := range uint64(200) {
		timelines := map[*broker.Grid]*broker.Timeline{}
		mustRunWith(t, anyScenario(t, seed), func(g *broker.Grid) {
			if timelines[g] == nil {
				timelines[g] = broker.NewTimeline()
			}
			timeline := timelines[g]
			w := timeline.Unplanned(g)
			for _, task := range w.Order(w.UpwardRanks()) {
				got := timeline.Earliest(task)
				if want := leastBy(g.Resources, func(r *broker.Resource) float64 { return timeline.On(task, r).Back }); got.Resource != want {
					t.Errorf("seed %d, task %v: chose %v, want %v", seed, task, got.Resource, want)
				}
				timeline.Reserve(got)
			}
		})
	}
}
