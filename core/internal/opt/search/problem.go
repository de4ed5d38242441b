// Package search finds the Pareto front of a problem's plans: the order of its
// joins, and a method and a site for every operator. It knows nothing of SQL.
//
//	Problem ──joins──▶ space ──pass──▶ fronts ──extract──▶ plans
//	                     └──▶ bounds ──┘
//
// Vocabulary:
//
//   - A group is one intermediate result: an operator's output, or a variant of
//     the join of a set of tables. Its rows and width are the same in every plan.
//   - A step is one way to make a group from at most two others.
//   - A space is groups with their steps. It holds all join orders or just some;
//     that is the only thing in which exact and greedy search differ.
//   - A group is made at the site that runs its step, and delivered to the site
//     that uses it. Each has a front per site, so a transfer is priced once per
//     group and not once per step.
//   - A pass fills those fronts from the leaves up, exactly or within a factor.
//   - A fetch is a step that sends one input's keys to the other's site, and joins only the matches.
//   - Hosts are the sites that may run operators in a pass.
package search

import (
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// Problem is a graph of operators to place on a network.
type Problem struct {
	Root *Node
	// Alternatives give the same rows as Root. They are searched only as reducers.
	Alternatives []*Node
	// Coordinated lets rows flow only to the client, and nothing but keys from it.
	Coordinated bool
	Model       *cost.Model
	// Sites are those that the client can reach. The most useful come first, as
	// a search that cannot afford them all takes the first few.
	Sites []catalog.SiteID
}

// Node is an operator, or a block of joins whose order is open.
type Node struct {
	// ID comes back as the Operator of a plan's nodes.
	ID     int
	Inputs []*Node
	Output cost.Flow
	// Implementations are the alternatives for an operator. A block has none.
	Implementations []Implementation
	// Block is set when the node joins its Inputs in any legal order.
	Block *Block
	// Replicas, on a node without inputs, are the only sites that can run it.
	Replicas []catalog.SiteID
	// Stays makes the node's consumer run at the same site. When an input of a
	// block stays, so does every join above that input.
	Stays bool
	// Shared marks a stage, the only kind of node that may have several
	// consumers. It stays, and each consumer has no other input.
	Shared bool
	// Instead, if set, gives the same rows in another way.
	Instead *Node
	// Confined are the only sites that the output may reach.
	Confined Sites
	// AtClient keeps the node at the client when the problem is Coordinated.
	AtClient bool
}

// Sites is a restriction to some sites. Nil is no restriction.
type Sites = bitset.Set[catalog.SiteID]

// Allows reports whether a restriction leaves a site open.
func Allows(sites Sites, site catalog.SiteID) bool { return sites == nil || sites.Has(site) }

// Both returns the sites that two restrictions leave open.
func Both(a, b Sites) Sites {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	return a.Intersection(b)
}

// Implementation is one method of running an operator.
type Implementation struct {
	Method cost.Method
	Index  string
	Demand cost.Demand
}

// Block is a tree of joins. Its tables are the node's inputs.
type Block struct {
	Graph *joins.Graph
	// Size estimates the join of some of the tables.
	Size func(joins.Set) joins.Size
	// Lookups lists, for each table, the indexes that a join can probe instead of reading it.
	Lookups [][]Lookup
	// Pinned makes every join stay.
	Pinned bool
	// Confined, if set, returns the only sites that the join of some tables may reach.
	Confined func(joins.Set) Sites
	// Semijoin, if set, describes reducing some tables by the keys of others, where that is possible.
	Semijoin func(reduced, by joins.Set) (Semijoin, bool)
}

// Lookup is an index that some of a block's conditions supply keys for.
type Lookup struct {
	Index string
	// Keys lists, for each column that the join must supply, the conditions that can.
	Keys  [][]int
	Probe cost.Probe
}

// operator is a node with the share of its cost that falls on each path from the root.
type operator struct {
	*Node
	// inputs ends with Instead, if there is one.
	inputs []int
	share  float64
	// semijoins is set on a block.
	semijoins semijoins
}

// flatten lists the nodes under root once each, inputs before consumers.
func flatten(root *Node) []operator {
	var operators []operator
	stages := map[*Node]int{}
	var visit func(*Node) int
	visit = func(n *Node) int {
		if i, seen := stages[n]; seen {
			return i
		}
		inputs := make([]int, len(n.Inputs))
		for i, input := range n.Inputs {
			inputs[i] = visit(input)
		}
		if n.Instead != nil {
			inputs = append(inputs, visit(n.Instead))
		}
		if n.Shared {
			stages[n] = len(operators)
		}
		if operators = append(operators, operator{Node: n, inputs: inputs}); n.Block != nil {
			operators[len(operators)-1].semijoins = semijoins{}
		}
		return len(operators) - 1
	}
	last := visit(root)
	paths := make([]float64, last+1)
	paths[last] = 1
	for i := last; i >= 0; i-- {
		operators[i].share = 1 / paths[i]
		for _, input := range operators[i].inputs {
			paths[input] += paths[i]
		}
	}
	return operators
}
