package algebra_test

import (
	"testing"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

func TestIndexComparesOnlyLikeExpressions(t *testing.T) {
	const columns, literals = 100, 200
	term := func(i int) *algebra.Expr {
		return algebra.Compare(&algebra.Expr{Kind: algebra.ColumnRef, Column: algebra.ColumnID(i % columns)}, "<>", algebra.Integer(i/columns))
	}
	var index algebra.Index
	for i := range columns * literals {
		index.Add(term(i).Hash(), i)
	}
	comparisons := 0
	for i := range columns * literals {
		found := index.Find(term(i).Hash(), func(other int) bool { comparisons++; return algebra.Equal(term(other), term(i)) })
		if found != i {
			t.Fatalf("term %d is found at %d", i, found)
		}
	}
	if comparisons > 2*columns*literals {
		t.Errorf("%d comparisons to find %d terms", comparisons, columns*literals)
	}
}
