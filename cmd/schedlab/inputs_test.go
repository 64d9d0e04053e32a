package main

import (
	"strings"
	"testing"
)

// On this matrix the first task is best on the second machine, and the second on the first.
var matrixFiles = map[string]string{
	"m.txt":       "9.5 2\n3 9.5\n",
	"named.csv":   "name,speed,price\nslow,1,10\nfast,1,1\n",
	"shifted.csv": "name,speed,price\nR1,1,10\nR2,1,1\n",
	"small.csv":   "name,speed\nalone,1\n",
}

func TestAMatrixTakesAGivenTestbedInOrder(t *testing.T) {
	d := newDesk(t, matrixFiles)
	d.write("s.yaml", "{testbed: named.csv, application: {tasks: m.txt}, algorithm: met}")
	d.contains(d.prints("run --application m.txt --testbed named.csv --algorithm met --format csv"), "1,U0,fast,", "2,U0,slow,")
	d.contains(d.prints("run s.yaml --format csv"), "1,U0,fast,", "2,U0,slow,")
	d.contains(d.prints("run s.yaml --testbed shifted.csv --format csv"), "1,U0,R2,", "2,U0,R1,")
	_, stderr := d.exits(2, "run", "s.yaml", "--testbed", "small.csv")
	d.contains(stderr, "m.txt: the matrix has a column for each of 2 resources, but the testbed has 1")

	for _, design := range []string{
		"testbed: named.csv\napplication: m.txt",
		"testbed: named.csv\ninstances: [m.txt]",
		"application: m.txt\nsweep: {testbed: [named.csv, shifted.csv]}",
		"testbed: [{name: a, price: 10, machines: {speed: 1}}, {name: b, machines: {speed: 1}}]\napplication: m.txt\nsweep: {testbed.1.price: 1}",
	} {
		d.write("e.yaml", design+"\nalgorithms: [met]")
		d.contains(d.prints("compare e.yaml --format csv"), ",2,0,0,3,32,")
	}
}

func TestSlipsAreExplained(t *testing.T) {
	const rest = "\napplication: [{length: 1}]\nalgorithm: fcfs"
	d := newDesk(t, nil)
	for scenario, want := range map[string]string{
		"testbed: [{speed: 5}]" + rest:                                                               `it belongs under "machines"`,
		"testbed: [{machines: {speed: 1}}]\nnetwork: none" + rest:                                    `it belongs under "testbed"`,
		"testbed: [{machines: {speed: 1}}]\ntasks: []":                                               `it belongs under "application"`,
		"Testbed:\n  resources:\n  - name: R0\n":                                                     `unknown key "Testbed"; the nearest is "testbed"`,
		"testbed: [{bandwidth: .inf, machines: {speed: 1}}]" + rest:                                  "for no limit",
		"testbed: [{bandwidth: Unlimited, machines: {speed: 1}}]" + rest:                             "for no limit, leave it out",
		"generate: {tasks: 1, length: {normal: [5, 1]}}":                                             "the keys mean, sd",
		"testbed: [{name: X, algorithm: eazy, machines: {speed: 1}}]" + rest:                         `resource "X": unknown algorithm "eazy"`,
		"testbed: [{name: X, algorithm: {name: easy, params: {a: 1}}, machines: {speed: 1}}]" + rest: `resource "X": easy: unknown parameter "a"`,
	} {
		d.stdin = scenario
		_, stderr := d.exits(2, "run", "-")
		d.contains(stderr, want)
	}
}

func TestWarningsReachStandardErrorInEveryFormat(t *testing.T) {
	d := newDesk(t, map[string]string{
		"idle.yaml":    "{testbed: [{machines: {speed: 1}}], algorithm: fcfs}",
		"wrapped.yaml": "{application: wrapped.txt, algorithm: mct}",
		"wrapped.txt":  "1 4\n5 6\n7 8\n",
		"store.yaml":   "{storage: [{id: a, capacity: 5}], application: [{store: 1}], algorithm: hcm-sndm, params: {min-nodes: 2}}",
	})
	for file, want := range map[string]string{
		"idle.yaml":    "no application",
		"wrapped.yaml": "line 1 was read as the first task's run times",
		"store.yaml":   "warning: hcm-sndm: min-nodes cannot be met",
	} {
		for _, format := range []string{"text", "json", "csv"} {
			_, stderr := d.exits(0, "run", file, "--format", format)
			d.contains(stderr, want)
		}
	}
}

func TestCompareShowsWhatAlgorithmsWarnOf(t *testing.T) {
	d := newDesk(t, map[string]string{
		"e.yaml": "{storage: [{id: a, capacity: 5}], application: [{store: 1}], algorithms: [hcm-sndm], params: {min-nodes: 2}, repetitions: 9}",
	})
	_, stderr := d.exits(0, "compare", "e.yaml", "--report", "r.html")
	d.contains(d.read("r.html"), "min-nodes cannot be met")
	if strings.Count(stderr, "warning: hcm-sndm, repetition 1: min-nodes cannot be met") != 1 || strings.Contains(stderr, "repetition 2") {
		t.Error(stderr)
	}
}

func TestABatsimClusterKeepsItsSize(t *testing.T) {
	d := newDesk(t, map[string]string{"w.json": `{"nb_res": 1, "profiles": {"p": {"type": "delay", "delay": 5}}, "jobs": [
		{"id": 1, "subtime": 0, "res": 2, "profile": "p"},
		{"id": 2, "subtime": 0, "res": 1, "profile": "p"}, {"id": 3, "subtime": 0, "res": 1, "profile": "p"}]}`})
	stdout, stderr := d.exits(0, strings.Fields("run w.json --algorithm fcfs --format json")...)
	d.contains(stdout, `"done": 2, "rejected": 1, "failed": 0, "makespan": 10,`)
	d.contains(stderr, "cannot run on the 1 of nb_res")
}

func TestSeedsAreDecimal(t *testing.T) {
	d := newDesk(t, map[string]string{"s.yaml": "{testbed: [{machines: {speed: 1}}], application: []}"})
	d.contains(d.prints("run s.yaml --seed 010 --print-scenario"), `"seed": 10`)
}

func TestAScenarioGivenAsTheApplicationBringsItsTestbed(t *testing.T) {
	d := newDesk(t, matrixFiles)
	d.write("whole.yaml", "{testbed: [{name: own, machines: {speed: 1}}], application: [{length: 1}], terms: {tasks: {deadline: 5}}, seed: 1}")
	stdout, stderr := d.exits(0, "run", "--application", "whole.yaml", "--algorithm", "mct", "--format", "csv")
	d.contains(stdout, "1,U0,own,")
	d.contains(stderr, "whole.yaml: terms not used")
	d.contains(d.prints("run --application whole.yaml --testbed small.csv --algorithm mct --format csv"), "1,U0,alone,")
}
