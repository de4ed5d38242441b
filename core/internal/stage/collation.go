package stage

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/algebra"
)

// collates reports whether a tree orders text, or classifies its letters, by the default collation.
func collates(tree *algebra.Node) bool {
	return tree.Contains(func(n *algebra.Node) bool {
		return slices.ContainsFunc(sortKeys(n), func(key algebra.SortKey) bool { return mayBeText(key.Expr) }) ||
			slices.ContainsFunc(n.Exprs(), func(e *algebra.Expr) bool { return e.Contains(usesCollation) })
	})
}

func sortKeys(n *algebra.Node) (keys []algebra.SortKey) {
	switch op := n.Op.(type) {
	case *algebra.Sort, *algebra.DistinctOn:
		return n.SortedBy()
	case *algebra.Window:
		for _, f := range op.Functions {
			keys = append(keys, f.Order...)
		}
	}
	return keys
}

// usesCollation names what is certain not to, so that anything unforeseen counts.
func usesCollation(e *algebra.Expr) bool {
	switch e.Kind {
	case algebra.And, algebra.Or, algebra.Not, algebra.In, algebra.Cast, algebra.Postfix:
		return false
	default:
	}
	ordered := slices.ContainsFunc(e.Syntax, func(text string) bool { return strings.Contains(text, "order by") })
	if !ordered && slices.Contains(blindToCollation, strings.TrimSuffix(strings.TrimSuffix(e.Name, " any"), " all")) {
		return false
	}
	// A bare literal takes its type from the other operands, or else is text.
	typed := slices.DeleteFunc(slices.Clone(e.Args), (*algebra.Expr).Untyped)
	explicit := slices.ContainsFunc(typed, func(arg *algebra.Expr) bool { return arg.Kind == algebra.Form && arg.Name == "collate" })
	return len(e.Args) > 0 && !explicit && (len(typed) == 0 || slices.ContainsFunc(typed, mayBeText))
}

// blindToCollation lists what gives the same under every deterministic collation, as a database's default is.
var blindToCollation = []string{
	"=", "<>", algebra.NotDistinct, "is distinct from", "like", "not like", "||", "+", "-", "*", "/", "%", "->", "->>",
	"case", "coalesce", "nullif", "row", "array", "collate", "field", "subscript",
	"count", "sum", "avg", "array_agg", "string_agg", "grouping", "lag", "lead", "first_value", "last_value",
	"substring", "substr", "left", "right", "length", "char_length", "concat", "concat_ws", "replace", "position", "strpos",
	"btrim", "ltrim", "rtrim", "split_part", "md5", "round", "abs", "extract", "date_trunc", "date_part",
}

func mayBeText(e *algebra.Expr) bool {
	plain := []string{"bool", "bytea", "date", "time", "timetz", "timestamp", "timestamptz", "interval", "uuid", "money", "inet", "oid"}
	return e.Type.Collation == "" && !e.Type.Numeric() && !slices.Contains(plain, e.Type.Name)
}
