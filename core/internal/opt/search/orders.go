package search

import (
	"cmp"
	"errors"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// What one split and one set of a space cost a whole search, roughly. These
// decide how large a space Auto takes on.
const (
	// splitSteps are spent once, and hostSteps at each host.
	splitSteps, hostSteps = 16, 4
	// mostHosts is where giving up hosts starts to beat giving up join orders.
	mostHosts = 16
	// frontTables is the size of a block at which fronts double the work.
	frontTables = 20
	splitBytes  = 56
	setBytes    = 208
	slotBytes   = 280
)

// errTooLarge stops an enumeration that has outgrown its allowance.
var errTooLarge = errors.New("the space is too large")

func tooLarge(err error) bool { return errors.Is(err, errTooLarge) || errors.Is(err, joins.ErrTooMany) }

// blocks returns the indexes of the operators that are blocks, smallest first.
func (s *searcher) blocks() []int {
	var blocks []int
	for i, op := range s.operators {
		if op.Block != nil {
			blocks = append(blocks, i)
		}
	}
	slices.SortStableFunc(blocks, func(a, b int) int { return len(s.operators[a].inputs) - len(s.operators[b].inputs) })
	return blocks
}

// spaceOf returns the space in which each block has the orders that choose gives it.
func (s *searcher) spaceOf(choose func(block int) (*joins.Orders, error)) (*space, error) {
	orders := make([]*joins.Orders, len(s.operators))
	for _, block := range s.blocks() {
		var err error
		if orders[block], err = choose(block); err != nil {
			return nil, err
		}
		if o := s.orderings[block]; o != nil {
			s.meter.steps += o.pool.Spent()
		}
	}
	if s.recall != nil && !s.fetching && worthLayingOut(orders) {
		return s.recall.space(s.operators, orders, &s.meter)
	}
	return newSpace(s.operators, orders, s.fetching, &s.meter)
}

func (s *searcher) ordering(block int) *ordering {
	if s.orderings[block] == nil {
		b := s.operators[block].Block
		s.orderings[block] = &ordering{pool: b.Graph.NewPool(b.Size, s.LeftDeep)}
	}
	return s.orderings[block]
}

func (s *searcher) greedyOrders(block int) (orders []joins.Order, err error) {
	o, b := s.ordering(block), s.operators[block].Block
	if o.greedy == nil {
		if o.greedy, err = b.Graph.Greedy(b.Size, s.meter.spend); s.LeftDeep {
			o.greedy = append(o.greedy, o.pool.IKKBZ(1)...)
		}
	}
	return o.greedy, err
}

// greedySpace holds a few orders of each block. It has no limit but the number of tables.
func (s *searcher) greedySpace() (*space, error) {
	defer s.meter.unlimited()()
	return s.spaceOf(func(block int) (*joins.Orders, error) {
		orders, err := s.greedyOrders(block)
		if err != nil {
			return nil, err
		}
		pool := s.ordering(block).pool
		pool.Add(orders...)
		return pool.Take(), nil
	})
}

// completeSpace holds every order, or fails at a limit.
func (s *searcher) completeSpace() (*space, error) {
	var held int64
	return s.spaceOf(func(block int) (*joins.Orders, error) {
		graph := s.operators[block].Block.Graph
		if err := s.meter.hold(held + graph.FewestSets()*setBytes); err != nil {
			return nil, err
		}
		before := held
		orders, err := s.enumerate(graph, func(t joins.Tally) error {
			held = before + ordersBytes(t, graph.Tables())
			return errors.Join(s.meter.spend(t.Steps), s.meter.hold(held+t.ScratchBytes))
		})
		if errors.Is(err, joins.ErrTooMany) {
			return nil, ErrBudget
		}
		return orders, err
	})
}

// shaped narrows the outcome of an enumeration to the orders that have the shape that was asked for.
func (s *searcher) shaped(orders *joins.Orders, err error) (*joins.Orders, error) {
	switch {
	case err != nil:
		return nil, err
	case s.LeftDeep:
		return orders.LeftDeep(), nil
	}
	return orders, nil
}

func ordersBytes(t joins.Tally, tables int) int64 {
	words := (tables + 63) / 64
	return t.Splits*splitBytes + t.Sets*int64(setBytes+8*words)
}

// allowance is the part of the budget and the memory that a space may take up.
type allowance struct {
	steps, bytes int64
}

// affordableSpace holds every order, or is nil when they do not fit the limits.
func (s *searcher) affordableSpace() (*space, error) {
	left := allowance{steps: s.meter.left(), bytes: s.meter.maxBytes}
	defer s.meter.unlimited()()
	space, err := s.spaceOf(func(block int) (*joins.Orders, error) { return s.allOrders(block, &left) })
	if tooLarge(err) {
		return nil, nil
	}
	return space, err
}

// upkeep estimates what searching so many splits and sets of some tables will take.
func (s *searcher) upkeep(splits, sets int64, tables int) allowance {
	hosts := int64(min(len(s.problem.Sites), mostHosts))
	perSplit, perSet := splitSteps+hostSteps*hosts, splitSteps+int64(tables)/joins.TablesPerStep+hostSteps*hosts*hosts/2
	if s.fetching {
		// About one split in four has a side that lies whole at one site.
		perSplit += (fetchSteps + 2*perSplit) / 4
	}
	steps := splits*perSplit + sets*perSet
	if len(s.Objectives) > 1 {
		// Fronts grow with the joins below them, and a split pairs two.
		steps *= 1 + int64(tables*tables)/(frontTables*frontTables)
	}
	return allowance{steps: steps, bytes: splits*splitBytes + sets*(setBytes+int64(tables)/8+hosts*slotBytes)}
}

// allOrders returns all of a block's orders, and takes their upkeep out of the allowance. It fails if that is too small.
func (s *searcher) allOrders(block int, left *allowance) (*joins.Orders, error) {
	graph := s.operators[block].Block.Graph
	tables := graph.Tables()
	exceeds := func(needs allowance) bool {
		return tables > 2 && (needs.steps > left.steps || needs.bytes > left.bytes)
	}
	// A set of k tables has at least k-1 splits, and the sets of a tree have a third of its tables on average, or more.
	if sets := graph.FewestSets(); exceeds(s.upkeep(min(sets, 1<<30)*int64(tables-1)/3, min(sets, 1<<30), tables)) {
		return nil, errTooLarge
	}
	var needs allowance
	orders, err := s.enumerate(graph, func(t joins.Tally) error {
		left.steps -= t.Steps
		if needs = s.upkeep(t.Splits, t.Sets, tables); exceeds(allowance{needs.steps, needs.bytes + t.ScratchBytes}) {
			return cmp.Or(s.meter.spend(t.Steps), errTooLarge)
		}
		return s.meter.spend(t.Steps)
	})
	if err != nil {
		return nil, err
	}
	*left = allowance{left.steps - needs.steps, left.bytes - needs.bytes}
	return orders, nil
}
