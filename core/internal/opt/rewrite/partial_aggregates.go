package rewrite

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// grouping is an Aggregate with the projections below it folded in.
type grouping struct {
	algebra.Aggregate
	// computedKeys are those of Keys that input lacks.
	computedKeys []algebra.Item
	input        *algebra.Node
	// guards is set when the grouping must stay, to keep a condition that may fail from the rows that its joins drop.
	guards bool
}

func asGrouping(n *algebra.Node) (g grouping, ok bool) {
	op, ok := n.Op.(*algebra.Aggregate)
	if !ok || len(n.Subqueries()) > 0 {
		return g, false
	}
	g = grouping{Aggregate: *op, input: n.Inputs[0]}
	for project, isProject := g.input.Op.(*algebra.Project); isProject && ok; project, isProject = g.input.Op.(*algebra.Project) {
		values := valuesOf(project.Items)
		fold := func(e *algebra.Expr) *algebra.Expr {
			_, _, fits := inlining(e, values)
			ok = ok && fits
			if !fits || isGroupingCall(e) {
				return e
			}
			return e.Substitute(values)
		}
		keys := passing(project.Items, func(item algebra.Item) bool { return slices.Contains(op.Keys, item.Column) })
		ok = ok && all(keys, func(item algebra.Item) bool { return inlinable(item.Expr) })
		g.Aggregates, g.computedKeys, g.input = mapItems(g.Aggregates, fold), append(mapItems(g.computedKeys, fold), keys...), g.input.Inputs[0]
	}
	return g, ok
}

func isGroupingCall(e *algebra.Expr) bool { return e.Kind == algebra.Call && e.Name == "grouping" }

// ignoresDuplicates reports whether an aggregate's value stays when rows are merged with their equals.
func ignoresDuplicates(e *algebra.Expr) bool {
	return slices.Contains([]string{"min", "max", "bool_and", "bool_or", "every"}, e.Name) && e.Traits == 0
}

// phases is a list of aggregates in two phases: partial ones over parts of each
// group, final ones over those, and then the items that finish them.
type phases struct {
	partial, final, finish []algebra.Item
}

// over returns the final phase of a grouping whose input holds the partial aggregates.
func (p phases) over(g grouping, input *algebra.Node) *algebra.Node {
	return algebra.Compute(algebra.New(&algebra.Aggregate{Keys: g.Keys, Sets: g.Sets, Aggregates: p.final}, input), p.finish...)
}

var numeric = catalog.Type{Name: "numeric"}

// splitAggregate adds an aggregate to p, unless its value and type cannot be had in two phases.
func (r *rewriter) splitAggregate(p *phases, item algebra.Item) bool {
	e := item.Expr
	partly := func(name string, t catalog.Type) *algebra.Expr {
		call := *e
		call.Name, call.Type = name, t
		p.partial = append(p.partial, r.column("partial_"+name, &call))
		return r.q.Read(p.partial[len(p.partial)-1].Column)
	}
	total := func(parts *algebra.Expr) *algebra.Expr {
		p.final = append(p.final, r.column("total_"+strings.TrimPrefix(r.q.Columns[parts.Column].Name, "partial_"), aggregateCall("sum", parts, numeric)))
		return r.q.Read(p.final[len(p.final)-1].Column)
	}
	var finished *algebra.Expr
	switch {
	case e.Traits != 0, e.Call().Distinct:
		return false
	case ignoresDuplicates(e), e.Name == "sum" && (e.Type == numeric || e.Type.Name == "float8"):
		final := aggregateCall(e.Name, partly(e.Name, e.Type), e.Type)
		p.final = append(p.final, algebra.Item{Column: item.Column, Expr: final})
		return true
	case e.Name == "count":
		finished = asBigint(algebra.Coalesce(total(partly("count", algebra.Bigint)), algebra.Integer(0)))
	case e.Name == "sum" && e.Type == algebra.Bigint:
		finished = asBigint(total(partly("sum", e.Type)))
	case e.Name == "avg" && e.Type == numeric:
		// The sum is NULL whenever the count is 0, so the division cannot fail.
		sums := numeric
		if name := e.Args[0].Type.Name; name == "int2" || name == "int4" {
			sums = algebra.Bigint
		}
		quotient := []*algebra.Expr{total(partly("sum", sums)), total(partly("count", algebra.Bigint))}
		finished = &algebra.Expr{Kind: algebra.Infix, Name: "/", Traits: algebra.Strict, Args: quotient, Type: numeric}
	default:
		return false
	}
	p.finish = append(p.finish, algebra.Item{Column: item.Column, Expr: finished})
	return true
}

func aggregateCall(name string, arg *algebra.Expr, t catalog.Type) *algebra.Expr {
	return &algebra.Expr{Kind: algebra.Call, Name: name, Args: []*algebra.Expr{arg}, Type: t}
}

func asBigint(e *algebra.Expr) *algebra.Expr {
	to := &algebra.TypeName{Name: algebra.QualifiedName{Schema: algebra.SystemSchema, Name: algebra.Bigint.Name}}
	return &algebra.Expr{Kind: algebra.Cast, Traits: algebra.Strict, Args: []*algebra.Expr{e}, Detail: to, Type: algebra.Bigint}
}
