package schedlab

import (
	"errors"
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers holds every top-level folder, lowest first. A package may import those
// in its own folder and those of lower layers; its tests may import any.
var layers = []string{
	". docs fault memo migrations units wire",
	"turns broker scenario",
	"result generate",
	"simengine checker algorithms gantt formats",
	"plugins brokertest sheets manual tabular",
	"experiment",
	"examples charts store explain challenge",
	"jobs web",
	"report runs",
	"handlers",
	"cmd bench",
}

// standalone are the folders that users' algorithms are compiled with, where no
// other module is at hand.
const standalone = "fault units wire broker scenario result simengine checker algorithms brokertest"

// testKits are imported by tests alone, and are as free as tests.
var testKits = []string{"simengine/simtest", "algorithms/internal/trial", "store/storetest", "handlers/browsertest"}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), folder) })
}

func topFolder(dir string) string {
	top, _, _ := strings.Cut(dir, "/")
	return top
}

// objection says why a package must not have an import, or is empty.
func objection(dir, imported string) string {
	from := topFolder(dir)
	if topFolder(imported) != "schedlab" {
		if strings.Contains(topFolder(imported), ".") && slices.Contains(strings.Fields(standalone), from) {
			return "it may use the standard library only"
		}
		return ""
	}
	target := filepath.Join(".", strings.TrimPrefix(imported, "schedlab"))
	switch to := topFolder(target); {
	case slices.Contains(testKits, target):
		return "that is for tests"
	case from == "algorithms" && dir != from && to != "broker":
		return "a stock algorithm has only what a user's has"
	case to != from && layerOf(to) >= layerOf(from):
		return "that is not in a lower layer"
	}
	return ""
}

func TestImportsPointOneWay(t *testing.T) {
	for dir, p := range packages(t) {
		if layerOf(topFolder(dir)) < 0 {
			t.Errorf("%s is in no layer", dir)
			continue
		}
		for _, imported := range p.Imports {
			if why := objection(dir, imported); why != "" && !slices.Contains(testKits, dir) {
				t.Errorf("%s imports %s, but %s", dir, imported, why)
			}
		}
	}
}

func TestWrongImportsAreSeen(t *testing.T) {
	for dir, imported := range map[string]string{
		"store":           "schedlab/handlers",
		"checker":         "schedlab/simengine",
		"simengine":       "github.com/jackc/pgx/v5",
		"algorithms/fcfs": "schedlab/scenario",
		"handlers":        "schedlab/store/storetest",
	} {
		if objection(dir, imported) == "" {
			t.Errorf("%s may import %s", dir, imported)
		}
	}
}

func TestEveryPackageSaysItsJob(t *testing.T) {
	for dir, p := range packages(t) {
		if p.Doc == "" {
			t.Errorf("%s has no package comment", dir)
		}
	}
}

// packages returns the module's packages, by folder.
func packages(t *testing.T) map[string]*build.Package {
	t.Helper()
	found := map[string]*build.Package{}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "node_modules" || dir != "." && name[0] == '.' {
			return filepath.SkipDir
		}
		p, err := build.ImportDir(dir, 0)
		if _, empty := errors.AsType[*build.NoGoError](err); empty {
			return nil
		}
		if len(p.GoFiles) > 0 {
			found[dir] = p
		}
		return err
	})
	if err != nil || found["simengine"] == nil {
		t.Fatalf("the packages were not found: %v", err)
	}
	return found
}
