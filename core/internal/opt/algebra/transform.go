package algebra

import "slices"

// The functions here return their receiver when nothing changes, so comparing
// pointers tells whether a rewrite did anything.

func sameColumn(id ColumnID) ColumnID { return id }

// mapChanged maps a list, and copies it only if an element changes.
func mapChanged[T comparable](list []T, f func(T) T) (mapped []T, changed bool) {
	mapped = list
	for i, element := range list {
		if result := f(element); result != element {
			if !changed {
				mapped, changed = slices.Clone(list), true
			}
			mapped[i] = result
		}
	}
	return mapped, changed
}

// MapArgs returns e with f applied to each argument.
func (e *Expr) MapArgs(f func(*Expr) *Expr) *Expr {
	args, differs := mapChanged(e.Args, f)
	if !differs {
		return e
	}
	changed := *e
	changed.Args = args
	return &changed
}

// Transform returns e with f applied to every part, arguments first. It does not enter subqueries.
func (e *Expr) Transform(f func(*Expr) *Expr) *Expr {
	return f(e.MapArgs(func(arg *Expr) *Expr { return arg.Transform(f) }))
}

// WithSubquery returns the Nested expression e over another subquery.
func (e *Expr) WithSubquery(root *Node, columns []ColumnID) *Expr {
	if root == e.Subquery.Root && slices.Equal(columns, e.Subquery.Columns) {
		return e
	}
	changed := *e
	changed.Subquery = &Subquery{Kind: e.Subquery.Kind, Root: root, Columns: columns}
	return &changed
}

// Substitute returns e with columns replaced by expressions, inside subqueries too.
func (e *Expr) Substitute(values map[ColumnID]*Expr) *Expr {
	return e.Transform(func(e *Expr) *Expr {
		if e.Kind == Nested {
			return e.WithSubquery(e.Subquery.Root.Substitute(values), e.Subquery.Columns)
		}
		if value := values[e.Column]; e.Kind == ColumnRef && value != nil {
			return value
		}
		return e
	})
}

// Substitute returns the tree with free columns replaced by expressions.
func (n *Node) Substitute(values map[ColumnID]*Expr) *Node {
	if n.Free().Empty() {
		return n
	}
	return n.MapInputs(func(input *Node) *Node { return input.Substitute(values) }).
		MapExprs(func(e *Expr) *Expr { return e.Substitute(values) })
}

// WithInputs returns the node's operator over other inputs.
func (n *Node) WithInputs(inputs ...*Node) *Node {
	if slices.Equal(inputs, n.Inputs) {
		return n
	}
	return &Node{Op: n.Op, Inputs: inputs, own: n.own}
}

// MapInputs returns the node with f applied to each input.
func (n *Node) MapInputs(f func(*Node) *Node) *Node {
	inputs, _ := mapChanged(n.Inputs, f)
	return n.WithInputs(inputs...)
}

// MapExprs returns the node with f applied to each of Exprs.
func (n *Node) MapExprs(f func(*Expr) *Expr) *Node {
	if len(n.Exprs()) == 0 {
		return n
	}
	changed := false
	op := n.Op.mapped(mapper{read: sameColumn, define: sameColumn, expr: func(e *Expr) *Expr {
		mapped := f(e)
		changed = changed || mapped != e
		return mapped
	}})
	if !changed {
		return n
	}
	return New(op, n.Inputs...)
}

// MapSubqueries returns the node with the tree of each of Subqueries replaced by f's result.
func (n *Node) MapSubqueries(f func(*Subquery) *Node) *Node {
	if len(n.Subqueries()) == 0 {
		return n
	}
	return n.MapExprs(func(e *Expr) *Expr {
		return e.Transform(func(e *Expr) *Expr {
			if e.Kind != Nested {
				return e
			}
			return e.WithSubquery(f(e.Subquery), e.Subquery.Columns)
		})
	})
}

// Copy returns the tree with new columns in place of those it defines, so that
// a query can hold both, and the new column for each old one.
func (q *Query) Copy(n *Node) (*Node, map[ColumnID]ColumnID) { return q.Import(q, n) }

// Rename returns the tree with columns replaced by others, wherever they are defined or used.
func (n *Node) Rename(renamed map[ColumnID]ColumnID) *Node {
	column := func(id ColumnID) ColumnID {
		if other, ok := renamed[id]; ok {
			return other
		}
		return id
	}
	part := func(e *Expr) *Expr {
		if e.Kind == Nested {
			return e.WithSubquery(e.Subquery.Root.Rename(renamed), each(e.Subquery.Columns, column))
		}
		if e.Kind == ColumnRef {
			return &Expr{Kind: ColumnRef, Traits: e.Traits, Column: column(e.Column), Type: e.Type}
		}
		return e
	}
	op := n.Op.mapped(mapper{read: column, define: column, expr: func(e *Expr) *Expr { return e.Transform(part) }})
	return New(op, each(n.Inputs, func(input *Node) *Node { return input.Rename(renamed) })...)
}

// Children returns the node's inputs and then the trees of its subqueries.
func (n *Node) Children() []*Node {
	children := slices.Clip(n.Inputs)
	for _, s := range n.Subqueries() {
		children = append(children, s.Root)
	}
	return children
}

// MapChildrenAt is MapChildren for a function of each child's position among Children.
func (n *Node) MapChildrenAt(f func(i int) *Node) *Node {
	inputs, subqueries := make([]*Node, len(n.Inputs)), n.Subqueries()
	for i := range inputs {
		inputs[i] = f(i)
	}
	return n.WithInputs(inputs...).MapSubqueries(func(s *Subquery) *Node { return f(len(inputs) + slices.Index(subqueries, s)) })
}

// MapChildren returns the node with f applied to each of Children.
func (n *Node) MapChildren(f func(*Node) *Node) *Node {
	return n.MapInputs(f).MapSubqueries(func(s *Subquery) *Node { return f(s.Root) })
}
