package rewrite

import (
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// orToIn gathers an OR's equalities on one column into a list, which an index can serve.
//
// Identity: x = a or x = b is x in (a, b).
// Precondition: x is a column, and each literal compares with it in a list as it does alone.
//
//	k = 1 or k = 4 or k in (7, 9)   -- k in (1, 4, 7, 9)
//	r = 0.1 or r = 0.2              -- stays if r is a real: IN would round the literals to reals
var orToIn = rule{"or-to-in", bottomUp(func(r *rewriter, n *algebra.Node) *algebra.Node { return mapOrs(n, r.gather) })}

func (r *rewriter) gather(terms []*algebra.Expr) *algebra.Expr {
	type list struct {
		at   int
		args []*algebra.Expr
	}
	var gathered []*algebra.Expr
	lists := map[algebra.ColumnID]list{}
	for _, term := range terms {
		args := membership(term)
		if args == nil {
			gathered = append(gathered, term)
			continue
		}
		l, found := lists[args[0].Column]
		if found {
			l.args = append(l.args, args[1:]...)
			gathered[l.at] = &algebra.Expr{Kind: algebra.In, Args: l.args, Type: algebra.Bool}
		} else {
			l, gathered = list{len(gathered), args}, append(gathered, term)
		}
		lists[args[0].Column] = l
	}
	if len(gathered) == len(terms) {
		return nil
	}
	replaced := algebra.AnyOf(gathered...)
	r.because("Equalities on one column become a list: %s.", replaced)
	return replaced
}

// membership returns a column and the literals that e compares it with, or nil.
func membership(e *algebra.Expr) []*algebra.Expr {
	if e.Kind != algebra.In && !isEquality(e) {
		return nil
	}
	column, values := e.Args[0], e.Args[1:]
	if isEquality(e) && !isColumn(column) {
		column, values = e.Args[1], e.Args[:1]
	}
	if !isColumn(column) || !all(values, func(value *algebra.Expr) bool { return listable(column, value) }) {
		return nil
	}
	return append([]*algebra.Expr{column}, values...)
}

// listable reports whether a literal compares with the column in a list, whose members share one type, as it does alone.
func listable(column, value *algebra.Expr) bool {
	// Every number type holds an integer this short exactly.
	const exactDigits = 7
	switch {
	case value.Untyped():
		return true
	case value.Kind == algebra.Cast:
		return value.Args[0].Untyped() && value.Type.Name == column.Type.Name && family(value.Type) != ""
	case value.Kind != algebra.Constant:
		return false
	}
	return comparesAsItself(column, value) || value.Type.Integer() && len(value.Name) <= exactDigits
}
