package handlers

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"schedlab/formats"
	"schedlab/handlers/route"
	"schedlab/scenario"
	"schedlab/sheets"
	"schedlab/store"
)

// swfTrace returns a trace of so many jobs, and of one more that was cancelled.
func swfTrace(jobs int) string {
	var text strings.Builder
	text.WriteString("; Version: 2.2\n; MaxProcs: 64\n")
	for i := 1; i <= jobs; i++ {
		fmt.Fprintf(&text, "%d %d 0 %d %d -1 -1 %[4]d 900 -1 1 %d 1 -1 1 -1 -1 -1\n", i, 30*i, 1+i%800, 1+i%8, 1+i%5)
	}
	fmt.Fprintf(&text, "%d %d 0 -1 -1 -1 -1 -1 -1 -1 5 1 1 -1 1 -1 -1 -1\n", jobs+1, 30*jobs)
	return text.String()
}

// uploaded stores a file's parts.
func uploaded(c *client, file, text string) []store.Item {
	c.site.t.Helper()
	return call[imported](c, "POST", "/api/files?file="+file, text).Items
}

func TestEachKindDownloadsAsItWasUploaded(t *testing.T) {
	c := newSite(t).user("owner")
	for _, f := range []struct {
		file, text string
		kind       store.Kind
		part       formats.Part
		summary    string
	}{
		{"grid.yaml", "resources: [{name: A, machines: [{cores: 4, speed: 5}]}]", store.Testbed, formats.Testbed, "1 resource, 4 cores"},
		{"tasks.csv", "id;length\na;1,5\nb;2\n", store.Application, formats.Application, "2 tasks, 1 user"},
		{"nodes.csv", "id,capacity (GB),bandwidth,cpu\nn1,500,1e8,2000\nn2,1500,1e9,900\n", store.StorageTable, formats.Storage, "2 nodes, 2 TB"},
		{"mine.go", blankAlgorithm, store.Algorithm, 0, "20 lines"},
	} {
		item := uploaded(c, f.file, f.text)[0]
		if item.Kind != f.kind || item.Summary != f.summary || item.Name != stem(f.file) {
			t.Errorf("%s was stored as %+v", f.file, item)
		}
		first := c.send("GET", "/api/items/"+item.ID+"/download", nil).body
		again := uploaded(c, "again"+filepath.Ext(f.file), string(first))[0]
		if second := c.send("GET", "/api/items/"+again.ID+"/download", nil).body; again.Kind != f.kind || !bytes.Equal(first, second) {
			t.Errorf("%s came back as\n%s\nand then as\n%s", f.file, first, second)
		}
		if _, err := formats.ReadPart(f.part, "", bytes.NewReader(first), nil); f.part != 0 && err != nil {
			t.Errorf("%s: the command line would not take the download: %v", f.file, err)
		}
	}
}

func TestAnUploadSaysWhatItLeavesOut(t *testing.T) {
	c := newSite(t).user("owner")
	const grid = "testbed: {resources: [{machines: [{speed: 1}]}]}\n"
	for text, want := range map[string]string{grid: "", grid + "seed: 2\nalgorithm: mct": "with: algorithm, seed"} {
		got := strings.Join(call[imported](c, "POST", "/api/files?preview=true", text).Warnings, "")
		if !strings.HasSuffix(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: warned %q, want %q", text, got, want)
		}
	}
}

func TestBadUploadsStoreNothing(t *testing.T) {
	c := newSite(t).user("owner")
	secret := filepath.Join(t.TempDir(), "testbed.json")
	if err := os.WriteFile(secret, []byte(`{"resources": [{"machines": [{"speed": 1}]}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for text, says := range map[string]string{
		"testbed: " + secret:           "names a file",
		"id,length\na,1\na,2\n":        "row 3",
		"id,length\na,-5\n":            "negative",
		`{"testbed": {"resources": [`:  "bad",
		"":                             "bad",
		"algorithm: random\nseed: 2\n": "no testbed",
	} {
		if failure := expect[route.Failure](c, http.StatusUnprocessableEntity, "POST", "/api/files?file=bad", text); !strings.Contains(failure.Message, says) {
			t.Errorf("%q: %q does not say %q", text, failure.Message, says)
		}
	}
	if stored := call[store.Listing](c, "GET", "/api/items", nil); stored.Total != 0 {
		t.Errorf("stored %+v", stored.Items)
	}
}

func TestANameStaysTextInADownloadsHeader(t *testing.T) {
	c := newSite(t).user("owner")
	item := call[store.Item](c, "POST", "/api/algorithms", map[string]string{"name": `../a"; b=ü`, "source": blankAlgorithm})
	got := c.send("GET", "/api/items/"+item.ID+"/download", nil).header.Get("Content-Disposition")
	if want := `attachment; filename*=utf-8''..-a%22%3B%20b%3D%C3%BC.go`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUploadingAndEditingATrace(t *testing.T) {
	const jobs = 2*sheets.PageSize + 500
	trace := filepath.Join(t.TempDir(), "cluster.swf")
	if err := os.WriteFile(trace, []byte(swfTrace(jobs)), 0o600); err != nil {
		t.Fatal(err)
	}
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/import")
	b.Screenshot("import-empty")
	b.Upload("#file", trace)
	b.WaitText("#parts", "2,500 tasks, 5 users")
	b.WaitText("#parts", "1 resource, 64 cores")
	b.WaitText("#warnings", "skipped")
	b.Screenshot("import")
	b.Click("#import [type=submit]")

	b.Wait(cell(1, "length"))
	b.Fill("#page", "3")
	b.WaitText(cell(2, "_number"), "2002")
	b.Click(cell(2, "cores"))
	b.Type("33\r")
	b.Click("#previous-page")
	b.WaitText(cell(1, "_number"), "1001")
	b.Click(cell(1, "cores"))
	b.Click("#delete-rows")
	b.Click("#save")
	b.WaitText("#editor-state", "2,499 tasks")
	b.Screenshot("trace")
	b.Click("#profile-tab")
	b.Wait("#profile figure")
	b.Screenshot("profile")

	_, a := only[scenario.Application](c, store.Application)
	testbed, _ := only[scenario.Testbed](c, store.Testbed)
	if task := a.Tasks.Row(2000); task.Cores != 33 || task.Submit != 30*2002 {
		t.Errorf("stored %+v", task)
	}
	uploaded(c, "newer", "resources: [{machines: [{speed: 5}]}]")
	b.Click("#simulate")
	valueIs(b, "#testbed", testbed.ID)
}

func TestGenerating(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/testbeds/generate")
	b.Click("#generator [type=submit]")
	b.WaitText("#editor-state", "8 resources, 32 cores")
	testbed, _ := only[scenario.Testbed](c, store.Testbed)

	b.Go("/applications/generate")
	b.Fill(`[data-value="generate.input"]`, "normal")
	b.Fill(`[name="generate.input.normal.mean"]`, "5 MB")
	b.Fill(`[name="generate.input.normal.sd"]`, "lots")
	b.Click(".more summary")
	b.Fill("#testbed", testbed.ID)
	b.Click(`[data-group="generate.arrivals"]`)
	b.Fill(`[name="generate.arrivals.load"]`, "0.8")
	b.Click("#generator [type=submit]")
	b.Wait(`[name="generate.input.normal.sd"].is-invalid`)
	b.Screenshot("generator")
	b.Fill(`[name="generate.input.normal.sd"]`, "0")
	b.Click("#generator [type=submit]")
	b.WaitText("#editor-state", "60 tasks")

	only[scenario.Testbed](c, store.Testbed)
	_, a := only[scenario.Application](c, store.Application)
	if task := a.Tasks.Row(59); task.Input != 5e6 || task.Submit == 0 || task.Length < 1000 {
		t.Errorf("drew %+v", task)
	}
}
