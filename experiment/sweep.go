package experiment

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"

	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/generate"
	"schedlab/scenario"
	"schedlab/units"
)

// axis is an Axis with what it sets in the file.
type axis struct {
	Axis
	target string // the dotted key
	path   tree.Path
	values []tree.Node
}

// readAxes makes the axes of `instances` and `sweep`, in that order.
func readAxes(f *file) ([]axis, error) {
	var axes []axis
	if len(f.Instances) > 0 {
		a, err := newAxis("application", f.Instances)
		if err != nil {
			return nil, err
		}
		a.Key, a.Numbers = InstanceAxis, nil
		axes = append(axes, a)
	}
	if f.Sweep.Kind != tree.Null && f.Sweep.Kind != tree.Object {
		return nil, at(f.Sweep, "sweep", "expected keys, each with a list of values or with from, to and step")
	}
	return appendAxes(axes, "", f.Sweep)
}

// appendAxes takes both `generate.tasks: [...]` and `generate: {tasks: [...]}`.
func appendAxes(axes []axis, prefix string, sweep tree.Node) ([]axis, error) {
	for member := range sweep.Children {
		key := prefix + member.Key
		var err error
		if holdsKeys(member) {
			axes, err = appendAxes(axes, key+".", member)
		} else {
			axes, err = appendAxis(axes, key, member)
		}
		if err != nil {
			return nil, err
		}
	}
	return axes, nil
}

func appendAxis(axes []axis, key string, n tree.Node) ([]axis, error) {
	path := tree.Split(key)
	switch {
	case len(path) == 0:
		return nil, at(n, "sweep", "%q is not a key such as generate.tasks", key)
	case path[0] == "algorithm" || slices.Contains(keysOf[file](), path[0]) && !slices.Contains([]string{"generate", "algorithms", "warmup"}, path[0]):
		return nil, at(n, "sweep."+key, "%s cannot be swept", path[0])
	case !slices.Contains(sweptRoots(), path[0]):
		return nil, at(n, "sweep."+key, "%s; write a swept key in full, as in generate.tasks or params.order", fault.Unknown("key", path[0], sweptRoots()))
	case slices.ContainsFunc(axes, func(a axis) bool { return slices.Equal(a.path, path) }):
		return nil, at(n, "sweep."+key, "this key is swept twice")
	}
	values := slices.Collect(n.Children)
	if n.IsScalar() {
		values = []tree.Node{n}
	} else if n.Kind == tree.Object {
		var err error
		if values, err = expandRange(key, n); err != nil {
			return nil, err
		}
	}
	if len(values) == 0 {
		return nil, at(n, "sweep."+key, "give at least one value")
	}
	a, err := newAxis(key, values)
	return append(axes, a), err
}

func newAxis(key string, values []tree.Node) (axis, error) {
	a := axis{Axis: Axis{Key: key}, target: key, path: tree.Split(key), values: values}
	own, seen := unitOf(a.path), map[string]bool{}
	for _, v := range values {
		label := v.Text
		if !v.IsScalar() {
			label = string(v.AppendJSON(nil))
		}
		value, unit := label, cmp.Or(own, paramUnit(a.path, label))
		if number, err := units.Parse(label, unit); err == nil {
			a.Numbers = append(a.Numbers, number)
			if unit != units.Plain { // a seed may not fit a float, and a name may look like a number
				value = units.Bare(number)
			}
		}
		if seen[value] {
			return a, at(v, "sweep."+key, "the value %.80s is listed twice", label)
		}
		seen[value], a.Labels = true, append(a.Labels, label)
	}
	if len(a.Numbers) < len(values) {
		a.Numbers = nil
	}
	return a, nil
}

// valueRange is the values from one number to another, both included.
type valueRange struct {
	From   string  `json:"from" rule:"required"`
	To     string  `json:"to" rule:"required"`
	Step   string  `json:"step"`                   // added each time; 1 if left out
	Factor float64 `json:"factor" rule:"positive"` // or multiplied each time
}

// holdsKeys tells an object of further swept keys from a range.
func holdsKeys(n tree.Node) bool {
	members := slices.Collect(n.Children)
	return n.Kind == tree.Object && len(members) > 0 && !slices.ContainsFunc(members, func(m tree.Node) bool {
		return m.IsScalar() && slices.Contains(keysOf[valueRange](), m.Key)
	})
}

func expandRange(key string, n tree.Node) ([]tree.Node, error) {
	var r valueRange
	if err := formats.Decode(n, "", &r, nil); err != nil {
		return nil, rewrite(err, func(p *fault.Problem) { p.Key = "sweep." + key + "." + p.Key })
	}
	path := tree.Split(key)
	written := paramUnit(path, r.From, r.To, r.Step)
	var numbers [3]float64
	for i, text := range []string{r.From, r.To, cmp.Or(r.Step, "1")} {
		var err error
		if numbers[i], err = units.Parse(text, cmp.Or(unitOf(path), written)); err != nil {
			return nil, at(n, "sweep."+key, "%v", err)
		}
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	steps, value := (to-from)/step, func(i float64) float64 { return from + i*step }
	if r.Factor != 0 {
		steps, value = math.Log(to/from)/math.Log(r.Factor), func(i float64) float64 { return from * math.Pow(r.Factor, i) }
	}
	const slack = 1e-9 // so that 0.1 to 0.3 by 0.1 has its last value
	switch steps = math.Floor(steps + slack); {
	case r.Factor != 0 && r.Step != "":
		return nil, at(n, "sweep."+key, "give step or factor, not both")
	case steps < 0 || math.IsNaN(steps) || math.IsInf(steps, 0):
		return nil, at(n, "sweep."+key, "these steps never lead from %s to %s", r.From, r.To)
	case steps >= MaxPoints:
		return nil, fault.New(fault.Limit, "sweep.%s: %.0f values are more than the limit of %d points", key, steps+1, MaxPoints)
	}
	values := make([]tree.Node, int(steps)+1)
	for i := range values {
		v := value(float64(i))
		if r.Factor == 0 && math.Abs(v) < slack*math.Abs(step) {
			v = 0
		}
		values[i] = n.With(nil) // keeps the range's line, for messages
		values[i].Kind, values[i].Text = tree.Number, units.Significant(v, 14)
		if written != units.Plain { // so that the algorithm can refuse the wrong kind of unit
			values[i].Kind, values[i].Text = tree.String, values[i].Text+" "+units.Base(written)
		}
	}
	return values, nil
}

// paramUnit returns what the values of a swept parameter measure. Only its algorithm
// knows that, so it goes by the first that has a unit. For any other key it is Plain.
func paramUnit(path tree.Path, values ...string) units.Quantity {
	unit := units.Plain
	if slices.Contains(path, "params") {
		for _, value := range values {
			unit = cmp.Or(unit, units.QuantityOf(value))
		}
	}
	return unit
}

// sweepable has the types of the keys that can have a unit.
type sweepable struct {
	scenario.Scenario
	metrics.Measuring
	Generate generate.Spec       `json:"generate"`
	Storage  []scenario.Resource `json:"storage"`
}

// sweptRoots lists what a swept key may begin with.
func sweptRoots() []string {
	roots := append(tree.Keys(tree.Fields(reflect.TypeFor[sweepable]())), "algorithms", "params")
	return slices.DeleteFunc(roots, func(key string) bool { return key == "algorithm" || key == "by" })
}

// unitOf returns what the number under a path measures.
func unitOf(path tree.Path) units.Quantity {
	t, unit := reflect.TypeFor[sweepable](), units.Plain
	for _, step := range path {
		if t == reflect.TypeFor[scenario.Tasks]() {
			t = reflect.TypeFor[[]scenario.Task]()
		}
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() == reflect.Slice {
			t = t.Elem()
			continue
		}
		if t.Kind() != reflect.Struct {
			return units.Plain
		}
		fields := tree.Fields(t)
		i := slices.Index(tree.Keys(fields), step)
		if i < 0 {
			return units.Plain
		}
		if t = fields[i].Type; fields[i].Unit != "inherit" {
			unit = fields[i].Unit
		}
	}
	return unit
}

// under reports whether the axis sets one of these keys, or something in it.
func (a *axis) under(keys ...string) bool { return slices.Contains(keys, a.path[0]) }

// namesFiles reports whether the axis's values may be names of files.
func (a *axis) namesFiles() bool {
	return slices.Contains([]string{"testbed", "application", "application.tasks", "storage"}, strings.Join(a.path, "."))
}
