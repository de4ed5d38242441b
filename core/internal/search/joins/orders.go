package joins

import (
	"encoding/binary"

	"github.com/planfront/planfront/core/internal/bitset"
)

// Orders holds many join orders at once: sets of tables, and the ways to build
// each from two others. Every way to choose splits down from Root is an order.
type Orders struct {
	// Sets starts with the single tables.
	Sets   []Set
	Splits []Split
	// Root indexes the set of all tables.
	Root int32
	// Complete is set when no legal order is missing.
	Complete bool
}

// Split builds a set from two others, which are already on their proper sides.
type Split struct {
	Set, Left, Right int32
	Kind             Kind
	Hashable         bool
}

func (g *Graph) newOrders() *Orders {
	o := &Orders{Sets: make([]Set, g.tables, 4*g.tables)}
	for table := range o.Sets {
		o.Sets[table] = bitset.Of(table)
	}
	return o
}

// split returns the way to join two of the orders' sets, with Set left unset.
func (g *Graph) split(o *Orders, a, b int32) (Split, bool) {
	if g.plain {
		return Split{Left: a, Right: b, Hashable: true}, true
	}
	join, legal := g.Join(o.Sets[a], o.Sets[b])
	if join.Swapped {
		a, b = b, a
	}
	return Split{Left: a, Right: b, Kind: join.Kind, Hashable: join.Hashable}, legal
}

// Order is one legal way to join all the tables.
type Order struct {
	merges []merge
}

// Only returns the given orders, and those that mix them where they share a set.
func (g *Graph) Only(orders []Order) *Orders {
	o := g.newOrders()
	g.include(o, orders)
	return o
}

// include adds orders to o. It returns the set of each part of the last one.
func (g *Graph) include(o *Orders, orders []Order) []int32 {
	ids := make(map[string]int32, len(o.Sets))
	for id, set := range o.Sets {
		ids[key(set)] = int32(id)
	}
	seen := map[Split]bool{}
	var sets []int32
	for _, order := range orders {
		sets = sets[:0]
		for table := range g.tables {
			sets = append(sets, int32(table))
		}
		for _, m := range order.merges {
			a, b := sets[m.left], sets[m.right]
			split, _ := g.split(o, min(a, b), max(a, b))
			union := o.Sets[a].Union(o.Sets[b])
			id, known := ids[key(union)]
			if !known {
				id, o.Sets = int32(len(o.Sets)), append(o.Sets, union)
				ids[key(union)] = id
			}
			if split.Set = id; !seen[split] {
				seen[split], o.Splits = true, append(o.Splits, split)
			}
			sets = append(sets, id)
		}
		o.Root = sets[len(sets)-1]
	}
	return sets
}

// key returns a text that equal sets share.
func key(s Set) string {
	for len(s) > 0 && s[len(s)-1] == 0 {
		s = s[:len(s)-1]
	}
	text := make([]byte, 0, 8*len(s))
	for _, word := range s {
		text = binary.LittleEndian.AppendUint64(text, word)
	}
	return string(text)
}
