package search

import (
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// rescue looks for any plan at all when restrictions ruled out every order and site that
// the search chose by cost. It takes all sites, and orders that put off confining their rows.
func (s *searcher) rescue() error {
	if len(s.known) > 0 || s.bound != 0 {
		return nil
	}
	restore := s.meter.unlimited()
	space, err := s.spaceOf(s.freestOrders)
	if restore(); err != nil {
		return err
	}
	if _, err := s.solve(space, s.problem.Sites, s.Objectives...); err != nil {
		return err
	}
	if len(s.known) == 0 && space.complete {
		s.bound = 1
	}
	return nil
}

// freestOrders returns all of a block's orders if they are few. Otherwise it adds to the
// greedy ones those that always make the join whose rows may go to the most sites.
func (s *searcher) freestOrders(block int) (*joins.Orders, error) {
	if all, err := s.allOrders(block, &allowance{steps: frontEfforts * s.effort, bytes: s.MaxBytes}); !tooLarge(err) {
		return all, err
	}
	b, pool := s.operators[block].Block, s.ordering(block).pool
	orders, err := s.greedyOrders(block)
	if pool.Add(orders...); err != nil || b.Confined == nil {
		return pool.Take(), err
	}
	orders, err = b.Graph.Greedy(func(tables joins.Set) joins.Size {
		barred := 0
		if sites := b.Confined(tables); sites != nil {
			barred = s.problem.Model.Sites() - sites.Len()
		}
		return joins.Size{Rows: float64(1 + barred)}
	}, s.meter.spend)
	pool.Add(orders...)
	return pool.Take(), err
}
