package experiment

import (
	"cmp"
	"slices"

	"schedlab/experiment/metrics"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/generate"
	"schedlab/memo"
)

// setting is the experiment file at one point, apart from its algorithms.
type setting struct {
	world *formats.Document // the testbed, the application and the other keys of a scenario
	recipe
}

// recipe is the keys that turn a world into an instance, and a result into metrics.
type recipe struct {
	metrics.Measuring
	Generate *generate.Spec `json:"generate"`
}

// settings decodes the file at any point. Each section is decoded once for
// each combination of the axes that lie in it, so that sweeping a generator
// reads no file twice, and sweeping a testbed does not read the tasks again.
type settings struct {
	contents section[contents]
	worlds   section[*formats.Document]
	recipes  section[recipe]
}

// contents is the file with the files that it names written out in place.
type contents struct {
	root     tree.Node
	warnings []string
}

// How much stays decoded.
const (
	keptContents = 16
	keptTasks    = 20_000_000
)

func newSettings(root tree.Node, axes []axis, files formats.Files) *settings {
	s := &settings{}
	s.contents.kept = memo.New[int](keptContents, func(contents) int { return 1 })
	s.worlds.kept = memo.New[int](keptTasks, func(world *formats.Document) int { return new(generate.Spec).Size(&world.Scenario) })
	s.recipes.kept = memo.New[int](MaxPoints, func(recipe) int { return 1 })
	inWorld := func(a *axis) bool { return !a.under("generate", "warmup", "params", "algorithms") }
	inContents := func(a *axis) bool { return inWorld(a) && !a.namesFiles() }

	s.contents.define(axes, (*axis).namesFiles, func(at []int) (contents, error) {
		named, err := set(root, axes, at, (*axis).namesFiles)
		if err != nil {
			return contents{}, err
		}
		return inline(named, files)
	})
	s.worlds.define(axes, inWorld, func(at []int) (doc *formats.Document, err error) {
		c := contents{root: root} // read as it stands, its errors keep their lines in the files named
		if len(s.worlds.axes) > 0 {
			if c, err = s.contents.get(at); err != nil {
				return nil, err
			}
		}
		if c.root, err = set(c.root, axes, at, inContents); err != nil {
			return nil, err
		}
		if doc, err = formats.FromTree(c.root, files, keysOf[file]()...); err != nil {
			return nil, err
		}
		doc.Warnings = slices.Concat(c.warnings, doc.Warnings)
		return doc, nil
	})
	inRecipe := func(a *axis) bool { return a.under("generate", "warmup") }
	unswept := root.Only("generate", "warmup", "by")
	s.recipes.define(axes, inRecipe, func(at []int) (r recipe, err error) {
		swept, err := set(unswept, axes, at, inRecipe)
		if err == nil {
			err = formats.Decode(swept, "", &r, files)
		}
		return r, err
	})
	return s
}

// inline reads the files that root names. An application that is a whole
// scenario lends its testbed, if there is no other.
func inline(root tree.Node, files formats.Files) (contents, error) {
	inlined, warnings, err := formats.Inline(root, files)
	lacks := func(key string) bool { return inlined.Get(key).Kind == tree.Null }
	if name := root.Member("application"); err == nil && name.Kind == tree.String &&
		lacks("testbed") && lacks("storage") && lacks("generate.testbed") {
		lent, _, lendErr := formats.Inline(tree.ObjectOf(name.Named("testbed")), files)
		if lendErr == nil { // otherwise Resolve says that a testbed is missing
			inlined, err = inlined.Set("testbed", lent.Member("testbed"))
		}
	}
	return contents{inlined, warnings}, err
}

func (s *settings) at(point []int) (setting, error) {
	world, err := s.worlds.get(point)
	if err != nil {
		return setting{}, err
	}
	r, err := s.recipes.get(point)
	return setting{world, r}, err
}

// set gives some of the swept keys their values at a point, outer keys first.
func set(root tree.Node, axes []axis, point []int, chosen func(*axis) bool) (tree.Node, error) {
	order := positions(axes, chosen)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(len(axes[i].path), len(axes[j].path)) })
	for _, i := range order {
		var err error
		if root, err = root.Set(axes[i].target, axes[i].values[point[i]]); err != nil {
			return root, err
		}
	}
	return root, nil
}

func positions(axes []axis, chosen func(*axis) bool) []int {
	var found []int
	for i := range axes {
		if chosen(&axes[i]) {
			found = append(found, i)
		}
	}
	return found
}

// section is a part of the file that depends on only some axes.
type section[T any] struct {
	all    []axis
	axes   []int // positions in all
	decode func(point []int) (T, error)
	kept   *memo.Cache[int, T]
}

func (s *section[T]) define(axes []axis, inside func(*axis) bool, decode func([]int) (T, error)) {
	s.all, s.axes, s.decode = axes, positions(axes, inside), decode
}

func (s *section[T]) get(point []int) (T, error) {
	key := 0
	for _, i := range s.axes {
		key = key*len(s.all[i].values) + point[i]
	}
	return s.kept.Get(key, func() (T, error) { return s.decode(point) })
}
