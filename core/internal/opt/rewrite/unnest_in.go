package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// unnestIn makes a join of IN, ANY, ALL and their negations.
//
// Identity: filter(x op any (B), A) = A semi join B on x op y, and x op all (B) is not (x negator any (B)).
// Precondition: op is a comparison or LIKE, and flatten can lift every use of A's columns.
//
//	where x in (select y from b)       -- a semi join b on x = y
//	where x not in (select y from b)   -- an anti join on (x = y) is not false, as one NULL spoils the test
//	where x > all (select y from b)    -- an anti join on (x <= y) is not false
//	select x in (select y from b)      -- a mark join, which may yield NULL
//	where x && any (select y from b)   -- stays: && is no comparison
var unnestIn = unnesting{"unnest-in", attacher((*rewriter).attachIn).in}

func (r *rewriter) attachIn(input *algebra.Node, e *algebra.Expr, at position) (*algebra.Node, *algebra.Expr) {
	s := e.Subquery
	if s.Kind != algebra.AnySubquery && s.Kind != algebra.AllSubquery {
		return nil, nil
	}
	// ALL holds when no row fails the test, so it is the negation of an ANY.
	every := s.Kind == algebra.AllSubquery
	test := comparison(e, r.q.ReadAll(s.Columns), every)
	if test == nil || !at.condition && slices.ContainsFunc(e.Args, r.mayFailToEvaluate) {
		return nil, nil
	}
	op := algebra.Join{Kind: algebra.Mark, Test: test}
	reason := "The test's value is needed for every row, so a mark join records whether %s holds for any row of the subquery."
	if at.condition && at.negated == every {
		op = algebra.Join{Kind: algebra.Semi, Conditions: test.Conjuncts()}
		reason = "A row passes if %s for some row of the subquery, which is a semijoin."
	} else if at.condition {
		op = algebra.Join{Kind: algebra.Anti, Conditions: notFalse(test, r.notNull(input).Union(r.notNull(s.Root)))}
		test, reason = algebra.AllOf(op.Conditions...), "A row fails if %s for some row of the subquery, which is an anti join."
	}
	rows := askedRows
	if op.Kind == algebra.Semi && !every && !s.Root.Free().Intersects(input.Output()) {
		rows = allRows
	}
	joined, value := r.test(input, op, s.Root, rows)
	if joined == nil {
		return nil, nil
	}
	r.because(reason, test)
	if value != nil && every {
		value = algebra.Negate(value)
	}
	return joined, value
}

// comparison returns the test that e applies to one row of its subquery, or its negation.
// It returns nil for an operator that is not known to give a truth value and NULL for NULL.
func comparison(e *algebra.Expr, row []*algebra.Expr, negated bool) *algebra.Expr {
	operator := e.Name
	if !algebra.IsComparison(operator) {
		if len(row) > 1 || !algebra.IsLike(operator) {
			return nil
		}
		if negated {
			return algebra.Negate(algebra.Compare(e.Args[0], operator, row[0]))
		}
	} else if negated {
		operator = algebra.Negator(operator)
	}
	if slices.ContainsFunc(e.Args, (*algebra.Expr).IsRow) {
		return nil
	}
	fields := make([]*algebra.Expr, len(row))
	for i := range row {
		fields[i] = algebra.Compare(e.Args[i], operator, row[i])
	}
	switch {
	case operator == "<>":
		return algebra.AnyOf(fields...)
	case operator == "=" || len(row) == 1:
		return algebra.AllOf(fields...)
	}
	return algebra.Compare(algebra.Row(e.Args...), operator, algebra.Row(row...))
}

// notFalse returns the conditions under which test is true or NULL.
func notFalse(test *algebra.Expr, notNull algebra.ColumnSet) []*algebra.Expr {
	conditions := test.Conjuncts()
	for i, e := range conditions {
		if !e.NeverNull(notNull) {
			conditions[i] = algebra.Is(e, algebra.IsNotFalse)
		}
	}
	return conditions
}
