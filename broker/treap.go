package broker

import "cmp"

// node is an entry of a treap: a search tree by rank, kept balanced by being a heap
// by a scrambled number. A nil *node is an empty tree.
type node struct {
	rank        rank
	task        *Task
	work        float64
	leastWork   float64 // in this subtree
	left, right *node
}

// rank is a place in a queue.
type rank struct {
	key    float64
	ticket uint64 // counts arrivals, and so breaks ties
}

func (a rank) before(b rank) bool { return a.key < b.key || a.key == b.key && a.ticket < b.ticket }

func (a rank) compare(b rank) int {
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.ticket, b.ticket))
}

func (n *node) height() uint64 {
	const golden = 0x9e3779b97f4a7c15
	x := n.rank.ticket * golden
	return (x ^ x>>32) * golden
}

// mend restores leastWork after a change of children.
func (n *node) mend() *node {
	n.leastWork = n.work
	if n.left != nil && n.left.leastWork < n.leastWork {
		n.leastWork = n.left.leastWork
	}
	if n.right != nil && n.right.leastWork < n.leastWork {
		n.leastWork = n.right.leastWork
	}
	return n
}

func (n *node) insert(added *node) *node {
	switch {
	case n == nil || added.height() > n.height():
		added.left, added.right = n.split(added.rank)
		return added.mend()
	case added.rank.before(n.rank):
		n.left = n.left.insert(added)
	default:
		n.right = n.right.insert(added)
	}
	return n.mend()
}

func (n *node) split(at rank) (before, after *node) {
	switch {
	case n == nil:
		return nil, nil
	case n.rank.before(at):
		n.right, after = n.right.split(at)
		return n.mend(), after
	}
	before, n.left = n.left.split(at)
	return before, n.mend()
}

func (n *node) remove(gone *node) *node {
	switch {
	case n == gone:
		return merge(n.left, n.right)
	case gone.rank.before(n.rank):
		n.left = n.left.remove(gone)
	default:
		n.right = n.right.remove(gone)
	}
	return n.mend()
}

func merge(before, after *node) *node {
	switch {
	case before == nil:
		return after
	case after == nil:
		return before
	case before.height() > after.height():
		before.right = merge(before.right, after)
		return before.mend()
	}
	after.left = merge(before, after.left)
	return after.mend()
}

func (n *node) first() *node {
	for n != nil && n.left != nil {
		n = n.left
	}
	return n
}

// search returns the first node whose key is far enough, or nil. All keys after that must be so too.
func (n *node) search(farEnough func(key float64) bool) (found *node) {
	for n != nil {
		if farEnough(n.rank.key) {
			found, n = n, n.left
		} else {
			n = n.right
		}
	}
	return found
}

// find returns the first node with no more than that work that is accepted, or nil.
func (n *node) find(work float64, accept func(*node) bool) *node {
	if n == nil || n.leastWork > work {
		return nil
	}
	if found := n.left.find(work, accept); found != nil {
		return found
	}
	if n.work <= work && accept(n) {
		return n
	}
	return n.right.find(work, accept)
}

// each visits the nodes in order.
func (n *node) each(visit func(*node)) {
	for ; n != nil; n = n.right {
		n.left.each(visit)
		visit(n)
	}
}
