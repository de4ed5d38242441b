package rewrite

import "github.com/planfront/planfront/core/internal/opt/algebra"

// unnestExists makes a join of a correlated EXISTS.
//
// Identity: filter(exists (filter(p, B)), A) = A semi join B on p.
// Precondition: flatten can lift every use of A's columns into p.
//
//	where exists (select from b where b.k = a.k)        -- a semi join b on b.k = a.k
//	where not exists (...)                              -- an anti join
//	where a.x > 0 or exists (...)                       -- a mark join
//	where exists (select from b where random() < a.p)   -- stays
var unnestExists = unnesting{"unnest-exists", attacher((*rewriter).attachExists).in}

func (r *rewriter) attachExists(input *algebra.Node, e *algebra.Expr, at position) (*algebra.Node, *algebra.Expr) {
	if e.Subquery.Kind != algebra.ExistsSubquery || e.Subquery.Root.Free().Empty() {
		return nil, nil
	}
	op, reason := algebra.Join{Kind: algebra.Mark}, "The value of EXISTS is needed for every row, so a mark join records whether each has a match."
	if at.condition && at.negated {
		op.Kind, reason = algebra.Anti, "NOT EXISTS keeps the rows without a match, as an anti join does for all rows at once."
	} else if at.condition {
		op.Kind, reason = algebra.Semi, "EXISTS keeps the rows with a match, as a semijoin does for all rows at once."
	}
	root := decidingEmptiness(e.Subquery.Root)
	joined, value := r.test(input, op, root, reachOf(root))
	if joined != nil {
		r.because(reason)
	}
	return joined, value
}

// decidingEmptiness strips the operators that yield a row exactly when their input does.
func decidingEmptiness(n *algebra.Node) *algebra.Node {
	strip := false
	switch op := n.Op.(type) {
	case *algebra.Project, *algebra.Sort, *algebra.Window, *algebra.DistinctOn:
		strip = true
	case *algebra.Limit:
		strip = keepsFirstRow(op)
	case *algebra.Aggregate:
		strip = len(op.Keys) > 0 && op.Sets == nil
	}
	if strip {
		return decidingEmptiness(n.Inputs[0])
	}
	return n
}
