package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// These operators work on many rows at once. Each takes the correlation's keys as
// keys of its own, and so does for all outer rows what it did for one.

// under applies toKeys to the input of a unary operator, and returns the operator restated over it.
func (d *decorrelator) under(n *algebra.Node) (keyedTree, algebra.Operator) {
	s := d.toKeys(d.lift(n.Inputs[0]), n.Reads())
	return s, s.over(n).Op
}

func (d *decorrelator) liftAggregate(n *algebra.Node) lifted {
	s, restated := d.under(n)
	op := restated.(*algebra.Aggregate)
	d.refuseIf(n.Inputs[0].SortedBy() != nil && algebra.New(op).Has(algebra.OrderSensitive))
	grouped := &algebra.Aggregate{Keys: withKeys(s.keys, op.Keys), Aggregates: op.Aggregates}
	for _, set := range op.Sets {
		d.refuseIf(len(set) == 0 || slices.ContainsFunc(s.keys, func(key algebra.ColumnID) bool { return slices.Contains(op.Keys, key) }))
		grouped.Sets = append(grouped.Sets, withKeys(s.keys, set))
	}
	s.total = op.Scalar()
	if s.total {
		grouped.Aggregates = nil
		for _, item := range op.Aggregates {
			perGroup := d.column(d.q.Columns[item.Column].Name, item.Expr)
			grouped.Aggregates = append(grouped.Aggregates, perGroup)
			s.items = append(s.items, algebra.Item{Column: item.Column, Expr: d.orValueOfNoRows(perGroup)})
		}
	}
	s.node = d.guardGrouping(algebra.New(grouped, s.node), s.on)
	return s.lifted
}

// guardGrouping keeps from a grouping that may fail the rows that match no outer row.
func (d *decorrelator) guardGrouping(n *algebra.Node, on []*algebra.Expr) *algebra.Node {
	if d.failed || d.reach != matchedRows || d.q.Verbatim != "" || !slices.ContainsFunc(n.Exprs(), d.mayFailToEvaluate) {
		return n
	}
	// The joins of the subqueries before this one lose no outer row, and need not be copied.
	outer := d.left
	for slices.Contains([]algebra.JoinKind{algebra.Left, algebra.Mark, algebra.Single}, joinKind(outer)) && d.outer.SubsetOf(outer.Inputs[0].Output()) {
		outer = outer.Inputs[0]
	}
	if !d.mayCopy(outer) {
		return n
	}
	matched := d.semijoinReduced(n.Inputs[0], []*algebra.Node{outer}, on)
	if matched == nil {
		return n
	}
	guarded := n.WithInputs(matched)
	d.guarded[guarded] = n.Inputs[0]
	return guarded
}

// orValueOfNoRows reads an aggregate whose group may be missing.
func (d *decorrelator) orValueOfNoRows(aggregate algebra.Item) *algebra.Expr {
	value := d.q.Read(aggregate.Column)
	switch aggregate.Expr.Name {
	case "count", "regr_count":
		orZero := algebra.Coalesce(value, algebra.Integer(0))
		orZero.Type = value.Type
		return orZero
	case "rank", "dense_rank", "percent_rank", "cume_dist":
		d.failed = true
	}
	return value
}

func withKeys(added, keys []algebra.ColumnID) []algebra.ColumnID {
	missing := passing(added, func(id algebra.ColumnID) bool { return !slices.Contains(keys, id) })
	return append(missing, keys...)
}

func (d *decorrelator) liftWindow(n *algebra.Node) lifted {
	d.refuseIf(n.Inputs[0].SortedBy() != nil)
	s, op := d.under(n)
	functions := slices.Clone(op.(*algebra.Window).Functions)
	for i, f := range functions {
		functions[i].Partition = append(d.q.ReadAll(s.keys), f.Partition...)
	}
	s.node = algebra.New(&algebra.Window{Functions: functions}, s.node)
	return s.lifted
}

func (d *decorrelator) liftDistinctOn(n *algebra.Node) lifted {
	d.refuseIf(n.Inputs[0].SortedBy() != nil)
	s, restated := d.under(n)
	op := *restated.(*algebra.DistinctOn)
	for _, key := range d.q.ReadAll(s.keys) {
		// A key that is the same for one outer row orders nothing, wherever it stood.
		isKey := func(e *algebra.Expr) bool { return algebra.Equal(e, key) }
		op.Keys = slices.Insert(slices.DeleteFunc(slices.Clone(op.Keys), isKey), 0, key)
		if op.Order != nil {
			order := slices.DeleteFunc(slices.Clone(op.Order), func(by algebra.SortKey) bool { return isKey(by.Expr) })
			op.Order = slices.Insert(order, 0, algebra.SortKey{Expr: key})
		}
	}
	s.node = algebra.New(&op, s.node)
	return s.lifted
}

// liftLimit numbers the rows that belong to each outer row.
func (d *decorrelator) liftLimit(n *algebra.Node, op *algebra.Limit) lifted {
	l := d.lift(n.Inputs[0])
	if keepsFirstRow(op) && d.atMostOneRow(n.Inputs[0]) {
		return l
	}
	_, counted := literalCount(op.Count)
	_, skips := literalCount(op.Offset)
	d.refuseIf(counted != (op.Count != nil) || skips != (op.Offset != nil) || op.WithTies && skips)
	order, name := n.Inputs[0].SortedBy(), "row_number"
	if op.WithTies {
		name = "rank"
	}
	s := d.toKeys(l, nil)
	number := d.column(name, &algebra.Expr{Kind: algebra.Call, Name: name, Type: algebra.Bigint})
	window := &algebra.Window{Functions: []algebra.WindowFunction{{Item: number, Partition: d.q.ReadAll(s.keys), Order: order}}}
	var within []*algebra.Expr
	if skips {
		within = append(within, algebra.Compare(d.q.Read(number.Column), ">", op.Offset))
	}
	if counted {
		within = append(within, algebra.Compare(d.q.Read(number.Column), "<=", lastRow(op)))
	}
	s.node = algebra.Where(algebra.New(window, s.node), within...)
	return s.lifted
}

// liftSetOp gives every branch a column for each outer column.
func (d *decorrelator) liftSetOp(n *algebra.Node, op *algebra.SetOp) lifted {
	d.refuseIf(slices.ContainsFunc(n.Inputs, yieldsUntyped))
	reads := n.Free().Intersection(d.outer)
	keyed := &algebra.SetOp{Kind: op.Kind, All: op.All, Columns: slices.Clone(op.Columns)}
	for id := range reads.All() {
		keyed.Columns = append(keyed.Columns, d.column(d.q.Columns[id].Name, d.q.Read(id)).Column)
	}
	inputs := make([]*algebra.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		s := d.toKeys(d.lift(input), reads)
		if d.failed {
			return lifted{node: n}
		}
		sources := slices.Clone(op.Sources[i])
		for id := range reads.All() {
			sources = append(sources, s.substitutes[id].Column)
		}
		inputs[i], keyed.Sources = algebra.Where(s.node, withoutTautologies(substituteAll(s.on, s.substitutes))...), append(keyed.Sources, sources)
	}
	l := lifted{node: algebra.New(keyed, inputs...)}
	notNull := d.notNull(l.node)
	for i, id := range slices.Collect(reads.All()) {
		l.on = append(l.on, d.matching(keyed.Columns[len(op.Columns)+i], id, notNull))
	}
	return l
}

// withoutTautologies simplifies what is left of a key's condition once the key stands for the outer column.
func withoutTautologies(conditions []*algebra.Expr) []*algebra.Expr {
	var kept []*algebra.Expr
	for _, e := range conditions {
		reflexive := e.Equality() == e && isColumn(e.Args[0]) && algebra.Equal(e.Args[0], e.Args[1])
		if reflexive && isEquality(e) && family(e.Args[0].Type) != "" {
			kept = append(kept, algebra.Is(e.Args[0], algebra.IsNotNull))
		} else if !reflexive || isEquality(e) {
			kept = append(kept, e)
		}
	}
	return kept
}
