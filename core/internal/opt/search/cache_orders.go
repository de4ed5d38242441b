package search

import (
	"github.com/planfront/planfront/core/internal/opt/search/joins"
	"github.com/planfront/planfront/core/internal/warp"
)

// enumeration is what listing a graph's orders came to.
type enumeration struct {
	// tallies are those that it was charged for.
	tallies []joins.Usage
	// orders is nil if the budget stopped it.
	orders *joins.Orders
}

// Bytes implements warp.Value.
func (e *enumeration) Bytes() int64 {
	bytes := bytesOf[joins.Usage](cap(e.tallies))
	if o := e.orders; o != nil {
		bytes += bytesOf[joins.Split](cap(o.Splits)) + bytesOf[joins.Set](cap(o.Sets)) + bytesOf[uint64](2*len(o.Sets)*len(o.Sets[o.Root]))
	}
	return bytes
}

func (c *cache) keyOf(graph *joins.Graph) warp.Key {
	key, known := c.graphs[graph]
	if !known {
		key = graph.Key()
		c.graphs[graph] = key
	}
	return key
}

// enumerate is dphyp through the store. It charges the same whether the orders are listed or found.
func (s *searcher) enumerate(graph *joins.Graph, charge joins.Charge) (*joins.Orders, error) {
	// Semijoins are remembered by the addresses of sets, so sets that came twice would be charged less.
	if s.cache == nil || s.reducing {
		return s.dphyp(graph, charge)
	}
	key := warp.KeyOf("orders", s.cache.keyOf(graph), s.LeftDeep)
	earlier, found := warp.Get[*enumeration](s.cache.store, key)
	if !found {
		earlier = &enumeration{}
	}
	var replayed int64
	for _, tally := range earlier.tallies {
		replayed += tally.Steps
		if err := charge(tally); err != nil {
			s.cache.reusedSteps += replayed
			return nil, err
		}
	}
	if earlier.orders != nil {
		s.cache.reusedSteps += replayed
		return earlier.orders, nil
	}
	var tallies []joins.Usage
	orders, err := s.dphyp(graph, func(tally joins.Usage) error {
		tallies = append(tallies, tally)
		if len(tallies) <= len(earlier.tallies) {
			return s.budget.ctx.Err()
		}
		return charge(tally)
	})
	if orders != nil || len(tallies) > len(earlier.tallies) {
		s.cache.store.Put(key, &enumeration{tallies, orders})
	}
	return orders, err
}
