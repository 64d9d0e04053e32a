package plugins_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/plugins/compile"
	"schedlab/plugins/source"
)

func TestBuildsAreCachedByContent(t *testing.T) {
	build := func(text string) os.FileInfo {
		unit, problems := source.Check("mine.go", probe(text))
		if unit == nil {
			t.Fatal(problems)
		}
		path, err := compile.Build(t.Context(), []string{unit.Rewrite("mine.go")})
		if err != nil {
			t.Fatal(err)
		}
		program, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		return program
	}
	first := build("func observe(*broker.Grid) {}")
	if !os.SameFile(first, build("func observe(*broker.Grid) {}")) || os.SameFile(first, build("func observe(*broker.Grid) { println() }")) {
		t.Error("the programs do not follow their sources")
	}
}

// inOwnProcess reports true if it has been called in a process that was started
// for this test. If not, it starts one after some shell commands, and reports false.
func inOwnProcess(t *testing.T, commands string) bool {
	const marker = "SCHEDLAB_TEST_ALONE"
	if os.Getenv(marker) != "" {
		return true
	}
	again := exec.CommandContext(t.Context(), "/bin/sh", "-c", commands+`; exec "$@"`, "sh", os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), marker+"=1")
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func TestWithoutAToolchain(t *testing.T) {
	if !inOwnProcess(t, "PATH=") {
		return
	}
	auto, text := newRunner(t, plugins.Auto), probe("func observe(*broker.Grid) { for range 3_000_000 {} }")
	if outcome, err := run(t, auto, text); err != nil || outcome.Mode != plugins.Interpret {
		t.Errorf("auto: mode %s, %v", outcome.Mode, err)
	}
	_, err := run(t, auto, probe("func observe(*broker.Grid) { recover() }"))
	wantFault(t, err, fault.Input, "mine.go:3:", "recover")
	_, err = run(t, auto, probe("func observe(g *broker.Grid) { observe(g) }"))
	wantFault(t, err, fault.Algorithm, "stack overflow", "It was interpreted", `"go": executable file not found`)
	_, err = run(t, newRunner(t, plugins.Compile), text)
	wantFault(t, err, fault.Input, "toolchain", "--mode interpret")
}

func TestAutoDoesNotWaitLongForTheFirstBuild(t *testing.T) {
	command, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	folder, script := t.TempDir(), fmt.Sprintf("#!/bin/sh\n[ $1 = env ] || exec sleep 3600\nexec %q \"$@\"\n", command)
	if err := os.WriteFile(filepath.Join(folder, "go"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if !inOwnProcess(t, fmt.Sprintf(`export PATH=%q:"$PATH" HOME=%[1]q XDG_CACHE_HOME=%[1]q`, folder)) {
		return
	}
	r := newRunner(t, plugins.Auto, plugins.Limits{Time: 500 * time.Millisecond})
	_, err = run(t, r, read(t, "testdata/go-faults/endless-loop.go.txt"))
	wantFault(t, err, fault.Algorithm, "time limit of 0.5 s", "the first build on this machine was not ready")
}

// A limit on the size of files stands for the full disk.
func TestAFullDiskIsNoFaultOfTheSource(t *testing.T) {
	if err := compile.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	if !inOwnProcess(t, "ulimit -f 8") {
		return
	}
	text := probe(fmt.Sprintf("func observe(*broker.Grid) { println(%q) }", time.Now()))
	_, err := run(t, newRunner(t, plugins.Compile), text)
	wantFault(t, err, fault.Internal, "cache of compiled algorithms", "file too large")
	_, err = run(t, newRunner(t, plugins.Auto), probe("func observe(g *broker.Grid) { observe(g) }\n// "+time.Now().String()))
	wantFault(t, err, fault.Algorithm, "stack overflow", "it could not be compiled", "file too large")
}
