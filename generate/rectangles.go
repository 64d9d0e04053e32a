package generate

import (
	"cmp"
	"math"
	"math/rand/v2"

	"schedlab/scenario"
)

// Rectangles cuts each resource's cores × window into tasks, and shuffles them,
// so that a perfect packing exists. The defaults are those of Caramia and
// Giordani, "Data Management Policies and Scheduling in Grid Computing".
type Rectangles struct {
	Windows  int     `json:"windows,omitempty" rule:"positive" doc:"How many successive windows (N); 1 if left out. A window's tasks are submitted as it opens."`
	Window   float64 `json:"window,omitempty" unit:"time" rule:"positive" doc:"Whole seconds in a window (W); 1200 if left out."`
	Tasks    int     `json:"tasks,omitempty" rule:"positive" doc:"For each window and resource; 100 if left out."`
	MaxTime  float64 `json:"max_time,omitempty" unit:"time" rule:"positive" doc:"Whole seconds that a task may run; 300 if left out."`
	MaxCores int     `json:"max_cores,omitempty" rule:"positive" doc:"Cores that a task may hold; 30 if left out."`
}

// maxWindow keeps the area of a window within an int.
const maxWindow = 1e9

// piece is a rectangle: its seconds, and its cores.
type piece [2]int

func (p piece) area() int { return p[0] * p[1] }

// fewest is how many pieces it takes to cut p so that none exceeds a limit.
func (p piece) fewest(limit piece) int {
	return ((p[0]-1)/limit[0] + 1) * ((p[1]-1)/limit[1] + 1)
}

func (p piece) split(side, at int) (piece, piece) {
	rest := p
	p[side], rest[side] = at, p[side]-at
	return p, rest
}

func (g *Rectangles) apply(d *draft) {
	if g == nil || !d.needTestbed("rectangles") {
		return
	}
	spec := g.withDefaults()
	if spec.check(d); d.err != nil {
		return
	}
	names, rng := d.resourceNames(), d.stream("rectangles")
	n := spec.Windows * len(names) * spec.Tasks
	*d.tasks = scenario.Tasks{
		Len: n, Submit: make([]float64, 0, n), Length: make([]float64, 0, n), Cores: make([]int32, 0, n),
		Resource: column(names, n, func(i int) int { return i / spec.Tasks % len(names) }),
	}
	for window := range spec.Windows {
		for i := range d.Testbed.Resources {
			r := &d.Testbed.Resources[i]
			speed, _, _ := r.Speeds()
			for _, p := range cut(rng, piece{int(spec.Window), r.Cores()}, spec.limit(), spec.Tasks) {
				d.tasks.Submit = append(d.tasks.Submit, float64(window)*spec.Window)
				d.tasks.Length = append(d.tasks.Length, float64(p[0])*speed)
				d.tasks.Cores = append(d.tasks.Cores, int32(p[1]))
			}
		}
	}
}

func (g *Rectangles) withDefaults() Rectangles {
	return Rectangles{
		Windows: cmp.Or(g.Windows, 1), Window: cmp.Or(g.Window, 1200), Tasks: cmp.Or(g.Tasks, 100),
		MaxTime: cmp.Or(g.MaxTime, 300), MaxCores: cmp.Or(g.MaxCores, 30),
	}
}

func (g *Rectangles) limit() piece { return piece{int(g.MaxTime), g.MaxCores} }

func (g *Rectangles) check(d *draft) {
	whole := func(seconds float64) bool {
		return seconds >= 1 && seconds <= maxWindow && seconds == math.Trunc(seconds)
	}
	switch total := float64(g.Windows) * float64(g.Tasks) * float64(len(d.Testbed.Resources)); {
	case d.tasks.Len > 0:
		d.fail("rectangles", "there are %d tasks already: keep those or cut new ones, not both", d.tasks.Len)
	case !whole(g.Window):
		d.fail("rectangles.window", "%v is not whole seconds from 1 to %v", g.Window, maxWindow)
	case !whole(g.MaxTime):
		d.fail("rectangles.max_time", "%v is not whole seconds from 1 to %v", g.MaxTime, maxWindow)
	case total > scenario.MaxTasks:
		d.fail("rectangles.windows", "%.0f tasks are more than the limit of %d", total, scenario.MaxTasks)
	}
	for i, name := range d.resourceNames() {
		cores := d.Testbed.Resources[i].Cores()
		if d.err != nil || cores < 1 || cores > scenario.MaxCores {
			d.fail("rectangles", "resource %q has %d cores, and no rectangle to cut", name, cores)
			return
		}
		if all := (piece{int(g.Window), cores}); g.Tasks < all.fewest(g.limit()) || g.Tasks > all.area() {
			d.fail("rectangles.tasks", "the window of resource %q makes from %d to %d tasks within max_time and max_cores, not %d",
				name, all.fewest(g.limit()), all.area(), g.Tasks)
		}
	}
}

// cut divides a rectangle into n pieces within a limit, in random order. Each cut
// goes straight across one piece: first those past the limit, then any.
func cut(rng *rand.Rand, whole, limit piece, n int) []piece {
	pieces := append(make([]piece, 0, n), whole)
	spare := n - whole.fewest(limit) // cuts beyond those that the limit forces
	for i := 0; i < len(pieces); {
		p, side := pieces[i], rng.IntN(2)
		if p[side] <= limit[side] {
			side = 1 - side
		}
		if p[side] <= limit[side] {
			i++
			continue
		}
		first, rest := p.split(side, 1+rng.IntN(p[side]-1))
		if extra := first.fewest(limit) + rest.fewest(limit) - p.fewest(limit); extra <= spare {
			spare -= extra
		} else {
			first, rest = p.split(side, limit[side])
		}
		pieces[i], pieces = first, append(pieces, rest)
	}
	for len(pieces) < n {
		i, side := rng.IntN(len(pieces)), rng.IntN(2)
		if other := rng.IntN(len(pieces)); pieces[other].area() > pieces[i].area() {
			i = other // the larger of two, so that few pieces are slivers
		}
		if p := pieces[i]; p[side] > 1 {
			first, rest := p.split(side, 1+rng.IntN(p[side]-1))
			pieces[i], pieces = first, append(pieces, rest)
		}
	}
	rng.Shuffle(n, func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	return pieces
}
