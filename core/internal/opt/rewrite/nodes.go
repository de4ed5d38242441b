package rewrite

import (
	"strconv"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// conditionsOf returns the conditions of a filter or join, and nil for any other node.
func conditionsOf(n *algebra.Node) []*algebra.Expr {
	switch op := n.Op.(type) {
	case *algebra.Filter:
		return op.Conditions
	case *algebra.Join:
		return op.Conditions
	}
	return nil
}

// withConditions returns a filter or join with other conditions.
func withConditions(n *algebra.Node, conditions []*algebra.Expr) *algebra.Node {
	if op, isJoin := n.Op.(*algebra.Join); isJoin {
		changed := *op
		changed.Conditions = conditions
		return algebra.New(&changed, n.Inputs...)
	}
	return algebra.Where(n.Inputs[0], conditions...)
}

func join(kind algebra.JoinKind, left, right *algebra.Node, conditions ...*algebra.Expr) *algebra.Node {
	return algebra.New(&algebra.Join{Kind: kind, Conditions: conditions}, left, right)
}

// joinKind returns "" for a node that is not a join.
func joinKind(n *algebra.Node) algebra.JoinKind {
	if op, isJoin := n.Op.(*algebra.Join); isJoin {
		return op.Kind
	}
	return ""
}

// innerJoins returns the inputs and conditions of the inner joins and filters at the top of n.
func innerJoins(n *algebra.Node) (inputs []*algebra.Node, conditions []*algebra.Expr) {
	var visit func(*algebra.Node)
	visit = func(n *algebra.Node) {
		if _, isFilter := n.Op.(*algebra.Filter); !isFilter && (joinKind(n) != algebra.Inner || n.Lateral()) {
			inputs = append(inputs, n)
			return
		}
		for _, input := range n.Inputs {
			visit(input)
		}
		conditions = append(conditions, conditionsOf(n)...)
	}
	visit(n)
	return inputs, conditions
}

// literalCount returns the value of a LIMIT or OFFSET that is a plain number, or a parameter whose value is one.
func literalCount(e *algebra.Expr) (int, bool) {
	if e == nil || !e.Type.Integer() {
		return 0, false
	}
	if e.Kind == algebra.Cast && e.Args[0].Untyped() {
		e = e.Args[0]
	}
	if e.Kind != algebra.Constant {
		return 0, false
	}
	count, err := strconv.ParseInt(e.Name, 10, 31)
	return int(count), err == nil && count >= 0
}

// lastRow returns the number of the last row that a limit with literal counts reads.
func lastRow(op *algebra.Limit) *algebra.Expr {
	switch {
	case op.Offset == nil:
		return op.Count
	case op.Count.Kind == algebra.Constant && op.Offset.Kind == algebra.Constant:
		count, _ := literalCount(op.Count)
		offset, _ := literalCount(op.Offset)
		return algebra.Integer(count + offset)
	}
	// A parameter's value stays out of the text. Its own type may be too small for the sum.
	count := op.Count
	if count.Type != algebra.Bigint {
		name := &algebra.TypeName{Name: algebra.QualifiedName{Name: algebra.Bigint.Name}}
		count = &algebra.Expr{Kind: algebra.Cast, Traits: algebra.Strict, Args: []*algebra.Expr{count}, Detail: name, Type: algebra.Bigint}
	}
	return &algebra.Expr{Kind: algebra.Infix, Traits: algebra.Strict, Name: "+", Args: []*algebra.Expr{count, op.Offset}, Type: algebra.Bigint}
}

// keepsFirstRow reports whether the limit yields a row whenever its input does.
func keepsFirstRow(op *algebra.Limit) bool {
	count, ok := literalCount(op.Count)
	return ok && count > 0 && op.Offset == nil
}

// column registers a computed column.
func (r *rewriter) column(name string, e *algebra.Expr) algebra.Item {
	return algebra.Item{Column: r.q.AddColumn(algebra.Column{Name: name, Type: e.Type}), Expr: e}
}
