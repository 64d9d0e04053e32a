package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"schedlab/experiment/analysis"
	"schedlab/experiment/bundle"
)

func TestCompareGivesTheSameBytesForAnyJobs(t *testing.T) {
	d := newDesk(t, workbench)
	printed := map[string]string{}
	for _, format := range []string{"text", "csv", "json"} {
		printed[format] = d.prints("compare lab/e.yaml --jobs 1 --bundle one.zip --format " + format)
		if d.prints("compare lab/e.yaml --jobs 7 --bundle seven.zip --format "+format) != printed[format] || d.read("one.zip") != d.read("seven.zip") {
			t.Errorf("the %s output or the bundle depends on --jobs", format)
		}
	}
	d.contains(printed["text"], "On makespan, time-opt wins at every point")
	d.contains(printed["csv"], "algorithm,generate.tasks,repetition,done,rejected,failed,makespan,", "\n./rr.go,20,12,20,0,0,")
	var whole struct {
		Analysis analysis.Analysis
		Runs     []struct{ Metrics map[string]float64 }
	}
	err := json.Unmarshal([]byte(printed["json"]), &whole)
	if err != nil || len(whole.Runs) != 72 || whole.Runs[71].Metrics["done"] != 20 || whole.Analysis.Points[1].Winner != 2 {
		t.Errorf("%v in %.1000s", err, printed["json"])
	}
	if rows := strings.Count(printed["csv"], "\n"); rows != 1+72 {
		t.Errorf("the CSV has %d rows", rows)
	}
}

func TestCompareWritesTablesAndAReport(t *testing.T) {
	d := newDesk(t, workbench)
	d.contains(d.prints("compare lab/e.yaml --metric cost --baseline time-opt --tables out --report out/r.html"), "differences in cost from time-opt")
	d.contains(d.read("out/means.csv"), "generate.tasks,algorithm,runs,mean,low,high")
	d.contains(d.read("out/overall.tex"), `\toprule`, "./rr.go & $")
	d.contains(d.read("out/runs.csv"), ",p95_wait,")
	d.contains(d.read("out/r.html"), "<h1>&lt;b&gt;Mine&lt;/b&gt;</h1>", "On cost, ", "Gallery")
}

func TestCompareShowsFailedRuns(t *testing.T) {
	d := newDesk(t, workbench)
	d.write("lab/rr.go", scheduling(`if len(g.Waiting) > 9 { panic("too many") }; for _, t := range g.Waiting { g.Assign(t, g.Resources[0]) }`))
	stdout, stderr := d.exits(3, "compare", "lab/e.yaml", "--bundle", "b.zip")
	d.contains(stdout, "12 runs of ./rr.go failed")
	d.contains(stderr, "./rr.go at generate.tasks = 20, repetition ", "too many", "12 of 72 runs failed")
	d.contains(d.prints("reproduce b.zip"), "all 72 runs")

	d.write("lab/rr.go", workbench["lab/broken.go"])
	kept := d.read("b.zip")
	_, stderr = d.exits(2, "compare", "lab/e.yaml", "--bundle", "b.zip")
	if d.contains(stderr, "rr.go:5:51: undefined: nothing"); d.read("b.zip") != kept {
		t.Error("an experiment that did not start changed the old bundle")
	}
}

func TestReproduceOnAnotherDesk(t *testing.T) {
	here := newDesk(t, workbench)
	here.prints("compare lab/e.yaml --repetitions 3 --bundle b.zip")
	there := newDesk(t, map[string]string{"b.zip": here.read("b.zip")})
	there.contains(there.prints("reproduce b.zip"), "all 18 runs are the same")

	b, err := bundle.Read([]byte(there.read("b.zip")))
	if err != nil {
		t.Fatal(err)
	}
	b.Results.Values("makespan")[4] = 1
	var changed bytes.Buffer
	if err := bundle.Write(&changed, b.Plan, b.Results); err != nil {
		t.Fatal(err)
	}
	there.write("b.zip", changed.String())
	stdout, _ := there.exits(1, "reproduce", "b.zip")
	there.contains(stdout, "./rr.go at generate.tasks = 20, repetition 1: makespan is 1 in the bundle and ")
}

func TestCompareOverwritesNoInputAndNoOtherOutput(t *testing.T) {
	d := newDesk(t, workbench)
	d.write("lab/runs.csv", "length\n5\n")
	d.write("lab/table.yaml", "generate: {testbed: {resources: 1}}\napplication: runs.csv\nalgorithms: [mct]")
	for line, want := range map[string]string{
		"lab/e.yaml --report lab/e.yaml":             "lab/e.yaml is an input",
		"lab/e.yaml --bundle lab/../lab/rr.go":       "rr.go is an input",
		"lab/table.yaml --tables lab":                "runs.csv is an input",
		"lab/e.yaml --bundle out --report ./out":     "written twice",
		"lab/e.yaml --tables t --report t/means.csv": "written twice",
	} {
		_, stderr := d.exits(2, strings.Fields("compare "+line)...)
		d.contains(stderr, want)
	}
	if d.read("lab/e.yaml") != workbench["lab/e.yaml"] || d.read("lab/rr.go") != workbench["lab/rr.go"] || d.read("lab/runs.csv") != "length\n5\n" {
		t.Error("an input was overwritten")
	}
}

func TestCompareLeavesNoTableOfAnEarlierExperiment(t *testing.T) {
	d := newDesk(t, workbench)
	d.prints("compare lab/e.yaml --tables out")
	d.write("out/groups.csv", "my own")
	d.write("one.yaml", "generate: {testbed: {resources: 1}, tasks: 1, length: 5}\nalgorithms: [mct]")
	d.prints("compare one.yaml --tables out")
	left, err := fs.Glob(os.DirFS(filepath.Join(d.folder, "out")), "*")
	if got := strings.Join(left, " "); err != nil || got != "groups.csv means.csv means.tex runs.csv" {
		t.Errorf("the folder holds %s: %v", got, err)
	}
}
