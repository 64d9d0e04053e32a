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

// bench is a queue with one worker, which works only once it is started.
type bench struct {
	*Queue
	t *testing.T
}

func newBench(t *testing.T) bench {
	runner := plugins.NewRunner(plugins.Options{})
	t.Cleanup(runner.Close)
	q, err := New(storetest.Open(t), runner, turns.NewMemory(4e9), 1)
	b := bench{q, t}
	b.check(err)
	return b
}

func (b bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b bench) start() {
	stop, err := b.Start(b.t.Context())
	b.check(err)
	b.t.Cleanup(stop)
}

func (b bench) plan(repetitions int) *experiment.Plan {
	plan, err := experiment.Parse(experiment.Inputs{Text: fmt.Appendf(nil, `
testbed: {resources: [{machines: [{cores: 2, speed: 100}]}]}
generate: {tasks: 2000, length: {uniform: [100, 900]}}
algorithms: [random, round-robin]
repetitions: %d`, repetitions)})
	b.check(err)
	return plan
}

func (b bench) submit(v store.Viewer, plan *experiment.Plan) string {
	item, err := b.Submit(b.t.Context(), v, store.Draft{Name: "test"}, plan)
	b.check(err)
	return item.ID
}

func (b bench) progress(id string) *store.Progress {
	p, err := b.store.Progress(b.t.Context(), id)
	b.check(err)
	return p
}

func (b bench) await(id string) *store.Progress {
	for b.progress(id).State == store.Running {
		time.Sleep(5 * time.Millisecond)
	}
	return b.progress(id)
}

func (b bench) count(query string, args ...any) (n int) {
	b.check(b.store.Pool().QueryRow(b.t.Context(), query, args...).Scan(&n))
	return n
}

func TestLongExperimentsDoNotHoldUpAnothersShortOne(t *testing.T) {
	b := newBench(t)
	hog := storetest.Viewer(t, b.store, "hog")
	var long []string
	for range 3 {
		long = append(long, b.submit(hog, b.plan(500_000)))
	}
	b.start()
	if p := b.await(b.submit(storetest.Viewer(t, b.store, "other"), b.plan(10))); p.Finished != 20 {
		t.Fatalf("the short one ended as %+v", p)
	}
	for _, id := range long {
		if done := b.count(`SELECT count(*) FROM batches WHERE experiment = $1 AND done`, id); done > 40 {
			t.Errorf("a long one had %d turns meanwhile", done)
		}
	}
}

func TestANewcomerGoesAheadOfWorkThatHasHadItsTime(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	old, err := b.store.CreateExperiment(ctx, storetest.Viewer(t, b.store, "first"), store.Draft{Name: "old"}, b.plan(1), nil)
	b.check(err)
	b.replenish(ctx, old.ID, headStart)
	b.submit(storetest.Viewer(t, b.store, "second"), b.plan(1))
	b.start()
	b.await(old.ID)
	if first := b.count(`SELECT id FROM river_job ORDER BY attempted_at LIMIT 1`); first != 2 {
		t.Errorf("job %d ran first", first)
	}
}

func TestResultsAreTakenOnceAndAPartLeavesTheRest(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	plan := b.plan(4)
	id := b.submit(storetest.Viewer(t, b.store, "owner"), plan)
	part, err := plan.Run(ctx, b.runner, 0, 1)
	b.check(err)
	for range 2 {
		_, err := b.store.FinishBatch(ctx, store.Batch{Experiment: id, First: 0, Count: 2}, part, 2, b.after(0))
		b.check(err)
	}
	if p := b.progress(id); p.Finished != 1 {
		t.Fatalf("after one run, twice: %+v", p)
	}
	b.start()
	b.await(id)
	whole, err := plan.Run(ctx, b.runner, 0, plan.Runs())
	b.check(err)
	stored, err := b.store.Results(ctx, id, plan, store.Reading{})
	b.check(err)
	if got, want := fmt.Sprint(stored.Values("makespan")), fmt.Sprint(whole.Values("makespan")); got != want || b.progress(id).Finished != 8 {
		t.Errorf("stored %s, want %s", got, want)
	}
}

func TestABatchThatKeepsKillingWorkersStopsItsExperiment(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	owner, plan := storetest.Viewer(t, b.store, "owner"), b.plan(1)
	id := b.submit(owner, plan)
	for deaths := 0; b.progress(id).State == store.Running; deaths++ {
		if deaths > 10 {
			t.Fatal("it is tried for ever")
		}
		_, err := b.store.Pool().Exec(ctx, `UPDATE river_job SET state = 'running', attempted_at = now() - $1::interval`, 2*store.Silence)
		b.check(err)
		b.Wake(ctx, id)
	}
	if p := b.progress(id); p.State != store.Stopped || !strings.Contains(p.Problem, "runs 0 to 1") {
		t.Fatalf("it ended as %+v", p)
	}
	b.check(b.store.Resume(ctx, owner, id, plan))
	b.start()
	if p := b.await(id); p.State != store.Finished || p.Problem != "" {
		t.Errorf("resumed, it ended as %+v", p)
	}
}

func TestFailuresAndEachAlgorithmsFirstWarningAreKept(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	plan := b.plan(2)
	id := b.submit(storetest.Viewer(t, b.store, "owner"), plan)
	for _, run := range []int{2, 0} {
		part := &experiment.Results{
			First: run, Count: 2,
			Failures: []experiment.Failure{{Run: run + 1}}, Warnings: []experiment.Warning{{Run: run, Text: fmt.Sprint("run ", run)}},
		}
		_, err := b.store.FinishBatch(ctx, store.Batch{Experiment: id, First: run, Count: 2}, part, 2, b.after(0))
		b.check(err)
	}
	stored, err := b.store.Results(ctx, id, plan, store.Reading{Failures: true})
	b.check(err)
	if len(stored.Failures) != 2 || stored.Failures[0].Run != 1 || len(stored.Warnings) != 1 || stored.Warnings[0].Text != "run 0" {
		t.Errorf("stored %+v and %+v", stored.Failures, stored.Warnings)
	}
}

func TestAUserRunsOnlySoManyAtOnce(t *testing.T) {
	b := newBench(t)
	owner, plan := storetest.Viewer(t, b.store, "owner"), b.plan(1)
	for range store.MaxRunningExperiments {
		b.submit(owner, plan)
	}
	if _, err := b.store.CreateExperiment(t.Context(), owner, store.Draft{Name: "one more"}, plan, nil); fault.KindOf(err) != fault.Limit {
		t.Errorf("one more gave %v", err)
	}
}

func TestResultsCountAgainstTheQuota(t *testing.T) {
	b := newBench(t)
	owner := storetest.Viewer(t, b.store, "owner")
	plan := b.plan(100)
	id := b.submit(owner, plan)
	b.count(`UPDATE users SET quota_bytes = 1000 + (SELECT size FROM items) WHERE id = $1 RETURNING id`, owner.ID)
	b.start()
	if p := b.await(id); p.State != store.Stopped || !strings.Contains(p.Problem, "quota") || p.Finished == 0 {
		t.Errorf("it ended as %+v", p)
	}
	if err := b.store.Resume(t.Context(), owner, id, b.plan(200)); fault.KindOf(err) != fault.Limit || b.progress(id).Runs != 200 {
		t.Errorf("more repetitions gave %v", err)
	}
	b.count(`UPDATE users SET quota_bytes = 1e9 WHERE id = $1 RETURNING id`, owner.ID)
	b.check(b.store.Resume(t.Context(), owner, id, plan))
	if p := b.await(id); p.State != store.Finished {
		t.Errorf("with a larger quota, it ended as %+v", p)
	}
}
