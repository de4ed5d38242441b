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
	// frontEfforts is how many times as much may then go to their front.
	frontEfforts = 2
	// linearizedRoots is the number of IKKBZ orders whose sequences are searched, and placedRoots the most that are placed as they are.
	linearizedRoots, placedRoots = 3, 24
	// firstWindow is the number of parts that are reordered at once, until that gains nothing.
	firstWindow = 4
	// fewestRounds is the number of rounds that an objective's effort must last for.
	fewestRounds = 4
	// frontJoins divides the square of a block's joins to give the passes that its front is worth.
	frontJoins = 300
	// leastGain is the factor by which a round must improve its objective for its window to be tried again.
	leastGain = 1.002
	// spreadGain is the factor by which a plan must improve a front for the orders near it to be tried.
	spreadGain = 1.02
	// leadingPlans is the most plans of a front whose orders are followed up.
	leadingPlans = 6
)

// effortOf returns the steps that improving the orders for one objective may take. That is a
// small share of the default budget, which is sized for proofs, and a larger one of a smaller budget.
func effortOf(o Options) int64 {
	const share, mostShare = 128, 24
	usual := min(o.Budget/mostShare, DefaultBudget/share)
	if Strict(o.Method) {
		return usual
	}
	return max(usual, o.Budget/share)
}

// ordering is what a search knows of one block's join orders.
type ordering struct {
	pool *joins.Pool
	// greedy and ranked are the orders of greedy ordering and of IKKBZ.
	greedy, ranked []joins.Order
	// whole holds every order of a block that is small enough to need no choosing.
	whole *joins.Orders
	// good collects the orders that the front will be made from, and leading those whose neighbours count too.
	good, leading []joins.Order
}

// linearize returns a small space of good orders, having found its best plan on each objective.
//
// It starts from the best orders over the sequences that IKKBZ and greedy ordering
// suggest, by rows and by bytes. Then, objective by objective, it places all the
// orders near the best plan so far, and moves to the best of those.
// No objective's course depends on the others, so the ends of a front are what a search for each alone finds.
func (s *searcher) linearize() (*space, error) {
	defer s.meter.unlimited()()
	s.running, s.unproven = api.Linearized, api.Linearized
	start, err := s.startingSpace()
	if err != nil {
		return nil, err
	}
	best, err := s.solve(start, s.affordableHosts(start, s.effort/2), s.Objectives...)
	if err != nil || start.complete {
		return start, err
	}
	for i, objective := range s.Objectives {
		if len(best[i]) > 0 {
			if err := s.improve(objective, best[i][0]); err != nil {
				return nil, err
			}
		}
	}
	return s.frontSpace()
}

// frontSpace holds the good orders, and what fits of those near the leading ones.
func (s *searcher) frontSpace() (*space, error) {
	defer s.meter.unlimited()()
	return s.chosenSpace(func(o *ordering, share func(int64) joins.Fits) {
		o.pool.Add(o.good...)
		// A front costs many times what one plan does, and the more so the deeper its trees.
		passes := 1 + o.good[0].Joins()*o.good[0].Joins()/frontJoins
		fits := share(s.effort / int64(passes*max(1, len(o.leading))))
		for _, order := range o.leading {
			o.pool.AddIntervals(order, fits)
			o.pool.AddWindows(order, firstWindow, fits)
		}
	})
}

// spread finds the front of a linearized space, then that of the orders near that front's plans, and so on while it gains.
func (s *searcher) spread(space *space) (err error) {
	// Where nothing can be proven, further passes soon gain too little for their time.
	limit := s.meter.limit
	s.meter.limit = min(limit, s.meter.steps+frontEfforts*s.effort)
	defer func() { s.meter.limit, s.spreading = limit, false }()
	for earlier, near := s.earlier, s.order.Within(spreadGain); err == nil; {
		before := s.meter.steps
		if err := s.refine(space); err != nil || len(s.Objectives) == 1 || 2*(s.meter.steps-before) > s.meter.left() {
			return err
		}
		fresh := slices.DeleteFunc(slices.Clone(s.known), func(p pareto.Point[*Path]) bool { return earlier.Covering(&near, &p.Cost) != nil })
		if len(fresh) == 0 {
			break
		}
		earlier, s.spreading = slices.Clone(s.known), true
		fresh, _ = fresh.Thinned(&s.order, leadingPlans)
		for _, block := range s.blocks() {
			s.ordering(block).leading = nil
		}
		for _, p := range fresh {
			lead(s.adopt(p.Value))
		}
		space, err = s.frontSpace()
	}
	return err
}

// lead makes the latest good order of each ordering a leading one.
func lead(orderings []*ordering) {
	for _, o := range orderings {
		o.leading = append(o.leading, o.good[len(o.good)-1])
	}
}

// startingSpace holds all orders of the small blocks, and of the others the best over their linearizations.
func (s *searcher) startingSpace() (*space, error) {
	blocks := s.blocks()
	for _, block := range blocks {
		if err := s.prepare(block, s.effort/int64(len(blocks))); err != nil {
			return nil, err
		}
	}
	for _, p := range s.leads {
		s.adopt(p.Value)
	}
	return s.chosenSpace(func(o *ordering, share func(int64) joins.Fits) {
		o.pool.Add(slices.Concat(o.good, o.greedy)...)
		// Which tables come first matters most to the traffic, and sums of rows cannot tell.
		fits := share(s.effort / fewestRounds)
		for i, order := range o.ranked {
			if added := (i + 1) * order.Joins(); fits(added, added) {
				o.pool.Add(order)
			}
		}
	})
}

// prepare lists all of a block's orders if that takes no more than some steps. Otherwise it finds its starting orders, once.
func (s *searcher) prepare(block int, steps int64) (err error) {
	o := s.ordering(block)
	if o.whole, err = s.allOrders(block, &allowance{steps: steps, bytes: s.MaxBytes}); !tooLarge(err) {
		return err
	}
	if o.leading = nil; o.good != nil {
		o.good = o.good[:len(weights)]
		return nil
	}
	greedy, err := s.greedyOrders(block)
	if err != nil {
		return err
	}
	o.ranked = o.pool.IKKBZ(placedRoots)
	sequences := slices.Clone(o.ranked[:min(len(o.ranked), linearizedRoots)])
	for _, order := range greedy {
		sequences = append(sequences, o.pool.Oriented(order))
	}
	// Sums of rows and bytes are far cheaper than placing: only estimates count for much.
	perSet := int64(2 + len(s.operators[block].inputs)/2/joins.TablesPerStep)
	for _, order := range sequences {
		o.pool.AddIntervals(order, func(splits, sets int) bool { return int64(splits)/2+int64(sets)*perSet <= steps/2 })
	}
	intervals := o.pool.Take()
	for _, weight := range weights {
		o.good = append(o.good, intervals.Cheapest(weight))
	}
	return nil
}

// weights stand in for the objectives before any order is placed.
var weights = [...]func(joins.Size) float64{
	func(size joins.Size) float64 { return size.Rows },
	func(size joins.Size) float64 { return size.Rows * size.Width },
}

// improve moves from a plan to ever better ones near it, on one objective.
func (s *searcher) improve(objective api.Objective, best pareto.Point[*Path]) error {
	end, gained := s.meter.steps+s.effort, s.adopt(best.Value)
	// Nothing is wider than the largest block, and wide windows are not worth their semijoins' estimates.
	blocks := s.blocks()
	widest := min(joins.WidestWindow, len(s.operators[blocks[len(blocks)-1]].inputs)+1)
	if s.fetching {
		widest = min(widest, firstWindow+2)
	}
	for width := firstWindow; width <= widest && s.meter.steps < end; {
		crowded := false
		near, err := s.chosenSpace(func(o *ordering, share func(int64) joins.Fits) {
			current, fits := o.good[len(o.good)-1], share(s.effort/fewestRounds/2)
			o.pool.AddIntervals(current, fits)
			crowded = !o.pool.AddWindows(current, width, fits) || crowded
		})
		if err != nil {
			return err
		}
		found, err := s.solve(near, s.affordableHosts(near, s.effort/2), objective)
		if err != nil {
			return err
		}
		before, after := cost.Named(best.Cost).Of(objective), math.Inf(1)
		if len(found[0]) > 0 {
			after = cost.Named(found[0][0].Cost).Of(objective)
		}
		if pareto.Less(after, before) {
			best, gained = found[0][0], s.adopt(found[0][0].Value)
		}
		if pareto.Less(after*leastGain, before) {
			continue
		}
		// Yet wider windows would cover ever less of the tree, or estimate semijoins that have gained nothing so far.
		if crowded && width > firstWindow || s.fetching && !pareto.Less(cost.Named(best.Cost).Of(objective), cost.Named(s.earlier.Floor()).Of(objective)) {
			break
		}
		width += 2
	}
	lead(gained)
	return nil
}

// chosenSpace returns the space of the small blocks' orders, and of those that add puts into each
// other block's pool. Share turns steps for one pass over the whole space into that block's limit.
func (s *searcher) chosenSpace(add func(o *ordering, share func(steps int64) joins.Fits)) (*space, error) {
	hosts := int64(min(len(s.problem.Sites), fewHosts))
	tables := 0
	for _, block := range s.blocks() {
		tables += len(s.operators[block].inputs)
	}
	return s.spaceOf(func(block int) (*joins.Orders, error) {
		o, own := s.ordering(block), len(s.operators[block].inputs)
		if o.whole != nil {
			return o.whole, nil
		}
		perSplit, perSet := 1+hosts, int64(2+own/2/joins.TablesPerStep)+hosts*hosts/4
		if s.fetching {
			perSplit += fetchSteps / 2
		}
		add(o, func(steps int64) joins.Fits {
			return func(splits, sets int) bool {
				return int64(splits)*perSplit+int64(sets)*perSet <= steps*int64(own)/int64(tables)
			}
		})
		return o.pool.Take(), nil
	})
}

// adopt adds a plan's join orders to the good ones, and returns the orderings that gained one.
func (s *searcher) adopt(root *Path) (gained []*ordering) {
	wanted := map[int]int{}
	for _, block := range s.blocks() {
		if s.ordering(block).whole == nil {
			wanted[s.operators[block].ID] = block
		}
	}
	var stages []*Path
	var visit func(n *Path)
	visit = func(n *Path) {
		if block, ok := wanted[n.Operator]; ok && n.Tables != nil {
			var order joins.Order
			readOrder(&order, len(s.operators[block].inputs), n, n.Tables)
			o := s.ordering(block)
			o.good, gained = append(o.good, o.pool.Oriented(order)), append(gained, o)
			delete(wanted, n.Operator)
		}
		if n.Shared {
			if slices.Contains(stages, n) {
				return
			}
			stages = append(stages, n)
		}
		for _, input := range n.Inputs {
			visit(input)
		}
	}
	visit(root)
	return gained
}

// readOrder adds to an order the joins by which a node combines some of a block's tables, and returns their part.
func readOrder(order *joins.Order, all int, n *Path, tables joins.Set) int {
	if tables.Len() == 1 {
		return tables.First()
	}
	return order.Then(all, readOrder(order, all, n.Inputs[0], n.LeftTables), readOrder(order, all, n.Inputs[1], tables.Without(n.LeftTables)))
}
