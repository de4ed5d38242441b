package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
)

// extractor follows a pass's choices back into plans, which share their common parts.
type extractor struct {
	*pass
	built map[choice]*Path
}

func (x *extractor) plan(c choice) *Path {
	if n := x.built[c]; n != nil {
		return n
	}
	g, st := &x.groups[c.group], x.steps[c.step]
	if g.variant == operated && st.way == instead {
		return x.plan(x.store[c.right].Value)
	}
	n := &Path{
		Operator: g.node.ID, Tables: g.tables, Site: catalog.SiteID(c.site), Output: g.flow,
		Shared: g.node.Shared, Warp: x.keys.reused(c.group), Inputs: x.appendInputs(nil, c),
	}
	// By convention the input that is held in memory comes second.
	if st.commutes && cost.Smaller(&n.Inputs[0].Output, &n.Inputs[1].Output) {
		st.left, st.right = st.right, st.left
		slices.Reverse(n.Inputs)
	}
	n.Demand, n.Method = x.work(g, st)
	switch g.variant {
	case operated:
		n.Index = g.node.Implementations[st.way].Index
	case indexed:
		n.Index = g.lookup.Index
	default:
		n.LeftTables = tablesOf(&x.groups[st.left], g.node)
	}
	if st.fetch != 0 {
		f := &x.fetches[st.fetch-1]
		n.Fetch = &Fetch{Fetch: f.Fetch, Input: 1, Site: f.from, Method: f.method}
		if st.swapped {
			n.Fetch.Input, n.LeftTables = 0, n.Tables.Without(n.LeftTables)
			slices.Reverse(n.Inputs)
		}
	}
	x.built[c] = n
	return n
}

func (x *extractor) appendInputs(inputs []*Path, c choice) []*Path {
	for _, stored := range [...]int32{c.left, c.right} {
		switch input := x.store[stored].Value; {
		case input.group == nothing:
		case x.groups[input.group].variant == gathered:
			inputs = x.appendInputs(inputs, input)
		default:
			inputs = append(inputs, x.plan(input))
		}
	}
	return inputs
}

// tablesOf returns the tables of a block that a group covers.
func tablesOf(g *group, block *Node) bitset.Set[int] {
	if g.node == block {
		return g.tables
	}
	return bitset.Of(slices.Index(block.Inputs, g.node))
}
