package formats_test

import (
	"fmt"
	"strings"
	"testing"

	"schedlab/formats"
	"schedlab/scenario"
)

const (
	trace = `; Computer: by hand
; MaxNodes: 2
; MaxProcs: 8 (4 on each node)
7 50 0 100  2 -1 -1  4  60 -1 1  3  9 -1  1 -1 -1 -1
8 10 0 2.5  2 -1 -1 -1  -1 -1 0 -1 -1 -1 -1 -1 -1 -1
9 10 0   0  2 -1 -1  2  60 -1 1  3  9 -1  1 -1 -1 -1
10 10 0  5  2 -1 -1 16  60 -1 1  3  9 -1  1 -1 -1 -1
11 -1 0  5  2 -1 -1  2  60 -1 1  3  9 -1  1 -1 -1 -1
`
	dax = `<?xml version="1.0" encoding="ISO-8859-1"?>
<adag xmlns="http://pegasus.isi.edu/schema/DAX">
  <job id="a" name="split" runtime="2"><uses file="in" link="input" size="10"/><uses file="mid" link="output" size="20"/></job>
  <job id="b" name="join"><profile namespace="pegasus" key="runtime">-1</profile>
    <uses name="mid" link="input" size="20"/><uses name="out" link="output" size="30"/></job>
  <child ref="b"><parent ref="a"/><parent ref="a"/></child>
</adag>`
	oldWfFormat = `{"schemaVersion": "1.3", "workflow": {"tasks": [
  {"name": "a", "id": "1", "category": "split", "runtime": 2, "files": [{"link": "input", "name": "in", "size": 10}, {"link": "output", "name": "mid", "size": 20}]},
  {"name": "b", "id": "2", "category": "join", "runtime": -1, "parents": ["1"], "files": [{"link": "input", "name": "mid", "size": 20}, {"link": "output", "name": "out", "size": 30}]}]}}`
	newWfFormat = `{"schemaVersion": "1.5", "workflow": {"specification": {
  "tasks": [{"name": "split_ID1", "id": "a", "children": ["b"], "inputFiles": ["in"], "outputFiles": ["mid"]},
            {"name": "join", "id": "b", "parents": ["a"], "inputFiles": ["mid"], "outputFiles": ["out"]}],
  "files": [{"id": "in", "sizeInBytes": 10}, {"id": "mid", "sizeInBytes": 20}, {"id": "out", "sizeInBytes": 30}]},
 "execution": {"tasks": [{"id": "b", "runtimeInSeconds": -1}, {"id": "a", "runtimeInSeconds": 2}],
  "machines": [{"nodeName": "m", "cpu": {"coreCount": 4}}]}}}`
	batsim = `{"nb_res": 4, "jobs": [
  {"id": 0, "subtime": 1, "res": 2, "profile": "wait", "walltime": 8, "queue": "long"},
  {"id": "x", "subtime": 2, "res": 4, "profile": "both", "walltime": -1},
  {"id": "y", "subtime": 2, "res": 1, "profile": "mpi"}],
 "profiles": {"wait": {"type": "delay", "delay": 10}, "sum": {"type": "parallel_homogeneous_total", "cpu": 8e6, "com": 5},
  "both": {"type": "composed", "repeat": 3, "seq": ["wait", "sum"]}, "mpi": {"type": "smpi", "trace": "t"}}}`
	simgrid = `<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
  <host id="h" speed="100Mf,98.095Mf" pstate="1" core="2"><prop id="role" value="master"/></host>
  <cluster id="c" prefix="n" suffix="" radical="0-3,9" speed="1e9" bw="125MBps" lat="50us"/>
  <link id="l" bandwidth="1000" latency="1ms"/>
  <route src="h" dst="c"><link_ctn id="l"/></route>
</zone></platform>`
)

func cores(n int) []scenario.Machine { return []scenario.Machine{{Cores: n, Speed: 1000}} }

func TestSWF(t *testing.T) {
	doc := read(t, trace, nil)
	equal(t, doc.Scenario.Testbed, scenario.Testbed{Network: scenario.NoNetwork, Resources: []scenario.Resource{{Name: "cluster", Machines: cores(8)}}})
	equal(t, rows(doc), []scenario.Task{
		{ID: "8", User: "unknown", Submit: 10, Length: 2500, Cores: 2, Estimate: scenario.Some(2500.0)},
		{ID: "7", User: "3", Submit: 50, Length: 60000, Cores: 4, Estimate: scenario.Some(60000.0), Attributes: map[string]string{"group": "9", "queue": "1"}},
	})
	equal(t, len(doc.Warnings), 1)
	mentions(t, doc.Warnings[0], "not positive: 1", "negative: 1", "than there are: 1", "estimate: 1")
}

func TestETC(t *testing.T) {
	for _, text := range []string{"1.5 2 3\n4 5 6\n", "2 3 0\n1.5\n2\n3\n4\n5\n6\n", "2 3 hihi\r\n1.5\t2\t3\r\n\r\n4 5 6", "2 3 0\n1.5 2 3\n4 5 6"} {
		doc := read(t, text, nil)
		equal(t, len(doc.Scenario.Testbed.Resources), 3)
		equal(t, rows(doc)[1:], []scenario.Task{{Runtimes: scenario.Runtimes{{Resource: "R0", Seconds: 4}, {Resource: "R1", Seconds: 5}, {Resource: "R2", Seconds: 6}}}})
	}
	equal(t, read(t, strings.Repeat("7\n", 32), nil).Scenario.Application.Tasks.Len, 2)
	equal(t, read(t, "14 16 9\n13 19 18\n", nil).Scenario.Application.Tasks.Len, 2)
}

func TestWorkflows(t *testing.T) {
	for _, text := range []string{dax, oldWfFormat, newWfFormat} {
		doc := read(t, text, nil)
		equal(t, rows(doc), []scenario.Task{
			{ID: "a", Kind: "split", Length: 2000, Input: 10},
			{ID: "b", Kind: "join", Output: 30, After: []scenario.Dependency{{Task: "a", Bytes: 20}}},
		})
		mentions(t, doc.Warnings[0], "negative run times read as 0: 1")
		equal(t, strings.Contains(doc.Warnings[0], ";"), text == oldWfFormat) // its sizes have no clear unit
	}
	equal(t, read(t, newWfFormat, nil).Scenario.Testbed.Resources, []scenario.Resource{{Name: "m", Machines: cores(4)}})
	if _, err := read(t, dax, nil).Resolve(); err == nil || !strings.Contains(err.Error(), "brings no testbed") {
		t.Errorf("a workflow with no testbed gave %v", err)
	}
}

func TestBatsim(t *testing.T) {
	doc := read(t, batsim, nil)
	equal(t, doc.Scenario.Testbed.Resources[0].Machines, cores(4))
	equal(t, rows(doc), []scenario.Task{
		{ID: "0", Submit: 1, Cores: 2, Kind: "wait", Length: 8000, Estimate: scenario.Some(8000.0), Attributes: map[string]string{"queue": "long"}},
		{ID: "x", Submit: 2, Cores: 4, Kind: "both", Length: 3 * (10000 + 2)},
	})
	mentions(t, doc.Warnings[0], "walltime: 1", "left out: 1", "jobs skipped", `"queue"`)
	early := read(t, strings.Replace(batsim, `"composed", "repeat"`, `" Composed", "ret": 1, "nb"`, 1), nil)
	equal(t, rows(early), rows(doc))
	mentions(t, early.Warnings[0], "returns a failure: 1")
}

func TestSimGrid(t *testing.T) {
	doc := read(t, simgrid, nil)
	equal(t, doc.Scenario.Testbed.Resources, []scenario.Resource{
		{Name: "h", Bandwidth: 8000, Latency: 0.001, Machines: []scenario.Machine{{Count: 1, Cores: 2, Speed: 98.095}}, Attributes: map[string]string{"role": "master"}},
		{Name: "c", Bandwidth: 1e9, Latency: 50e-6, Machines: []scenario.Machine{{Count: 5, Cores: 1, Speed: 1000}}},
	})
	mentions(t, doc.Warnings[0], "routes left out: 1")

	doc = read(t, `<platform version="4.1"><zone id="z" routing="Vivaldi">
  <peer id="p" speed="1Gf" bw_in="2kBps" bw_out="1kBps" lat="1m" coordinates="1 2 3"/>
  <cluster id="c" radical="10-20;2" core="2" speed="2Gf,1Gf" pstate="1" bw="1Mbps" bb_bw="2Mbps" lat="1s" bb_lat="2s" topology="TORUS">
    <prop id="wattage_per_state" value="100:120:200, 90:100:150"/></cluster>
  <host id="off" speed="1f" state="OFF"/><mount/>
</zone></platform>`, nil)
	equal(t, doc.Scenario.Testbed.Resources, []scenario.Resource{
		{Name: "p", Bandwidth: 8000, Latency: 60, Machines: []scenario.Machine{{Count: 1, Cores: 1, Speed: 1000}}},
		{
			Name: "c", Bandwidth: 1e6, Latency: 3, Machines: []scenario.Machine{{Count: 12, Cores: 2, Speed: 1000, IdlePower: 45, BusyPower: 75}},
			Attributes: map[string]string{"wattage_per_state": "100:120:200, 90:100:150"},
		},
	})
	mentions(t, doc.Warnings[0], "lesser of their two", "coordinates", "topologies", "are off", "<mount>")
}

func TestWorkloadRefusals(t *testing.T) {
	change := func(text, from, to string) string { return strings.Replace(text, from, to, 1) }
	for _, c := range [][]string{
		{trace[:len(trace)-10], "in:8", "cut off"},
		{change(trace, "2.5", "2,5"), "in:5", "field 4"},
		{change(trace, "\n8 ", "\n7 "), "in:4", "repeated"},
		{"3 2\n1.5\n2\n3\n", "in:4", "cut off"},
		{"3 2\n1.5 2\n3 4\n", "in:3", "cut off"},
		{"512 16 0\n", "in:1", "cut off"},
		{"1.5 2\n3\n", "in:2", "first has 2"},
		{"1.5\n2\n", "in:2", "16 machines"},
		{"1.5 2\n3 -4\n", "in:2", "negative"},
		{dax[:len(dax)-20], "in:6", "cut off"},
		{change(dax, `<parent ref="a"/>`, `<parent ref="z"/>`), "in:6", `"z"`},
		{change(dax, `<parent ref="a"/>`, `<parent ref="b"/>`), "in:4", "cycle"},
		{change(dax, `id="b"`, `id="a"`), "in:4", "repeated"},
		{change(dax, ` runtime="2"`, ""), "in:3", "no runtime"},
		{change(dax, `runtime="2"`, `runtime="2" runtime="3"`), "in:3", "repeated"},
		{change(dax, `runtime="2"`, `runtime=2`), "in:3", "quotes"},
		{change(dax, `runtime="2"`, `runtime="2`), "in:3", "quote"},
		{change(dax, `runtime="2"`, `runtime="2,5"`), "in:3", "not a number"},
		{change(dax, `</job>`, ""), "in:7", "</adag> does not close"},
		{change(dax, `namespace="pegasus"`, `namespace="env"`), "in:4", "no runtime"},
		{change(dax, `<child`, `<adag/><child`), "in:6", "within another"},
		{change(change(dax, "ISO-8859-1", "UTF-8"), "join", "\xe9"), "in:4", "UTF-8"},
		{dax + "<adag/>", "in:7", "after the end"},
		{change(oldWfFormat, `"link": "input", `, ""), "in:2", "link"},
		{change(newWfFormat, `"id": "b", "runtime`, `"id": "a", "runtime`), "in:5", "ambiguous"},
		{change(batsim, `"cpu": 8e6, "com": 5`, `"flops": 8e6`), "in:3", "neither cpu nor com"},
		{change(batsim, `_homogeneous_total", "cpu": 8e6`, `", "cpu": [1, 2]`), "in:3", "written for 2"},
		{change(batsim, `"type": "delay"`, `"type": "delay."`), "in:2", `nearest is "delay"`},
		{change(batsim, `"walltime": 8`, `"Walltime": 8`), "in:2", `job "0"`, `nearest is "walltime"`},
		{change(newWfFormat, `"inputFiles"`, `"inputfiles"`), "in:2", `nearest is "inputFiles"`},
		{change(batsim, `_total"`, `", "generation_strategy": "halves"`), "in:3", "halves"},
		{change(simgrid, `"1e9"`, `"1,5Gf"`), "in:5", "ambiguous"},
		{change(simgrid, "125MBps", "1,25GBps"), "in:5", "ambiguous"},
		{change(simgrid, "125MBps", "0Bps"), "in:5", "positive"},
		{"<html></html>", "in:1", "<html>"},
		{change(oldWfFormat, `["1"]`, `["9"]`), "in:3", `"9"`},
		{change(newWfFormat, `"id": "b", "runtime`, `"id": "c", "runtime`), "in:3", "no runtime"},
		{change(batsim, `"profile": "wait"`, `"profile": "wiat"`), "in:2", `nearest is "wait"`},
		{change(batsim, `["wait", "sum"]`, `["both"]`), "in:3", "itself"},
		{change(batsim, `"id": "x"`, `"id": 0`), "in:3", "repeated"},
		{change(simgrid, "0-3", "3-0"), "in:5", "radical"},
		{change(simgrid, `"1e9"`, `"1GHz"`), "in:5", "speed"},
		{change(simgrid, `id="c"`, `id="h"`), "in:5", "another resource"},
	} {
		mentions(t, refusal(t, c[0], nil), c[1:]...)
	}
}

func TestAGivenTestbedReplacesAnImpliedOne(t *testing.T) {
	work, grid, nodes := read(t, trace, nil), read(t, simgrid, nil), read(t, "id,capacity,bandwidth,cpu\nS,1,1,1", nil)
	names := func(doc *formats.Document) (all []string) {
		for _, r := range doc.Scenario.Testbed.Resources {
			all = append(all, r.Name)
		}
		return all
	}
	doc := formats.New()
	doc.Use(formats.Storage, nodes)
	doc.Use(formats.Application, work)
	equal(t, names(doc), []string{"cluster", "S"})
	doc.Use(formats.Application, read(t, dax, nil))
	equal(t, names(doc), []string{"S"})
	doc.Use(formats.Testbed, grid)
	doc.Use(formats.Application, work)
	equal(t, names(doc), []string{"h", "c", "S"})
	equal(t, names(read(t, "application: t.swf", folder("t.swf", trace))), []string{"cluster"})

	if _, err := formats.ReadPart(formats.Application, "in", strings.NewReader(simgrid), nil); err == nil {
		t.Error("a platform was taken for an application")
	}
}

func TestEveryCutOfAStructuredFileIsRefusedWithItsLine(t *testing.T) {
	for _, text := range []string{dax, simgrid, oldWfFormat, newWfFormat, batsim} {
		for end := 1; end < len(text); end++ {
			if cut := text[:end]; cut == strings.TrimSpace(cut) {
				mentions(t, refusal(t, cut, nil), fmt.Sprintf("in:%d", 1+strings.Count(cut, "\n")))
			}
		}
	}
}
