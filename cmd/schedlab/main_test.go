package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var buildFolder string

// binary builds the real command, once.
var binary = sync.OnceValues(func() (path string, err error) {
	if buildFolder, err = os.MkdirTemp("", "schedlab-test"); err != nil {
		return "", err
	}
	path = filepath.Join(buildFolder, "schedlab")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-o", path, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

func TestMain(m *testing.M) {
	status := m.Run()
	if err := os.RemoveAll(buildFolder); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

// desk is a folder in which a user types commands.
type desk struct {
	*testing.T
	folder string
	stdin  string
}

// newDesk returns a folder that holds some files.
func newDesk(t *testing.T, files map[string]string) *desk {
	t.Helper()
	d := &desk{T: t, folder: t.TempDir()}
	for name, text := range files {
		d.write(name, text)
	}
	return d
}

func (d *desk) write(name, text string) {
	d.Helper()
	path := filepath.Join(d.folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) read(name string) string {
	d.Helper()
	text, err := os.ReadFile(filepath.Join(d.folder, name))
	if err != nil {
		d.Fatal(err)
	}
	return string(text)
}

// exits runs the command, which must end with the given status.
func (d *desk) exits(status int, args ...string) (stdout, stderr string) {
	d.Helper()
	path, err := binary()
	if err != nil {
		d.Fatal(err)
	}
	var out, errs strings.Builder
	cmd := exec.CommandContext(d.Context(), path, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = d.folder, strings.NewReader(d.stdin), &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		d.Errorf("schedlab %s: %v, want status %d\n%s", strings.Join(args, " "), err, status, errs.String())
	}
	return out.String(), errs.String()
}

// prints runs a command line that must succeed, and returns its standard output.
func (d *desk) prints(line string) string {
	d.Helper()
	stdout, _ := d.exits(0, strings.Fields(line)...)
	return stdout
}

func (d *desk) contains(text string, wanted ...string) {
	d.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			d.Errorf("no %q in:\n%.2000s", want, text)
		}
	}
}

func TestBadUsage(t *testing.T) {
	d := newDesk(t, workbench)
	for line, want := range map[string]string{
		"simulate":                                    "unknown command",
		"run":                                         "give a scenario",
		"run a b":                                     "at most 1",
		"run absent.yaml":                             "cannot read absent.yaml",
		"run lab":                                     "cannot read lab",
		"run lab/s.yaml --colour":                     "unknown flag",
		"run lab/s.yaml --format xml":                 "one of text, json",
		"run lab/s.yaml --mode quick":                 "one of auto",
		"run lab/s.yaml --seed -1":                    "--seed",
		"run lab/s.yaml --memory-limit 500":           "at least 256 MiB",
		"run lab/s.yaml --time-limit 0":               "must be positive",
		"run lab/s.yaml --param first":                "KEY=VALUE",
		"run lab/s.yaml --param nothing=1":            "nothing",
		"run lab/s.yaml --algorithm eazy":             `nearest is "easy"`,
		"run lab/s.yaml --algorithm absent.go":        "cannot read absent.go",
		"run lab/s.yaml --algorithm lab/broken.go":    "lab/broken.go:5:51: undefined: nothing",
		"run lab/s.yaml --testbed lab/tasks.csv":      "tasks.csv",
		"run --application lab/tasks.csv":             "testbed",
		"run lab/e.yaml":                              "schedlab compare",
		"run lab/grid.yaml --algorithm random":        "no application",
		"run lab/tasks.csv --testbed lab/grid.yaml":   "no algorithm",
		"check lab/broken.go":                         "lab/broken.go:5:51: undefined: nothing",
		"compare":                                     "accepts 1",
		"compare absent.yaml":                         "cannot read absent.yaml",
		"compare lab/s.yaml":                          "schedlab run",
		"compare lab/e.yaml --jobs -1":                "--jobs",
		"compare lab/e.yaml --repetitions 1000000":    "6000000 runs",
		"compare lab/e.yaml --baseline rando":         `nearest is "random"`,
		"compare lab/e.yaml --metric mean-wait":       `nearest is "mean_wait"`,
		"compare lab/e.yaml --bundle absent/b.zip":    "cannot write absent/b.zip",
		"compare lab/e.yaml --tables lab/e.yaml/more": "cannot make",
		"reproduce absent.zip":                        "cannot read absent.zip",
		"reproduce lab/e.yaml":                        "not a bundle",
	} {
		stdout, stderr := d.exits(2, strings.Fields(line)...)
		if d.contains(stderr, want); stdout != "" {
			t.Errorf("schedlab %s printed %q", line, stdout)
		}
	}
}
