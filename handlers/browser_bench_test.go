package handlers

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"schedlab/handlers/browsertest"
	"schedlab/store"
)

// visit is one person's way through some pages, in Chromium. Each of its steps
// is reported as a metric: the milliseconds until its outcome is on the screen.
type visit struct {
	*browsertest.Browser
	b *testing.B
	c *client
}

// visits makes a journey at each size, on a new server.
func visits(b *testing.B, journey func(v visit, size int), sizes ...int) {
	for _, size := range sizes {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				c := newSite(b).user("owner")
				journey(visit{c.browser(b), b, c}, size)
			}
			b.ReportMetric(0, "ns/op") // It would count the setting up.
		})
	}
}

// step times an action until an element shows some text.
func (v visit) step(name string, act func(), selector, text string) {
	began := time.Now()
	act()
	v.WaitText(selector, text)
	browsertest.Eval[bool](v.Browser, `new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 0, true)))`)
	v.b.ReportMetric(float64(time.Since(began).Milliseconds()), "ms-"+name)
	v.Screenshot(filepath.Base(filepath.Dir(v.b.Name())) + "-" + name)
}

func (v visit) going(path string) func()        { return func() { v.Go(path) } }
func (v visit) clicking(selector string) func() { return func() { v.Click(selector) } }

func (v visit) filling(selector, value string) func() { return func() { v.Fill(selector, value) } }

func (v visit) path() string { return browsertest.Eval[string](v.Browser, "location.pathname") }

// download times a whole file.
func (v visit) download(name, path string) {
	began := time.Now()
	if a := v.c.send("GET", path, nil); a.status != http.StatusOK {
		v.b.Fatalf("%s: %d %s", path, a.status, a.body)
	}
	v.b.ReportMetric(float64(time.Since(began).Milliseconds()), "ms-"+name)
}

// editSheet uploads a file of more than one page, and does all that its editor offers with one numeric column.
func (v visit) editSheet(name, text, column string) {
	file := filepath.Join(v.b.TempDir(), name)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		v.b.Fatal(err)
	}
	v.Go("/import")
	v.step("preview", func() { v.Upload("#file", file) }, "#parts td", "")
	v.step("store", v.clicking("#import [type=submit]"), cell(1, "_number"), "1")
	v.step("open", v.going(v.path()), cell(1, "_number"), "1")
	v.step("turn", v.clicking("#next-page"), cell(1, "_number"), "1001")
	v.Click(cell(2, column))
	v.step("type", func() { v.Type("7\r") }, "#editor-state", "Unsaved")
	v.step("save", v.clicking("#save"), "#toasts", "version 2")
	v.step("sort", v.clicking("#sort"), "#found[aria-busy=false] td", "")
	v.step("search", v.filling("#search", "no-such-text"), "#found .pager", "No row")
	v.Click("#close-search")
	v.download("download", "/api/items/"+filepath.Base(v.path())+"/download")
}

func BenchmarkBrowserTrace(b *testing.B) {
	visits(b, func(v visit, jobs int) {
		v.editSheet("trace.swf", randomTrace(jobs), "length")
		v.step("profile", v.clicking("#profile-tab"), "#profile canvas", "")
		id := filepath.Base(v.path())
		v.step("versions", v.going("/history/"+id), "#history :is(.cm-changedLine, .problems)", "")
		v.step("evaluate", v.going("/experiments/new?algorithm=fcfs&algorithm=easy&application="+id), "#count", "60 runs")
		v.step("recount", v.filling("[name=repetitions]", "1"), "#count", "= 2 runs")
		v.step("start", v.clicking("#evaluate [type=submit]"), "#experiment", "")
		v.step("finish", func() {}, finished, "")
	}, 20_000, 200_000)
}

func BenchmarkBrowserTestbed(b *testing.B) {
	visits(b, func(v visit, resources int) {
		v.editSheet("grid.csv", randomTestbed(resources), "speed")
		uploaded(v.c, "tasks.json", randomWorkflow(2000))
		v.step("form", v.clicking("#simulate"), "#application", "")
		v.Fill("#algorithm", "heft")
		v.step("run", v.clicking("#simulate [type=submit]"), drawn, "")
		v.step("explain", v.clicking("#explain"), "#task td", "")
		v.step("evaluate", v.going("/experiments/new"), "#count", "600 runs")
	}, 1_001, 10_000)
}

func BenchmarkBrowserStorageTable(b *testing.B) {
	visits(b, func(v visit, nodes int) {
		v.editSheet("nodes.csv", randomStorage(nodes), "cpu")
		v.step("groups", v.clicking("#groups"), "#tree canvas", "")
		v.step("cluster", v.clicking("#clustering [type=submit]"), "#toasts", "saved")
		uploaded(v.c, "requests.yaml", fmt.Sprintf("generate: {tasks: %d, store: {exponential: 5 GB}}", nodes))
		v.Click("#simulate")
		v.step("run", v.clicking("#simulate [type=submit]"), drawn, "")
		v.step("by-resource", v.clicking("[data-rows=resource]"), drawn, "")
		v.step("explain", v.clicking("#explain"), "#task td", "")
	}, 10_000, 100_000)
}

func BenchmarkBrowserWorkflow(b *testing.B) {
	visits(b, func(v visit, tasks int) {
		uploaded(v.c, "grid.csv", randomTestbed(20))
		v.editSheet("workflow.json", randomWorkflow(tasks), "length")
		v.step("profile", v.clicking("#profile-tab"), "[data-figure=workflow] canvas", "")
		v.Click("#simulate")
		v.Fill("#algorithm", "heft")
		v.step("run", v.clicking("#simulate [type=submit]"), drawn, "")
		v.step("explain", v.clicking("#explain"), "#task td", "")
	}, 2_000, 20_000)
}

func BenchmarkBrowserMatrix(b *testing.B) {
	visits(b, func(v visit, tasks int) {
		v.editSheet("matrix.etc", randomMatrix(tasks, 64), "submit")
		v.Click("#simulate")
		v.Fill("#algorithm", "min-min")
		v.step("run", v.clicking("#simulate [type=submit]"), drawn, "")
	}, 1_024, 10_240)
}

func BenchmarkBrowserTyping(b *testing.B) {
	visits(b, func(v visit, rows int) {
		v.Go("/testbeds/new")
		v.Click(cell(1, "name"))
		v.step("paste", func() { v.Paste(randomTestbed(rows)) }, "#toasts", "Added")
		v.Click(cell(2, "speed"))
		v.step("type", func() { v.Type("7\r") }, cell(2, "speed"), "7")
		v.step("insert", v.clicking("#insert-row"), cell(5, "name"), "site-3")
		v.step("save", v.clicking("#save"), "#editor-state", "version 1")
		v.Go("/applications/generate")
		v.Fill(`[name="generate.tasks"]`, strconv.Itoa(10*rows))
		v.step("generate", v.clicking("#generator [type=submit]"), cell(1, "_number"), "1")
	}, 2_000, 20_000)
}

func BenchmarkBrowserRun(b *testing.B) {
	visits(b, func(v visit, tasks int) {
		v.Go("/runs/new?application=" + uploaded(v.c, "trace.swf", randomTrace(tasks))[0].ID)
		v.Fill("#algorithm", "easy")
		v.step("run", v.clicking("#simulate [type=submit]"), drawn, "")
		page := v.path()
		v.c.site.forgetRuns()
		v.step("open", v.going(page), drawn, "")
		v.step("zoom", v.clicking(`[data-move="+"]`), drawn, "")
		v.step("by-resource", v.clicking("[data-rows=resource]"), drawn, "")
		v.step("by-user", v.clicking("[data-rows=user]"), drawn, "")
		v.step("colour", v.filling("[data-choice=colour]", "user"), drawn, "")
		v.step("sort-wait", v.clicking("[data-sort=wait]"), "[data-sort=wait]", "↑")
		v.step("sort-id", v.clicking("[data-sort=id]"), "[data-sort=id]", "↑")
		v.step("filter", v.filling("#tasks [name=search]", strconv.Itoa(tasks)), "#tasks .pager", "of 1 task")
		v.step("pick", v.clicking("#tasks .task-link"), drawn+" .gantt-picked", "Task")
		v.step("charts", v.clicking("[data-tab=charts]"), "[data-figure=queue] canvas", "")
		v.step("workload", v.clicking("[data-tab=workload]"), "[data-figure=arrivals] canvas", "")
		for _, format := range []string{"csv", "evalys", "json", "scenario"} {
			v.download(format, "/api"+page+"/download?format="+format)
		}
		v.step("explain", v.clicking("#explain"), "#task td", "")
		v.Go(page + "/diff")
		v.step("compare", v.clicking("#rival [type=submit]"), "#knowledge td", "")
		v.step("again", v.going("/runs/new?like="+filepath.Base(page)), "#params label", "")
	}, 100_000, 1_000_000)
}

func BenchmarkBrowserLists(b *testing.B) {
	visits(b, func(v visit, items int) {
		for i := range items / 4 {
			request := keepScenario(v.c, fmt.Sprint("study ", i), figure10(b))
			call[store.Item](v.c, "POST", "/api/runs", request)
			call[store.Item](v.c, "POST", "/api/runs", request)
		}
		v.step("home", v.going("/"), ".items", "study")
		v.step("runs", v.going("/runs"), ".items", "study")
		v.step("last-page", v.going(fmt.Sprint("/runs?page=", items/50)), ".items", "study")
		v.step("search", v.going("/runs?q=study+17"), ".items", "study 17")
		v.step("simulate", v.going("/runs/new"), "#params label", "")
		v.step("evaluate", v.going("/experiments/new"), "#count", "600 runs")
		v.step("editor", v.going("/algorithms/new"), ".cm-content", "Package")
		v.step("check", func() {}, "#verdict", "It compiles")
		v.step("trial", v.clicking("#run"), drawn, "")
		v.step("challenge", v.going("/challenge"), "#challenge", "")
		v.step("manual", v.going("/manual/api.md"), "article", "")
	}, 1_000, 10_000)
}

func BenchmarkBrowserExperiment(b *testing.B) {
	visits(b, func(v visit, points int) {
		api := startExperiment(v.c, ExperimentRequest{Text: fmt.Sprintf(`{testbed: {resources: [{price: 1, machines: [{cores: 2, speed: 900}]},
			{price: 3, machines: [{speed: 2000}]}]}, generate: {tasks: 5, length: {uniform: [1, 9]}}, algorithms: [random, round-robin, mct, olb, met],
			repetitions: 20, sweep: {generate.tasks: {from: 1, to: 10, step: 1}, generate.length.times: {from: 1, to: %d, step: 1}}}`, points/10)})
		await(v.c, api)
		v.step("open", v.going("/experiments/"+filepath.Base(api)), finished+" ~ #figures canvas", "")
		v.step("metric", v.filling("[name=metric]", "mean_wait"), "[data-figure^=means] h2", "Mean wait")
		v.step("runs", v.going(v.path()+"?runs=7.1"), "#cell-runs td", "")
		v.step("one-run", v.clicking("#cell-runs a"), drawn, "")
		v.download("table", api+"/table?format=latex")
		for _, format := range []string{"report", "csv", "json", "bundle"} {
			v.download(format, api+"/download?format="+format)
		}
	}, 100, 1_000)
}
