package joinindex

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// dependsOnRowsAlone rules out the conditions whose value visibly changes while the rows' columns stay the same.
func dependsOnRowsAlone(q *algebra.Query, e *algebra.Expr) bool {
	return !e.Has(algebra.Volatile) && !e.Contains(func(part *algebra.Expr) bool {
		switch part.Kind {
		case algebra.Nested, algebra.Parameter:
			return true
		case algebra.ColumnRef:
			column := q.Columns[part.Column]
			return column.Table == nil || !slices.Contains(column.Table.Columns, column.Stored)
		case algebra.ValueFunction:
			return true
		case algebra.Case, algebra.SimpleCase, algebra.RowConstructor:
			// A literal here need not have the type of the arguments beside it.
			return false
		case algebra.Call:
			return among(part.Name, "now transaction_timestamp statement_timestamp current_setting current_database version") ||
				part.Name == "age" && len(part.Args) == 1
		}
		return readsClock(part)
	})
}

// readsClock finds a literal such as 'today', unless it is just compared with text.
func readsClock(e *algebra.Expr) bool {
	relative := func(arg *algebra.Expr) bool {
		return arg.Kind == algebra.Constant && slices.ContainsFunc(strings.Fields(strings.ToLower(arg.Name)), func(word string) bool {
			return among(word, "now today tomorrow yesterday")
		})
	}
	return slices.ContainsFunc(e.Args, relative) && !slices.ContainsFunc(e.Args, textual)
}

func textual(e *algebra.Expr) bool { return among(e.Type.Name, "text varchar bpchar") }

// dependable reports whether a condition is known to have the same value in every session, and not
// to be of a kind that fails. Only those are advised: a trigger evaluates them on behalf of every writer.
func dependable(q *algebra.Query, e *algebra.Expr) bool {
	return dependsOnRowsAlone(q, e) && !e.Has(algebra.MayFail) && !e.Contains(func(part *algebra.Expr) bool {
		switch part.Kind {
		case algebra.Call:
			if !among(part.Name, settled) {
				return true
			}
		case algebra.Cast:
			// Dates and floats become text, and text becomes dates, as the session's settings say.
			from := part.Args[0]
			if exact := from.Kind == algebra.Constant || from.Type.Integer() || from.Type.Temporal() && part.Type.Temporal(); !exact {
				return true
			}
		case algebra.Infix:
			// The first depends on a text search configuration, and the second casts to text.
			if part.Name == "@@" || part.Name == "||" && !textual(part) {
				return true
			}
		}
		return readsTimeZone(part)
	})
}

// settled are the functions that no setting affects, but for the time zone.
const settled = "lower upper btrim ltrim rtrim left right substr substring replace reverse md5 split_part starts_with strpos position " +
	"length char_length abs round trunc ceil ceiling floor sign coalesce nullif greatest least extract date_part " +
	"int4range int8range numrange daterange tsrange tstzrange"

// readsTimeZone finds anything done to a timestamptz other than comparing it with another.
func readsTimeZone(e *algebra.Expr) bool {
	zoned := func(e *algebra.Expr) bool { return among(e.Type.Name, "timestamptz timetz") }
	if e.Kind == algebra.ColumnRef || e.Kind == algebra.Postfix || !zoned(e) && !slices.ContainsFunc(e.Args, zoned) {
		return false
	}
	return e.Kind != algebra.Infix || slices.ContainsFunc(e.Args, func(arg *algebra.Expr) bool { return !zoned(arg) })
}

func among(word, list string) bool { return word != "" && slices.Contains(strings.Fields(list), word) }
