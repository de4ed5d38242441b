package algebra

// mapper is the one description of where each operator keeps its expressions
// and columns. Deriving facts, substituting and copying are all built on it.
type mapper struct {
	expr func(*Expr) *Expr
	// read maps a column that the operator uses outside any expression.
	read func(ColumnID) ColumnID
	// define maps a column that the operator creates.
	define func(ColumnID) ColumnID
}

// each maps a list, keeping nil apart from empty.
func each[T any](list []T, f func(T) T) []T {
	if list == nil {
		return nil
	}
	mapped := make([]T, len(list))
	for i, element := range list {
		mapped[i] = f(element)
	}
	return mapped
}

func (m mapper) exprs(list []*Expr) []*Expr { return each(list, m.expr) }

func (m mapper) reads(list []ColumnID) []ColumnID { return each(list, m.read) }

func (m mapper) optional(e *Expr) *Expr {
	if e == nil {
		return nil
	}
	return m.expr(e)
}

func (m mapper) item(item Item) Item {
	return Item{Column: m.define(item.Column), Expr: m.expr(item.Expr)}
}

func (m mapper) sortKey(key SortKey) SortKey {
	return SortKey{Expr: m.expr(key.Expr), Direction: key.Direction}
}

func (op Scan) mapped(m mapper) Operator {
	op.Columns = each(op.Columns, m.define)
	if s := op.Sample; s != nil {
		op.Sample = &Sample{Method: s.Method, Args: m.exprs(s.Args), Seed: m.optional(s.Seed), Fraction: s.Fraction}
	}
	return &op
}

func (op Values) mapped(m mapper) Operator {
	return &Values{Columns: each(op.Columns, m.define), Rows: each(op.Rows, m.exprs)}
}

func (op Function) mapped(m mapper) Operator {
	op.Columns, op.Calls = each(op.Columns, m.define), m.exprs(op.Calls)
	return &op
}

func (op Filter) mapped(m mapper) Operator {
	return &Filter{Conditions: m.exprs(op.Conditions)}
}

func (op Project) mapped(m mapper) Operator {
	return &Project{Items: each(op.Items, m.item)}
}

func (op Join) mapped(m mapper) Operator {
	op.Conditions, op.Test = m.exprs(op.Conditions), m.optional(op.Test)
	switch op.Kind {
	case Mark:
		op.Result = m.define(op.Result)
	case Single:
		op.Result = m.read(op.Result)
	}
	return &op
}

func (op Aggregate) mapped(m mapper) Operator {
	return &Aggregate{Keys: m.reads(op.Keys), Sets: each(op.Sets, m.reads), Aggregates: each(op.Aggregates, m.item)}
}

func (op Window) mapped(m mapper) Operator {
	return &Window{Functions: each(op.Functions, func(f WindowFunction) WindowFunction {
		f.Item, f.Partition, f.Order = m.item(f.Item), m.exprs(f.Partition), each(f.Order, m.sortKey)
		f.Frame.Start.Offset, f.Frame.End.Offset = m.optional(f.Frame.Start.Offset), m.optional(f.Frame.End.Offset)
		return f
	})}
}

func (op DistinctOn) mapped(m mapper) Operator {
	return &DistinctOn{Keys: m.exprs(op.Keys), Order: each(op.Order, m.sortKey)}
}

func (op Sort) mapped(m mapper) Operator {
	return &Sort{Keys: each(op.Keys, m.sortKey)}
}

func (op Limit) mapped(m mapper) Operator {
	return &Limit{Count: m.optional(op.Count), Offset: m.optional(op.Offset), WithTies: op.WithTies}
}

func (op SetOp) mapped(m mapper) Operator {
	op.Columns, op.Sources = each(op.Columns, m.define), each(op.Sources, m.reads)
	return &op
}

func (op Recursive) mapped(m mapper) Operator {
	op.Columns, op.Sources = each(op.Columns, m.define), each(op.Sources, m.reads)
	return &op
}

func (op WorkTable) mapped(m mapper) Operator {
	op.Columns = each(op.Columns, m.define)
	return &op
}

func (op With) mapped(m mapper) Operator {
	return &With{CTEs: each(op.CTEs, func(cte CTE) CTE {
		cte.Columns = m.reads(cte.Columns)
		return cte
	})}
}

func (op Ref) mapped(m mapper) Operator {
	op.Columns = each(op.Columns, m.define)
	return &op
}
