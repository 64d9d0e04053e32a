package formats_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"schedlab/formats"
	"schedlab/scenario"
)

const cleanTable = "id,user,submit,length,input\na,Ann,0.5,12000.25,1100000\nb,Bob,90,300,0\n"

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal("cannot compress")
	}
	return packed.String()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := []scenario.Task{
		{ID: "a", User: "Ann", Submit: 0.5, Length: 12000.25, Input: 1.1e6},
		{ID: "b", User: "Bob", Submit: 90, Length: 300},
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cleanTable, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":             cleanTable,
		"gzip":              gzipped(t, cleanTable),
		"UTF-16":            utf16,
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(cleanTable, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(cleanTable, "\n", "\r"),
		"no last break":     strings.TrimSpace(cleanTable),
		"spaces":            strings.ReplaceAll(cleanTable, ",", " , "),
		"title":             "Week 3: my tasks,,\nUser,Ann\n\n" + cleanTable,
		"empty rows":        strings.ReplaceAll(cleanTable, "\n", "\n,,,,\n\n  \n"),
		"comment":           cleanTable + "# the end, at last\n",
		"last separator":    strings.ReplaceAll(cleanTable, "\n", ",\n"),
		"decimal commas":    "sep=;\nID;User;Submit;LENGTH;input\na;Ann;0,5;12.000,25;1.100.000\nb;Bob;90;300;0\n",
		"thousands":         "id\tuser\tsubmit\tlength\tinput\na\tAnn\t.5\t12,000.25\t1 100 000\nb\tBob\t90\t3e2\t\n",
		"quotes":            "\"id\",user,submit,length,input\n\"a\", \"Ann\",0.5,\"12,000.25\",1100000\nb,Bob,90,300,\"\"\n",
		"units in header":   "id,user,submit [ms],length (MI),Input (mb)\na,Ann,500,12000.25,1.1\nb,Bob,1.5 min,300,0\n",
		"units in a row":    "id,user,submit,length,input\n,,s,MI,(kB)\na,Ann,0.5,12000.25,1100\nb,Bob,90,300,0\n",
		"fenced":            "```csv\n" + cleanTable + "```\n",
		"exponents":         "id;user;submit;length;input\na;Ann;0,5;12000,25;1.100E+06\nb;Bob;90;300;0\n",
		"numbered rows":     ",id,user,submit,length,input\n0,a,Ann,0.5,12000.25,1100000\n1,b,Bob,90,300,0\n",
		"markdown":          "|id|user|submit|length|input|\n|---|---|---|---|---|\n|a|Ann|0.5|12000.25|1100000|\n|b|Bob|90|300|0|\n",
		"workbook":          workbook(t, "My tasks\n\n"+cleanTable, nil),
		"workbook, gzipped": gzipped(t, workbook(t, cleanTable, nil)),
	} {
		t.Run(name, func(t *testing.T) { equal(t, rows(read(t, text, nil)), want) })
	}
}

func TestListsAndAttributesInTables(t *testing.T) {
	doc := read(t, `id,length,runtimes,priority,colour,attributes.lengt,requires,after
a,5,,-1,red,1,gpu; Red Hat
b c,,R0=2 min; R1: 3,0,,,,a
d,0,"{R1: 4}",,,,,b c; a: 2 kB
e,1,,,,,,a d
`, nil)
	equal(t, rows(doc), []scenario.Task{
		{ID: "a", Length: 5, Priority: scenario.Some(-1), Requires: []string{"gpu", "Red Hat"}, Attributes: map[string]string{"colour": "red", "lengt": "1"}},
		{
			ID: "b c", Runtimes: scenario.Runtimes{{Resource: "R0", Seconds: 120}, {Resource: "R1", Seconds: 3}},
			Priority: scenario.Some(0), After: []scenario.Dependency{{Task: "a"}},
		},
		{ID: "d", Runtimes: scenario.Runtimes{{Resource: "R1", Seconds: 4}}, After: []scenario.Dependency{{Task: "b c"}, {Task: "a", Bytes: 2000}}},
		{ID: "e", Length: 1, After: []scenario.Dependency{{Task: "a"}, {Task: "d"}}},
	})
	mentions(t, doc.Warnings[0], "attributes", "colour")
}

func TestResourceTables(t *testing.T) {
	doc := read(t, "Name;Policy;Count;Cores;Speed;Bandwidth (Mbps);Site;Price (€)\nbig;Time;2;8;1,5 GIPS;100;Lyon;0,25 €\n", nil)
	equal(t, doc.Given, formats.Testbed)
	equal(t, doc.Scenario.Testbed.Resources, []scenario.Resource{{
		Name: "big", Policy: scenario.Time, Bandwidth: 1e8, Price: 0.25, Attributes: map[string]string{"Site": "Lyon"},
		Machines: []scenario.Machine{{Count: 2, Cores: 8, Speed: 1500}},
	}})
	doc = read(t, "Storage Node ID\tStorage capability (GB)\tBandwidth (Mbps)\tCPU capability (MHz)\n1\t10\t1\t200\n", nil)
	equal(t, doc.Given, formats.Storage)
	equal(t, doc.Scenario.Testbed.Resources, []scenario.Resource{{Name: "1", Capacity: scenario.Some(1e10), Bandwidth: 1e6, CPU: 200}})
}

func TestTableRefusals(t *testing.T) {
	const nodes = "id,capacity,bandwidth,cpu\n"
	for _, c := range [][]string{
		{"id,lengt\na,1", `row 1, column "lengt"`, `nearest is "length"`},
		{"length,Submit Time\n1,1", `nearest is "submit"`},
		{"length,input_mb\n1,1", `nearest is "input"`},
		{"length,Length\n1,1", "another column"},
		{"id,submit\na,1", "row 1", `"length" is missing`},
		{"length (GB)\n1", "row 1", "not a unit of length"},
		{"id,length\na,1\n\nb,-5", "in:4", `row 4, column "length"`, `task "b"`, "negative"},
		{"id,length\na,", "row 2", "length is required"},
		{"id,length\na,NaN", "row 2", "not a number"},
		{"length,cores\n1,0", `column "cores"`, "positive"},
		{"id,length\na,1\n\n\na,2", `row 5, column "id"`, "repeated"},
		{"id,length,after\na,1,\nb,1,z", `row 3, column "after"`, `"z"`},
		{"id,runtimes\na,R0: 1; R0: 2", "R0"},
		{"id;runtimes\na;R0: 1,5", `"5" is not a resource`},
		{"length,input\n1,2 Mib", "bits"},
		{"id,length\na,1,5", "row 2", "3 cells"},
		{"id,length,input\na,1,2\nb,1", "row 3", "cut off"},
		{"id,length\n\"a,1\nb,2", "row 2", "quote"},
		{"id,,length\na,7,1", "row 2", "no name"},
		{"id;length\na;10.000", "row 2", "ambiguous"},
		{"id\tlength\na\t1,234", "row 2", "ambiguous"},
		{"id;length\na;1,23,4", "row 2", "not a number"},
		{"id,length\na,1\nb,2\nTotal,3", "row 4", "total"},
		{"id,length\na,1\nb,2\n,3", "row 4", "total"},
		{"id,length\na,1\nb,2\nAverage,1.5", "row 4", "mean"},
		{"length,input / MB\n1,1", `nearest is "input"`},
		{"1,5 2,5\n3,5 4,5", "decimal mark"},
		{"id,length,after\na,1,\nb,2,a\nTotal,3,", "row 4", "total"},
		{"id,length\nJos\xe9,1", "in:2", "UTF-8"},
		{"id,capacity,cpu\n1,1,1", `"bandwidth" is missing`},
		{nodes + "1,5,1,1\n1,5,1,1", `row 3, column "id"`, `"1"`},
		{nodes + "1,-5 GB,1,1", `row 2, column "capacity"`, "negative"},
		{nodes + "1,,1,1", `row 2, column "capacity"`, "empty"},
		{nodes + "1,5,10 mb/s,1", "ambiguous"},
		{"name,speed,cores\nA,,4", `row 2, column "speed"`, "empty"},
		{"name,speed\nA,1\nB,2\nTotal,3", "row 4", "total"},
		{"just some words", "no known format"},
		{"\n\n", "empty"},
		{"\x89PNG\x00", "not text"},
	} {
		mentions(t, refusal(t, c[0], nil), c[1:]...)
	}
}

// A table of many blocks must read as package csv reads it, wherever the blocks end.
func TestLargeTable(t *testing.T) {
	const n = 60_000
	var text strings.Builder
	w := csv.NewWriter(&text)
	records := [][]string{{"id", "user", "length", "input", "note"}}
	var want []scenario.Task
	for i := range n {
		task := scenario.Task{ID: strconv.Itoa(i + 1), User: strings.Repeat("u", i%9) + strconv.Itoa(i%1500), Length: float64(i) / 7}
		if i >= n/2 && i%1000 > 2 {
			task.ID, task.Input = strconv.Itoa(i+1+n), 3
		}
		if i > 10_000 && i < 20_000 {
			task.Attributes = map[string]string{"note": "two\n\"lines\""}
		}
		want = append(want, task)
		records = append(records, []string{task.ID, task.User, fmt.Sprint(task.Length), fmt.Sprint(task.Input), task.Attributes["note"]})
	}
	if err := w.WriteAll(records); err != nil {
		t.Fatal(err)
	}
	doc := read(t, text.String(), nil)
	tasks := &doc.Scenario.Application.Tasks
	equal(t, tasks.Len, n)
	equal(t, tasks.User.Values, scenario.TasksOf(want...).User.Values)
	for i, got := range rows(doc) {
		got.ID = tasks.Name(i)
		if equal(t, got, want[i]); t.Failed() {
			return
		}
	}
	last := fmt.Sprintf("in:%d:", strings.Count(text.String(), "\n")+1)
	mentions(t, refusal(t, text.String()+"x,u,-1,0,\n", nil), last, "negative")
	mentions(t, refusal(t, text.String()+"7,u,1,0,\n", nil), last, "repeated")
	packed := gzipped(t, text.String())
	mentions(t, refusal(t, packed[:len(packed)/2], nil), "in:", "cut off")
}

func TestOtherNamesForAKeyAreNotTakenAsAttributes(t *testing.T) {
	for header, key := range map[string]string{
		"length,Arrival": "submit", "length,Arrival Time (s)": "submit", "length,release_time": "submit", "length,num_procs": "cores",
		"length,CPUs": "cores", "length,depends_on": "after", "length,Parents": "after", "length,RAM (GB)": "memory",
		"speed,nodes": "count", "speed,cost": "price", "speed,price per hour": "price",
	} {
		mentions(t, refusal(t, header+"\n1,1\n", nil), `the nearest is "`+key+`"`)
	}
	own := rows(read(t, "length,submit,arrival,program,cost,name\n1,2,3,4,5,6\n", nil))[0].Attributes
	equal(t, own, map[string]string{"arrival": "3", "program": "4", "cost": "5", "name": "6"})
	for key, right := range map[string]string{"depends_on": "after", "arrival_time": "submit", "name": "id"} {
		mentions(t, refusal(t, "tasks: [{length: 1, "+key+": a}]", nil), `the nearest is "`+right+`"`)
	}
}

func TestAColumnOfMachinesMayCountThem(t *testing.T) {
	equal(t, read(t, "name,machines,cores,speed\nA,4,2,10\n", nil).Scenario.Testbed, read(t, "name,count,cores,speed\nA,4,2,10\n", nil).Scenario.Testbed)
	mentions(t, refusal(t, "name,machines,speed\nA,0,10\n", nil), `column "machines"`, "positive")
	mentions(t, refusal(t, "name,machines\nA,4\n", nil), "row 2", "speed")
	mentions(t, refusal(t, "resources: [{machines: 4}]", nil), "such as count, cores, speed")
}

func TestATotalInAnotherLanguage(t *testing.T) {
	mentions(t, refusal(t, "id;length\na;1\nb;2\nErgebnis;3\n", nil), "looks like the total")
}
