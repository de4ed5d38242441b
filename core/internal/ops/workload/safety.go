package workload

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// portable reports whether an expression has the same value in the setup as in its query, and one that a table can hold.
func portable(e *algebra.Expr) bool {
	return !e.Contains(func(part *algebra.Expr) bool {
		switch part.Kind {
		case algebra.Parameter, algebra.Nested:
			return true
		case algebra.RowConstructor, algebra.Record, algebra.Collate:
			// A table cannot hold a record, and would make an explicit collation an implicit one.
			return true
		case algebra.Call:
			if part.Name == "statement_timestamp" || part.Name == "pg_typeof" {
				return true
			}
		}
		return part.Traits&algebra.Volatile != 0
	})
}

// cannotFail reports whether an expression is portable, and can also be evaluated on rows that its query never sees.
func cannotFail(e *algebra.Expr) bool { return portable(e) && !e.Has(algebra.MayFail) }

// mayFail reports whether a query has a condition that could fail if it were tested before the ones that guard it.
func mayFail(q *algebra.Query) bool {
	var unsafe algebra.ColumnSet
	var conditions []*algebra.Expr
	for n := range q.Root.Walk() {
		switch op := n.Op.(type) {
		case *algebra.Filter:
			conditions = append(conditions, op.Conditions...)
		case *algebra.Join:
			conditions = append(conditions, n.Exprs()...)
			if op.Kind == algebra.Single || op.Kind == algebra.Mark {
				unsafe.Add(op.Result)
			}
		default:
			// PostgreSQL may test a condition on a computed column where it is computed.
			for _, id := range n.Defines() {
				if _, computes := op.(*algebra.Project); computes && !all(n.Exprs(), cannotFail) || len(n.Inputs) > 1 {
					unsafe.Add(id)
				}
			}
		}
	}
	return !all(conditions, func(e *algebra.Expr) bool {
		return !e.Has(algebra.MayFail) && !e.HasSubquery() && !e.Columns().Intersects(unsafe)
	})
}

// readsClock reports whether a tree's rows depend on when its transaction began.
func readsClock(n *algebra.Node) bool {
	names := strings.Fields("now transaction_timestamp age current_date current_time current_timestamp localtime localtimestamp")
	words := strings.Fields("now today tomorrow yesterday")
	return n.Contains(func(n *algebra.Node) bool {
		return slices.ContainsFunc(n.Exprs(), func(e *algebra.Expr) bool {
			return e.Contains(func(part *algebra.Expr) bool {
				if part.Kind == algebra.Constant {
					return slices.Contains(words, strings.ToLower(part.Name))
				}
				return slices.Contains(names, part.Name)
			})
		})
	})
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}
