package estimate

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// relation is the estimated output of an operator.
type relation struct {
	rows   float64
	basis  basis
	output algebra.ColumnSet
	// describe is asked once for each column of output that an estimate needs.
	describe  func(algebra.ColumnID) column
	described map[algebra.ColumnID]*column
	implied   []impliedFilter
}

// column returns nil for a column that the relation lacks.
func (r *relation) column(id algebra.ColumnID) *column {
	if !r.output.Has(id) {
		return nil
	}
	c := r.described[id]
	if c == nil {
		c = new(r.describe(id))
		c.kept = min(c.kept, r.rows)
		if r.described == nil {
			r.described = map[algebra.ColumnID]*column{}
		}
		r.described[id] = c
	}
	return c
}

// copyOf describes a column that an operator passes on from r.
func (r *relation) copyOf(id algebra.ColumnID) column {
	if c := r.column(id); c != nil {
		return *c
	}
	return unknownColumn(1, r.rows)
}

// resized returns a relation with r's columns and other rows.
func (r *relation) resized(rows float64, from basis) *relation {
	return &relation{rows: rows, basis: from, output: r.output, describe: r.copyOf, implied: r.implied}
}

// unchanged returns the relation of an operator that keeps every row of r.
func (r *relation) unchanged() *relation { return r.resized(r.rows, r.basis&measured) }

// definedBy gives values that n creates their identity.
func (c column) definedBy(n *algebra.Node, id algebra.ColumnID) column {
	c.identity = identity{origin: id, same: id, source: n, narrowing: 1}
	return c
}

func (e *Estimator) relation(n *algebra.Node) *relation {
	r := e.relations[n]
	if r == nil {
		r = e.derive(n)
		r.rows, r.output = min(r.rows, maxRows), n.Output()
		if rows, ok := e.known.of(n); ok {
			r.rows, r.basis = rows, measured
		}
		e.relations[n] = r
	}
	return r
}

func (e *Estimator) derive(n *algebra.Node) *relation {
	switch op := n.Op.(type) {
	case *algebra.Scan:
		return e.scan(n, op)
	case *algebra.Values:
		return values(n, op)
	case *algebra.Function:
		return e.functionRows(n, op)
	case *algebra.Ref:
		return renamed(e.relation(e.ctes[op.CTE]), op.Columns, op.Sources)
	case *algebra.WorkTable:
		first := e.workTables[op.Name]
		return renamed(first.relation, op.Columns, first.columns)
	case *algebra.With:
		return e.relation(n.Inputs[len(op.CTEs)]).unchanged()
	case *algebra.Join:
		return e.join(n, op)
	case *algebra.SetOp:
		return e.setOperation(n, op)
	case *algebra.Recursive:
		return e.recursion(n, op)
	default:
		return e.unary(n, e.relation(n.Inputs[0]))
	}
}

func (e *Estimator) unary(n *algebra.Node, input *relation) *relation {
	switch op := n.Op.(type) {
	case *algebra.Filter:
		return e.filter(input, op.Conditions)
	case *algebra.Project:
		return e.project(n, op, input)
	case *algebra.Aggregate:
		return e.aggregate(n, op, input)
	case *algebra.Window:
		return e.window(n, op, input)
	case *algebra.DistinctOn:
		s := e.scope(input)
		rows := s.groupsOf(op.Keys)
		return input.resized(rows, s.basis)
	case *algebra.Limit:
		return limit(op, input)
	default:
		return input.unchanged()
	}
}

func (e *Estimator) filter(input *relation, conditions []*algebra.Expr) *relation {
	s := e.scope(input)
	// A query is written to find something, so its filters are taken to leave a row.
	rows := max(input.rows*s.restrict(conditions), min(input.rows, 1))
	return &relation{
		rows: rows, basis: s.basis, output: input.output, implied: s.implied,
		describe: func(id algebra.ColumnID) column { return *s.column(id) },
	}
}

func (e *Estimator) project(n *algebra.Node, op *algebra.Project, input *relation) *relation {
	r := input.unchanged()
	if perRow, from := setRows(n.Exprs()); from != 0 {
		r = input.resized(input.rows*perRow, from)
	}
	r.describe = func(id algebra.ColumnID) column {
		i := slices.IndexFunc(op.Items, func(item algebra.Item) bool { return item.Column == id })
		if i < 0 {
			return input.copyOf(id)
		}
		if op.Items[i].Expr.Has(algebra.ReturnsSet) {
			return unknownColumn(defaultDistinct, r.rows).definedBy(n, id)
		}
		c := *e.scope(input).describe(op.Items[i].Expr)
		if c.same < 0 {
			c.same = id
		}
		return c
	}
	return r
}

func limit(op *algebra.Limit, input *relation) *relation {
	rows, from := input.rows, limitClause
	size := func(e *algebra.Expr, absent float64) float64 {
		if e == nil || isNull(e) {
			return absent
		}
		if v, ok := constant(e, numeric); ok {
			return max(0, v.number)
		}
		from |= defaultSelectivity
		return input.rows * defaultLimit
	}
	rows = min(max(0, rows-size(op.Offset, 0)), size(op.Count, rows))
	return input.resized(rows, from)
}

// renamed returns r under other column numbers.
func renamed(r *relation, columns, sources []algebra.ColumnID) *relation {
	return &relation{rows: r.rows, basis: r.basis & measured, describe: func(id algebra.ColumnID) column {
		c := unknownColumn(r.rows, r.rows)
		if i := slices.Index(columns, id); i < len(sources) {
			c = r.copyOf(sources[i])
		}
		dependsOn := c.dependsOn
		c.same, c.dependsOn = id, nil
		for i, source := range sources {
			if same := r.copyOf(source).same; same >= 0 && dependsOn.Has(same) {
				c.dependsOn.Add(columns[i])
			}
		}
		return c
	}}
}
