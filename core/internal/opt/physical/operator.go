package physical

import (
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Operator is what a Node does: a pointer to one of this file's types.
type Operator interface{ operator() }

// Scan reads a table, and tests the conditions as it does.
type Scan struct {
	*algebra.Scan
	Conditions []*algebra.Expr
	// Replicas are the sites that it could have run at.
	Replicas []catalog.SiteID
	// JoinIndex is set if the table holds the pairs of one.
	JoinIndex bool
}

// Relational runs the operator at the root of its node's Logical: a join, an aggregate, a sort and so on.
type Relational struct{}

// Exchange sends its input's rows over the network, to its own site.
type Exchange struct {
	// Via are the sites that they pass on the way.
	Via []catalog.SiteID
}

// Subquery hands its input's rows to the expression that holds it.
type Subquery struct {
	Kind algebra.SubqueryKind
	// FirstRowOnly is set on an uncorrelated EXISTS, whose Logical has a limit of one row.
	FirstRowOnly bool
}

// Materialize keeps its input's rows for several readers. It runs once, and only Refs have it as their input.
type Materialize struct {
	CTE algebra.CTE
	// After is a node that must have ended too before the rows are read, or nil.
	After *Node
}

// Ref reads a Materialize, at its site.
type Ref struct{}

// Keys picks the columns that a Semijoin tests.
type Keys struct {
	// Distinct is set if equal keys are sent once.
	Distinct bool
}

// Semijoin keeps those rows of its first input that match the Keys in its second. It only
// saves traffic: the join above tests the same equalities again.
type Semijoin struct{}

func (*Scan) operator()        {}
func (*Relational) operator()  {}
func (*Exchange) operator()    {}
func (*Subquery) operator()    {}
func (*Materialize) operator() {}
func (*Ref) operator()         {}
func (*Keys) operator()        {}
func (*Semijoin) operator()    {}
