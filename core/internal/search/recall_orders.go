package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/search/joins"
	"github.com/planfront/planfront/core/internal/warp"
)

// enumeration is what listing a graph's orders came to.
type enumeration struct {
	// tallies are those that its meter heard.
	tallies []joins.Tally
	// orders is nil if the meter stopped it.
	orders *joins.Orders
}

// Bytes implements warp.Value.
func (e *enumeration) Bytes() int64 {
	bytes := bytesOf[joins.Tally](cap(e.tallies))
	if o := e.orders; o != nil {
		bytes += bytesOf[joins.Split](cap(o.Splits)) + bytesOf[joins.Set](cap(o.Sets)) + bytesOf[uint64](2*len(o.Sets)*len(o.Sets[o.Root]))
	}
	return bytes
}

func (r *recall) keyOf(graph *joins.Graph) warp.Key {
	key, known := r.graphs[graph]
	if !known {
		key = graph.Key()
		r.graphs[graph] = key
	}
	return key
}

// enumerate returns all of a graph's orders that have the shape that was asked for.
// The meter hears the same whether they are listed or come from the store.
func (s *searcher) enumerate(graph *joins.Graph, meter joins.Meter) (*joins.Orders, error) {
	// Semijoins are remembered by the addresses of sets, so sets that came twice would be charged less.
	if s.recall == nil || s.fetching {
		return s.shaped(graph.All(meter))
	}
	key := warp.KeyOf("orders", s.recall.keyOf(graph), s.LeftDeep)
	earlier, found := warp.Get[*enumeration](s.recall.store, key)
	if !found {
		earlier = &enumeration{}
	}
	var replayed int64
	for _, tally := range earlier.tallies {
		replayed += tally.Steps
		if err := meter(tally); err != nil {
			s.recall.reusedSteps += replayed
			return nil, err
		}
	}
	if earlier.orders != nil {
		s.recall.reusedSteps += replayed
		return earlier.orders, nil
	}
	var tallies []joins.Tally
	orders, err := s.shaped(graph.All(func(tally joins.Tally) error {
		if tallies = append(tallies, tally); len(tallies) <= len(earlier.tallies) {
			return s.meter.ctx.Err()
		}
		return meter(tally)
	}))
	if orders != nil || len(tallies) > len(earlier.tallies) {
		s.recall.store.Put(key, &enumeration{tallies, orders})
	}
	return orders, err
}

// layout is the steps of all a block's orders, which no estimate has a say in.
type layout struct {
	joins []laidJoin
	steps []step
}

// laidJoin is one group of a layout.
type laidJoin struct {
	first         joins.Split
	splits, steps int32
}

// Bytes implements warp.Value.
func (l *layout) Bytes() int64 { return bytesOf[laidJoin](cap(l.joins)) + bytesOf[step](cap(l.steps)) }

// recallJoins is addJoins by way of the store.
func (b *blockBuilder) recallJoins(r *recall, m *meter) error {
	key := b.layoutKey(r)
	earlier, found := warp.Get[*layout](r.store, key)
	if !found {
		first := len(b.steps)
		b.laid = make([]laidJoin, 0, len(b.orders.Sets))
		if err := b.addJoins(m); err != nil {
			return err
		}
		r.store.Put(key, &layout{b.laid, slices.Clone(b.steps[first:])})
		return nil
	}
	rest := earlier.steps
	for _, join := range earlier.joins {
		b.owed = 1 + int(join.splits)
		g := b.joinOf(&join.first)
		// Memory limits count the slice's capacity, so it has to grow as it does in addJoins.
		for _, st := range rest[:join.steps] {
			b.steps = append(b.steps, st)
		}
		b.groupOf[join.first.Set], rest = b.add(g), rest[join.steps:]
		r.reusedSteps += int64(join.splits)
		if err := m.spend(int64(b.owed)); err != nil {
			return err
		}
	}
	return nil
}

// layoutKey covers the orders, the numbers of the groups that steps refer to, and where each index can be probed.
func (b *blockBuilder) layoutKey(r *recall) warp.Key {
	var lookups [][][]joins.Set
	for _, lookup := range slices.Concat(b.Block.Lookups...) {
		keys := make([][]joins.Set, len(lookup.Keys))
		for i, conditions := range lookup.Keys {
			for _, c := range conditions {
				keys[i] = append(keys[i], b.Block.Graph.Needs(c))
			}
			slices.SortFunc(keys[i], slices.Compare)
		}
		lookups = append(lookups, keys)
	}
	return warp.KeyOf("layout", r.keyOf(b.Block.Graph), b.deep, b.groupOf[:len(b.probed)], b.probed, len(b.groups), lookups)
}
