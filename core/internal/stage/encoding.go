package stage

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// uninterpreted is the encoding in which every byte is a character.
const uninterpreted = "SQL_ASCII"

// ordersAlike reports whether two encodings have their characters in the same order, and class them alike.
func ordersAlike(a, b string) bool {
	byCodePoint := []string{"UTF8", "LATIN1"}
	return a == b || slices.Contains(byCodePoint, a) && slices.Contains(byCodePoint, b)
}

// dependsOnEncoding returns an expression of the tree that may give other values under the two encodings, or nil.
func (d *derivation) dependsOnEncoding(tree *algebra.Node, a, b string) *algebra.Expr {
	if a == b {
		return nil
	}
	for n := range tree.Walk() {
		for _, root := range n.Exprs() {
			for e := range root.Walk() {
				if e.Function().Name == "chr" || d.takesText(e) && (readsBytes(e) || (a == uninterpreted || b == uninterpreted) && countsCharacters(e)) {
					return e
				}
			}
		}
	}
	return nil
}

func (d *derivation) takesText(e *algebra.Expr) bool {
	return slices.ContainsFunc(e.Args, func(arg *algebra.Expr) bool { return !d.of(arg).absent }) ||
		e.Kind == algebra.Call && len(e.Args) == 1 && e.Args[0].Untyped()
}

// readsBytes reports whether e looks at a text's bytes, or makes letters that a smaller encoding may lack.
func readsBytes(e *algebra.Expr) bool {
	if e.Kind == algebra.Cast {
		return e.Type.Name == "bytea" || e.Type.Name == "name" || e.Type.Name == "char"
	}
	name := e.Function().Name
	return strings.HasPrefix(name, "hash") || slices.Contains([]string{
		"md5", "octet_length", "bit_length", "pg_column_size", "ascii", "to_ascii", "upper", "initcap",
		"digest", "hmac", "crypt", "uuid_generate_v3", "uuid_generate_v5",
	}, name)
}

// countsCharacters is false for what treats a text as a whole.
func countsCharacters(e *algebra.Expr) bool {
	switch e.Kind {
	case algebra.In, algebra.Postfix, algebra.Case, algebra.SimpleCase:
		return false
	case algebra.AnyElement, algebra.AllElements:
		return true
	}
	return e.Equality() != e && !slices.Contains([]string{"<>", "||", "coalesce", "count"}, e.Name)
}
