package formats_test

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schedlab/fault"
	"schedlab/formats"
	"schedlab/scenario"
)

// FuzzRead holds every reader to this: bad input gets an error meant for a
// person, and good input can be written and read back.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		full, cleanTable, trace, dax, oldWfFormat, newWfFormat, batsim, simgrid, "2 2\n1.5\n2\n3\n4\n",
		`<adag><file name="f"><metadata key="size">1</metadata></file><job id="a" runtime="1"><stdin name="f"/></job></adag>`,
		"id;length (GI);after;runtimes\n;s;;\n\"a\";1,5;;R0=1\nb;1.000,5;a: 1 kB;{R0: 2}\n",
		"name,speed,labels,outages,algorithm\nA,1,x;y,[{from: 1}],easy\n", "id\tcapacity (GB)\tbandwidth\tcpu\n1\t2\t3\t4\n",
		`{"testbed": {"resources": [{"machines": [{"speed": 1}]}]}, "application": {"tasks": [{"id": "\u00e9", "length": 1}]}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := formats.Read("in", strings.NewReader(text), folder("mine.go", "package mine"))
		if err == nil && doc.Given == formats.Application && !doc.Implied {
			err = doc.Locate(doc.Scenario.Application.Check())
		} else if err == nil {
			_, err = doc.Resolve()
		}
		if err != nil {
			if fault.KindOf(err) == fault.Internal {
				t.Fatalf("not an error for a person: %v", err)
			}
			return
		}
		written := asJSON(t, &doc.Scenario)
		equal(t, asJSON(t, &read(t, written, nil).Scenario), written)
	})
}

func asJSON(t testing.TB, s *scenario.Scenario) string {
	t.Helper()
	var text strings.Builder
	if err := formats.WriteJSON(&text, s); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestWrittenApplicationsReadBack(t *testing.T) {
	awkward := []string{"null", "~", "true", "1e3", "0x1F", "<<", "a: b", "- x", "#", " a\n b\n", "x.go", "tasks:\n"}
	text := rapid.OneOf(rapid.StringN(1, 8, -1), rapid.SampledFrom(awkward))
	amount := rapid.Float64Range(0, scenario.MaxValue)
	task := rapid.Custom(func(t *rapid.T) scenario.Task {
		return scenario.Task{
			ID: text.Draw(t, "id"), User: text.Draw(t, "user"), Length: amount.Draw(t, "length"),
			Estimate:   scenario.Some(amount.Draw(t, "estimate")),
			After:      []scenario.Dependency{{Task: text.Draw(t, "parent"), Bytes: amount.Draw(t, "bytes")}},
			Attributes: map[string]string{text.Draw(t, "name"): text.Draw(t, "value")},
		}
	})
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.SliceOfN(task, 1, 4).Draw(r, "tasks")
		for _, write := range []func(io.Writer, *scenario.Application) error{
			formats.WriteJSON[scenario.Application], formats.WriteYAML[scenario.Application],
		} {
			var file bytes.Buffer
			if err := write(&file, &scenario.Application{Tasks: scenario.TasksOf(want...)}); err != nil {
				r.Fatal(err)
			}
			doc, err := formats.Read("in", strings.NewReader(file.String()), nil)
			if err != nil || !reflect.DeepEqual(rows(doc), want) {
				r.Fatalf("%q did not read back: %v", file.String(), err)
			}
		}
	})
}
