package tree

import "schedlab/fault"

// The memory that a document's lists, maps and texts may take once they are decoded.
// Real documents take a few times their size; `[{},{}]` or an alias can take hundreds.
const (
	MaxMemory  = 2 << 30
	MaxGrowth  = 20 // times the document's size, once past freeMemory
	freeMemory = 128 << 20
)

// budget is the memory that the values of one document have taken.
type budget struct {
	source *source
	spent  int
}

// Spend books the memory that a node is about to take, and reports whether that is
// within the limits. If not, it records a problem, which ends the decoding.
func (d *Decoder) Spend(n Node, bytes int) bool {
	if n.source == nil { // it was made from values that are in memory already
		return true
	}
	if d.budget.source != n.source {
		d.budget = budget{source: n.source}
	}
	d.budget.spent += bytes
	if d.budget.spent <= min(max(freeMemory, MaxGrowth*n.source.size), MaxMemory) {
		return true
	}
	if d.kind != fault.Limit {
		d.Add(n, fault.New(fault.Limit, "the file's values would take more than the limit of %d times its size in memory, or of %d GiB",
			MaxGrowth, MaxMemory>>30))
	}
	return false
}
