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
	// CTE marks a CTE, the only kind of node that may have several
	// consumers. It stays, and each consumer has no other input.
	CTE bool
	// Substitute, if set, gives the same rows in another way.
	Substitute *Node
	// RunsAt are the only sites that can run the operator. A node with Replicas has those instead.
	RunsAt Sites
	// Confined are the only sites that the output may reach.
	Confined Sites
	// AtClient keeps the node at the client when the problem is Coordinated.
	AtClient bool
}

// Sites is a restriction to some sites. Nil is no restriction.
type Sites = bitset.Set[catalog.SiteID]

// Allows reports whether a restriction leaves a site open.
func Allows(sites Sites, site catalog.SiteID) bool { return sites == nil || sites.Has(site) }

// None reports whether a restriction leaves no site open.
func None(sites Sites) bool { return sites != nil && sites.Empty() }

// Intersect returns the sites that two restrictions leave open.
func Intersect(a, b Sites) Sites {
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
	// TestedAt, unless nil, holds for each condition the only sites that can test it.
	TestedAt []Sites
	// Confined, if set, returns the only sites that the join of some tables may reach.
	Confined func(joins.Set) Sites
	// Semijoin, if set, describes reducing some tables by the keys of others, where that is possible.
	Semijoin func(reduced, by joins.Set) (Semijoin, bool)
}

// Semijoin is what reducing some of a block's tables by the keys of others would send.
type Semijoin struct {
	Keys cost.Flow
	// Matches is the rows that are left.
	Matches float64
	// KeysConfined are the only sites that the keys may reach.
	KeysConfined Sites
}

// Lookup is an index that some of a block's conditions supply keys for.
type Lookup struct {
	Index string
	// Keys lists, for each column that the join must supply, the conditions that can.
	Keys  [][]int
	Probe cost.Probe
}
