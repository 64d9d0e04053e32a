package formats_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"schedlab/fault"
	"schedlab/formats"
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
	return io.MultiReader(strings.NewReader(head), &endless{text: strings.Repeat(piece, 1+4096/len(piece))})
}

// sized is a file that tells its size, as one on disk does.
type sized struct {
	io.Reader
	size int64
}

func (s sized) Size() int64 { return s.size }

// numbered joins n pieces, each with its number in place of %d.
func numbered(n int, piece, separator string) string {
	pieces := make([]string, n)
	for i := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "%d", strconv.Itoa(i))
	}
	return strings.Join(pieces, separator)
}

// zipped returns an archive with one part, which is said to have a size, and some padding.
func zipped(t *testing.T, part string, size uint64, padding int) io.Reader {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	entry, err := archive.CreateRaw(&zip.FileHeader{Name: part, Method: zip.Deflate, UncompressedSize64: size, CompressedSize64: uint64(padding)})
	if err == nil {
		_, err = entry.Write(make([]byte, padding))
	}
	if err = cmp.Or(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return &data
}

func TestEachLimitIsRefusedByName(t *testing.T) {
	text := func(parts ...string) io.Reader { return strings.NewReader(strings.Join(parts, "")) }
	times := strings.Repeat
	doubling := "a0: &a0 [x, x]\n"
	for i := range 40 {
		doubling += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct {
		limit string
		file  io.Reader
		want  string
	}{
		{"a file", sized{forEver("length\n", "1\n"), 2 << 30}, "2 GiB"},
		{"gzip", text(gzipped(t, "; MaxProcs: 1\n"), times(gzipped(t, times(" ", 1<<20)+"\n"), 4000)), "200 times"},

		{"the depth of JSON", text(`{"seed": `, times("[", 100), times("]", 100), "}"), "100 levels"},
		{"many small lists", text(`{"resources": [`, times(`{"machines": [{"speed": 1}]},`, 10), times("{},", 1e6), "{}]}"), "20 times"},
		{"attributes", text(`[{"length": 1, "attributes": {`, numbered(1001, `"%d": 1`, ","), "}}]"), "1000 attributes"},
		{"rare attributes", text("[", times(`{"length": 1},`, 1e5), `{"length": 1, "attributes": {`, numbered(900, `"%d": 1`, ","), "}}]"), "20 times"},
		{"Batsim's fields", text(`{"profiles": {"p": {"type": "delay", "delay": 1}}, "jobs": [{"id": 1, "subtime": 0, "res": 1, "profile": "p",`,
			numbered(5000, `"%d": 1`, ","), "}]}"), "1000 attributes"},

		{"the size of YAML", forEver("tasks:\n", "- length: 1\n"), "16 MiB"},
		{"the values of YAML", text("tasks: [", times("1,", 3e6), "1]"), "3 million"},
		{"the depth of YAML", text("seed: ", times("[", 101), times("]", 101)), "100 levels"},
		{"the parser's depth", text("seed: ", times("[", 1e5), times("]", 1e5)), "100 levels"},
		{"aliases", text(doubling), "aliases"},
		{"aliases of long text", text("tasks:\n- &a {length: 1, kind: ", times("x", 1e5), "}\n", times("- *a\n", 1e4)), "aliases"},
		{"merges", text("seed: &a {", numbered(1000, "k%d: 1", ", "), "}\ntasks: [", times("{<<: *a}, ", 2000), "]"), "aliases"},

		{"the size of XML", sized{forEver("<adag>", " "), 1<<30 + 1}, "1024 MiB"},
		{"the depth of XML", text("<adag>", times("<a>", 100)), "100 levels"},
		{"the attributes of XML", text("<adag ", numbered(101, `a%d=""`, " "), "/>"), "100 attributes"},
		{"hosts", text("<platform>", times(`<host speed="1"/>`, 1e6+1), "</platform>"), "1000000 hosts"},
		{"properties", text(`<platform><host speed="1">`, numbered(1001, `<prop id="%d"/>`, ""), "</host></platform>"), "1000 properties"},

		{"a row", forEver("length\n", "1"), "16 MiB"},
		{"columns", text("length", times(",x", 1000), "\n"), "1000"},
		{"the cells of a row", text("length\n1", times(",", 1e6), "\n"), "1000 columns"},
		{"a cell in brackets", text("length,requires\n1,[", times("a", 1<<20), "]\n"), "1 MiB"},
		{"tasks", forEver("length\n", "1\n"), "20000000 tasks"},
		{"cells", forEver("speed,"+numbered(999, "own%d", ",")+"\n", "1"+times(",", 999)+"\n"), "25000000 cells"},

		{"the size of a workbook", sized{forEver("PK\x03\x04", "x"), 512<<20 + 1}, "512 MiB"},
		{"a workbook, unpacked", zipped(t, "xl/media/a", 512<<20+1, 3<<20), "512 MiB"},
		{"the swelling of a workbook", zipped(t, "xl/sharedStrings.xml", 30<<20, 1000), "200 times"},
		{"the styles of a workbook", zipped(t, "xl/styles.xml", 9<<20, 1<<20), "8 MiB"},

		{"a line of SWF", forEver("; MaxProcs: 1\n", "1 "), "16 MiB"},
		{"a line of ETC", forEver("1 2\n", "1 "), "16 MiB"},
		{"the values of ETC", forEver("", times("1 ", 100)+"\n"), "50000000 values"},
		{"the machines of ETC", text("1 1000001\n", times("1\n", 1e6+1)), "1000000 machines"},
	} {
		_, err := formats.Read("in", c.file, nil)
		if err == nil || fault.KindOf(err) == fault.Internal || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want a refusal that names %q, got %.300v", c.limit, c.want, err)
		}
	}
}

// The files are as dense as their formats allow. All that is allocated counts, garbage too.
func TestMemoryIsAMultipleOfTheInput(t *testing.T) {
	const n, most = 100_000, 50
	thousand := func(item string) string { return "[" + numbered(1000, item, ",") + "]" }
	for name, text := range map[string]string{
		"JSON":     "[" + numbered(n/1000, `{"length":1,"after":`+thousand("%d")+"}", ",") + "]",
		"WfFormat": `{"workflow":{"tasks":[` + numbered(1000, `{"name":%d,"runtime":1,"parents":`+thousand("%d")+"}", ",") + "]}}",
		"DAX":      "<adag>" + numbered(n, `<job id="%d" runtime="1"/><child ref="%d"><parent ref="0"/></child>`, "") + "</adag>",
		"SimGrid":  `<platform><host speed="1"/>` + strings.Repeat("<route/>", n) + "</platform>",
		"CSV":      "length,requires\n1," + numbered(n, "%d", ";"),
		"SWF":      numbered(n, "%d 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 -1", "\n"),
		"ETC":      strings.Repeat("10 20 30 40\n", n),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read(t, text, nil)
		runtime.ReadMemStats(&after)
		if times := (after.TotalAlloc - before.TotalAlloc) / uint64(len(text)); times > most {
			t.Errorf("%s allocated %d times its size", name, times)
		}
	}
}
