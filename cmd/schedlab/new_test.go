package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNewMakesAFolderThatWorks(t *testing.T) {
	d := newDesk(t, nil)
	d.exits(0, "new", "My-LPT")
	d.exits(0, "run", "My-LPT/scenario.yaml", "--mode", "interpret")

	test := exec.CommandContext(t.Context(), "go", "test", "-v", "./...")
	test.Dir, test.Env = filepath.Join(d.folder, "My-LPT"), append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	if printed, err := test.CombinedOutput(); err != nil || !strings.Contains(string(printed), "--- PASS") {
		t.Errorf("go test: %v\n%s", err, printed)
	}

	d.write("My-LPT/mylpt.go", "my work")
	d.exits(2, "new", "My-LPT")
	if d.read("My-LPT/mylpt.go") != "my work" {
		t.Error("the algorithm was overwritten")
	}
}

func TestAnAlgorithmNamedWithOrWithoutItsEnding(t *testing.T) {
	d := newDesk(t, nil)
	d.prints("new mine.go")
	for _, name := range []string{"mine", "mine/mine"} {
		_, stderr := d.exits(2, "check", name)
		d.contains(stderr, "name its file: mine/mine.go")
	}
	_, stderr := d.exits(2, "run", "mine/scenario.yaml", "mine/mine.go")
	d.contains(stderr, "Usage: schedlab run [SCENARIO]")
}
