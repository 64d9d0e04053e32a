package generate

import (
	"slices"

	"schedlab/scenario"
)

// maxFar bounds the far neighbours that each resource draws.
const maxFar = 100

// Overlay gives the resources neighbours. Every link goes both ways.
type Overlay struct {
	Near string `json:"near,omitempty" short:"true" enum:"lattice,ring,listed" doc:"A square lattice filled row by row (the default), a ring, or the neighbours that the testbed lists."`
	Far  int    `json:"far,omitempty" doc:"Further neighbours that each resource draws at random, which make a small world."`
}

func (g *Overlay) apply(d *draft) {
	if g == nil || !d.needTestbed("overlay") {
		return
	}
	if g.Far < 0 || g.Far > maxFar {
		d.fail("overlay.far", "%d is not from 0 to the limit of %d", g.Far, maxFar)
		return
	}
	resources, names := slices.Clone(d.Testbed.Resources), d.resourceNames()
	for i := range resources {
		if len(resources[i].Neighbours) > 0 && g.Near != "listed" {
			d.fail("overlay.near", "resource %q lists its neighbours already: say `listed` to keep them", names[i])
			return
		}
		resources[i].Neighbours = slices.Clip(resources[i].Neighbours)
	}
	link := func(i, j int) bool {
		if i == j || slices.Contains(resources[i].Neighbours, names[j]) || slices.Contains(resources[j].Neighbours, names[i]) {
			return false
		}
		resources[i].Neighbours = append(resources[i].Neighbours, names[j])
		resources[j].Neighbours = append(resources[j].Neighbours, names[i])
		return true
	}
	g.linkNear(len(resources), link)
	const draws = 100 // in a tiny testbed, all may be linked already
	rng := d.stream("overlay.far")
	for i := range g.Far * len(resources) {
		for range draws {
			if link(i%len(resources), rng.IntN(len(resources))) {
				break
			}
		}
	}
	d.Testbed.Resources = resources
}

func (g *Overlay) linkNear(n int, link func(i, j int) bool) {
	columns := scenario.LatticeColumns(n)
	for i := range n {
		switch g.Near {
		case "listed":
		case "ring":
			link(i, (i+1)%n)
		default:
			if (i+1)%columns != 0 && i+1 < n {
				link(i, i+1)
			}
			if i+columns < n {
				link(i, i+columns)
			}
		}
	}
}
