package rewrite

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// unnestAll turns subqueries into joins, innermost first: a subquery can be
// decorrelated only once those inside it are joins.
func (r *rewriter) unnestAll() (changed bool) {
	changed = r.run(joinToLateral)
	r.risky = r.riskyColumns(r.root, nil)
	deepest := deepestNesting(r.root)
	if deepest > mostDepths {
		changed, deepest = r.run(unnestDeep.at(mostDepths+1, math.MaxInt)) || changed, mostDepths
	}
	for depth := deepest; depth >= 0; depth-- {
		rules := each(unnestings, func(u unnesting) rule { return u.at(depth, depth) })
		// Another round takes the subqueries whose operands were subqueries.
		for r.run(rules...) {
			changed = true
			r.run(semiToInner)
		}
	}
	return changed
}

// mostDepths bounds the depths that take passes of their own, each over the whole tree.
const mostDepths = 8

var unnestings = []unnesting{unnestLateral, unnestExists, unnestIn, unnestScalar}

// unnestDeep applies all the rules in one pass, for the depths beyond mostDepths.
var unnestDeep = unnesting{"unnest-deep", func(r *rewriter, n *algebra.Node) *algebra.Node {
	for _, u := range unnestings {
		n = u.node(r, n)
	}
	return n
}}

// deepestNesting returns the greatest depth of a node with a subquery or a lateral input, or -1.
// A node's depth counts the subqueries and lateral inputs around it.
func deepestNesting(n *algebra.Node) int {
	deepest := -1
	for i, child := range n.Children() {
		below := deepestNesting(child)
		if nests(n, i) {
			below++
		}
		deepest = max(deepest, below)
	}
	return deepest
}

// nests reports whether child i of n is a subquery or a lateral input.
func nests(n *algebra.Node, i int) bool { return i >= len(n.Inputs) || i == 1 && n.Lateral() }

// unnesting is a rule that works only at some depths.
type unnesting struct {
	name string
	node func(*rewriter, *algebra.Node) *algebra.Node
}

// at returns the rule for the depths from least to most.
func (u unnesting) at(least, most int) rule {
	return rule{u.name, func(r *rewriter, root *algebra.Node) *algebra.Node { return u.visit(r, root, least, most) }}
}

func (u unnesting) visit(r *rewriter, n *algebra.Node, least, most int) *algebra.Node {
	i := -1
	visited := n.MapChildren(func(child *algebra.Node) *algebra.Node {
		i++
		switch {
		case !nests(n, i):
			return u.visit(r, child, least, most)
		case most > 0:
			return u.visit(r, child, least-1, most-1)
		}
		return child
	})
	if least > 0 || r.ctx.Err() != nil {
		return visited
	}
	return u.node(r, visited)
}

// position is where in an operator a subquery stands.
type position struct {
	// condition is set when the subquery, or with negated its negation, is a whole condition of a filter.
	condition, negated bool
	// guarded is set when something else may decide that a row does not need the subquery's value.
	guarded bool
	// lazy is set when the row itself may be dropped, or its value unread, before PostgreSQL runs the subquery.
	lazy bool
	// risky is set when a condition may fail on the subquery's value.
	risky bool
}

// attacher joins a subquery to the input of the operator that holds it. It returns
// the join, or nil to leave the subquery, and what stands for the subquery above
// the join, or nil when the join itself applies the condition.
type attacher func(r *rewriter, input *algebra.Node, e *algebra.Expr, at position) (*algebra.Node, *algebra.Expr)

// in offers the attacher each subquery of a node.
func (attach attacher) in(r *rewriter, n *algebra.Node) *algebra.Node {
	if len(n.Subqueries()) == 0 {
		return n
	}
	h := &host{rewriter: r, attach: attach, inputs: slices.Clone(n.Inputs)}
	var changed *algebra.Node
	switch op := n.Op.(type) {
	case *algebra.Filter:
		changed = h.filter(op)
	case *algebra.Join:
		if op.Kind != algebra.Left || n.Lateral() {
			return n
		}
		changed = h.operator(n, position{guarded: true})
	case *algebra.Project:
		// An unknown function may be an aggregate, beside which a join's column would be ungrouped.
		h.onlyCorrelated = slices.ContainsFunc(op.Items, isVolatileItem)
		changed = h.operator(n, position{lazy: !r.computesResult(op), risky: r.risky.Intersects(columnsOf(op.Items))})
	case *algebra.Aggregate, *algebra.Window:
		changed = h.operator(n, position{guarded: true})
	}
	if !h.attached {
		return n
	}
	return changed
}

// computesResult reports whether the projection is the query's last, with at most a sort above it.
func (r *rewriter) computesResult(op *algebra.Project) bool {
	for n := r.root; ; n = n.Inputs[len(n.Inputs)-1] {
		switch top := n.Op.(type) {
		case *algebra.With, *algebra.Sort:
		case *algebra.Project:
			return top.Items[0].Column == op.Items[0].Column && columnsOf(op.Items).SubsetOf(r.q.OutputSet())
		default:
			return false
		}
	}
}

// host is an operator whose subqueries are being joined to its inputs.
type host struct {
	*rewriter
	attach         attacher
	inputs         []*algebra.Node
	onlyCorrelated bool
	attached       bool
}

func (h *host) operator(n *algebra.Node, at position) *algebra.Node {
	changed := n.MapExprs(func(e *algebra.Expr) *algebra.Expr {
		at := at
		at.risky = at.risky || (at.lazy || len(n.Inputs) == 2) && mayFailAroundSubqueries(e)
		return h.replace(e, at)
	})
	h.inputs[0] = inOrderOf(n.Inputs[0], h.inputs[0])
	return changed.WithInputs(h.inputs...)
}

func (h *host) filter(op *algebra.Filter) *algebra.Node {
	input := h.inputs[0]
	plain, others := partition(op.Conditions, func(e *algebra.Expr) bool { return !e.HasSubquery() && !isVolatile(e) })
	h.inputs[0] = algebra.Where(input, plain...)
	var remaining []*algebra.Expr
	for _, e := range others {
		at, inner := position{condition: true, guarded: len(others) > 1, risky: mayFailAroundSubqueries(e)}, e
		for ; inner.Kind == algebra.Not; inner = inner.Args[0] {
			at.negated = !at.negated
		}
		if value, ok := h.offer(inner, at); !ok {
			remaining = append(remaining, h.replace(e, position{guarded: at.guarded, risky: at.risky}))
		} else if value != nil {
			remaining = append(remaining, e.Transform(replacing(inner, value)))
		}
	}
	return algebra.Where(inOrderOf(input, h.inputs[0]), remaining...)
}

func replacing(old, replacement *algebra.Expr) func(*algebra.Expr) *algebra.Expr {
	return func(e *algebra.Expr) *algebra.Expr {
		if e == old {
			return replacement
		}
		return e
	}
}

// replace returns e with a value in place of each subquery that could be attached.
func (h *host) replace(e *algebra.Expr, at position) *algebra.Expr {
	if value, ok := h.offer(e, at); ok {
		return value
	}
	at.guarded = at.guarded || mayStopEarly(e)
	return e.MapArgs(func(arg *algebra.Expr) *algebra.Expr { return h.replace(arg, at) })
}

// offer tries to attach e to the one input whose columns it reads.
func (h *host) offer(e *algebra.Expr, at position) (value *algebra.Expr, ok bool) {
	if e.Kind != algebra.Nested || isVolatile(e) || slices.ContainsFunc(e.Args, (*algebra.Expr).HasSubquery) {
		return nil, false
	}
	reads, side := e.Columns(), 0
	if len(h.inputs) == 2 && reads.Intersects(h.inputs[1].Output()) {
		side = 1
		if reads.Intersects(h.inputs[0].Output()) {
			return nil, false
		}
	}
	if h.onlyCorrelated && !reads.Intersects(h.inputs[side].Output()) {
		return nil, false
	}
	joined, value := h.attach(h.rewriter, h.inputs[side], e, at)
	if joined == nil {
		return nil, false
	}
	h.inputs[side], h.attached = joined, true
	return value, true
}

// inOrderOf sorts a join again if its input was sorted, as LIMIT or array_agg may count on that.
func inOrderOf(input, joined *algebra.Node) *algebra.Node {
	if keys := input.SortedBy(); keys != nil && joined != input {
		return algebra.New(&algebra.Sort{Keys: keys}, joined)
	}
	return joined
}

// test joins input with a subquery that is a condition or a truth value, as op says.
func (r *rewriter) test(input *algebra.Node, op algebra.Join, root *algebra.Node, rows reach) (*algebra.Node, *algebra.Expr) {
	if op.Kind == algebra.Mark {
		op.Result = r.q.AddColumn(algebra.Column{Name: "found", Type: algebra.Bool})
		return r.valueOf(input, op, root, askedRows)
	}
	joined, _ := r.flatten(input, op, root, rows)
	return joined, nil
}

// valueOf flattens a mark or single join, and returns what stands for its result.
func (r *rewriter) valueOf(input *algebra.Node, op algebra.Join, root *algebra.Node, rows reach) (*algebra.Node, *algebra.Expr) {
	joined, items := r.flatten(input, op, root, rows)
	return joined, r.q.Read(op.Result).Substitute(valuesOf(items))
}
