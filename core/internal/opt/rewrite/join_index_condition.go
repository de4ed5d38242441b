package rewrite

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// DependsOnRowsAlone rules out the conditions whose value visibly changes while the rows' columns stay the same.
func DependsOnRowsAlone(q *algebra.Query, e *algebra.Expr) bool {
	return !e.Has(algebra.Volatile) && !e.Contains(func(part *algebra.Expr) bool {
		switch part.Kind {
		case algebra.Nested, algebra.Parameter, algebra.ValueFunction:
			return true
		case algebra.ColumnRef:
			column := q.Columns[part.Column]
			return column.Table == nil || !slices.Contains(column.Table.Columns, column.Stored)
		case algebra.Case, algebra.SimpleCase, algebra.RowConstructor:
			// A literal here need not have the type of the arguments beside it.
			return false
		case algebra.Call:
			return slices.Contains([]string{"now", "transaction_timestamp", "statement_timestamp", "current_setting", "current_database", "version"}, part.Name) ||
				part.Name == "age" && len(part.Args) == 1
		}
		return readsClock(part)
	})
}

// readsClock finds a literal such as 'today', unless it is just compared with text.
func readsClock(e *algebra.Expr) bool {
	relative := func(arg *algebra.Expr) bool {
		return arg.Kind == algebra.Constant && slices.ContainsFunc(strings.Fields(strings.ToLower(arg.Name)), func(word string) bool {
			return slices.Contains([]string{"now", "today", "tomorrow", "yesterday"}, word)
		})
	}
	textual := func(arg *algebra.Expr) bool {
		return slices.Contains([]string{"text", "varchar", "bpchar"}, arg.Type.Name)
	}
	return slices.ContainsFunc(e.Args, relative) && !slices.ContainsFunc(e.Args, textual)
}

// withoutRedundant drops the equalities that follow from the others and those that an index answers.
// They would keep the joined columns travelling, and count twice in estimates.
func withoutRedundant(conditions, answered []*algebra.Expr) []*algebra.Expr {
	indexed := passing(answered, Equates)
	derived, written := partition(passing(conditions, Equates), func(e *algebra.Expr) bool { return e.Has(algebra.Implied) })
	equal := equalBy(slices.Concat(indexed, written, derived))
	follows := among(equal.redundant)
	return passing(conditions, func(e *algebra.Expr) bool {
		return !follows(e) || !slices.ContainsFunc(indexed, func(other *algebra.Expr) bool {
			return equal.classOf[other.Args[0].Column] == equal.classOf[e.Args[0].Column]
		})
	})
}
