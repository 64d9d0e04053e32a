package formats_test

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/scenario"
)

// folder returns Files that hold the given names and contents, in turn.
func folder(namesAndContents ...string) formats.Files {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		files[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	return func(name string) (io.ReadCloser, error) { return files.Open(name) }
}

func read(t testing.TB, text string, files formats.Files) *formats.Document {
	t.Helper()
	doc, err := formats.Read("in", strings.NewReader(text), files)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// refusal returns the message with which text is refused, on reading or on resolving.
func refusal(t *testing.T, text string, files formats.Files) string {
	t.Helper()
	doc, err := formats.Read("in", strings.NewReader(text), files)
	if err == nil && !doc.Has(formats.Testbed|formats.Storage) && !doc.Implied {
		err = doc.Locate(doc.Scenario.Application.Check())
	} else if err == nil {
		_, err = doc.Resolve()
	}
	if err == nil {
		t.Fatalf("accepted: %.300q", text)
	}
	return err.Error()
}

func mentions(t *testing.T, message string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("%q does not mention %q", message, part)
		}
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func rows(doc *formats.Document) []scenario.Task {
	tasks := &doc.Scenario.Application.Tasks
	var all []scenario.Task
	for i := range tasks.Len {
		all = append(all, tasks.Row(i))
	}
	return all
}

const full = `
testbed:
  network: Queued
  resources:
    - &first {name: R0, bandwidth: 100 Mbit/s, latency: 10 ms, machines: [{cores: 4, speed: 515}]}
    - {<<: *first, name: R1, algorithm: easy, outages: [{from: 1 h}]}
application:
  users: [{name: U0}]
  tasks:
    - {id: 1, length: 1e4, input: 1.1 GB, priority: -2, attributes: {colour: red}}
    - {id: "true", runtimes: {R1: 2 min}, after: [1]}
    - {length: 0, estimate: 0, after: [{task: 1, bytes: 1 KiB}]}
storage:
  - {id: 7, capacity: 15 GB, bandwidth: 1e6, cpu: 2}
algorithm: {name: mine.go, params: {a: 1, b: 2}}
params: {b: [x, y]}
seed: 18446744073709551615
`

func TestScenario(t *testing.T) {
	doc := read(t, full, folder("mine.go", "package mine\n\nfunc New() {}\n"))
	s := doc.Scenario
	equal(t, s.Algorithm, scenario.Algorithm{Name: "mine.go", Source: "package mine\n\nfunc New() {}\n", Params: map[string]string{"a": "1", "b": "x,y"}})
	equal(t, s.Seed, 1<<64-1)
	equal(t, s.Testbed.Network, scenario.Queued)
	equal(t, s.Testbed.Resources[1].Latency, 0.01)
	equal(t, s.Testbed.Resources[2], scenario.Resource{Name: "7", Capacity: scenario.Some(15e9), Bandwidth: 1e6, CPU: 2})
	equal(t, rows(doc), []scenario.Task{
		{ID: "1", Length: 1e4, Input: 1.1e9, Priority: scenario.Some(-2), Attributes: map[string]string{"colour": "red"}},
		{ID: "true", Runtimes: scenario.Runtimes{{Resource: "R1", Seconds: 120}}, After: []scenario.Dependency{{Task: "1"}}},
		{Estimate: scenario.Some(0.0), After: []scenario.Dependency{{Task: "1", Bytes: 1024}}},
	})
	for _, write := range []func(io.Writer, *scenario.Scenario) error{formats.WriteJSON[scenario.Scenario], formats.WriteYAML[scenario.Scenario]} {
		var text bytes.Buffer
		if err := write(&text, &s); err != nil {
			t.Fatal(err)
		}
		equal(t, read(t, text.String(), nil).Scenario, s)
	}
}

func TestScenarioRefusals(t *testing.T) {
	const grid = "testbed: {resources: [{name: R0, machines: [{speed: 1}]}]}\n"
	for _, c := range [][]string{
		{"testbed:\n resources:\n  - name: big\n    bandwdth: 1", "in:4:5", "testbed.resources[0].bandwdth", `resource "big"`, `"bandwidth"`},
		{"{\"testbed\": {\"resources\": [\n{\"machines\": [{\"cores\": 0}]}]}}", "in:2:16", "machines[0].cores", "positive", "speed is required"},
		{`{"seed": 1, "seed": 2}`, "in:1:13", "repeated"},
		{`{"seed": -1}`, "negative"},
		{"{\"seed\": 1,\n", "in:1", "cut off"},
		{`{"seed": 1} x`, "in:1:13", "more text"},
		{"tasks:\n- {id: a}", "in:2", `task "a"`, "length is required"},
		{"tasks:\n- {id: a, length: -1}", `task "a"`, "length", "negative"},
		{"tasks:\n- {length: 1, cores: 1.5}", "whole"},
		{"tasks:\n- {length: 1 GB}", "not a unit of length"},
		{"tasks:\n- {length: .inf}", "not a number"},
		{grid + "application:\n tasks:\n - length: 1\n - length: 1\n   resource: R9", "in:6:4", "tasks[1].resource", "R9"},
		{grid + "storage:\n- {id: a, capacity: 1}\n- {id: a, capacity: 1}", "in:4", "another resource"},
		{"testbed: /etc/hostname", "in:1", "cannot"},
		{"algorithm: mine.go", "in:1", "cannot"},
		{"testbed:\n\tnetwork: none", "in:2", "tabs"},
		{`{"seed": 1, }`, "in:1", "comma"},
		{"a: &a [*a]", "in:1"},
		{"algorithm: easy\nparams: {share: 0,5}", "in:2:17", "0,5 is ambiguous"},
		{"algorithm: easy\nparams: {depth:5}", "in:2:10", "colon and a space"},
		{"algorithm: easy\nparams: {depth=5}", "in:2:10", "colon and a space"},
		{"algorithm: easy\nparams: {sizes: [0,5, 1,5]}", "1,5 is ambiguous"},
		{"algorithm: easy\nparams: {sizes: [10,000]}", "10,000 is ambiguous"},
		{"tasks:\n- {length: 0x10}", "not a"},
		{"tasks:\n- {length: 1, submit: 1:30}", "not a number"},
		{"tasks:\n- length: 1\n  requires: gpu, linux", "in:3", "brackets"},
		{"x-pegasus: {}\njobs: []", "Pegasus 5"},
		{"seed: 1\n---\nseed: 2", "in:3", "second"},
	} {
		mentions(t, refusal(t, c[0], nil), c[1:]...)
	}
	mentions(t, refusal(t, "testbed: a.yaml", folder("a.yaml", "testbed: a.yaml")), "name itself")
}

func TestYAMLScalarsAreReadAsTheyAreWritten(t *testing.T) {
	doc := read(t, "tasks:\n- {id: 007, user: no, kind: 2024-05-01, length: 010, input: 1_000, attributes: {at: [1,2,3], v: 1.10, none: }}", nil)
	equal(t, rows(doc), []scenario.Task{{
		ID: "007", User: "no", Kind: "2024-05-01", Length: 10, Input: 1000, Attributes: map[string]string{"at": "1,2,3", "v": "1.10"},
	}})
}

func TestPartsInFilesCanBeSet(t *testing.T) {
	files := folder(
		"grid.yaml", "resources: [{name: A, machines: [{speed: 1}]}, {name: B, machines: [{speed: 2}]}]",
		"work/app.json", `{"tasks": "list.json"}`, "work/list.json", `[{"length": 5}]`)
	root, err := tree.Parse("in", "testbed: grid.yaml\napplication: work/app.json\nrepetitions: 3")
	if err == nil {
		root, _, err = formats.Inline(root, files)
	}
	for _, key := range []string{"testbed.resources.B.price", "testbed.resources[*].machines[0].speed", "params.x"} {
		if err == nil {
			root, err = root.Set(key, tree.Text("9"))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	doc, err := formats.FromTree(root, nil, "repetitions")
	if err != nil {
		t.Fatal(err)
	}
	machines := []scenario.Machine{{Speed: 9}}
	equal(t, doc.Scenario.Testbed.Resources, []scenario.Resource{{Name: "A", Machines: machines}, {Name: "B", Price: 9, Machines: machines}})
	equal(t, rows(doc), []scenario.Task{{Length: 5}})
	equal(t, doc.Scenario.Algorithm.Params, map[string]string{"x": "9"})
	equal(t, doc.Scenario.Seed, 1)
}
