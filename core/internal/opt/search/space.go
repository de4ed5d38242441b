package search

import (
	"math"
	"unsafe"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
	"github.com/planfront/planfront/core/internal/warp"
)

// space is every plan under consideration. A group comes after all that it is
// made from, and the last one is the query's result.
type space struct {
	groups []group
	steps  []step
	// fetches holds the detours of the steps that have one.
	fetches []fetch
	// complete is set when no join order is missing.
	complete bool
	// fetching is set when joins may reduce their inputs.
	fetching bool
	// laid, if not nil, collects the joins for a layout. Ready holds those that are still to come from one.
	laid, ready []laidJoin
	// digested holds the groups' digests, once they are needed.
	digested []warp.Digest
}

// nothing is the group that stands for a missing input. It is free everywhere.
const nothing = 0

// variant says what a group holds. Groups over the same tables are never pruned against each other.
type variant uint8

const (
	// operated is the output of a node with Ways.
	operated variant = iota
	// joined is the join of some of a block's tables.
	joined
	// indexed is a table left in place for the join above to probe.
	indexed
	// gathered is the leading inputs of an operator that has more than two.
	gathered
)

type group struct {
	flow  cost.Flow
	share float64
	// first and end enclose the group's steps.
	first, end int32
	variant    variant
	stays      bool
	node       *Node
	confined   Sites
	// homes are the sites that hold all the group's tables. Only fetches need them.
	homes []catalog.SiteID
	// tables is set on the groups of a block, and lookup on an indexed one.
	tables joins.Set
	lookup *Lookup
}

type step struct {
	left, right int32
	// fetch numbers the step's detour from 1, or is zero.
	fetch int32
	// way indexes the Ways of an operated group, or is instead.
	way      uint16
	hashable bool
	// commutes is set on a join whose inputs may trade places, and swapped on one whose inputs have.
	commutes, swapped bool
	// atClient is set on what only the client can do when the problem is Coordinated.
	atClient bool
}

// instead is the way of a step that passes on the output of a node's Instead.
const instead = math.MaxUint16

// replicas returns the only sites that can make the group, or nil when any host can.
func (g *group) replicas() []catalog.SiteID { return g.node.Replicas }

// work returns what a step of the group asks of its site, and by which method.
func (s *space) work(g *group, st step) (cost.Demand, cost.Method) {
	switch g.variant {
	case joined:
		left, right := &s.groups[st.left], &s.groups[st.right]
		if st.fetch != 0 {
			return cost.Join(&left.flow, &s.fetches[st.fetch-1].Matches, &g.flow, true)
		}
		if right.variant == indexed {
			return cost.LookupJoin(&left.flow, &right.lookup.Probe, &g.flow), cost.IndexLookup
		}
		return cost.Join(&left.flow, &right.flow, &g.flow, st.hashable)
	case operated:
		if st.way == instead {
			return cost.Demand{}, cost.Streaming
		}
		way := &g.node.Implementations[st.way]
		return way.Demand, way.Method
	default:
		return cost.Demand{}, cost.IndexLookup
	}
}

func (s *space) root() int32 { return int32(len(s.groups) - 1) }

func (s *space) bytes() int64 {
	return bytesOf[group](cap(s.groups)) + bytesOf[step](cap(s.steps)) + bytesOf[fetch](cap(s.fetches))
}

func bytesOf[T any](n int) int64 {
	var element T
	return int64(n) * int64(unsafe.Sizeof(element))
}

// newSpace returns the plans of the operators. Orders holds the join orders of each that is a block.
func newSpace(operators []operator, orders []*joins.Orders, fetching bool, m *meter) (*space, error) {
	s := emptySpace(operators, orders)
	s.fetching = fetching
	return s, s.addAll(operators, orders, m)
}

// emptySpace returns a space with room for the plans of the operators.
func emptySpace(operators []operator, orders []*joins.Orders) *space {
	steps := 2 * len(operators)
	for _, o := range orders {
		if o != nil {
			steps += len(o.Splits)
		}
	}
	return &space{groups: make([]group, 1, groupsOf(operators, orders)), steps: make([]step, 0, steps+steps/4), complete: true}
}

// groupsOf estimates the groups of a space.
func groupsOf(operators []operator, orders []*joins.Orders) int {
	groups := 1 + 2*len(operators)
	for _, o := range orders {
		if o != nil {
			groups += len(o.Sets)
		}
	}
	return groups
}

func (s *space) addAll(operators []operator, orders []*joins.Orders, m *meter) error {
	outputs := make([]int32, len(operators))
	for i, op := range operators {
		inputs := make([]int32, len(op.inputs))
		for j, input := range op.inputs {
			inputs[j] = outputs[input]
		}
		if op.Block == nil {
			s.addOperator(op, inputs)
		} else if err := s.addBlock(op, inputs, orders[i], m); err != nil {
			return err
		}
		outputs[i] = s.root()
	}
	return nil
}

// add appends a group that owns all the steps since the previous group's.
func (s *space) add(g group) int32 {
	g.first, g.end = s.groups[s.root()].end, int32(len(s.steps))
	s.groups = append(s.groups, g)
	return s.root()
}

func (s *space) addOperator(op operator, inputs []int32) {
	left, right, homes := int32(nothing), int32(nothing), op.Replicas
	for i, input := range inputs[:len(op.Inputs)] {
		if left != nothing {
			s.steps = append(s.steps, step{left: left, right: right})
			right = s.add(group{variant: gathered, stays: true, node: op.Node})
		}
		if left, right = right, input; i == 0 {
			homes = s.groups[input].homes
		} else if s.fetching {
			homes = commonHomes(homes, s.groups[input].homes)
		}
	}
	for way := range op.Implementations {
		s.steps = append(s.steps, step{left: left, right: right, way: uint16(way), atClient: op.AtClient})
	}
	if op.Instead != nil {
		s.steps = append(s.steps, step{right: inputs[len(op.Inputs)], way: instead})
	}
	s.add(group{flow: op.Output, share: op.share, stays: op.Stays, node: op.Node, confined: op.Confined, homes: homes})
}
