package opt

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// implementation returns the method of an operator that has only one, and what a run of it takes.
func (t *translator) implementation(n *algebra.Node, inputs []*search.Node, out cost.Flow) search.Implementation {
	expressions, in := n.PerRow(), out
	if len(n.Inputs) > 0 {
		in = inputs[0].Output
	}
	switch op := n.Op.(type) {
	case *algebra.Values:
		return streaming(out.Rows, len(op.Columns), out)
	case *algebra.Join:
		return fixedJoin(n, op, in, inputs[1].Output, out)
	case *algebra.Aggregate:
		if op.Scalar() {
			return streaming(in.Rows, expressions, out)
		}
		return search.Implementation{Method: cost.Hash, Demand: cost.Group(in, max(1, len(op.Sets)), expressions, out)}
	case *algebra.Window:
		return search.Implementation{Method: cost.FullSort, Demand: cost.Sort(in, in.Rows, windowOrders(op), expressions, out)}
	case *algebra.Sort, *algebra.DistinctOn:
		return search.Implementation{Method: cost.FullSort, Demand: cost.Sort(in, in.Rows, 1, expressions, out)}
	case *algebra.Limit:
		return streaming(out.Rows, 0, out)
	case *algebra.SetOp:
		return setOperation(op, inputs[:len(n.Inputs)], out)
	case *algebra.Recursive:
		return setOperation(&op.SetOp, inputs, out)
	}
	return streaming(in.Rows, expressions, out)
}

func streaming(rows float64, expressions int, out cost.Flow) search.Implementation {
	return search.Implementation{Method: cost.Streaming, Demand: cost.Stream(rows, expressions, out)}
}

// fixedJoin prices a join that must stay where it was written.
func fixedJoin(n *algebra.Node, op *algebra.Join, left, right, out cost.Flow) search.Implementation {
	hashes := func(e *algebra.Expr) bool {
		if e == nil || e.Equality() == nil || e.Has(algebra.Volatile) {
			return false
		}
		_, _, ok := e.Equality().Sides(n.Inputs[0].Output(), n.Inputs[1].Output())
		return ok
	}
	demand, method := cost.Join(&left, &right, &out, !n.Lateral() && (hashes(op.Test) || slices.ContainsFunc(op.Conditions, hashes)))
	return search.Implementation{Method: method, Demand: demand}
}

// windowOrders counts the different orders that a window's functions need.
func windowOrders(op *algebra.Window) int {
	sameKey := func(a, b algebra.SortKey) bool { return a.Direction == b.Direction && algebra.Equal(a.Expr, b.Expr) }
	orders := 0
	for i, f := range op.Functions {
		same := func(g algebra.WindowFunction) bool {
			return slices.EqualFunc(f.Partition, g.Partition, algebra.Equal) && slices.EqualFunc(f.Order, g.Order, sameKey)
		}
		if len(f.Partition)+len(f.Order) > 0 && !slices.ContainsFunc(op.Functions[:i], same) {
			orders++
		}
	}
	return orders
}

func setOperation(op *algebra.SetOp, inputs []*search.Node, out cost.Flow) search.Implementation {
	all := cost.Flow{Width: out.Width}
	for _, input := range inputs {
		all.Rows += input.Output.Rows * math.Max(1, input.Output.Runs/out.Runs)
	}
	if op.Kind == algebra.Union && op.All {
		return streaming(all.Rows, 0, out)
	}
	return search.Implementation{Method: cost.Hash, Demand: cost.Group(all, 1, 0, out)}
}

// keepFirstRows lets the sort under a limit keep only the rows that the limit reads.
func (t *translator) keepFirstRows(n *algebra.Node, limit *search.Node) {
	op, sort := n.Op.(*algebra.Limit), limit.Inputs[0]
	if _, sorts := n.Inputs[0].Op.(*algebra.Sort); !sorts || op.Count == nil || op.WithTies {
		return
	}
	first := limit.Output.Rows
	if op.Offset != nil {
		skipping := algebra.New(&algebra.Limit{Offset: op.Offset}, n.Inputs[0])
		first += sort.Output.Rows - t.estimator.Rows(skipping)
	}
	if first < sort.Output.Rows {
		sort.Output.Rows = first
		sort.Implementations[0] = search.Implementation{Method: cost.TopN, Demand: cost.Sort(sort.Inputs[0].Output, first, 1, len(n.Inputs[0].Exprs()), sort.Output)}
	}
}
