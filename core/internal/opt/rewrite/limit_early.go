package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// limitEarly repeats a top-N below the operators that lose none of its rows.
//
// Identity: top(n, A left join B) = top(n, top(n, A) left join B), and likewise for each branch of a UNION ALL.
// Precondition: n is a literal without ties, the order reads A alone, and the join keeps every row of A.
//
//	from a left join b on ... order by a.x limit 10   -- joins only a's first ten
//	from t order by x limit 10                        -- takes ten from each fragment
//	from a join b on ... order by a.x limit 10        -- stays, unless the join follows a foreign key
var limitEarly = reducer{"limit-early", func(r *explorer, n *algebra.Node) []*algebra.Node {
	op, isLimit := n.Op.(*algebra.Limit)
	if !isLimit || op.WithTies {
		return nil
	}
	count, counted := literalCount(op.Count)
	offset, skips := literalCount(op.Offset)
	if !counted || skips != (op.Offset != nil) {
		return nil
	}
	first := topN{explorer: r, count: count + offset, last: lastRow(op)}
	sorted := n.Inputs[0]
	var limited *algebra.Node
	if sort, ok := sorted.Op.(*algebra.Sort); ok {
		limited = sorted.WithInputs(first.below(sorted.Inputs[0], sort.Keys))
	} else if sorted.SortedBy() == nil {
		limited = first.below(sorted, nil)
	}
	if limited == nil || limited == sorted {
		return nil
	}
	return []*algebra.Node{n.WithInputs(limited)}
}}

type topN struct {
	*explorer
	count int
	// last is count as the plan writes it.
	last *algebra.Expr
}

// below returns n with limits inside it, where that keeps its first rows in the given order.
func (t topN) below(n *algebra.Node, keys []algebra.SortKey) *algebra.Node {
	switch op := n.Op.(type) {
	case *algebra.Project:
		if restated, ok := t.inlinedAll(algebra.New(&algebra.Sort{Keys: keys}), op.Items); ok {
			return n.WithInputs(t.below(n.Inputs[0], restated.Op.(*algebra.Sort).Keys))
		}
	case *algebra.Join:
		for side, input := range n.Inputs {
			keepsAll := side == 0 && op.Kind == algebra.Left || op.Kind == algebra.Inner && t.followsForeignKey(input, n.Inputs[1-side], op.Conditions)
			if keepsAll && algebra.New(&algebra.Sort{Keys: keys}).Reads().SubsetOf(input.Output()) {
				inputs := slices.Clone(n.Inputs)
				inputs[side] = t.limited(input, keys)
				return n.WithInputs(inputs...)
			}
		}
	case *algebra.SetOp:
		if branches := t.branchesOf(n); branches != nil && t.rows(n) >= worthwhile*float64(t.count*len(branches)) {
			for i, branch := range branches {
				branches[i] = t.first(branch, keys)
			}
			return t.unionOf(op.Columns, branches)
		}
	}
	return n
}

func (t topN) limited(n *algebra.Node, keys []algebra.SortKey) *algebra.Node {
	deeper := t.below(n, keys)
	if deeper != n || t.rows(n) < worthwhile*float64(t.count) {
		return deeper
	}
	return t.first(n, keys)
}

func (t topN) first(n *algebra.Node, keys []algebra.SortKey) *algebra.Node {
	// ORDER BY would take a literal for a position.
	if varying := passing(keys, func(key algebra.SortKey) bool { return !key.Expr.Columns().Empty() }); varying != nil {
		n = algebra.New(&algebra.Sort{Keys: varying}, n)
	}
	return algebra.New(&algebra.Limit{Count: t.last}, n)
}
