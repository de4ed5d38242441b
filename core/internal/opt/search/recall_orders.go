package search

import (
	"github.com/planfront/planfront/core/internal/opt/search/joins"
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
