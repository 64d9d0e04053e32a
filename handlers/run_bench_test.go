package handlers

import (
	"fmt"
	"strings"
	"testing"

	"schedlab/gantt"
	"schedlab/generate"
	"schedlab/scenario"
	"schedlab/store"
)

// openRunPage makes the requests with which a browser shows a run.
func openRunPage(c *client, id string) {
	c.send("GET", "/runs/"+id, nil)
	call[gantt.Picture](c, "GET", "/api/runs/"+id+"/gantt", nil)
	call[gantt.Page](c, "GET", "/api/runs/"+id+"/tasks", nil)
}

// forgetRuns leaves the server as it is after a restart.
func (s *site) forgetRuns() { s.runs = New(s.Config).runs }

func BenchmarkRunToGanttChart(b *testing.B) {
	c := newSite(b).user("owner")
	request := keepScenario(c, "paper", figure10(b))
	for name, source := range map[string]string{"stock": "", "edited-source": contractRoundRobin} {
		b.Run(name, func(b *testing.B) {
			for edit := 0; b.Loop(); edit++ {
				if request.Source = source; source != "" {
					request.Source += fmt.Sprintln("// edit", edit)
				}
				openRunPage(c, call[RunAnswer](c, "POST", "/api/runs", request).ID)
			}
		})
	}
}

func BenchmarkOpenMillionTasks(b *testing.B) {
	site := newSite(b)
	c := site.user("owner")
	s := readScenario(b, `{testbed: {network: none, resources: [{machines: [{cores: 512, speed: 1}]}]}, algorithm: easy}`)
	spec := generate.Spec{
		Tasks: scenario.Some(1_000_000), Users: 300, Length: generate.Uniform(1, 3000), Cores: generate.Uniform(1, 16),
		Arrivals: &generate.Arrivals{Load: 0.8},
	}
	if err := spec.Apply(s); err != nil {
		b.Fatal(err)
	}
	id := call[RunAnswer](c, "POST", "/api/runs", keepScenario(c, "large", s)).ID
	for b.Loop() {
		site.forgetRuns()
		openRunPage(c, id)
	}
}

// paperSized has 2 algorithms and 10 points, on the testbed grid.json.
func paperSized(c *client, algorithm string, tasks, repetitions int) ExperimentRequest {
	return ExperimentRequest{
		Text: fmt.Sprintf(`{testbed: grid.json, brokers: per-user, algorithms: [random, %s], repetitions: %d,
			generate: {tasks: %d, length: {uniform: [0.5, 1.5]}, input: 10, output: 30},
			sweep: {generate.length.times: {from: 5000, to: 50000, step: 5000}}}`, algorithm, repetitions, tasks),
		Items: map[string]string{"grid.json": keep(c, store.Testbed, "grid", &figure10(c.site.t).Testbed)},
		Files: map[string]string{"mine.go": contractRoundRobin},
	}
}

func BenchmarkEvaluationToChart(b *testing.B) {
	c := newSite(b).user("owner")
	for _, algorithm := range []string{"time-opt", "mine.go"} {
		request := paperSized(c, algorithm, 60, 100)
		b.Run(strings.TrimSuffix(algorithm, ".go"), func(b *testing.B) {
			for b.Loop() {
				path := startExperiment(c, request)
				await(c, path)
				call[ExperimentView](c, "GET", path+"/view", nil)
			}
		})
	}
}

func BenchmarkOpenMillionRuns(b *testing.B) {
	site := newSite(b)
	c := site.user("owner")
	path := startExperiment(c, paperSized(c, "time-opt", 1, 50_000))
	await(c, path)
	for b.Loop() {
		site.views = New(site.Config).views // as after a restart
		call[ExperimentView](c, "GET", path+"/view", nil)
	}
}
