package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/algebra"
)

// pullUpProjection lifts computed columns from between two joins, so that the search can reorder across them.
//
//	from a join (select b.x + c.y as z from b join c using (k)) s on a.z = s.z   -- one block of three tables
//	from a left join (select 1 as z from b join c using (k)) s on true           -- stays: z must be NULL without a match
var pullUpProjection = rule{"pull-up-projection", bottomUp((*rewriter).pullUp)}

func (r *rewriter) pullUp(n *algebra.Node) *algebra.Node {
	if !n.Reorderable() || joinKind(n) == algebra.Full {
		return n
	}
	for side, input := range n.Inputs {
		project, ok := input.Op.(*algebra.Project)
		if !ok || !projectsJoin(input) {
			continue
		}
		padded, hidden := side == 1 && joinKind(n) == algebra.Left, !input.Output().SubsetOf(n.Output())
		free := func(item algebra.Item) bool {
			return !isVolatile(item.Expr) && !item.Expr.HasSubquery() && (!padded || item.Expr.NullWhen(input.Inputs[0].Output()))
		}
		inlined, ok := inlineAll(n, project.Items)
		if !ok || !all(project.Items, free) {
			continue
		}
		r.because("Computing %s later lets the joins above and below it trade places.", project.Items[0].Expr)
		inputs := slices.Clone(n.Inputs)
		inputs[side] = input.Inputs[0]
		rest := r.pullUp(inlined.WithInputs(inputs...))
		if hidden {
			return rest
		}
		return algebra.Compute(rest, project.Items...)
	}
	return n
}

func projectsJoin(n *algebra.Node) bool {
	if _, isProject := n.Op.(*algebra.Project); isProject {
		return projectsJoin(n.Inputs[0])
	}
	return n.Reorderable()
}
