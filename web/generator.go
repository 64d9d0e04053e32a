package web

import (
	"reflect"
	"slices"
	"strings"

	"schedlab/formats/tree"
	"schedlab/generate"
	"schedlab/sheets"
	"schedlab/store"
	"schedlab/units"
)

// formField is one key of a generator's form. It is a group of fields, a choice
// of distributions, or else a single input.
type formField struct {
	sheets.Column
	name          string // its dotted key
	isList        bool
	group         []formField
	distributions []distributionForm
}

// distributionForm is one way to draw a generate.Value.
type distributionForm struct {
	key    string
	inputs []formField
}

// generatorFields returns the fields of a kind's generator: those in front, and the others.
func generatorFields(kind store.Kind) (front, rest []formField) {
	common := []string{"tasks", "users", "length", "input", "output"}
	fields := fieldsOf("generate", reflect.TypeFor[generate.Spec]())
	testbed := slices.IndexFunc(fields, func(f formField) bool { return f.Key == "testbed" })
	if kind == store.Testbed {
		fields, common = fields[testbed].group, []string{"resources", "machines", "cores", "speed", "bandwidth", "price"}
	} else {
		fields = slices.Delete(fields, testbed, testbed+1)
	}
	for _, f := range fields {
		if slices.Contains(common, f.Key) {
			front = append(front, f)
		} else {
			rest = append(rest, f)
		}
	}
	return front, rest
}

// suggestions are what a generator's form holds at first, by dotted key.
var suggestions = map[string]string{
	"generate.tasks": "60", "generate.length": "uniform", "generate.length.uniform[0]": "1000", "generate.length.uniform[1]": "50000",
	"generate.testbed.resources": "8", "generate.testbed.cores.fixed": "4", "generate.testbed.speed": "uniform",
	"generate.testbed.speed.uniform[0]": "500", "generate.testbed.speed.uniform[1]": "2000",
}

// fieldsOf follows the tags of a struct.
func fieldsOf(prefix string, t reflect.Type) (fields []formField) {
	for _, f := range tree.Fields(t) {
		field := formField{Column: sheets.ColumnOf(f), name: prefix + "." + f.Key, isList: f.Type.Kind() == reflect.Slice}
		field.Title, field.Doc = units.Capitalised(strings.ReplaceAll(f.Key, "_", " ")), f.Doc
		if slices.Contains([]string{"etc", "ccr", "mtbf", "mttr", "cpu"}, f.Key) {
			field.Title = strings.ToUpper(f.Key)
		}
		switch {
		case f.Type == reflect.TypeFor[*generate.Value]():
			field.distributions = distributionsOf(field.name, units.Base(f.Unit))
		case f.Type.Kind() == reflect.Pointer:
			field.group = fieldsOf(field.name, f.Type.Elem())
		}
		fields = append(fields, field)
	}
	return fields
}

func distributionsOf(prefix, unit string) (all []distributionForm) {
	for _, f := range fieldsOf(prefix, reflect.TypeFor[generate.Value]()) {
		d := distributionForm{f.Key, f.group}
		switch f.Key {
		case "fixed":
			d.inputs = []formField{{name: f.name, Column: sheets.Column{Key: "value"}}}
		case "uniform":
			d.inputs = []formField{{name: f.name + "[0]", Column: sheets.Column{Key: "from"}}, {name: f.name + "[1]", Column: sheets.Column{Key: "to"}}}
		case "choice":
			d.inputs = []formField{{name: f.name, Column: sheets.Column{Key: "a, b, c"}, isList: true}}
		}
		for i := range d.inputs {
			if d.inputs[i].Key != "shape" {
				d.inputs[i].Unit = unit
			}
		}
		if len(d.inputs) > 0 {
			all = append(all, d)
		}
	}
	return all
}

// placeholder names a distribution's input and its unit.
func (f formField) placeholder() string {
	if f.Unit == "" {
		return f.Key
	}
	return f.Key + " (" + f.Unit + ")"
}
