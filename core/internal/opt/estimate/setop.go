package estimate

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// workTable is the first round of a recursion, which stands for every round.
type workTable struct {
	relation *relation
	columns  []algebra.ColumnID
}

func (e *Estimator) setOperation(n *algebra.Node, op *algebra.SetOp) *relation {
	if gathersFragments(n) {
		return e.gathered(n, op)
	}
	r := &relation{}
	inputs := make([]*relation, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = e.relation(input)
		rows := inputs[i].rows
		if !op.All {
			s := e.scope(inputs[i])
			rows = s.groupsOf(e.query.ReadAll(op.Sources[i]))
			r.basis |= s.basis
		}
		if i == 0 {
			r.rows = rows
		} else {
			r.rows = combinedRows(op, r.rows, rows)
		}
	}
	if op.Kind != algebra.Union || !op.All {
		r.basis |= defaultSelectivity
	}
	r.describe = func(id algebra.ColumnID) column {
		position := slices.Index(op.Columns, id)
		if op.Kind != algebra.Union {
			return inputs[0].copyOf(op.Sources[0][position]).definedBy(n, id)
		}
		columns := make([]column, len(inputs))
		for i, input := range inputs {
			columns[i] = input.copyOf(op.Sources[i][position])
		}
		return united(columns, inputs, r.rows).definedBy(n, id)
	}
	return r
}

// combinedRows takes half of the smaller input to be in the other as well.
func combinedRows(op *algebra.SetOp, left, right float64) float64 {
	shared := min(left, right) * defaultTruth
	switch {
	case op.Kind == algebra.Intersect:
		return shared
	case op.Kind == algebra.Except:
		return left - shared
	case op.All:
		return left + right
	}
	return left + right - shared
}

// united describes the values of several inputs together.
func united(columns []column, inputs []*relation, rows float64) column {
	total := 0.0
	for _, input := range inputs {
		total += input.rows
	}
	c := unknownColumn(1, rows)
	c.scale, c.counted, c.nullsKnown = columns[0].scale, 0, true
	present, listed := 0.0, true
	for i, part := range columns {
		weight := share(inputs[i].rows, total)
		c.nulls, c.nullsKnown = clamp(c.nulls+weight*part.nulls), c.nullsKnown && part.nullsKnown
		c.common = append(c.common, reweighed(part.common, weight)...)
		c.distinct, c.counted = max(c.distinct, part.distinct), c.counted|part.counted
		present += part.present()
		listed = listed && part.scale == c.scale && part.rest() == 0
	}
	if listed {
		return listedColumn(c.common, rows)
	}
	// The inputs are taken to draw on the values of the most varied one.
	c.common, c.distinct = nil, min(c.distinct, present, max(1, rows))
	return c
}

func (e *Estimator) recursion(n *algebra.Node, op *algebra.Recursive) *relation {
	first := e.relation(n.Inputs[0])
	outer, nested := e.workTables[op.Name]
	e.workTables[op.Name] = workTable{first, op.Sources[0]}
	rows := first.rows + recursionRounds*e.relation(n.Inputs[1]).rows
	if nested {
		e.workTables[op.Name] = outer
	}
	rows = min(rows, maxRows)
	return &relation{rows: rows, basis: inputRows | defaultCount, describe: func(id algebra.ColumnID) column {
		return unknownColumn(rows, rows).definedBy(n, id)
	}}
}
