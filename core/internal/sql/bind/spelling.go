package bind

import (
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// spelling builds an expression's Syntax and Args together.
type spelling struct {
	syntax []string
	args   []*algebra.Expr
}

func (s *spelling) text(sql string) *spelling {
	if s.syntax == nil {
		s.syntax = []string{""}
	}
	s.syntax[len(s.args)] += sql
	return s
}

func (s *spelling) arg(e *algebra.Expr) *spelling {
	s.text("")
	s.args, s.syntax = append(s.args, e), append(s.syntax, "")
	return s
}

// comma separates element i of a list from the one before it.
func (s *spelling) comma(i int) *spelling {
	if i == 0 {
		return s.text("")
	}
	return s.text(", ")
}

func (s *spelling) list(exprs []*algebra.Expr) *spelling {
	for i, e := range exprs {
		s.comma(i).arg(e)
	}
	return s
}

func (s *spelling) sortKeys(keys []algebra.SortKey) {
	for i, key := range keys {
		if s.comma(i).arg(key.Expr); key.Direction != "" {
			s.text(" " + key.Direction)
		}
	}
}

func (s *spelling) form(name string, traits algebra.Traits) *algebra.Expr {
	return &algebra.Expr{Kind: algebra.Form, Name: name, Traits: traits, Args: s.args, Syntax: s.syntax}
}

// enumWord turns the name of one of the parser's constants into the SQL word inside it.
func enumWord(name, prefix, suffix string) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix))
}
