package formats_test

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schedlab/scenario"
)

func TestDAXOfVersion3(t *testing.T) {
	doc := read(t, `<?xml version="1.0" encoding="ISO-8859-1"?><?note to self?>
<p:adag xmlns:p="http://pegasus.isi.edu/schema/DAX" version="3.6">
  <file name="in"><metadata key="size">10</metadata><pfn url="file:///in"/></file>
  <executable name="a&amp;b"><profile namespace="pegasus" key="runtime"><![CDATA[3]]></profile></executable>
  <p:job id="a" name="a&amp;b"><argument>-i <file name="ghost"/></argument>
    <profile namespace="pegasus" key="cores">4</profile><stdin name="in"/><stdout name="mid"/></p:job>
  <job id="b" name="caf`+"\xe9"+`" runtime='1'><profile namespace="env" key="HOME">/</profile>
    <uses name="mid" link="inout"><metadata key="size">2 kB</metadata></uses><uses name="log" link="output"/></job>
  <!-- <job id="c"/> --><Job id="d"/>
  <child ref="b"><parent ref="a"/></child>
</p:adag>`, nil)
	equal(t, rows(doc), []scenario.Task{
		{ID: "a", Kind: "a&b", Length: 3000, Cores: 4, Input: 10},
		{ID: "b", Kind: "café", Length: 1000, After: []scenario.Dependency{{Task: "a", Bytes: 2000}}},
	})
	equal(t, doc.Warnings, []string{"in: profiles and metadata left out: 1; <Job> elements left out: 1; files with no size, read as 0: 1"})
}

// job is a task of a small workflow. It may list a file more than once.
type job struct{ reads, writes, parents []int }

const fewJobs, fewFiles = 6, 4

// sizeAt is the size that a job gives a file, which is another for each job.
func sizeAt(job, file int) float64 { return float64(1 + job + 10*file) }

func asDAX(jobs []job) string {
	var text strings.Builder
	for i, j := range jobs {
		fmt.Fprintf(&text, `<job id="%d" runtime="0">`, i)
		for link, files := range map[string][]int{"input": j.reads, "output": j.writes} {
			for _, f := range files {
				fmt.Fprintf(&text, `<uses file="%d" link="%s" size="%v"/>`, f, link, sizeAt(i, f))
			}
		}
		fmt.Fprintf(&text, `</job><child ref="%d">`, i)
		for _, parent := range j.parents {
			fmt.Fprintf(&text, `<parent ref="%d"/>`, parent)
		}
		text.WriteString("</child>")
	}
	return "<adag>" + text.String() + "</adag>"
}

// asDefined turns a job's files into bytes, in the obvious way.
func asDefined(jobs []job, i int) scenario.Task {
	j, task := jobs[i], scenario.Task{ID: strconv.Itoa(i)}
	for _, parent := range j.parents {
		task.After = append(task.After, scenario.Dependency{Task: strconv.Itoa(parent)})
	}
	for f := range fewFiles {
		fromUser := slices.Contains(j.reads, f)
		for k, parent := range j.parents {
			if slices.Contains(j.reads, f) && slices.Contains(jobs[parent].writes, f) {
				task.After[k].Bytes += sizeAt(parent, f)
				fromUser = false
			}
		}
		if fromUser {
			task.Input += sizeAt(i, f)
		}
		if slices.Contains(j.writes, f) && !slices.ContainsFunc(jobs, func(other job) bool { return slices.Contains(other.reads, f) }) {
			task.Output += sizeAt(i, f)
		}
	}
	return task
}

// The reader takes short cuts for files with many writers and tasks with many parents.
func TestFilesBecomeBytesAsTheirDefinitionSays(t *testing.T) {
	files := rapid.SliceOfN(rapid.IntRange(0, fewFiles-1), 0, 3)
	parents := rapid.SliceOfNDistinct(rapid.IntRange(0, fewJobs-1), 0, 4, rapid.ID)
	rapid.Check(t, func(r *rapid.T) {
		jobs := make([]job, fewJobs)
		for i := range jobs {
			jobs[i] = job{files.Draw(r, "reads"), files.Draw(r, "writes"), parents.Draw(r, "parents")}
		}
		for i, got := range rows(read(t, asDAX(jobs), nil)) {
			if want := asDefined(jobs, i); !reflect.DeepEqual(got, want) {
				r.Fatalf("got  %+v\nwant %+v", got, want)
			}
		}
	})
}
