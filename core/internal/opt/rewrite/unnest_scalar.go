package rewrite

import "github.com/planfront/planfront/core/internal/opt/algebra"

// unnestScalar makes a join of a subquery that gives one value.
//
// Identity: project((select y from B where p), A) = project(y, A single join B on p).
// Precondition: flatten can lift every use of A's columns into p; if a second match is possible, every row needs
// the value.
//
//	(select count(*) from b where b.k = a.k)   -- a left join with b's groups, and coalesce(count, 0)
//	(select y from b where b.id = a.k)         -- a left join, if id is a key
//	(select y from b where b.k = a.k)          -- a single join, which fails on a second match
//	case when a.x > 0 then (that last one) end -- stays: it must not fail for other rows
var unnestScalar = unnesting{"unnest-scalar", attacher((*rewriter).attachScalar).in}

func (r *rewriter) attachScalar(input *algebra.Node, e *algebra.Expr, at position) (*algebra.Node, *algebra.Expr) {
	s := e.Subquery
	if s.Kind == algebra.RowSubquery {
		return r.attachRow(input, e, at)
	} else if s.Kind != algebra.ScalarSubquery {
		return nil, nil
	}
	reason := "The subquery gives at most one value for each row, so a join finds them all at once."
	if r.mayYieldTooMany(s) {
		if at.guarded || s.Root.Free().Empty() {
			return nil, nil
		}
		reason = "A single join finds the subquery's value for all rows at once, and still fails on a second match."
	}
	rows := matchedRows
	if at.guarded || at.lazy {
		rows = askedRows
	}
	joined, value := r.valueOf(input, algebra.Join{Kind: algebra.Single, Result: s.Columns[0]}, s.Root, rows)
	if joined != nil {
		r.because(reason)
	}
	return joined, at.tie(joined, value)
}

// tie makes a value of a left join's right input read the left one too, where a condition may fail on it.
// Without that the condition could be pushed down, here or by PostgreSQL, to rows that no outer row asks for.
func (at position) tie(joined *algebra.Node, value *algebra.Expr) *algebra.Expr {
	if !at.risky || joined == nil || joinKind(joined) != algebra.Left {
		return value
	}
	return value.Transform(func(e *algebra.Expr) *algebra.Expr {
		if isColumn(e) && joined.Inputs[1].Output().Has(e.Column) {
			return algebra.When(conditionsOf(joined), e)
		}
		return e
	})
}

// attachRow handles "(a, b) = (select x, y ...)", where no row compares as a row of NULLs.
func (r *rewriter) attachRow(input *algebra.Node, e *algebra.Expr, at position) (*algebra.Node, *algebra.Expr) {
	test := comparison(e, r.q.ReadAll(e.Subquery.Columns), false)
	if test == nil || r.mayYieldTooMany(e.Subquery) {
		return nil, nil
	}
	joined, items := r.flatten(input, algebra.Join{Kind: algebra.Left}, e.Subquery.Root, askedRows)
	if joined != nil {
		r.because("The subquery gives at most one row for each row, so a join finds them all at once.")
	}
	return joined, at.tie(joined, test.Substitute(valuesOf(items)))
}
