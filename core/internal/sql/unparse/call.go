package unparse

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// ownSyntax lists the built-in functions that take a plain list of arguments only under their schema.
var ownSyntax = []string{"extract", "normalize", "overlaps", "position"}

// call writes all of a call but its OVER clause.
func (p printer) call(e *algebra.Expr) string {
	switch {
	case e.Detail != nil:
	case e.Name == algebra.First:
		return "(array_agg(" + p.list(e.Args) + "))[1]"
	case e.Name == "extract" && len(e.Args) == 2 && isWord(e.Args[0]):
		return "extract(" + p.text(e.Args[0]) + " from " + p.text(e.Args[1]) + ")"
	}
	d, name := e.Call(), functionName(e)
	if d.Function.Name == "" && slices.Contains(ownSyntax, name) {
		name = algebra.SystemSchema + "." + name
	}
	direct, keys, filter := d.Split(e.Args)
	order := make([]algebra.SortKey, len(keys))
	for i, key := range keys {
		order[i] = algebra.SortKey{Expr: key, Direction: d.Order[i]}
	}
	inside, within := clause("order by", p.sortKeys(order)), ""
	if d.WithinGroup {
		inside, within = "", "within group ("+inside+")"
	}
	return words(name+"("+words(p.arguments(direct, d), inside)+")", within, clause("filter", bracketed(clause("where", p.optional(filter)))))
}

// isWord reports whether e is a string that EXTRACT's own syntax accepts.
func isWord(e *algebra.Expr) bool {
	return e.Kind == algebra.Constant && e.Untyped() && e.Detail == nil && quote.Name(e.Name) == e.Name
}

func functionName(call *algebra.Expr) string {
	if name := call.Call().Function; name.Name != "" {
		return qualified(name)
	}
	return call.Name
}

func (p printer) arguments(direct []*algebra.Expr, d algebra.CallDetail) string {
	if d.Star {
		return "*"
	}
	texts := p.each(direct, disjunction)
	for i, parameter := range d.Parameters {
		if parameter != "" {
			texts[i] = quote.Name(parameter) + " => " + texts[i]
		}
	}
	if d.Variadic {
		texts[len(texts)-1] = "variadic " + texts[len(texts)-1]
	}
	if d.Distinct {
		texts[0] = "distinct " + texts[0]
	}
	return strings.Join(texts, ", ")
}
