package stage

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/physical"
)

// A plan is cut at its exchanges. Stages hand their rows on whole, where the
// plan's operators stream, so an exchanger first moves some exchanges and adds others.
type exchanger struct {
	plan *physical.Plan
	// overlaps is set if stages run side by side.
	overlaps  bool
	abilities *Abilities
	locals    map[*physical.Node]localWork
}

// made returns a node with the exchanges below it that its stages will have. It may have moved to another site.
func (x *exchanger) made(n *physical.Node) *physical.Node {
	moved := *n
	switch op := n.Op.(type) {
	case *physical.Ref:
		return n
	case *physical.Materialize:
		return x.handedOn(n, n.Inputs[0].Source())
	case *physical.Subquery:
		input := n.Inputs[0].Source()
		if op.FirstRowOnly {
			moved.Op, moved.Site = &physical.Relational{}, input.Site
			moved.Logical = algebra.New(&algebra.Limit{Count: algebra.Integer(1)}, input.Logical)
			input = &moved
		}
		return x.handedOn(n, input)
	}
	// A limit stays with the rows that it cuts short, unless it calls what their site may lack.
	calls := func(e *algebra.Expr) bool {
		return e.Contains(func(e *algebra.Expr) bool { return e.Kind == algebra.Call })
	}
	if _, isLimit := n.Relational().(*algebra.Limit); isLimit && len(n.Inputs) == 1 && !n.Correlated && !slices.ContainsFunc(n.Logical.Exprs(), calls) {
		moved.Inputs = []*physical.Node{x.made(n.Inputs[0].Source())}
		moved.Site = moved.Inputs[0].Site
		return &moved
	}
	moved.Inputs = make([]*physical.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		moved.Inputs[i] = x.made(input.Source())
		if moved.Inputs[i].Site != n.Site || x.runsAhead(n, input) {
			moved.Inputs[i] = physical.Send(moved.Inputs[i], n.Site, x.plan.Network)
		}
	}
	return &moved
}

// handedOn is made for a node that does nothing to its input's rows, and so matters only if it takes them elsewhere.
func (x *exchanger) handedOn(n, input *physical.Node) *physical.Node {
	if n.Site == input.Site {
		return x.made(input)
	}
	moved := *n
	moved.Inputs = []*physical.Node{x.delivered(input, n.Site)}
	return &moved
}

func (x *exchanger) delivered(n *physical.Node, to catalog.SiteID) *physical.Node {
	n = x.made(n)
	if n.Site == to {
		return n
	}
	return physical.Send(n, to, x.plan.Network)
}

// leastAhead is the seconds of work that are worth a stage of their own.
const leastAhead = 0.02

// runsAhead reports whether an input should be its own stage although it stays at its site. A stage
// starts once all its inputs have arrived, so only then does this work overlap the wait for n's other inputs.
func (x *exchanger) runsAhead(n, input *physical.Node) bool {
	_, isSubquery := input.Op.(*physical.Subquery)
	// A bare table is left to its site's planner, which may find a better use for its indexes.
	if !x.overlaps || len(n.Inputs) < 2 || len(input.Inputs) == 0 || isSubquery || input.Correlated || x.local(n).ok {
		return false
	}
	own := x.local(input)
	// A table cannot hold a record, and not every value can be read back from its text.
	untyped := func(id algebra.ColumnID) bool {
		return !x.plan.Query.Columns[id].Type.Known() || x.abilities.isLocal(id)
	}
	return own.ok && own.seconds > leastAhead+cost.Storing(input.Output) && !slices.ContainsFunc(slices.Collect(input.Columns.All()), untyped)
}

// localWork is the time that a tree takes, if it runs at one site and waits for nothing.
type localWork struct {
	seconds float64
	ok      bool
}

func (x *exchanger) local(n *physical.Node) localWork {
	switch n.Op.(type) {
	case *physical.Exchange, *physical.Ref:
		return localWork{}
	}
	work, known := x.locals[n]
	if !known {
		work = localWork{n.Seconds, true}
		for _, input := range n.Inputs {
			below := x.local(input)
			work = localWork{work.seconds + below.seconds, work.ok && below.ok}
		}
		x.locals[n] = work
	}
	return work
}
