package experiment

import (
	"errors"
	"reflect"
	"slices"

	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
)

// About is what a scenario or an experiment says of itself.
type About struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
}

// file holds the keys that an experiment has beside those of a scenario.
type file struct {
	About
	Question
	metrics.Measuring
	Algorithms  []tree.Node `json:"algorithms"`
	Generate    tree.Node   `json:"generate"`
	Instances   []tree.Node `json:"instances"`
	Sweep       tree.Node   `json:"sweep"`
	Repetitions int         `json:"repetitions" rule:"positive"`
}

func keysOf[T file | extras | valueRange]() []string {
	return tree.Keys(tree.Fields(reflect.TypeFor[T]()))
}

// at returns an Input error about the node under a key.
func at(n tree.Node, key, format string, args ...any) error {
	place := n.Place()
	place.Key = key
	return fault.At(place, format, args...)
}

func parse(in Inputs, files formats.Files) (*Plan, error) {
	root, err := tree.Parse(in.Name, string(in.Text))
	if err != nil {
		return nil, err
	}
	if root.Kind != tree.Object {
		return nil, fault.At(fault.Place{File: in.Name}, "expected an experiment, with keys such as testbed and algorithms, not %v", root.Kind)
	}
	if err := checkLength(root); err != nil {
		return nil, err
	}
	f, err := decodeFile(root, files)
	if err != nil {
		return nil, err
	}
	axes, err := readAxes(f)
	if err != nil {
		return nil, err
	}
	points := 1.0
	for _, a := range axes {
		points *= float64(len(a.values))
	}
	if err := checkSize(len(f.Algorithms), points, f.Repetitions); err != nil {
		return nil, err
	}
	p := &Plan{Inputs: in, About: f.About, Repetitions: f.Repetitions, Question: f.Question}
	if p.entrants, err = readEntrants(root, f.Algorithms, axes, files); err != nil {
		return nil, err
	}
	p.Algorithms, p.probations = p.entrants.labels, make([]probation, len(f.Algorithms))
	for _, a := range axes {
		p.Axes = append(p.Axes, a.Axis)
	}
	p.settings = newSettings(root, axes, files)
	if err := p.decodeEachValue(); err != nil {
		return nil, err
	}
	if err := p.CheckQuestion(Question{}); err != nil {
		return nil, locate(err, root)
	}
	return p, nil
}

// maxDesign bounds the values of an experiment's file, outside its testbed, application and storage.
const maxDesign = 1_000_000

func checkLength(root tree.Node) error {
	values := 0
	for member := range root.Children {
		if values++; !slices.Contains([]string{"testbed", "application", "storage"}, member.Key) {
			values += countValues(member)
		}
		if values > maxDesign {
			return fault.LimitAt(member.Place(), "the experiment has more than the limit of %d values, beside its testbed and application", maxDesign)
		}
	}
	return nil
}

// countValues counts all that lies within a node, or enough to pass maxDesign.
func countValues(n tree.Node) (values int) {
	for child := range n.Children {
		if values += 1 + countValues(child); values > maxDesign {
			break
		}
	}
	return values
}

func decodeFile(root tree.Node, files formats.Files) (*file, error) {
	if one := root.Member("algorithm"); one.Kind != tree.Null {
		return nil, at(one, "algorithm", "an experiment lists several under `algorithms`; `schedlab run` takes a scenario with one")
	}
	f := &file{Repetitions: 1}
	if err := formats.Decode(root.Only(keysOf[file]()...), "", f, files); err != nil {
		return nil, err
	}
	if len(f.Algorithms) == 0 {
		if _, err := formats.FromTree(root, files, keysOf[file]()...); err != nil {
			return nil, err // such as a misspelt `algorithms`
		}
		return nil, at(root, "algorithms", "list the algorithms to compare")
	}
	if given := root.Member("application"); len(f.Instances) > 0 && given.Kind != tree.Null {
		return nil, at(given, "application", "each of the instances is an application: give one key or the other")
	}
	return f, nil
}

// locate gives a line of the file to each problem of err that has only a key.
func locate(err error, root tree.Node) error {
	return rewrite(err, func(p *fault.Problem) {
		if key := p.Key; key != "" && p.File == "" && p.Line == 0 {
			nearest, _ := root.Nearest(tree.Split(key))
			p.Place = nearest.Place()
			p.Key = key
		}
	})
}

// rewrite returns a fault with each of its problems changed, and any other error as it is.
func rewrite(err error, change func(*fault.Problem)) error {
	e, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	changed := &fault.Error{Kind: e.Kind, Problems: slices.Clone(e.Problems)}
	for i := range changed.Problems {
		change(&changed.Problems[i])
	}
	return changed
}

// eachValue lists a few points that between them have every swept value.
func (p *Plan) eachValue() []int {
	points, stride := []int{0}, p.Points()
	for _, a := range p.Axes {
		stride /= len(a.Labels)
		for i := 1; i < len(a.Labels); i++ {
			points = append(points, i*stride)
		}
	}
	return points
}

// decodeEachValue finds the swept values that their keys do not take, and reads every file.
func (p *Plan) decodeEachValue() error {
	warned := map[string]bool{}
	for _, point := range p.eachValue() {
		s, err := p.settings.at(p.Point(point))
		if err != nil {
			return err
		}
		p.size = max(p.size, s.Generate.Size(&s.world.Scenario))
		for _, warning := range s.world.Warnings {
			if !warned[warning] {
				warned[warning], p.Warnings = true, append(p.Warnings, warning)
			}
		}
	}
	return nil
}
