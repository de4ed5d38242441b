package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// pass rewrites a whole tree.
type pass func(*rewriter, *algebra.Node) *algebra.Node

// bottomUp makes a pass of a function that looks at one node, after its children.
func bottomUp(f func(*rewriter, *algebra.Node) *algebra.Node) pass {
	return func(r *rewriter, root *algebra.Node) *algebra.Node {
		var visit func(*algebra.Node) *algebra.Node
		visit = func(n *algebra.Node) *algebra.Node { return f(r, n.MapChildren(visit)) }
		return visit(root)
	}
}

// mapTopmost returns the tree with f applied to each node that passes the test and lies below no other that does.
func mapTopmost(root *algebra.Node, test func(*algebra.Node) bool, f func(*algebra.Node) *algebra.Node) *algebra.Node {
	var visit func(*algebra.Node) *algebra.Node
	visit = func(n *algebra.Node) *algebra.Node {
		if test(n) {
			return f(n)
		}
		return n.MapChildren(visit)
	}
	return visit(root)
}

// withNeeds makes a pass of a function that looks at one node, before its children,
// knowing which of its columns are needed. It looks again at whatever it returns.
func withNeeds(f func(*rewriter, *algebra.Node, algebra.ColumnSet) *algebra.Node) pass {
	return func(r *rewriter, root *algebra.Node) *algebra.Node {
		var readByRefs algebra.ColumnSet
		var visit func(*algebra.Node, algebra.ColumnSet) *algebra.Node
		visit = func(n *algebra.Node, needed algebra.ColumnSet) *algebra.Node {
			if changed := f(r, n, needed); changed != n {
				return visit(changed, needed)
			}
			if ref, ok := n.Op.(*algebra.Ref); ok {
				readByRefs.AddAll(bitset.Of(ref.Sources...))
			}
			inputs := make([]*algebra.Node, len(n.Inputs))
			for i, input := range n.Inputs {
				inputs[i] = visit(input, n.Needs(i, needed))
			}
			return n.WithInputs(inputs...).MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return visit(s.Root, bitset.Of(s.Columns...)) })
		}
		with, hasCTEs := root.Op.(*algebra.With)
		if !hasCTEs {
			return visit(root, r.q.OutputSet())
		}
		// A CTE's readers all come after it.
		ctes, inputs := slices.Clone(with.CTEs), slices.Clone(root.Inputs)
		inputs[len(ctes)] = visit(inputs[len(ctes)], r.q.OutputSet())
		for i := range slices.Backward(ctes) {
			ctes[i].Columns = passing(ctes[i].Columns, readByRefs.Has)
			inputs[i] = visit(inputs[i], bitset.Of(ctes[i].Columns...))
		}
		return algebra.New(&algebra.With{CTEs: ctes}, inputs...)
	}
}

// withoutUnreadCTEs drops the CTEs whose last reader a rule has removed.
func withoutUnreadCTEs(root *algebra.Node) *algebra.Node {
	with, hasCTEs := root.Op.(*algebra.With)
	if !hasCTEs {
		return root
	}
	var read bitset.Set[algebra.CTEID]
	ctes, inputs := slices.Clone(with.CTEs), slices.Clone(root.Inputs)
	for i, tree := range slices.Backward(root.Inputs) {
		if i < len(with.CTEs) && !read.Has(with.CTEs[i].ID) {
			ctes, inputs = slices.Delete(ctes, i, i+1), slices.Delete(inputs, i, i+1)
			continue
		}
		for n := range tree.Walk() {
			if ref, ok := n.Op.(*algebra.Ref); ok {
				read.Add(ref.CTE)
			}
		}
	}
	return (&algebra.With{CTEs: ctes}).Over(inputs[:len(ctes)], inputs[len(ctes)])
}
