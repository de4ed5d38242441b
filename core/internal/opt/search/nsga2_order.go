package search

import (
	"encoding/binary"

	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// tree lays a genome out over some operators: one gene for each, or for each link of one that is a block.
type tree struct {
	operators []operator
	// firstGene and decoders are indexed like operators.
	firstGene []int
	decoders  []*joins.Decoder
	genes     int
	// positions holds the gene of each group of the latest genome.
	positions map[groupKey]int
	// met holds the sets of recent genomes by operator and tables, as a child shares most of its sets with a parent.
	met map[string]sizedSet
	// room is the number of sets and semijoins to remember.
	room int
}

type sizedSet struct {
	tables joins.Set
	size   joins.Size
}

// remembered is the room of all trees together, which takes about 10 MB.
const remembered = 60_000

// groupKey tells the groups of one plan apart. Within a tree of joins, a set is known by its first table and its size.
type groupKey struct {
	node          *Node
	first, tables int
}

func keyOfGroup(node *Node, tables joins.Set) groupKey {
	return groupKey{node, tables.First(), tables.Len()}
}

func newTree(root *Node, leftDeep bool, room int) *tree {
	t := &tree{operators: flatten(root), positions: map[groupKey]int{}, met: map[string]sizedSet{}, room: room}
	t.firstGene, t.decoders = make([]int, len(t.operators)), make([]*joins.Decoder, len(t.operators))
	for i, op := range t.operators {
		if t.firstGene[i] = t.genes; op.Block == nil {
			t.genes++
			continue
		}
		t.decoders[i] = op.Block.Graph.NewDecoder(leftDeep)
		t.genes += t.decoders[i].Links()
	}
	return t
}

// express returns the space of the genome's one join order, and the gene of each of its groups.
func (t *tree) express(genome []gene, fetching bool, m *meter) (*space, []gene, error) {
	clear(t.positions)
	t.forgetIfFull()
	orders := make([]*joins.Orders, len(t.operators))
	for i, op := range t.operators {
		first := t.firstGene[i]
		if op.Block == nil {
			t.positions[keyOfGroup(op.Node, nil)] = first
			continue
		}
		order, links, err := t.decoders[i].Decode(func(link int) uint32 { return genome[first+link].rank }, m.spend)
		if err == nil {
			err = m.spend(t.measure(i, order))
		}
		if err != nil {
			return nil, nil, err
		}
		orders[i] = order
		for j, split := range order.Splits {
			t.positions[keyOfGroup(op.Node, order.Sets[split.Set])] = first + links[j]
		}
	}
	s, err := newSpace(t.operators, orders, fetching, m)
	if err != nil {
		return nil, nil, err
	}
	genes := make([]gene, len(s.groups))
	for id := nothing + 1; id < len(genes); id++ {
		genes[id] = genome[t.positions[keyOfGroup(s.groups[id].node, s.groups[id].tables)]]
	}
	return s, genes, nil
}

// measure fills in the sizes of an order's sets, and returns the steps taken. It
// replaces a set with an equal one met before, by whose address semijoins are remembered.
func (t *tree) measure(block int, order *joins.Orders) (steps int64) {
	const lookupSteps = 4
	var key []byte
	order.Sizes = make([]joins.Size, len(order.Sets))
	for i, tables := range order.Sets {
		key = binary.AppendUvarint(key[:0], uint64(block))
		for _, word := range tables {
			key = binary.AppendUvarint(key, word)
		}
		set, met := t.met[string(key)]
		if !met {
			set = sizedSet{tables, t.operators[block].Block.Size(tables)}
			t.met[string(key)], steps = set, steps+int64(lookupSteps+tables.Len()/joins.TablesPerStep)
		}
		order.Sets[i], order.Sizes[i], steps = set.tables, set.size, steps+lookupSteps
	}
	return steps
}

func (t *tree) forgetIfFull() {
	held := len(t.met)
	for _, op := range t.operators {
		held += len(op.semijoins)
	}
	if held > t.room {
		clear(t.met)
		for _, op := range t.operators {
			clear(op.semijoins)
		}
	}
}
