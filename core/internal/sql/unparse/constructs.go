package unparse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// suffixed writes a construct that starts with its first argument. It counts as an operator of unknown precedence.
func (p printer) suffixed(e *algebra.Expr) string {
	args := p.each(e.Args, atom)
	switch d := e.Detail.(type) {
	case algebra.Collation:
		return args[0] + " collate " + qualified(d.Name)
	case algebra.BetweenDetail:
		return words(args[0], wordIf(d.Negated, "not"), "between", wordIf(d.Symmetric, "symmetric"), args[1], "and", args[2])
	}
	// Directly inside ANY's parentheses, an array-valued subquery would be read as a set of rows.
	if strings.HasPrefix(args[1], "("+indent) {
		args[1] = "coalesce(" + args[1] + ")"
	}
	quantifier := "any"
	if e.Kind == algebra.AllElements {
		quantifier = "all"
	}
	return words(args[0], operator(e), quantifier, bracketed(args[1]))
}

// enclosed writes a construct whose own keywords or brackets surround its arguments, if it has any.
func (p printer) enclosed(e *algebra.Expr) string {
	args := p.each(e.Args, disjunction)
	switch e.Kind {
	case algebra.Case:
		return "case" + arms(args)
	case algebra.SimpleCase:
		return "case " + args[0] + arms(args[1:])
	case algebra.ArrayConstructor:
		return "array[" + strings.Join(args, ", ") + "]"
	case algebra.RowConstructor:
		return "row(" + strings.Join(args, ", ") + ")"
	case algebra.Record:
		// ROW cannot name its fields.
		for i, name := range e.Detail.(algebra.FieldNames) {
			args[i] += " as " + quote.Name(name)
		}
		return "(select coalesce(r.*) from (select " + strings.Join(args, ", ") + ") r)"
	case algebra.FieldSelect:
		return bracketed(args[0]) + "." + quote.Name(e.Detail.(algebra.FieldNames)[0])
	case algebra.Subscript:
		return bracketed(args[0]) + subscripts(e.Detail.(algebra.Subscripts), args[1:])
	case algebra.Uncollate:
		// COLLATE "default" would overrule the others.
		return bracketed(throughJSON(args[0]))
	case algebra.Printed:
		// A cast may write a value otherwise, and IS NULL looks at a record's fields.
		return "case when num_nulls(" + args[0] + ") = 0 then concat(" + args[0] + `) collate "default" end`
	case algebra.ClientValue:
		return clientValue(e)
	}
	if digits, ok := e.Detail.(algebra.Precision); ok {
		return e.Name + bracketed(strconv.Itoa(int(digits)))
	}
	return e.Name
}

func arms(args []string) string {
	var text strings.Builder
	for arm := range slices.Chunk(args, 2) {
		if len(arm) == 2 {
			text.WriteString(" when " + arm[0] + " then " + arm[1])
		} else {
			text.WriteString(" else " + arm[0])
		}
	}
	return text.String() + " end"
}

func subscripts(dimensions algebra.Subscripts, bounds []string) string {
	next := func(present bool) (bound string) {
		if present {
			bound, bounds = bounds[0], bounds[1:]
		}
		return bound
	}
	var text strings.Builder
	for _, d := range dimensions {
		text.WriteString("[" + next(d.Lower) + wordIf(d.Slice, ":") + next(d.Upper) + "]")
	}
	return text.String()
}
