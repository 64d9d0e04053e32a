package handlers

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"schedlab/store/storetest"
)

// timeRoute times a request that must succeed.
func timeRoute(b *testing.B, c *client, name, method, path string, body any) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if a := c.send(method, path, body); a.status >= http.StatusMultipleChoices {
				b.Fatalf("status %d: %s", a.status, a.body)
			}
		}
	})
}

// taskTable is a stream of parallel tasks that keeps 512 cores four fifths busy.
func taskTable(tasks int) string {
	table, random, now := bytes.NewBufferString("id,submit,length,cores,user\n"), rand.New(rand.NewPCG(1, 1)), 0.0
	for i := range tasks {
		now += 30 * random.ExpFloat64()
		fmt.Fprintf(table, "j%d,%.1f,%d,%d,u%d\n", i, now, 1+random.IntN(3000), 1+random.IntN(16), i%300)
	}
	return table.String()
}

// BenchmarkWorkloadRoutes times the routes whose work grows with an application.
// What is stored differs each time, since the store keeps equal contents once.
func BenchmarkWorkloadRoutes(b *testing.B) {
	for _, tasks := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			c, table := newSite(b).user("owner"), taskTable(tasks)
			grid := uploaded(c, "grid.yaml", `testbed: {network: none, resources: [{machines: [{cores: 512, speed: 1}]}]}`)[0].ID
			application := uploaded(c, "tasks.csv", table)[0].ID
			b.Run("upload", func(b *testing.B) {
				for b.Loop() {
					uploaded(c, "tasks.csv", table+fmt.Sprintf("last,0,%d,1,u0\n", rand.Uint32()))
				}
			})
			b.Run("run", func(b *testing.B) {
				for b.Loop() {
					text := fmt.Sprintf(`testbed: {network: none, resources: [{machines: [{cores: 512, speed: %v}]}]}`, 1+rand.Float64()/100)
					grid := uploaded(c, "grid.yaml", text)[0].ID
					call[RunAnswer](c, "POST", "/api/runs", RunRequest{Testbed: grid, Application: application, Algorithm: "fcfs"})
				}
			})
			run := call[RunAnswer](c, "POST", "/api/runs", RunRequest{Testbed: grid, Application: application, Algorithm: "fcfs"}).ID
			for _, format := range []string{"json", "csv", "evalys", "scenario"} {
				timeRoute(b, c, "export-"+format, "GET", "/api/runs/"+run+"/download?format="+format, nil)
			}
			timeRoute(b, c, "download", "GET", "/api/items/"+application+"/download", nil)
			timeRoute(b, c, "generate", "POST", "/api/generate", fmt.Sprintf(`{"name": "drawn", "generate": {"tasks": %d, "length": {"uniform": [1, 9]}}}`, tasks))
			timeRoute(b, c, "preview-experiment", "POST", "/api/experiments/preview", ExperimentRequest{
				Text: `{testbed: grid, application: tasks, algorithms: [fcfs, easy]}`, Items: map[string]string{"grid": grid, "tasks": application},
			})
		})
	}
}

// BenchmarkListRoutes times the routes whose work grows with a user's items.
func BenchmarkListRoutes(b *testing.B) {
	for _, items := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			site := newSite(b)
			c := site.user("owner")
			first := uploaded(c, "tasks.csv", taskTable(1))[0]
			storetest.AddItems(b, site.Store, c.Viewer, items)
			timeRoute(b, c, "first-page", "GET", "/api/items", nil)
			timeRoute(b, c, "last-page", "GET", fmt.Sprint("/api/items?offset=", items-100), nil)
			timeRoute(b, c, "search", "GET", "/api/items?q=999", nil)
			timeRoute(b, c, "account", "GET", "/api/account", nil)
			timeRoute(b, c, "copy", "POST", "/api/items/"+first.ID+"/copy", nil)
		})
	}
}

// BenchmarkExperimentRoutes times the routes whose work grows with an experiment's runs.
func BenchmarkExperimentRoutes(b *testing.B) {
	for _, runs := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(runs), func(b *testing.B) {
			c := newSite(b).user("owner")
			path := startExperiment(c, paperSized(c, "time-opt", 10, runs/20))
			await(c, path)
			for _, part := range []string{"analysis", "runs", "table"} {
				timeRoute(b, c, part, "GET", path+"/"+part, nil)
			}
			for _, format := range []string{"csv", "json", "report", "bundle"} {
				timeRoute(b, c, "export-"+format, "GET", path+"/download?format="+format, nil)
			}
			timeRoute(b, c, "import", "POST", "/api/experiments/import", c.send("GET", path+"/download?format=bundle", nil).body)
		})
	}
}
