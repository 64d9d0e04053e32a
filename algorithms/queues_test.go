package algorithms_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"schedlab/scenario"
)

const clusterCores = 8

// job is a task in whole seconds. Its start is -1 while it has none.
type job struct {
	submit, run, estimate, cores, priority int
	start                                  int
	started                                bool
}

// cluster is a batch system as the textbooks tell it, one second at a time.
type cluster struct {
	jobs            []*job
	now             int
	order, backfill string
	starvation      int
}

// free counts the cores at a time that no job holds or is promised, by the estimates.
func (c *cluster) free(at int) int {
	free := clusterCores
	for _, j := range c.jobs {
		ended := j.started && j.start+j.run <= c.now
		if j.start >= 0 && !ended && j.start <= at && at < j.start+j.estimate {
			free -= j.cores
		}
	}
	return free
}

func (c *cluster) waiting(order string) []*job {
	key := func(j *job) int {
		if order == "queue" && c.starvation > 0 && c.now-j.submit >= c.starvation {
			return -1e9
		}
		keys := map[string]int{
			"shortest": j.estimate, "longest": -j.estimate, "narrowest": j.cores, "widest": -j.cores,
			"smallest": j.estimate * j.cores, "largest": -j.estimate * j.cores, "priority": -j.priority,
		}
		keys["queue"] = keys[c.order]
		return keys[order]
	}
	waiting := slices.DeleteFunc(slices.Clone(c.jobs), func(j *job) bool { return j.started || j.submit > c.now })
	slices.SortStableFunc(waiting, func(a, b *job) int { return cmp.Compare(key(a), key(b)) })
	return waiting
}

// fcfs returns the first job that must wait, or nil.
func (c *cluster) fcfs() *job {
	for _, j := range c.waiting("queue") {
		if j.cores > c.free(c.now) {
			return j
		}
		j.start, j.started = c.now, true
	}
	return nil
}

func (c *cluster) easy() {
	head := c.fcfs()
	if head == nil {
		return
	}
	shadow := c.now
	for c.free(shadow) < head.cores {
		shadow++
	}
	for _, j := range c.waiting(c.backfill) {
		if j.cores <= c.free(c.now) && (c.now+j.estimate <= shadow || j.cores <= c.free(shadow)-head.cores) {
			j.start, j.started = c.now, true
		}
	}
}

func (c *cluster) conservative() {
	early := slices.ContainsFunc(c.jobs, func(j *job) bool { return j.started && j.start+j.run == c.now && j.run < j.estimate })
	turns := c.waiting(c.backfill)
	if !early {
		turns = nil
	}
	turns = slices.DeleteFunc(turns, func(j *job) bool { return j.start < 0 })
	for _, j := range c.waiting("queue") {
		if j.start < 0 {
			turns = append(turns, j)
		}
	}
	for _, j := range turns {
		j.start = -1
		start := c.now
		for at := start; at < start+j.estimate; at++ {
			if c.free(at) < j.cores {
				start = at + 1
			}
		}
		j.start = start
	}
	for _, j := range c.jobs {
		j.started = j.started || j.start == c.now
	}
}

// replay returns the jobs' starts.
func (c *cluster) replay(alg string) (starts []float64) {
	for ; slices.ContainsFunc(c.jobs, func(j *job) bool { return !j.started }); c.now++ {
		news := slices.ContainsFunc(c.jobs, func(j *job) bool {
			return j.submit == c.now || j.started && j.start+j.run == c.now || j.start == c.now
		})
		switch {
		case !news:
		case alg == "fcfs":
			c.fcfs()
		case alg == "easy":
			c.easy()
		default:
			c.conservative()
		}
	}
	for _, j := range c.jobs {
		starts = append(starts, float64(j.start))
	}
	return starts
}

func TestBatchQueuesAgreeWithTheTextbook(t *testing.T) {
	orders := []string{"arrival", "shortest", "longest", "narrowest", "widest", "smallest", "largest", "priority"}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := cluster{order: orders[random.IntN(len(orders))], backfill: "queue", starvation: 25 * random.IntN(2)}
		alg := []string{"fcfs", "easy", "conservative"}[seed%3]
		text := fmt.Sprintf("%s order=%s starvation=%d", alg, c.order, c.starvation)
		if alg != "fcfs" && random.IntN(2) == 0 {
			c.backfill = orders[random.IntN(len(orders))]
			text += " backfill=" + c.backfill
		}
		s := scenario.Scenario{Testbed: scenario.Testbed{
			Network: scenario.NoNetwork, Resources: []scenario.Resource{{Machines: []scenario.Machine{{Cores: clusterCores, Speed: 1}}}},
		}}
		for submit := 0; len(c.jobs) < 30; submit += random.IntN(4) {
			j := &job{submit: submit, run: 1 + random.IntN(12), cores: 1 + random.IntN(clusterCores), priority: random.IntN(3), start: -1}
			j.estimate = j.run + random.IntN(2)*random.IntN(12)
			c.jobs = append(c.jobs, j)
			s.Application.Tasks.Append(scenario.Task{
				Submit: float64(submit), Length: float64(j.run), Estimate: scenario.Some(float64(j.estimate)),
				Cores: j.cores, Priority: scenario.Some(j.priority),
			})
		}
		if got, want := starts(simulate(t, resolve(t, &s), text)), c.replay(alg); !slices.Equal(got, want) {
			t.Fatalf("%s, seed %d: the jobs start at\n%v, want\n%v", text, seed, got, want)
		}
	}
}

func TestBatchQueuesShareCoresWithOtherBrokers(t *testing.T) {
	s := load(t, `{brokers: per-user, testbed: {network: none, resources: [{machines: [{speed: 1}]}]},
		application: {tasks: [{user: a, length: 5, estimate: 50}, {user: b, length: 1}]}}`)
	for _, alg := range []string{"fcfs", "easy", "conservative"} {
		if got := starts(simulate(t, s, alg)); !slices.Equal(got, []float64{0, 5}) {
			t.Errorf("%s: the jobs start at %v, want 0 and 5", alg, got)
		}
	}
}

// A long calendar is not redrawn at each overrun. Narrow jobs must not meanwhile
// take the cores that a late, wide one waits for.
func TestConservativeKeepsItsOrderWhileJobsOverrun(t *testing.T) {
	s := scenario.Scenario{Testbed: scenario.Testbed{
		Network: scenario.NoNetwork, Resources: []scenario.Resource{{Machines: []scenario.Machine{{Cores: 2, Speed: 1}}}},
	}}
	for range 100 {
		for _, job := range []scenario.Task{{Length: 2, Cores: 1}, {Length: 5, Cores: 1}, {Length: 1, Cores: 2}} {
			job.Estimate = scenario.Some(1.0)
			s.Application.Tasks.Append(job)
		}
	}
	for i, start := range starts(simulate(t, resolve(t, &s), "conservative")) {
		if want := float64(6*(i/3) + 5*(i%3/2)); start != want {
			t.Fatalf("job %d starts at %v, want %v", i, start, want)
		}
	}
}

func TestBackfillingPassesOverJobsThatNeedAnotherResource(t *testing.T) {
	s := load(t, `{testbed: {network: none, resources: [{machines: [{speed: 1, labels: [gpu]}]}, {machines: [{speed: 1, memory: 10}]}]},
		application: {tasks: [{length: 4, requires: [gpu]}, {length: 1, requires: [gpu]}, {length: 1, memory: 20},
			{length: 2, memory: 5}, {length: 1}]}}`)
	if got, want := starts(simulate(t, s, "easy")), []float64{0, 4, 5, 0, 2}; !slices.Equal(got, want) {
		t.Errorf("the jobs start at %v, want %v", got, want)
	}
}

// Two plain cores and two with a label, which the second job must wait for.
func TestBackfillingGoesOnWhileTheHeadWaitsForItsMachines(t *testing.T) {
	const testbed = `testbed: {network: none, resources: [{machines: [{cores: 2, speed: 1}, {cores: 2, speed: 1, labels: [gpu]}]}]}`
	for tasks, want := range map[string][]float64{
		// No free core is of use to the head, so even a long job may take one.
		`{length: 10, cores: 2, requires: [gpu]}, {length: 1, requires: [gpu]}, {length: 50}`: {0, 10, 0},
		// One is, so a job that would keep it past the head's start must wait.
		`{length: 10, requires: [gpu]}, {length: 1, cores: 2, requires: [gpu]}, {length: 50, requires: [gpu]}, {length: 5}`: {0, 10, 11, 0},
	} {
		s := load(t, "{"+testbed+", application: {tasks: ["+tasks+"]}}")
		if got := starts(simulate(t, s, "easy")); !slices.Equal(got, want) {
			t.Errorf("easy on %s: the jobs start at %v, want %v", tasks, got, want)
		}
		if got := starts(simulate(t, s, "conservative")); len(want) == 3 && !slices.Equal(got, want) {
			t.Errorf("conservative on %s: the jobs start at %v, want %v", tasks, got, want)
		}
	}
}

// A job that had to wait at its resource would hold back all that are sent after it.
func TestBatchQueuesSendOnlyJobsThatCanStart(t *testing.T) {
	for seed := range uint64(100) {
		s := drawn(t, seed, "multi-core", "stream", "mixed machines", "memory and labels")
		for _, alg := range []string{"fcfs", "easy", "conservative"} {
			for i, task := range simulate(t, s, alg).Tasks {
				if task.Start != task.Arrive {
					t.Fatalf("%s, seed %d: task %d arrived at %v, and started at %v", alg, seed, i, task.Arrive, task.Start)
				}
			}
		}
	}
}
