package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startWorker adds a worker, and returns a way to kill -9 it.
func (p *platform) startWorker() (kill func()) {
	p.Helper()
	worker := p.spawn("worker.log", "worker", "--jobs", "1")
	p.eventually("the worker was ready", func() bool { return strings.Contains(p.read("worker.log"), "ready") })
	return func() { end(worker, syscall.SIGKILL) }
}

// crashPostgres kills one of its processes, on which it drops every connection and restarts from its log.
func (p *platform) crashPostgres() {
	var pid int
	var before string
	p.check(p.sql("SELECT").QueryRow(p.Context(), `SELECT pg_backend_pid(), now()::text`).Scan(&pid, &before))
	p.check(syscall.Kill(pid, syscall.SIGKILL))
	p.until(`SELECT min(backend_start) > '` + before + `' FROM pg_stat_activity WHERE backend_type = 'client backend'`)
}

const crashedExperiment = `
testbed: {resources: [{bandwidth: 1e6, machines: [{cores: 4, speed: 100}]}, {bandwidth: 1e6, policy: time, machines: [{cores: 2, speed: 300}]}]}
generate: {length: {uniform: [100, 900]}, input: 1000}
algorithms: [random, round-robin]
sweep: {generate.tasks: [1000, 3000]}
repetitions: %d
`

func TestAnExperimentOutlivesKilledProcesses(t *testing.T) {
	const (
		perCrash = 120 // repetitions
		midBatch = `SELECT EXISTS (SELECT FROM batches JOIN river_job ON id = job WHERE NOT done AND state = 'running' AND count > 8)`
	)
	p := newPlatform(t, t.TempDir())
	p.useDatabaseURL()
	killWorker := p.start("--jobs", "0").startWorker()
	path := "/api/experiments/" + p.create("/api/experiments", `{"text": `+jsonText(fmt.Sprintf(crashedExperiment, 1))+`}`)

	crashes := []func(){
		func() {
			killWorker()
			p.signal(syscall.SIGKILL)
			p.start("--jobs", "1")
		},
		func() {
			p.signal(syscall.SIGKILL)
			p.start("--jobs", "0").startWorker()
		},
		p.crashPostgres,
	}
	for i, crash := range crashes {
		p.call("POST", path+"/resume", fmt.Sprintf(`{"repetitions": %d}`, perCrash*(i+1)))
		p.until(midBatch + " OR (" + allFinished + ")")
		crash()
		began := time.Now()
		p.until(allFinished)
		t.Logf("finished %.1f s after crash %d", time.Since(began).Seconds(), i+1)
	}
	p.until(`SELECT sum(count) = max(runs) AND max(finished) = max(runs) FROM batches JOIN experiments ON id = experiment`)

	p.write("experiment.yaml", fmt.Sprintf(crashedExperiment, perCrash*len(crashes)))
	p.write("served.zip", p.call("GET", path+"/download?format=bundle", ""))
	p.prints("reproduce served.zip")
	if want, got := p.prints("compare experiment.yaml --format json"), p.call("GET", path+"/download?format=json", ""); want != got {
		t.Errorf("the server's results differ from the command line's:\n%.300s\n%.300s", got, want)
	}
}
