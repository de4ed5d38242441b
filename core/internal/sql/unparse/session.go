package unparse

import (
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// A value of the client's session reaches a site as the text of a setting. What is no
// time may be NULL, which a setting cannot be, so it travels behind a mark.

// Setting returns what the client evaluates to get the text from which a ClientValue of type t reads e.
func Setting(q *algebra.Query, e *algebra.Expr, t catalog.Type) string {
	value := Expr(q, e)
	if e.Untyped() {
		value = castAs(value, t)
	}
	switch {
	case !algebra.HoldsTime(t):
		return "coalesce('=' || (" + value + ")::text, '')"
	case t.Temporal() && t.Name != "date":
		// DateStyle may abbreviate an instant's zone.
		return throughJSON(value)
	}
	return "(" + value + ")::text"
}

func clientValue(e *algebra.Expr) string {
	text := "current_setting(" + quote.String(e.Name) + ")"
	if !algebra.HoldsTime(e.Type) {
		text = "substr(nullif(" + text + ", ''), 2)"
	}
	return castAs(text, e.Type)
}

func castAs(value string, t catalog.Type) string {
	return "cast(" + value + " as " + t.Name + wordIf(t.Array, "[]") + ")"
}

// throughJSON turns a value into text in a way that no setting or collation affects.
func throughJSON(value string) string { return "to_json(" + value + ") #>> '{}'" }
