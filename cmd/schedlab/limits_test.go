package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"
)

// endless repeats some text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

// forEver is a beginning, and then one piece over and over.
func forEver(head, piece string) io.Reader {
	return io.MultiReader(strings.NewReader(head), &endless{text: strings.Repeat(piece, 4096)})
}

// overAndOver is the first 50 MB of forEver.
func overAndOver(head, piece string) io.Reader {
	return io.LimitReader(forEver(head, piece), 50_000_000)
}

func (p *platform) gzipped(r io.Reader) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, err := io.Copy(w, r)
	p.check(err)
	p.check(w.Close())
	return packed.String()
}

func TestInputPastTheLimits(t *testing.T) {
	const (
		file = "/api/files?file="
		grid = "testbed: {resources: [{machines: [{speed: 1}]}]}\n"
	)
	p := newPlatform(t, t.TempDir()).start()
	p.create(uploadPath, tasks(3))
	before := p.everything()

	text := func(parts ...string) io.Reader { return strings.NewReader(strings.Join(parts, "")) }
	experiment := func(keys string) io.Reader { return text(`{"text": `, jsonText(grid+keys), `}`) }
	aliases := "a0: &a0 [1, 1]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct {
		limit, path string
		body        io.Reader
		want        string
	}{
		{"a request", "/api/runs", forEver(`{"name": "`, "x"), "64 MB"},
		{"a request's values", "/api/runs", text(`{"params": [`, strings.Repeat("[1],", 15e6), "1]}"), "4,000,000"},
		{"a name", file + "t.csv&name=" + strings.Repeat("n", 201), text(tasks(1)), "200 characters"},
		{"a source", file + "a.go", overAndOver("package a\n", "//\n"), "1 MiB"},
		{"swelling", file + "t.swf.gz", text(p.gzipped(io.LimitReader(forEver("", "; comment\n"), 200<<20))), "200 times"},
		{"the size of YAML", file + "s.yaml", overAndOver("testbed:\n", "  a: 1\n"), "16 MiB"},
		{"the depth of YAML", file + "s.yaml", text("testbed: ", strings.Repeat("[", 200), strings.Repeat("]", 200)), "100"},
		{"aliases", file + "s.yaml", text(aliases), "aliases"},
		{"the depth of JSON", file + "s.json", text(`{"testbed": `, strings.Repeat("[", 1e6), strings.Repeat("]", 1e6), "}"), "100 levels"},
		{"a list", file + "s.json", text(`{"testbed": {"resources": [`, strings.Repeat("{},", 2e6), "{}]}}"), "20 times"},
		{"the depth of XML", file + "w.dax", text("<adag>", strings.Repeat("<a>", 200)), "100"},
		{"a row", file + "t.csv", overAndOver("length\n", "1"), "16 MiB"},
		{"columns", file + "t.csv", text("length", strings.Repeat(",x", 1001), "\n1\n"), "1000"},
		{"tasks", file + "t.csv", overAndOver("length\n", "1\n"), "20000000"},
		{"generated tasks", file + "s.yaml", text(grid, "generate: {tasks: 20000001, length: 1}"), "of memory"},
		{"cores", file + "s.yaml", text("resources: [{machines: [{count: 10000, cores: 10000, speed: 1}]}]"), "50000000"},
		{"runs", "/api/experiments", experiment("generate: {tasks: 1, length: 1}\nalgorithms: [random]\nrepetitions: 1000001"), "1000000"},
		{"points", "/api/experiments", experiment("generate: {tasks: 1}\nalgorithms: [random]\nsweep: {generate.length: {from: 1, to: 1e12, step: 1}}"), "100000"},
		{"algorithms", "/api/experiments", experiment("generate: {tasks: 1, length: 1}\nalgorithms: [" + strings.Repeat("random, ", 201) + "]"), "200"},
		{"a bundle", "/api/experiments/import", forEver("PK", "x"), "500 MB"},
		{"an upload", file + "t.csv", announced{forEver("length\n", "1\n"), 2_000_000_001}, "2000 MB"},
	} {
		a := p.send("POST", c.path, c.body)
		if a.status/100 != 4 || !strings.Contains(a.body, c.want) {
			t.Errorf("%s: status %d, want a refusal that names %q: %.300s", c.limit, a.status, c.want, a.body)
		}
		if a.status == 0 && p.send("GET", "/healthz", nil).status == 0 {
			t.Fatalf("the server died:\n%.2000s", p.log())
		}
	}
	p.still(before)
}
