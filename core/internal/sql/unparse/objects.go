package unparse

import (
	"strings"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// This file names what the catalogs hold besides tables: functions, collations, operators and types.

func qualified(n algebra.QualifiedName) string { return quote.Path(n.Database, n.Schema, n.Name) }

// operator returns the one that an expression applies.
func operator(e *algebra.Expr) string {
	if name, ok := e.Detail.(algebra.QualifiedName); ok {
		return operatorName(name)
	}
	return e.Name
}

func operatorName(n algebra.QualifiedName) string {
	if n.Schema == "" {
		return n.Name
	}
	return "operator(" + quote.Path(n.Database, n.Schema) + "." + n.Name + ")"
}

func typeName(t *algebra.TypeName) string {
	name := qualified(t.Name)
	if t.Name.Database == "" && t.Name.Schema == algebra.SystemSchema {
		name = typeKeyword(t.Name.Name)
	}
	name = words(name, t.FirstField, wordIf(t.LastField != t.FirstField, "to "+t.LastField))
	return name + bracketed(listOf(t.Modifiers, modifier)) + strings.Repeat("[]", t.Dimensions)
}

func modifier(m algebra.Modifier) string {
	switch m.Kind {
	case algebra.StringModifier:
		return quote.String(m.Value)
	case algebra.NameModifier:
		return quote.Name(m.Value)
	}
	return m.Value
}

// typeKeyword returns SQL's word for a built-in type that has one.
func typeKeyword(name string) string {
	if name == algebra.Bigint.Name {
		return "bigint"
	}
	return name
}
