package jobs

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"schedlab/experiment"
	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/store"
	"schedlab/store/storetest"
	"schedlab/turns"
)

func TestMain(m *testing.M) {
	plugins.Main()
	storetest.Main(m)
}

// rig is a queue that works only once it is started.
type rig struct {
	*Queue
	t testing.TB
}

func newRig(t testing.TB, workers int) rig {
	runner := plugins.NewRunner(plugins.Options{IsolateStock: true})
	t.Cleanup(runner.Close)
	q, err := New(storetest.Open(t), runner, turns.NewMemory(4e9), workers)
	r := rig{q, t}
	r.check(err)
	return r
}

func (r rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) start() {
	stop, err := r.Start(r.t.Context())
	r.check(err)
	r.t.Cleanup(stop)
}

func (r rig) plan(repetitions int) *experiment.Plan {
	plan, err := experiment.Parse(experiment.Inputs{Text: fmt.Appendf(nil, `
testbed: {resources: [{machines: [{cores: 2, speed: 100}]}]}
generate: {tasks: 2000, length: {uniform: [100, 900]}}
algorithms: [random, round-robin]
repetitions: %d`, repetitions)})
	r.check(err)
	return plan
}

func (r rig) submit(v store.Viewer, plan *experiment.Plan) string {
	item, err := r.Submit(r.t.Context(), v, store.Draft{Name: "test"}, plan)
	r.check(err)
	return item.ID
}

func (r rig) progress(id string) *store.Progress {
	p, err := r.store.Progress(r.t.Context(), id)
	r.check(err)
	return p
}

func (r rig) await(id string) *store.Progress {
	for r.progress(id).State == store.Running {
		time.Sleep(5 * time.Millisecond)
	}
	return r.progress(id)
}

func (r rig) count(query string, args ...any) (n int) {
	r.check(r.store.Pool().QueryRow(r.t.Context(), query, args...).Scan(&n))
	return n
}

func TestLongExperimentsDoNotHoldUpAnothersShortOne(t *testing.T) {
	r := newRig(t, 1)
	hog := storetest.Viewer(t, r.store, "hog")
	var long []string
	for range 3 {
		long = append(long, r.submit(hog, r.plan(500_000)))
	}
	r.start()
	if p := r.await(r.submit(storetest.Viewer(t, r.store, "other"), r.plan(10))); p.Finished != 20 {
		t.Fatalf("the short one ended as %+v", p)
	}
	for _, id := range long {
		if done := r.count(`SELECT count(*) FROM batches WHERE experiment = $1 AND done`, id); done > 40 {
			t.Errorf("a long one had %d turns meanwhile", done)
		}
	}
}

func TestANewcomerGoesAheadOfWorkThatHasHadItsTime(t *testing.T) {
	r, ctx := newRig(t, 1), t.Context()
	old, err := r.store.CreateExperiment(ctx, storetest.Viewer(t, r.store, "first"), store.Draft{Name: "old"}, r.plan(1), nil)
	r.check(err)
	r.replenish(ctx, old.ID, headStart)
	r.submit(storetest.Viewer(t, r.store, "second"), r.plan(1))
	r.start()
	r.await(old.ID)
	if first := r.count(`SELECT id FROM river_job ORDER BY attempted_at LIMIT 1`); first != 2 {
		t.Errorf("job %d ran first", first)
	}
}

func TestResultsAreTakenOnceAndAPartLeavesTheRest(t *testing.T) {
	r, ctx := newRig(t, 1), t.Context()
	plan := r.plan(4)
	id := r.submit(storetest.Viewer(t, r.store, "owner"), plan)
	part, err := plan.Run(ctx, r.runner, 0, 1)
	r.check(err)
	for range 2 {
		_, err := r.store.FinishBatch(ctx, store.Batch{Experiment: id, First: 0, Count: 2}, part, 2, r.after(0))
		r.check(err)
	}
	if p := r.progress(id); p.Finished != 1 {
		t.Fatalf("after one run, twice: %+v", p)
	}
	r.start()
	r.await(id)
	whole, err := plan.Run(ctx, r.runner, 0, plan.Runs())
	r.check(err)
	stored, err := r.store.Results(ctx, id, plan, store.Reading{})
	r.check(err)
	if got, want := fmt.Sprint(stored.Values("makespan")), fmt.Sprint(whole.Values("makespan")); got != want || r.progress(id).Finished != 8 {
		t.Errorf("stored %s, want %s", got, want)
	}
}

func TestABatchThatKeepsKillingWorkersStopsItsExperiment(t *testing.T) {
	r, ctx := newRig(t, 1), t.Context()
	owner, plan := storetest.Viewer(t, r.store, "owner"), r.plan(1)
	id := r.submit(owner, plan)
	for deaths := 0; r.progress(id).State == store.Running; deaths++ {
		if deaths > 10 {
			t.Fatal("it is tried for ever")
		}
		_, err := r.store.Pool().Exec(ctx, `UPDATE river_job SET state = 'running', attempted_at = now() - $1::interval`, 2*store.Silence)
		r.check(err)
		r.Wake(ctx, id)
	}
	if p := r.progress(id); p.State != store.Stopped || !strings.Contains(p.Problem, "runs 0 to 1") {
		t.Fatalf("it ended as %+v", p)
	}
	r.check(r.store.Resume(ctx, owner, id, plan))
	r.start()
	if p := r.await(id); p.State != store.Finished || p.Problem != "" {
		t.Errorf("resumed, it ended as %+v", p)
	}
}

func TestFailuresAndEachAlgorithmsFirstWarningAreKept(t *testing.T) {
	r, ctx := newRig(t, 1), t.Context()
	plan := r.plan(2)
	id := r.submit(storetest.Viewer(t, r.store, "owner"), plan)
	for _, run := range []int{2, 0} {
		part := &experiment.Results{
			First: run, Count: 2,
			Failures: []experiment.Failure{{Run: run + 1}}, Warnings: []experiment.Warning{{Run: run, Text: fmt.Sprint("run ", run)}},
		}
		_, err := r.store.FinishBatch(ctx, store.Batch{Experiment: id, First: run, Count: 2}, part, 2, r.after(0))
		r.check(err)
	}
	stored, err := r.store.Results(ctx, id, plan, store.Reading{Failures: true})
	r.check(err)
	if len(stored.Failures) != 2 || stored.Failures[0].Run != 1 || len(stored.Warnings) != 1 || stored.Warnings[0].Text != "run 0" {
		t.Errorf("stored %+v and %+v", stored.Failures, stored.Warnings)
	}
}

func TestAUserRunsOnlySoManyAtOnce(t *testing.T) {
	r := newRig(t, 1)
	owner, plan := storetest.Viewer(t, r.store, "owner"), r.plan(1)
	for range store.MaxRunningExperiments {
		r.submit(owner, plan)
	}
	if _, err := r.store.CreateExperiment(t.Context(), owner, store.Draft{Name: "one more"}, plan, nil); fault.KindOf(err) != fault.Limit {
		t.Errorf("one more gave %v", err)
	}
}

func TestResultsCountAgainstTheQuota(t *testing.T) {
	r := newRig(t, 1)
	owner := storetest.Viewer(t, r.store, "owner")
	plan := r.plan(100)
	id := r.submit(owner, plan)
	r.count(`UPDATE users SET quota_bytes = 1000 + (SELECT size FROM items) WHERE id = $1 RETURNING id`, owner.ID)
	r.start()
	if p := r.await(id); p.State != store.Stopped || !strings.Contains(p.Problem, "quota") || p.Finished == 0 {
		t.Errorf("it ended as %+v", p)
	}
	if err := r.store.Resume(t.Context(), owner, id, r.plan(200)); fault.KindOf(err) != fault.Limit || r.progress(id).Runs != 200 {
		t.Errorf("more repetitions gave %v", err)
	}
	r.count(`UPDATE users SET quota_bytes = 1e9 WHERE id = $1 RETURNING id`, owner.ID)
	r.check(r.store.Resume(t.Context(), owner, id, plan))
	if p := r.await(id); p.State != store.Finished {
		t.Errorf("with a larger quota, it ended as %+v", p)
	}
}
