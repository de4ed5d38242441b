package unparse

import (
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// The words for the algebra's enumerations. A default has none.
var (
	nullsOrders = [...]string{algebra.NullsFirst: "nulls first", algebra.NullsLast: "nulls last"}
	frameModes  = [...]string{algebra.RangeFrame: "range", algebra.RowsFrame: "rows", algebra.GroupsFrame: "groups"}
	boundKinds  = [...]string{
		algebra.UnboundedPreceding: "unbounded preceding", algebra.Preceding: "preceding", algebra.CurrentRow: "current row",
		algebra.Following: "following", algebra.UnboundedFollowing: "unbounded following",
	}
	exclusions = [...]string{algebra.ExcludeCurrentRow: "current row", algebra.ExcludeGroup: "group", algebra.ExcludeTies: "ties"}
)

func (p printer) sortKeys(keys []algebra.SortKey) string {
	return listOf(keys, func(key algebra.SortKey) string { return words(p.text(key.Expr), direction(key.Direction)) })
}

func direction(d algebra.Direction) string {
	order := clause("using", operatorName(d.Using))
	if d.Descending {
		order = "desc"
	}
	return words(order, nullsOrders[d.Nulls])
}

func (p printer) window(f algebra.WindowFunction) string {
	over := words(clause("partition by", p.list(f.Partition)), clause("order by", p.sortKeys(f.Order)), p.frame(f.Frame))
	return p.text(f.Expr) + " over (" + over + ")"
}

func (p printer) frame(f algebra.Frame) string {
	if f.Mode == algebra.DefaultFrame {
		return ""
	}
	bound := func(b algebra.FrameBound) string { return words(p.optional(b.Offset), boundKinds[b.Kind]) }
	return words(frameModes[f.Mode], "between", bound(f.Start), "and", bound(f.End), clause("exclude", exclusions[f.Exclusion]))
}

func (p printer) optional(e *algebra.Expr) string {
	if e == nil {
		return ""
	}
	return p.text(e)
}

func (p printer) sample(s *algebra.Sample) string {
	if s == nil {
		return ""
	}
	return words("tablesample", qualified(s.Method), bracketed(p.list(s.Args)), clause("repeatable", bracketed(p.optional(s.Seed))))
}

func definitions(columns []algebra.ColumnDefinition) string {
	return bracketed(listOf(columns, func(c algebra.ColumnDefinition) string {
		return words(quote.Name(c.Name), typeName(&c.Type), clause("collate", qualified(c.Collation)))
	}))
}

func (p printer) columns(ids []algebra.ColumnID) string {
	return listOf(ids, func(id algebra.ColumnID) string { return p.column(id).text })
}

// grouping writes what follows GROUP BY.
func (p printer) grouping(op *algebra.Aggregate) string {
	if op.Sets == nil {
		return p.columns(op.Keys)
	}
	return "grouping sets " + bracketed(listOf(op.Sets, func(set []algebra.ColumnID) string { return "(" + p.columns(set) + ")" }))
}

func (p printer) limit(op *algebra.Limit) string {
	var count, offset string
	if op.Offset != nil {
		offset = "offset " + p.fragment(op.Offset).at(atom)
	}
	if op.WithTies {
		return words(offset, "fetch first ("+p.text(op.Count)+") rows with ties")
	}
	if op.Count != nil {
		count = "limit " + p.fragment(op.Count).at(atom)
	}
	return words(count, offset)
}
