// Package firstfitstorage stores each request on the first node in the table
// that has room.
package firstfitstorage

import "schedlab/broker"

type firstFit struct{ table *broker.Shelf }

// New returns the broker, which has no parameters.
func New(*broker.Params) broker.Broker { return &firstFit{} }

func (b *firstFit) Schedule(g *broker.Grid) {
	if b.table == nil {
		b.table = broker.NewShelf(g, g.Resources)
	}
	for _, r := range g.Changed {
		b.table.Update(r, g.Up(r))
	}
	for _, t := range g.Waiting {
		if t.Store == 0 {
			g.Unsuitable("it places only requests whose `store` is above 0, and that of task " + t.ID + " is not")
			return
		}
		node, examined := b.table.First(t.Store, 0)
		g.Count("nodes_examined", float64(examined))
		if node == nil {
			node = b.table.FirstFailed(t.Store)
		}
		if node == nil {
			g.Reject(t, "no node has room")
		} else {
			g.Assign(t, node)
		}
	}
}
