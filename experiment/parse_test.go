package experiment_test

import (
	"slices"
	"strings"
	"testing"

	"schedlab/experiment"
	"schedlab/fault"
)

const (
	testbed = "testbed: grid.yaml\n"
	drawn   = testbed + "generate: {tasks: 12, length: {uniform: [100, 900]}}\n"
)

var files = map[string][]byte{
	"grid.yaml":  []byte("resources:\n- {name: slow, price: 1, machines: [{speed: 10}]}\n- {name: fast, price: 3, machines: [{cores: 2, speed: 50}]}"),
	"one.csv":    []byte("length\n100\n"),
	"two.csv":    []byte("length\n100\n200\n"),
	"matrix.etc": []byte("3 2\n1\n2\n3\n4\n5\n6\n"),
	"whole.yaml": []byte("testbed: grid.yaml\napplication: two.csv\nalgorithm: random\n"),
	"chatty.go": []byte(`package chatty

import (
	"fmt"

	"schedlab/broker"
)

type chatty struct{}

func New(*broker.Params) broker.Broker { return chatty{} }

// Schedule passes the limit of output if it gets 3 tasks or more.
func (chatty) Schedule(g *broker.Grid) {
	for len(g.Waiting) >= 3 {
		fmt.Println("once more")
	}
	if len(g.Waiting) == 2 {
		g.Row("warnings", "warning")
		g.Row("warnings", "nearly too many")
	}
	for _, t := range g.Waiting {
		g.Assign(t, g.Resources[0])
	}
}
`),
	"broken.go": []byte("package broken\n\nfunc New( {\n"),
	"picky.go": []byte(`package picky

import "schedlab/broker"

type picky struct{ above, panicAt float64 }

func New(p *broker.Params) broker.Broker {
	return &picky{p.Float("above", 1e9, "longer tasks are rejected"), p.Float("panic-at", -1, "tasks at which it panics")}
}

func (b *picky) Schedule(g *broker.Grid) {
	if float64(len(g.Waiting)) == b.panicAt {
		panic("too many")
	}
	for _, t := range g.Waiting {
		if t.Length > b.above {
			g.Reject(t, "too long")
		} else {
			g.Assign(t, g.Resources[1])
		}
	}
	g.Record("limit", b.above)
	g.Record("makespan", 0)
}
`),
}

func mustParse(t testing.TB, text string) *experiment.Plan {
	t.Helper()
	p, err := experiment.Parse(experiment.Inputs{Name: "e.yaml", Text: []byte(text), Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSweptValues(t *testing.T) {
	for sweep, want := range map[string][]float64{
		"generate.tasks: {from: 20, to: 60, step: 20}":                        {20, 40, 60},
		"generate: {tasks: {from: 1, to: 3}}":                                 {1, 2, 3},
		"generate.tasks: {from: 10, to: 1000, factor: 10}":                    {10, 100, 1000},
		"generate.tasks: {from: 9, to: 2, step: -3}":                          {9, 6, 3},
		"generate.length.times: {from: 0.1, to: 0.3, step: 0.1}":              {0.1, 0.2, 0.3},
		"generate.input: {from: 1 kB, to: 2 kB, step: 500}":                   {1000, 1500, 2000},
		"generate.output.exponential.mean: [1 kB, 2 MB]":                      {1e3, 2e6},
		"testbed.resources[*].bandwidth: [1 Mbit/s, 5]":                       {1e6, 5},
		"testbed.network: [shared, none]":                                     nil,
		"generate.length: [{uniform: [1, 2]}, {normal: {mean: 5, sd: 1}}, 7]": nil,
	} {
		if got := mustParse(t, drawn+"algorithms: random\nsweep:\n  "+sweep).Axes[0].Numbers; !slices.Equal(got, want) {
			t.Errorf("%s gave %v, want %v", sweep, got, want)
		}
	}
}

func TestRunsAreNumberedWithRepetitionsOutermost(t *testing.T) {
	p := mustParse(t, drawn+"algorithms: [random, fcfs]\nsweep: {seed: [1, 2], generate.tasks: [1, 2, 3]}\nrepetitions: 2")
	more, err := p.WithRepetitions(5)
	if err != nil || p.Runs() != 24 || more.Runs() != 60 {
		t.Fatal(p.Runs(), more.Runs(), err)
	}
	for run := range p.Runs() {
		if p.Index(p.Locate(run)) != run || more.Locate(run) != p.Locate(run) {
			t.Errorf("run %d is %+v, and with more repetitions %+v", run, p.Locate(run), more.Locate(run))
		}
	}
	if got := p.RunLabel(21); got != "fcfs at seed = 2, generate.tasks = 2, repetition 2" {
		t.Error(got)
	}
}

func TestLabelsTellAlgorithmsApart(t *testing.T) {
	p := mustParse(t, drawn+"algorithms: [random, random, ./picky.go, {name: easy, label: mine}, time-opt, {name: time-opt, params: {patience: 5}}]")
	if want := []string{"random", "random #2", "./picky.go", "mine", "time-opt", "time-opt(patience=5)"}; !slices.Equal(p.Algorithms, want) {
		t.Errorf("got %q", p.Algorithms)
	}
}

func TestParseRefusals(t *testing.T) {
	const base = drawn + "algorithms: [random]\n"
	for text, want := range map[string]string{
		"[1]":                                     "expected an experiment",
		drawn:                                     "algorithms: list the algorithms",
		drawn + "algorithm: random":               "e.yaml:3:1: algorithm: an experiment lists",
		drawn + "algorithmss: [random]":           `nearest is "algorithms"`,
		drawn + "algorithms: [{params: {a: 1}}]":  "algorithms[0]: give the algorithm's name",
		drawn + "algorithms: [/etc/passwd.go]":    "cannot read /etc/passwd.go",
		base + "repetition: 3":                    `nearest is "repetitions"`,
		base + "repetitions: 0":                   "repetitions: must be positive",
		base + "baseline: rnadom":                 `e.yaml:4:1: baseline: unknown algorithm "rnadom"`,
		base + "by: [colour]":                     "is not one of user",
		base + "sweep: [1]":                       "expected keys",
		base + "sweep: {generate.task: [1]}":      `nearest is "tasks"`,
		base + "sweep: {tsetbed.network: [none]}": `nearest is "testbed"`,
		base + "sweep: {generate.tasks: [1, -2]}": "e.yaml:4:29: generate.tasks: -2 is negative",
		base + "sweep: {generate.tasks: [1, 1]}":  "listed twice",
		base + "sweep: {generate.tasks: []}":      "at least one value",
		base + "sweep: {generate.tasks: {}}":      "from is required",
		base + "sweep: {repetitions: [1, 2]}":     "cannot be swept",
		base + "sweep: {tasks: [1, 2]}":           "write a swept key in full",

		base + "sweep: {generate.tasks: {from: 1, to: 9, step: 0}}":   "never lead",
		base + "sweep: {generate.tasks: {from: 9, to: 1}}":            "never lead",
		base + "sweep: {generate.tasks: {from: 1, too: 9}}":           `nearest is "to"`,
		base + "sweep: {generate.input: {from: 1 s, to: 2 s}}":        "sweep.generate.input",
		base + "sweep: {testbed.resources.fsat.price: [1]}":           `nearest is "fast"`,
		base + "sweep: {algorithms.rando.params.x: [1]}":              `nearest is "random"`,
		base + "sweep: {algorithms.0.name: [easy]}":                   "only parameters",
		base + "instances: [one.csv, absent.csv]":                     "cannot read absent.csv",
		base + "instances: [one.csv]\napplication: two.csv":           "one key or the other",
		base + "sweep: {seed: {from: 1, to: 1e12}}":                   "1000000000000 values are more than the limit",
		base + "sweep: {seed: {from: 1, to: 2000}}\nrepetitions: 600": "1200000 runs",
	} {
		_, err := experiment.Parse(experiment.Inputs{Name: "e.yaml", Text: []byte(text), Files: files})
		if kind := fault.KindOf(err); err == nil || !strings.Contains(err.Error(), want) || kind != fault.Input && kind != fault.Limit {
			t.Errorf("%s\ngave %v, want %q", text, err, want)
		}
	}
}

func TestAHugeDesignIsRefused(t *testing.T) {
	text := `{"algorithms": ["mct"], "sweep": {"seed": [` + strings.Repeat("1,", 1e6) + "1]}}"
	if _, err := experiment.Parse(experiment.Inputs{Text: []byte(text)}); fault.KindOf(err) != fault.Limit {
		t.Errorf("got %v", err)
	}
}
