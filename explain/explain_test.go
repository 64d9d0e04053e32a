package explain

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"schedlab/formats"
	"schedlab/plugins"
	"schedlab/scenario"
)

func TestMain(m *testing.M) {
	plugins.Main()
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func trace(t *testing.T, text string, algorithm scenario.Algorithm) *Run {
	t.Helper()
	runner := plugins.NewRunner(plugins.Options{Mode: plugins.Interpret})
	t.Cleanup(runner.Close)
	return must(Trace(t.Context(), runner, must(must(formats.Read("s.yaml", strings.NewReader(text), nil)).Resolve()), algorithm))
}

func stock(name string) scenario.Algorithm { return scenario.Algorithm{Name: name} }

// told words stretches as "TASK:PART>END".
func told(stretches []Stretch) string {
	var words []string
	for _, s := range stretches {
		words = append(words, fmt.Sprintf("%s:%s>%v", s.Task, s.Part.Part, s.To))
	}
	return strings.Join(words, " ")
}

const oneCore = "testbed: {network: none, resources: [{machines: [{speed: 1}]}]}\n"

func TestCasesWorkedByHand(t *testing.T) {
	for name, c := range map[string]struct{ scenario, algorithm, task, story, behind, chain string }{
		"a queue": {
			oneCore + "application: {tasks: [{id: a, length: 2}, {id: b, length: 3}, {id: c, length: 1, submit: 1}]}",
			"mct", "c", "c:queue>5 c:execution>6", "[{b 3} {a 1}]", "a:execution>2 b:execution>5 c:execution>6",
		},
		"a queue at the broker": {
			oneCore + "application: {tasks: [{id: a, length: 2}, {id: b, length: 3}]}",
			"fcfs", "b", "b:broker>2 b:execution>5", "[{a 2}]", "a:execution>2 b:execution>5",
		},
		"a late task": {
			oneCore + "application: {tasks: [{id: a, length: 2, submit: 1}, {id: b, length: 3, submit: 9}]}",
			"mct", "b", "b:execution>12", "[]", "b:unsubmitted>9 b:execution>12",
		},
		"replies and transfers": {
			"testbed: {resources: [{latency: 1, machines: [{speed: 1}]}]}\napplication: {tasks: [{id: a, length: 5}]}",
			"time-opt", "a", "a:replies>2 a:input>3 a:execution>8 a:output>9", "[]", "a:replies>2 a:input>3 a:execution>8 a:output>9",
		},
		"parents": {
			"testbed: {network: none, resources: [{machines: [{cores: 2, speed: 1}]}]}\n" +
				"application: {tasks: [{id: a, length: 2}, {id: b, length: 4}, {id: c, length: 1, after: [a, b]}]}",
			"mct", "c", "c:parents>4 c:execution>5", "[]", "b:execution>4 c:execution>5",
		},
		"an edge from a parent that was not the last": {
			"testbed: {network: dedicated, resources: [{name: X, bandwidth: 8, machines: [{speed: 1}]}, {name: Y, machines: [{speed: 1}]}]}\n" +
				"application: {tasks: [{id: a, runtimes: {X: 2}}, {id: b, runtimes: {Y: 4}}, {id: c, runtimes: {Y: 1}, after: [{task: a, bytes: 7}, b]}]}",
			"heft", "c", "c:parents>4 c:input>9 c:execution>10", "[]", "a:execution>2 c:input>9 c:execution>10",
		},
		"shared cores": {
			"testbed: {network: none, resources: [{policy: time, machines: [{speed: 1}]}]}\napplication: {tasks: [{id: a, length: 2}, {id: b, length: 3}]}",
			"mct", "b", "b:execution>3 b:sharing>5", "[{a 4}]", "b:execution>3 b:sharing>5",
		},
		"a failure, with checkpoints": {
			"testbed: {network: none, resources: [{outages: [{from: 5, to: 7}], machines: [{speed: 1}]}]}\n" +
				"preemption: {checkpoint: 4, overhead: 1}\napplication: {tasks: [{id: a, length: 6, resource: R0}]}",
			"pinned", "a", "a:execution>4 a:lost>5 a:down>7 a:setup>8 a:execution>10", "[]", "a:execution>4 a:lost>5 a:down>7 a:setup>8 a:execution>10",
		},
		"an instance": {
			"testbed: {network: none, resources: [{rental: {limit: 1, boot: 3}, machines: [{speed: 1}]}]}\napplication: {tasks: [{id: a, length: 2}]}",
			"mct", "a", "a:booting>3 a:execution>5", "[]", "a:booting>3 a:execution>5",
		},
	} {
		r := trace(t, c.scenario, stock(c.algorithm))
		task := must(r.Task(c.task))
		got := [...]string{told(task.Stretches), fmt.Sprint(task.Behind), told(r.Chain(100).Links)}
		if want := [...]string{c.story, c.behind, c.chain}; got != want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

const asker = `package asker

import "schedlab/broker"

type asker struct{}

func New(*broker.Params) broker.Broker { return &asker{} }

// Schedule asks about the first resource only, and then never again.
func (*asker) Schedule(g *broker.Grid) {
	if g.Now == 0 {
		g.Query(g.Resources[0])
	}
	for _, t := range g.Waiting {
		g.Note(t, "the first, as ever")
		g.Assign(t, g.Resources[0])
	}
}`

func TestWhatAUsersBrokerKnew(t *testing.T) {
	r := trace(t, "testbed: {resources: [{latency: 1, machines: [{speed: 1}]}, {latency: 1, machines: [{speed: 1}]}]}\n"+
		"application: {tasks: [{id: a, length: 20}, {id: b, length: 5, submit: 7}]}", scenario.Algorithm{Name: "asker.go", Source: asker})
	in := must(r.Answer(t.Context(), Question{Task: "b"})).Insight
	var got []string
	for _, p := range in.Prospects {
		got = append(got, fmt.Sprintf("%s %v %s %v", p.Resource, p.Chosen, p.Source, *p.Back))
	}
	want := "2 [{7 the first, as ever}] [R1 false only its own tasks 14 R0 true a reply 6 s old 27]"
	if got := fmt.Sprint(in.Number, in.Notes, got); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for _, q := range []Question{{Task: "c"}, {Decision: 3}} {
		if _, err := r.Answer(t.Context(), q); err == nil {
			t.Errorf("%+v was answered", q)
		}
	}
}

func TestWhereTwoAlgorithmsPart(t *testing.T) {
	const s = "testbed: {network: none, resources: [{machines: [{speed: 1}]}, {machines: [{speed: 1}]}]}\n" +
		"application: {tasks: [{length: 9}, {length: 1}, {length: 2}, {length: 1}]}"
	pair := Pair{trace(t, s, stock("round-robin")), trace(t, s, stock("mct"))}
	d := pair.WithSteps(pair.Diff(), 0, 5)
	if d.Parting != 3 || len(d.Steps) != 2 || d.Steps[0].A.Resource != "R0" || d.Steps[0].B.Resource != "R1" || !d.Steps[1].Same {
		t.Errorf("%+v", d)
	}
	want := "{1 [{3 [R0 R1] [11 3] -8 {queue in the queue}}]} {1 [{4 [R1 R1] [2 4] 2 {queue in the queue}}]}"
	if got := fmt.Sprint(d.Sooner, d.Later); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// BenchmarkQuestions traces tasks that queue, and asks each kind of question.
func BenchmarkQuestions(b *testing.B) {
	runner := plugins.NewRunner(plugins.Options{})
	defer runner.Close()
	for _, tasks := range []int{100_000, 1_000_000} {
		s := scenario.Scenario{Testbed: scenario.Testbed{Network: scenario.NoNetwork}}
		s.Testbed.Resources = slices.Repeat([]scenario.Resource{{Machines: []scenario.Machine{{Cores: 8, Speed: 1}}}}, 2)
		rng := rand.New(rand.NewPCG(1, 2))
		for range tasks {
			s.Application.Tasks.Append(scenario.Task{Length: 1 + rng.Float64()})
		}
		resolved := must(s.Resolve())
		under := func(name string) *Run { return must(Trace(b.Context(), runner, resolved, stock(name))) }
		for name, ask := range map[string]func(){
			"chain": func() { under("round-robin").Chain(30) },
			"task":  func() { must(under("round-robin").Answer(b.Context(), Question{Task: "99999"})) },
			"diff":  func() { Pair{under("round-robin"), under("mct")}.Diff() },
		} {
			b.Run(fmt.Sprint(name, "/", tasks), func(b *testing.B) {
				for b.Loop() {
					ask()
				}
			})
		}
	}
}
