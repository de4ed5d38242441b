package rewrite

import (
	"math/rand/v2"
	"testing"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// truth is SQL's: false, NULL or true, in an order that makes AND the least and OR the greatest.
type truth int

// formula is a condition on one column with its meaning. A nil value is NULL.
type formula struct {
	expr *algebra.Expr
	at   func(value *float64) truth
}

func truthOf(holds bool) truth { return map[bool]truth{false: -1, true: 1}[holds] }

func randomFormula(random *rand.Rand, depth int) formula {
	column := &algebra.Expr{Kind: algebra.ColumnRef, Type: catalog.Type{Name: "numeric"}}
	switch kind := random.IntN(5); {
	case depth == 0 && kind == 0:
		return formula{algebra.Is(column, "is null"), func(v *float64) truth { return truthOf(v == nil) }}
	case depth == 0:
		operator, bound, flipped := []string{"=", "<>", "<", "<=", ">", ">="}[random.IntN(6)], random.IntN(4), kind == 1
		e := algebra.Compare(column, operator, algebra.Integer(bound))
		if flipped {
			e = algebra.Compare(e.Args[1], operator, column)
		}
		return formula{e, func(v *float64) truth {
			if v == nil {
				return 0
			}
			a, b := *v, float64(bound)
			if flipped {
				a, b = b, a
			}
			return truthOf(map[string]bool{"=": a == b, "<>": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[operator])
		}}
	case kind == 0:
		f := randomFormula(random, depth-1)
		return formula{algebra.Negate(f.expr), func(v *float64) truth { return -f.at(v) }}
	case kind == 1:
		f, g := randomFormula(random, depth-1), randomFormula(random, depth-1)
		return formula{algebra.AnyOf(f.expr, g.expr), func(v *float64) truth { return max(f.at(v), g.at(v)) }}
	}
	f, g := randomFormula(random, depth-1), randomFormula(random, depth-1)
	return formula{algebra.AllOf(f.expr, g.expr), func(v *float64) truth { return min(f.at(v), g.at(v)) }}
}

func TestContradictionsAgainstEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		f := randomFormula(random, 1+random.IntN(3))
		possible := f.at(nil) > 0
		for v := -0.5; v < 4; v += 0.5 {
			possible = possible || f.at(&v) > 0
		}
		if contradictory([]*algebra.Expr{f.expr}) == possible {
			t.Fatalf("a formula of %d parts can hold: %v, but contradictory says the same", f.expr.Size(), possible)
		}
	}
}
