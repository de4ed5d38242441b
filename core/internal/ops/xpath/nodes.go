package xpath

import (
	"slices"

	"github.com/planfront/planfront/core/internal/ops/xpath/syntax"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// nodes computes a node set. One that is the same from every node is computed
// once for a query, and may follow and leave edges from the root.
func (r *run) nodes(e *syntax.Expr, from tree.ID) []tree.ID {
	if !e.Constant() {
		return r.compute(e, from)
	}
	r.spend(int64(len(e.Key) / bytesPerStep))
	nodes, known := r.constantSets[e.Key]
	if !known {
		nodes = r.fromRoot(e)
		r.keep(idBytes * int64(len(nodes)))
		r.constantSets[e.Key] = nodes
	}
	return nodes
}

func (r *run) compute(e *syntax.Expr, from tree.ID) []tree.ID {
	switch e.Form {
	case syntax.Filter:
		return r.satisfying(r.nodes(e.Args[0], from), e.Predicates)
	case syntax.Union:
		var all []tree.ID
		held := r.held
		for _, part := range e.Args {
			r.hold(all)
			all, r.held = r.union(all, r.nodes(part, from)), held
		}
		return all
	}
	return r.steps(r.start(e, from), e.Steps)
}

// start returns the nodes that a path's first step leaves from.
func (r *run) start(path *syntax.Expr, from tree.ID) []tree.ID {
	if len(path.Args) > 0 {
		return r.nodes(path.Args[0], from)
	}
	return []tree.ID{from}
}

func (r *run) steps(nodes []tree.ID, steps []*syntax.Step) []tree.ID {
	for _, step := range steps {
		nodes = r.step(nodes, step)
	}
	return nodes
}

// fromRoot follows the edge for the longest known prefix, and records one after each further step.
func (r *run) fromRoot(e *syntax.Expr) []tree.ID {
	before := r.work
	if e.Form != syntax.Path {
		whole := edgeKey{tree.Root, e.Key}
		nodes, known := r.follow(whole, e.Written)
		if !known {
			nodes = r.compute(e, tree.Root)
			r.record(whole, e.Written, nodes, r.work-before)
		}
		return nodes
	}
	nodes, done := r.longestPrefix(e)
	for _, step := range e.Steps[done:] {
		if len(nodes) == 0 {
			break // the edge that led nowhere serves every longer path too
		}
		nodes = r.step(nodes, step)
		r.record(edgeKey{tree.Root, step.Prefix}, step.Written, nodes, r.work-before)
	}
	return nodes
}

// longestPrefix returns the nodes after as many steps as an edge can skip, and their number.
func (r *run) longestPrefix(path *syntax.Expr) ([]tree.ID, int) {
	for i, step := range slices.Backward(path.Steps) {
		if nodes, known := r.follow(edgeKey{tree.Root, step.Prefix}, step.Written); known {
			return nodes, i + 1
		}
	}
	return r.start(path, tree.Root), 0
}

// exists reports whether a node set has a node, and stops its last step at the first.
func (r *run) exists(e *syntax.Expr, from tree.ID) bool {
	if r.isPlain(e) {
		return r.evaluate(r.programOf(e), focus{node: from}).truth
	}
	last := len(e.Steps) - 1
	if last < 0 || e.Constant() || len(e.Steps[last].Ranked) > 0 {
		return len(r.nodes(e, from)) > 0
	}
	step := e.Steps[last]
	if last == 0 && len(e.Args) == 0 {
		return r.reachesAny(from, step)
	}
	held := r.held
	sources := r.covering(r.steps(r.start(e, from), e.Steps[:last]), step.Axis)
	r.hold(sources)
	found := slices.ContainsFunc(sources, func(source tree.ID) bool { return r.reachesAny(source, step) })
	r.held = held
	return found
}

func (r *run) reachesAny(from tree.ID, step *syntax.Step) bool {
	for node := range r.walk(from, step) {
		if r.passes(node, step.Filters) {
			return true
		}
	}
	return false
}

func (r *run) passes(node tree.ID, filters []*syntax.Expr) bool {
	for _, filter := range filters {
		if !r.holds(filter, focus{node: node}) {
			return false
		}
	}
	return true
}

func (r *run) union(a, b []tree.ID) []tree.ID {
	if len(a) == 0 {
		return b
	}
	r.spend(int64(len(a)+len(b)) / 8)
	merged := make([]tree.ID, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		next := min(a[0], b[0])
		merged = append(merged, next)
		if a[0] == next {
			a = a[1:]
		}
		if b[0] == next {
			b = b[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// inOrder makes a node set of nodes that nothing else refers to.
func inOrder(nodes []tree.ID) []tree.ID {
	if !slices.IsSorted(nodes) {
		slices.Sort(nodes)
	}
	return slices.Compact(nodes)
}
