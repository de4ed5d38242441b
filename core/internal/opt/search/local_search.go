package search

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

const (
	// firstWindow is the number of parts that are reordered at once, until that gains nothing.
	firstWindow = 4
	// leastGain is the factor by which a round must improve its objective for its window to be tried again.
	leastGain = 1.002
	// frontGain is the factor by which a plan must improve a front for the orders near it to be tried.
	frontGain = 1.02
	// frontEfforts caps the local search of a front, in multiples of one objective's effort.
	frontEfforts = 2
	// mostCentres is the most plans of a front whose neighbourhoods are searched.
	mostCentres = 6
)

// hillClimb improves a plan on one objective. Each round places all the orders near the
// best plan so far and moves to the best of those; one that gains nothing widens the windows.
func (s *searcher) hillClimb(objective api.Objective, best pareto.Point[*Path]) error {
	dimension, end, gained := cost.Dimension(objective), s.budget.spent+s.effort, s.recordOrders(best.Value)
	// Nothing is wider than the largest block, and wide windows are not worth their semijoins' estimates.
	blocks := s.blocks()
	widest := min(joins.WidestWindow, len(s.operators[blocks[len(blocks)-1]].inputs)+1)
	if s.reducing {
		widest = min(widest, firstWindow+2)
	}
	for width := firstWindow; width <= widest && s.budget.spent < end; {
		truncated := false
		near, err := s.chosenMemo(func(o *blockOrders, share func(int64) joins.Fits) {
			current, fits := o.good[len(o.good)-1], share(s.effort/fewestRounds/2)
			o.pool.AddIntervals(current, fits)
			truncated = !o.pool.AddWindows(current, width, fits) || truncated
		})
		if err != nil {
			return err
		}
		found, err := s.optima(near, s.affordableSites(near, s.effort/2), objective)
		if err != nil {
			return err
		}
		before, after := best.Cost[dimension], math.Inf(1)
		if len(found[0]) > 0 {
			after = found[0][0].Cost[dimension]
		}
		if pareto.Less(after, before) {
			best, gained = found[0][0], s.recordOrders(found[0][0].Value)
		}
		if pareto.Less(after*leastGain, before) {
			continue
		}
		// Yet wider windows would cover ever less of the tree, or estimate semijoins that have gained nothing so far.
		if truncated && width > firstWindow || s.reducing && !pareto.Less(best.Cost[dimension], s.earlier.LowerBound()[dimension]) {
			break
		}
		width += 2
	}
	markCentres(gained)
	return nil
}

// paretoLocalSearch finds the front of a linearized memo, then that of the orders
// near that front's plans, and so on while it gains.
func (s *searcher) paretoLocalSearch(memo *memo) (err error) {
	// Where nothing can be proven, further passes soon gain too little for their time.
	limit := s.budget.limit
	s.budget.limit = min(limit, s.budget.spent+frontEfforts*s.effort)
	defer func() { s.budget.limit, s.inLocalSearch = limit, false }()
	for earlier, near := s.earlier, s.order.Within(frontGain); err == nil; {
		before := s.budget.spent
		if err := s.refine(memo); err != nil || len(s.Objectives) == 1 || 2*(s.budget.spent-before) > s.budget.left() {
			return err
		}
		fresh := slices.DeleteFunc(slices.Clone(s.known), func(p pareto.Point[*Path]) bool { return earlier.Covering(&near, &p.Cost) != nil })
		if len(fresh) == 0 {
			break
		}
		earlier, s.inLocalSearch = slices.Clone(s.known), true
		fresh, _ = fresh.Thinned(&s.order, mostCentres)
		for _, block := range s.blocks() {
			s.blockOrders(block).centres = nil
		}
		for _, p := range fresh {
			markCentres(s.recordOrders(p.Value))
		}
		memo, err = s.frontMemo()
	}
	return err
}

// frontMemo holds the good orders, and what fits of those near the centres.
func (s *searcher) frontMemo() (*memo, error) {
	defer s.budget.unlimited()()
	return s.chosenMemo(func(o *blockOrders, share func(int64) joins.Fits) {
		o.pool.Add(o.good...)
		// A front costs many times what one plan does, and the more so the deeper its trees.
		const squaredJoinsPerPass = 300
		passes := 1 + o.good[0].Joins()*o.good[0].Joins()/squaredJoinsPerPass
		fits := share(s.effort / int64(passes*max(1, len(o.centres))))
		for _, order := range o.centres {
			o.pool.AddIntervals(order, fits)
			o.pool.AddWindows(order, firstWindow, fits)
		}
	})
}

// markCentres makes the latest good order of each block a centre.
func markCentres(blocks []*blockOrders) {
	for _, o := range blocks {
		o.centres = append(o.centres, o.good[len(o.good)-1])
	}
}

// recordOrders adds a plan's join orders to the good ones, and returns the blocks that gained one.
func (s *searcher) recordOrders(root *Path) (gained []*blockOrders) {
	wanted := map[int]int{}
	for _, block := range s.blocks() {
		if s.blockOrders(block).all == nil {
			wanted[s.operators[block].ID] = block
		}
	}
	root.walk(func(n *Path) {
		if block, ok := wanted[n.Operator]; ok && n.Tables != nil {
			var order joins.Order
			readOrder(&order, len(s.operators[block].inputs), n, n.Tables)
			o := s.blockOrders(block)
			o.good, gained = append(o.good, o.pool.Oriented(order)), append(gained, o)
			delete(wanted, n.Operator)
		}
	})
	return gained
}

// readOrder adds to an order the joins by which a node combines some of a block's tables, and returns their part.
func readOrder(order *joins.Order, all int, n *Path, tables joins.Set) int {
	if tables.Len() == 1 {
		return tables.First()
	}
	return order.Then(all, readOrder(order, all, n.Inputs[0], n.LeftTables), readOrder(order, all, n.Inputs[1], tables.Without(n.LeftTables)))
}
