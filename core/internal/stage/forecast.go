package stage

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/physical"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// forecast adds what helps to run a stage well: its time, its joins, and the inputs that it can take in parts.
// The tree is the stage's, with the parts that it computes as CTEs.
func (w writer) forecast(s *api.Stage, index int, tree *algebra.Node) {
	own := w.parts[index]
	for i, p := range w.parts[:index+1] {
		if i == index || slices.Contains(p.inlinedIn, index) {
			s.Seconds += p.seconds
			for _, join := range p.joins {
				s.Joins = append(s.Joins, string(join.Method))
				if join.Method != cost.Hash {
					s.Variable += join.Seconds
				}
			}
		}
	}
	transfers, fixed := w.transfers(index, tree)
	s.Seconds, s.Variable = s.Seconds+transfers, s.Variable+transfers-fixed
	if own.follows != nil {
		s.Follows, s.AtLeast = &api.KnownRows{Tables: own.follows.Estimate.Aliases, Rows: own.follows.Output.TotalRows()}, own.atLeast
	}
	if !w.network.ViaClient || !rewrite.Repeatable(tree) {
		return
	}
	reads := map[algebra.CTEID]int{}
	for n := range tree.Walk() {
		if ref, ok := n.Op.(*algebra.Ref); ok {
			reads[ref.CTE]++
		}
	}
	s.Divisible = w.divisible(index, own.tree, reads)
}

// transfers returns the seconds in which a stage gets its inputs and hands its rows on, and those that it would take without any rows.
func (w writer) transfers(index int, tree *algebra.Node) (seconds, fixed float64) {
	model, own, client := cost.NewModel(w.network), w.parts[index], w.network.Client
	between := func(flow cost.Flow, from, to catalog.SiteID) (full, empty float64) {
		var v, none cost.Vector
		model.Transfer(&v, &flow, from, to)
		flow.Rows = 0
		model.Transfer(&none, &flow, from, to)
		return v[cost.Latency], none[cost.Latency]
	}
	if w.network.ViaClient || index == len(w.parts)-1 {
		seconds, fixed = between(own.output, own.site, client)
	}
	for _, i := range inputsOf(tree) {
		input := w.parts[i]
		if slices.Contains(input.inlinedIn, index) {
			continue
		}
		if w.network.ViaClient {
			// The inputs share the round trip in which the rows come back.
			full, empty := between(input.output, client, own.site)
			seconds += full - empty
		} else {
			full, empty := between(input.output, input.site, own.site)
			seconds, fixed = seconds+full, fixed+empty
		}
	}
	return seconds, fixed
}

// followed returns a node with aliases that has as many rows as n, or at least as many, or else nil.
func (c *cutter) followed(n *physical.Node) (_ *physical.Node, atLeast bool) {
	for ; n.Estimate.Aliases == nil; n = n.Inputs[0] {
		switch op := n.Op.(type) {
		case *physical.Semijoin:
			return c.above, true
		case *physical.Keys:
			atLeast = atLeast || op.Distinct
			continue
		case *physical.Exchange, *physical.Ref, *physical.Materialize:
			continue
		}
		switch op := n.Relational().(type) {
		case *algebra.Project, *algebra.Sort:
		case *algebra.Aggregate:
			if op.Scalar() {
				return nil, false
			}
			atLeast = true
		default:
			return nil, false
		}
		if len(n.Inputs) == 0 {
			return nil, false
		}
	}
	return n, atLeast
}

// divisible returns the inputs that are read once, and of which each row makes its own rows of the tree, whatever the others are.
func (w writer) divisible(stage int, n *algebra.Node, reads map[algebra.CTEID]int) []string {
	switch op := n.Op.(type) {
	case *algebra.Ref:
		if reads[op.CTE] > 1 {
			return nil
		}
		if p := w.parts[op.CTE]; slices.Contains(p.inlinedIn, stage) {
			return w.divisible(stage, p.tree, reads)
		}
		return []string{w.stored[op.CTE].Name}
	case *algebra.Filter, *algebra.Project:
		return w.divisible(stage, n.Inputs[0], reads)
	case *algebra.Join:
		if op.Kind == algebra.Inner {
			return append(w.divisible(stage, n.Inputs[0], reads), w.divisible(stage, n.Inputs[1], reads)...)
		}
		if op.Kind != algebra.Full {
			return w.divisible(stage, n.Inputs[0], reads)
		}
	}
	return nil
}
