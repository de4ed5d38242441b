package workload

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/algebra"
)

// portable reports whether an expression has the same value in the setup as in its query, and one that a table can hold.
func portable(e *algebra.Expr) bool {
	return !e.Contains(func(part *algebra.Expr) bool {
		switch part.Kind {
		case algebra.Parameter, algebra.Nested:
			return true
		case algebra.Form, algebra.Call:
			// A table cannot hold a record, and would make an explicit collation an implicit one.
			if slices.Contains([]string{"row", algebra.Record, "collate", "statement_timestamp", "pg_typeof"}, part.Name) {
				return true
			}
		default:
		}
		return part.Traits&(algebra.Volatile|algebra.MayFail) != 0
	})
}

// harmless reports whether an expression is portable, and can also be evaluated on rows that its query
// never sees. It is stricter than MayFail, which overlooks overflows, so it lists what is known not to fail.
func harmless(e *algebra.Expr) bool {
	return portable(e) && !e.Contains(func(part *algebra.Expr) bool { return !neverFails(part) && !constant(part) })
}

func constant(e *algebra.Expr) bool {
	return !e.Contains(func(part *algebra.Expr) bool { return part.Kind == algebra.ColumnRef })
}

func neverFails(e *algebra.Expr) bool {
	among := func(names string) bool { return slices.Contains(strings.Split(names, ","), e.Name) }
	switch e.Kind {
	case algebra.Infix:
		switch {
		case among("like,not like,ilike,not ilike,~,!~,~*,!~*"):
			return constant(e.Args[1])
		case among("+,-,*,/,%"):
			// Without MayFail, a divisor is known not to be zero.
			return e.Type.Name == "numeric"
		}
		return among("=,<>,<,<=,>,>=,is distinct from,is not distinct from,->,->>,#>,#>>,@>,<@,&&,?") || e.Name == "||" && e.Type.Known()
	case algebra.Call:
		switch {
		case among("date_trunc,extract,date_part,timezone"):
			return constant(e.Args[0])
		case among("to_char,round,trunc,left,right"):
			return len(e.Args) < 2 || constant(e.Args[1])
		}
		return among("coalesce,nullif,greatest,least,lower,upper,btrim,ltrim,rtrim,length,char_length,concat,md5,starts_with,floor,ceil")
	case algebra.Form:
		return among("case,= any,<> all")
	case algebra.Prefix:
		return e.Type.Name == "numeric"
	default:
		return true
	}
}

// risky reports whether a query has a condition that could fail if it were tested before the ones that guard it.
func risky(q *algebra.Query) bool {
	var unsafe algebra.ColumnSet
	var conditions []*algebra.Expr
	for n := range q.Root.Walk() {
		switch op := n.Op.(type) {
		case *algebra.Filter:
			conditions = append(conditions, op.Conditions...)
		case *algebra.Join:
			if conditions = append(conditions, n.Exprs()...); op.Kind == algebra.Single || op.Kind == algebra.Mark {
				unsafe.Add(op.Result)
			}
		default:
			// PostgreSQL may test a condition on a computed column where it is computed.
			for _, id := range n.Defines() {
				if _, computes := op.(*algebra.Project); computes && !all(n.Exprs(), harmless) || len(n.Inputs) > 1 {
					unsafe.Add(id)
				}
			}
		}
	}
	return !all(conditions, func(e *algebra.Expr) bool { return harmlessWithParameters(e) && !e.Columns().Intersects(unsafe) })
}

func harmlessWithParameters(e *algebra.Expr) bool {
	return harmless(e.Transform(func(part *algebra.Expr) *algebra.Expr {
		if part.Kind == algebra.Parameter {
			return algebra.Integer(0)
		}
		return part
	}))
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
