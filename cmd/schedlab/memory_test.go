package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// atOnce sends a request several times together, and checks that each succeeds.
func (p *platform) atOnce(times int, path, body string) {
	var senders sync.WaitGroup
	for range times {
		senders.Go(func() { p.answered(p.send("POST", path, strings.NewReader(body)), http.StatusOK) })
	}
	senders.Wait()
}

func TestLargeJobsShareTheMemory(t *testing.T) {
	const generate = `{"name": "tasks", "generate": {"tasks": %d, "length": 1}}`
	p := newPlatform(t, t.TempDir()).start("--total-memory", "300 MB")
	grid := p.create("/api/files?file=grid.yaml", labTestbed)
	run := func(tasks int) string {
		application := p.create("/api/generate", fmt.Sprintf(generate, tasks))
		return fmt.Sprintf(`{"testbed": %q, "application": %q, "algorithm": "round-robin"}`, grid, application)
	}

	t.Log("those that fit only one at a time all end")
	var crowd sync.WaitGroup
	fits := run(150_000)
	for path, body := range map[string]string{
		uploadPath: tasks(150_000), "/api/generate": fmt.Sprintf(generate, 500_000), "/api/runs": fits,
		"/api/experiments": `{"text": ` + jsonText("{testbed: {"+labTestbed+"}, generate: {tasks: 150000, length: 1}, algorithms: [random]}") + `}`,
	} {
		crowd.Go(func() { p.atOnce(3, path, body) })
	}
	crowd.Wait()
	p.until(allFinished)

	t.Log("those that can never fit are refused")
	for path, body := range map[string]string{
		"/api/runs":                  run(300_000),
		"/api/generate":              fmt.Sprintf(generate, 1_000_000),
		"/api/files?file=drawn.yaml": "generate: {tasks: 1000000, length: 1}",
		"/api/files?file=t.csv.gz":   p.gzipped(strings.NewReader(tasks(2_200_000))),
		"/api/experiments":           `{"text": ` + jsonText("{testbed: {"+labTestbed+"}, generate: {tasks: 300000, length: 1}, algorithms: [random]}") + `}`,
	} {
		p.answered(p.send("POST", path, strings.NewReader(body)), http.StatusRequestEntityTooLarge, "of memory, and this server has 180 MB")
	}
}
