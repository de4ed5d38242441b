package workload

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// naming gives columns names that do not depend on a query's aliases or column numbers.
type naming func(algebra.ColumnID) string

// spell returns a text that two expressions without subqueries share only if they have the same value.
// It is the same for "a > b" and "b < a", and whatever the order of an AND, an OR or an IN list.
func (name naming) spell(e *algebra.Expr) string {
	if e.Kind == algebra.ColumnRef {
		return name(e.Column)
	}
	operator, args := e.Name, name.spellAll(e.Args)
	switch {
	case e.Kind == algebra.And, e.Kind == algebra.Or, e.Kind == algebra.Infix && slices.Contains([]string{"=", "<>", algebra.NotDistinct}, e.Name):
		slices.Sort(args)
	case e.Kind == algebra.In:
		slices.Sort(args[1:])
	case e.Kind == algebra.Infix && (e.Name == ">" || e.Name == ">="):
		operator = algebra.Commutator(e.Name)
		slices.Reverse(args)
	case e.Kind == algebra.Constant:
		args = []string{strconv.Quote(e.Type.Name)}
	}
	if e.Detail != nil {
		args = append(args, strconv.Quote(algebra.Key(e.Detail)))
	}
	return strconv.Itoa(int(e.Kind)) + strconv.Quote(operator) + list(args)
}

func (name naming) spellAll(exprs []*algebra.Expr) []string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = name.spell(e)
	}
	return texts
}

func list(texts []string) string { return "(" + strings.Join(texts, " ") + ")" }

// set is list for texts whose order and repeats mean nothing. It sorts them.
func set(texts []string) string {
	slices.Sort(texts)
	return list(slices.Compact(texts))
}

// dictionary numbers long texts, so that those which hold them stay short.
type dictionary map[string]string

func (d dictionary) short(text string) string {
	if d[text] == "" {
		d[text] = "#" + strconv.Itoa(len(d))
	}
	return d[text]
}
