package web

import (
	"reflect"
	"slices"
	"strings"

	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

// Setting is a key of a scenario that has no picker of its own, such as
// "terms.tasks.deadline". A key added to scenario.Scenario becomes one by itself.
type Setting struct {
	Key, Value       string
	Label, Doc, Unit string
	Group, GroupDoc  string
}

// pickedKeys are the keys of a scenario that forms have pickers for.
var pickedKeys = []string{"testbed", "application", "algorithm", "brokers", "seed"}

// Settings lists the settings, with their values in a scenario.
func Settings(s *scenario.Scenario) []Setting {
	var settings []Setting
	small := *s // without what may be large, and holds no setting
	small.Testbed, small.Application = scenario.Testbed{}, scenario.Application{}
	written := formats.Encode(small)
	var collect func(prefix string, group tree.Field)
	collect = func(prefix string, group tree.Field) {
		for _, f := range tree.Fields(group.Type) {
			switch key := prefix + f.Key; {
			case slices.Contains(pickedKeys, key):
			case f.Type.Kind() == reflect.Struct:
				collect(key+".", f)
			default:
				settings = append(settings, Setting{
					Key: key, Value: written.Get(key).Text, Label: strings.ReplaceAll(f.Key, "_", " "), Doc: f.Doc, Unit: units.Base(f.Unit),
					Group: group.Key, GroupDoc: group.Doc,
				})
			}
		}
	}
	collect("", tree.Field{Key: "scenario", Type: reflect.TypeFor[scenario.Scenario]()})
	return settings
}
