package joinindex

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// immutable reports whether a condition is known to have the same value in every session, and not
// to be of a kind that fails. Only those are advised: a trigger evaluates them on behalf of every writer.
func immutable(q *algebra.Query, e *algebra.Expr) bool {
	return rewrite.DependsOnRowsAlone(q, e) && !e.Has(algebra.MayFail) && !e.Contains(readsSettings) && !e.Contains(readsTimeZone)
}

func readsSettings(e *algebra.Expr) bool {
	switch e.Kind {
	case algebra.Call:
		return !among(e.Name, immutableFunctions)
	case algebra.Cast:
		// Dates and floats become text, and text becomes dates, as the session's settings say.
		from := e.Args[0]
		return from.Kind != algebra.Constant && !from.Type.Integer() && (!from.Type.Temporal() || !e.Type.Temporal())
	case algebra.Infix:
		// The first depends on a text search configuration, and the second casts to text.
		return e.Name == "@@" || e.Name == "||" && !among(e.Type.Name, "text varchar bpchar")
	}
	return false
}

// immutableFunctions are the functions that no setting affects, but for the time zone.
const immutableFunctions = "lower upper btrim ltrim rtrim left right substr substring replace reverse md5 split_part starts_with strpos position " +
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
