package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// pullUpProjection lifts computed columns from between two joins, so that the search can reorder across them.
// It lifts one that may fail as far as PostgreSQL does, which computes it only for the rows that need it.
//
// Identity: project(x, A) join B = project(x, A join B), with x written out in the conditions.
// Precondition: x is not volatile, and on a padded side it is NULL when A's columns are.
//
//	from a join (select b.x + c.y as z from b join c using (k)) s on a.z = s.z   -- one block of three tables
//	from a join (select k, 1 / x as z from b) s using (k)                        -- divides only for rows that match
//	from a left join (select 1 as z from b join c using (k)) s on true           -- stays: z must be NULL without a match
var pullUpProjection = rule{"pull-up-projection", bottomUp((*rewriter).pullUp)}

func (r *rewriter) pullUp(n *algebra.Node) *algebra.Node {
	switch n.Op.(type) {
	case *algebra.Aggregate:
		return r.computeInAggregates(n)
	case *algebra.Join, *algebra.Filter, *algebra.Window:
	default:
		return n
	}
	for side, input := range n.Inputs {
		project, ok := input.Op.(*algebra.Project)
		if !ok || input.Computes(algebra.Volatile) || r.refusal != nil {
			continue
		}
		rising, staying := partition(project.Items, r.mayRise(n, side))
		reason := "Computing %s later lets the joins above and below it trade places."
		frees := staying == nil && n.Reorderable() && joinKind(n) != algebra.Full && projectsJoin(input) && len(input.Subqueries()) == 0
		if !frees {
			reason = "%s is computed later, as it or what it reads could fail on a row that is dropped on the way."
			if !slices.ContainsFunc(rising, r.mayFailToCompute) && (staying != nil || !r.projectsFailure(input.Inputs[0])) {
				continue
			}
		}
		inlined, ok := r.inlinedAll(n, rising)
		if !ok {
			continue
		}
		if r.projectsFailure(input) {
			r.countLift()
		} else if !r.afford(len(rising)) {
			continue
		}
		r.because(reason, rising[0].Expr)
		inputs := slices.Clone(n.Inputs)
		inputs[side] = algebra.Compute(input.Inputs[0], staying...)
		rising = passing(rising, func(item algebra.Item) bool { return n.Output().Has(item.Column) })
		return algebra.Compute(r.pullUp(inlined.WithInputs(inputs...)), rising...)
	}
	return n
}

// mayRise returns a test of whether an item on one side of n has the same value above it.
func (r *rewriter) mayRise(n *algebra.Node, side int) func(algebra.Item) bool {
	kind, below := joinKind(n), n.Inputs[side].Inputs[0].Output()
	padded := kind == algebra.Full || side == 1 && kind == algebra.Left
	return func(item algebra.Item) bool {
		switch {
		case side == 1 && kind == algebra.Single, side == 0 && n.Lateral() && n.Inputs[1].Free().Has(item.Column):
			return false
		case n.Reads().Has(item.Column) && !inlinable(item.Expr):
			return false
		}
		return !padded || item.Expr.NullWhen(below)
	}
}

func projectsJoin(n *algebra.Node) bool {
	if _, isProject := n.Op.(*algebra.Project); isProject {
		return projectsJoin(n.Inputs[0])
	}
	return n.Reorderable()
}

// projectsFailure reports whether one of the projections at the top of n may fail.
func (r *rewriter) projectsFailure(n *algebra.Node) bool {
	project, isProject := n.Op.(*algebra.Project)
	return isProject && (slices.ContainsFunc(project.Items, r.mayFailToCompute) || r.projectsFailure(n.Inputs[0]))
}

// computeInAggregates writes what may fail into the aggregates that read it, where a CASE or FILTER may guard it.
func (r *rewriter) computeInAggregates(n *algebra.Node) *algebra.Node {
	for below := n.Inputs[0]; slices.ContainsFunc(n.Exprs(), guardsArguments) && r.projectsFailure(below); below = below.Inputs[0] {
		values := valuesOf(below.Op.(*algebra.Project).Items)
		n = n.MapExprs(func(e *algebra.Expr) *algebra.Expr {
			if isGroupingCall(e) || !guardsArguments(e) {
				return e
			}
			inlined, fits := r.inlined(e, values)
			// An aggregate that reads only outer columns would belong to the outer query.
			if !fits || inlined == e || !reading(below.Output())(inlined) {
				return e
			}
			r.because("%s computes its argument itself, as that could fail on a row that it skips.", inlined)
			return inlined
		})
	}
	return n
}

func guardsArguments(aggregate *algebra.Expr) bool {
	return !aggregate.Call().Plain() || aggregate.Contains(mayStopEarly)
}

// mayStopEarly reports whether e may have its value before all its arguments have theirs.
func mayStopEarly(e *algebra.Expr) bool {
	return e.Traits&algebra.Conditional != 0 || e.Kind == algebra.And || e.Kind == algebra.Or || e.Kind == algebra.In
}
