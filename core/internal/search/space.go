package search

import (
	"slices"
	"unsafe"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/cost"
	"github.com/planfront/planfront/core/internal/search/joins"
)

// space is every plan under consideration. A group comes after all that it is
// made from, and the last one is the query's result.
type space struct {
	groups []group
	steps  []step
	// complete is set when no join order is missing.
	complete bool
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
	// tables is set on the groups of a block, and lookup on an indexed one.
	tables joins.Set
	lookup *Lookup
}

type step struct {
	left, right int32
	// way indexes the Ways of an operated group.
	way      uint16
	hashable bool
	// commutes is set on a join whose inputs may trade places.
	commutes bool
}

// replicas returns the only sites that can make the group, or nil when any host can.
func (g *group) replicas() []catalog.SiteID { return g.node.Replicas }

// work returns what a step of the group asks of its site, and by which method.
func (s *space) work(g *group, st step) (cost.Demand, cost.Method) {
	switch g.variant {
	case joined:
		left, right := &s.groups[st.left], &s.groups[st.right]
		if right.variant == indexed {
			return cost.LookupJoin(&left.flow, &right.lookup.Probe, &g.flow), cost.IndexLookup
		}
		return cost.Join(&left.flow, &right.flow, &g.flow, st.hashable)
	case operated:
		way := &g.node.Ways[st.way]
		return way.Demand, way.Method
	default:
		return cost.Demand{}, cost.IndexLookup
	}
}

func (s *space) root() int32 { return int32(len(s.groups) - 1) }

func (s *space) bytes() int64 {
	return bytesOf[group](cap(s.groups)) + bytesOf[step](cap(s.steps))
}

func bytesOf[T any](n int) int64 {
	var element T
	return int64(n) * int64(unsafe.Sizeof(element))
}

// newSpace returns the plans of the operators. Orders holds the join orders of each that is a block.
func newSpace(operators []operator, orders []*joins.Orders, m *meter) (*space, error) {
	groups, steps := 1+2*len(operators), 2*len(operators)
	for _, o := range orders {
		if o != nil {
			groups, steps = groups+len(o.Sets), steps+len(o.Splits)
		}
	}
	s := &space{groups: make([]group, 1, groups), steps: make([]step, 0, steps+steps/4), complete: true}
	outputs := make([]int32, len(operators))
	for i, op := range operators {
		inputs := make([]int32, len(op.inputs))
		for j, input := range op.inputs {
			inputs[j] = outputs[input]
		}
		if op.Block == nil {
			s.addOperator(op, inputs)
		} else if err := s.addBlock(op, inputs, orders[i], m); err != nil {
			return nil, err
		}
		outputs[i] = s.root()
	}
	return s, nil
}

// add appends a group that owns all the steps since the previous group's.
func (s *space) add(g group) int32 {
	g.first, g.end = s.groups[s.root()].end, int32(len(s.steps))
	s.groups = append(s.groups, g)
	return s.root()
}

func (s *space) addOperator(op operator, inputs []int32) {
	left, right := int32(nothing), int32(nothing)
	for _, input := range inputs {
		if left != nothing {
			s.steps = append(s.steps, step{left: left, right: right})
			right = s.add(group{variant: gathered, stays: true, node: op.Node})
		}
		left, right = right, input
	}
	for way := range op.Ways {
		s.steps = append(s.steps, step{left: left, right: right, way: uint16(way)})
	}
	s.add(group{flow: op.Output, share: op.share, stays: op.Stays, node: op.Node})
}

// tablesPerStep prices the estimate of a set's size.
const tablesPerStep = 2

// blockBuilder adds the groups of one block to a space.
type blockBuilder struct {
	*space
	operator
	orders *joins.Orders
	// groupOf holds the group of each of the orders' sets.
	groupOf []int32
	// probed holds the indexed groups of each table.
	probed [][]int32
}

func (s *space) addBlock(op operator, inputs []int32, orders *joins.Orders, m *meter) error {
	s.complete = s.complete && orders.Complete
	b := blockBuilder{space: s, operator: op, orders: orders, groupOf: make([]int32, len(orders.Sets)), probed: make([][]int32, len(inputs))}
	for table, input := range inputs {
		b.addTable(table, input)
	}
	splits := bucket(len(orders.Splits), len(orders.Sets), func(i int) int { return int(orders.Splits[i].Set) })
	sizes := bucket(len(orders.Sets), len(inputs)+1, func(i int) int { return orders.Sets[i].Len() })
	for _, set := range sizes.items[len(inputs):] {
		b.addJoin(set, splits.of(set))
		if err := m.spend(int64(len(splits.of(set)) + 1 + orders.Sets[set].Len()/tablesPerStep)); err != nil {
			return err
		}
	}
	return nil
}

func (b *blockBuilder) addTable(table int, input int32) {
	b.groupOf[table] = input
	if b.Block.Lookups == nil {
		return
	}
	for i := range b.Block.Lookups[table] {
		g := b.groups[input]
		g.variant, g.stays, g.lookup = indexed, true, &b.Block.Lookups[table][i]
		b.steps = append(b.steps, step{})
		b.probed[table] = append(b.probed[table], b.add(g))
	}
}

func (b *blockBuilder) addJoin(set int32, splits []int32) {
	tables := b.orders.Sets[set]
	g := group{variant: joined, share: b.share, node: b.Node, tables: tables}
	size := b.Block.Size(tables)
	g.flow = cost.Flow{Rows: size.Rows, Width: size.Width, Runs: b.Output.Runs}
	first := &b.orders.Splits[splits[0]]
	g.stays = b.groups[b.groupOf[first.Left]].stays || b.groups[b.groupOf[first.Right]].stays
	for _, i := range splits {
		split := &b.orders.Splits[i]
		left, right := b.groupOf[split.Left], b.groupOf[split.Right]
		if int(split.Right) < len(b.probed) && split.Kind != joins.Full {
			b.addLookups(left, split.Right, tables)
		}
		if int(split.Left) < len(b.probed) && split.Kind == joins.Inner {
			b.addLookups(right, split.Left, tables)
		}
		b.steps = append(b.steps, step{left: left, right: right, hashable: split.Hashable, commutes: split.Kind == joins.Inner})
	}
	b.groupOf[set] = b.add(g)
}

// addLookups adds a step for each index of the inner table that the join can probe.
func (b *blockBuilder) addLookups(outer, inner int32, tables joins.Set) {
	for _, probed := range b.probed[inner] {
		if b.supplies(tables, b.groups[probed].lookup) {
			b.steps = append(b.steps, step{left: outer, right: probed})
		}
	}
}

// supplies reports whether the join that makes the tables has a condition for each of a lookup's keys.
func (b *blockBuilder) supplies(tables joins.Set, lookup *Lookup) bool {
	for _, conditions := range lookup.Keys {
		if !slices.ContainsFunc(conditions, func(c int) bool { return b.Block.Graph.Needs(c).SubsetOf(tables) }) {
			return false
		}
	}
	return true
}

// buckets is the numbers from zero up, sorted by a small key.
type buckets struct {
	items, starts []int32
}

func bucket(items, keys int, key func(int) int) buckets {
	b := buckets{items: make([]int32, items), starts: make([]int32, keys+2)}
	for i := range items {
		b.starts[key(i)+2]++
	}
	for k := 2; k < len(b.starts); k++ {
		b.starts[k] += b.starts[k-1]
	}
	for i := range items {
		next := &b.starts[key(i)+1]
		b.items[*next] = int32(i)
		*next++
	}
	return b
}

func (b buckets) of(key int32) []int32 { return b.items[b.starts[key]:b.starts[key+1]] }
