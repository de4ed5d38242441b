package unparse

import (
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// forPeople names columns as the query did, and leaves subqueries to the tree.
func forPeople(q *algebra.Query) printer {
	return printer{
		column: func(id algebra.ColumnID) fragment {
			c := q.Columns[id]
			if c.WholeRow() {
				return fragment{quote.Name(c.Relation) + ".*", atom}
			}
			return fragment{quote.Path(c.Relation, c.Name), atom}
		},
		subquery: func(*algebra.Subquery) string { return "(subquery)" },
	}
}

// Expr returns an expression as SQL for people.
func Expr(q *algebra.Query, e *algebra.Expr) string { return forPeople(q).text(e) }

// Label says what the node's own operator does.
func Label(q *algebra.Query, n *algebra.Node) api.Label {
	p := forPeople(q)
	switch op := n.Op.(type) {
	case *algebra.Scan:
		label := api.Label{Op: "scan", Table: op.Table.Name.String(), Alias: op.Alias, Detail: p.sample(op.Sample)}
		if op.Fragment != nil {
			label.Fragment = op.Fragment.Name
		}
		return label
	case *algebra.Values:
		return api.Label{Op: "values", Detail: rowCount(len(op.Rows))}
	case *algebra.Function:
		return api.Label{Op: "function", Alias: op.Alias, Detail: p.list(op.Calls)}
	case *algebra.Filter:
		return api.Label{Op: "filter", Detail: p.conjunction(op.Conditions)}
	case *algebra.Project:
		return api.Label{Op: "project", Detail: listOf(op.Items, p.namedItem)}
	case *algebra.Join:
		return api.Label{Op: "join", Kind: string(op.Kind), Detail: p.joinDetail(op)}
	case *algebra.Aggregate:
		return api.Label{Op: "aggregate", Detail: words(listOf(op.Aggregates, p.namedItem), clause("group by", p.grouping(op)))}
	case *algebra.Window:
		return api.Label{Op: "window", Detail: listOf(op.Functions, p.window)}
	case *algebra.DistinctOn:
		return api.Label{Op: "distinct", Detail: words("on ("+p.list(op.Keys)+")", clause("order by", p.sortKeys(op.Order)))}
	case *algebra.Sort:
		return api.Label{Op: "sort", Detail: p.sortKeys(op.Keys)}
	case *algebra.Limit:
		return api.Label{Op: "limit", Detail: strings.TrimPrefix(p.limit(op), "limit ")}
	case *algebra.SetOp:
		return api.Label{Op: string(op.Kind), Kind: wordIf(op.All, "all")}
	case *algebra.Recursive:
		return api.Label{Op: "recursive", Kind: wordIf(op.All, "all"), Alias: op.Name}
	case *algebra.WorkTable:
		return api.Label{Op: "worktable", Alias: op.Name}
	case *algebra.Ref:
		return api.Label{Op: "ref", Alias: op.Alias}
	default:
		return api.Label{Op: "with", Detail: listOf(n.Op.(*algebra.With).CTEs, func(c algebra.CTE) string { return quote.Name(c.Name) })}
	}
}

func rowCount(n int) string {
	if n == 1 {
		return "1 row"
	}
	return strconv.Itoa(n) + " rows"
}

func (p printer) conjunction(conditions []*algebra.Expr) string {
	if len(conditions) == 0 {
		return ""
	}
	return p.text(algebra.AllOf(conditions...))
}

func (p printer) namedItem(item algebra.Item) string {
	text := p.text(item.Expr)
	if name := p.column(item.Column).text; name != ownName(item.Expr) && name != text {
		return text + " as " + name
	}
	return text
}

// ownName returns the name that a reader takes an expression's column to have without being told.
func ownName(e *algebra.Expr) string {
	if to, ok := e.Detail.(*algebra.TypeName); ok {
		return typeName(to)
	}
	return functionName(e)
}

func (p printer) joinDetail(op *algebra.Join) string {
	on := p.conjunction(op.Conditions)
	if op.Test != nil {
		return words("any", p.text(op.Test), clause("where", on))
	}
	return on
}
