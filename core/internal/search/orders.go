package search

import (
	"errors"
	"slices"

	"github.com/planfront/planfront/core/internal/search/joins"
)

// What one split and one set of a space cost a whole search, roughly. These
// decide how large a space Auto takes on.
const (
	// splitSteps are spent once, and hostSteps at each host.
	splitSteps, hostSteps = 16, 4
	// mostHosts is where giving up hosts starts to beat giving up join orders.
	mostHosts  = 16
	splitBytes = 56
	setBytes   = 208
	slotBytes  = 280
)

// fewestParts is the number of parts whose orders are always worth trying to enumerate.
const fewestParts = 4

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
	}
	return newSpace(s.operators, orders, s.fetching, &s.meter)
}

func (s *searcher) greedyOrders(block int) (orders []joins.Order, err error) {
	if s.greedy[block] == nil {
		b := s.operators[block].Block
		s.greedy[block], err = b.Graph.Greedy(b.Size, s.meter.spend)
	}
	return s.greedy[block], err
}

// greedySpace holds a few orders of each block. It has no limit but the number of tables.
func (s *searcher) greedySpace() (*space, error) {
	defer s.meter.unlimited()()
	return s.spaceOf(func(block int) (*joins.Orders, error) {
		orders, err := s.greedyOrders(block)
		if err != nil {
			return nil, err
		}
		return s.operators[block].Block.Graph.Only(orders), nil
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
		orders, err := graph.All(func(steps int64, o *joins.Orders, scratch int64) error {
			return errors.Join(s.meter.spend(steps), s.meter.hold(held+scratch+ordersBytes(o, 0)))
		})
		if errors.Is(err, joins.ErrTooMany) {
			return nil, ErrBudget
		}
		if err == nil {
			held += ordersBytes(orders, 0)
		}
		return orders, err
	})
}

func ordersBytes(o *joins.Orders, hosts int) int64 {
	words := len(o.Sets[len(o.Sets)-1])
	return int64(len(o.Splits))*splitBytes + int64(len(o.Sets))*int64(setBytes+8*words+hosts*slotBytes)
}

// allowance is the part of the budget and the memory that a space may take up.
type allowance struct {
	steps, bytes int64
}

// affordableSpace holds as many orders as the limits allow, and never fails on one.
func (s *searcher) affordableSpace() (*space, error) {
	left := allowance{steps: s.meter.left(), bytes: s.meter.maxBytes}
	defer s.meter.unlimited()()
	return s.spaceOf(func(block int) (*joins.Orders, error) {
		orders, err := s.affordableOrders(block, left)
		if err == nil {
			used := s.upkeep(orders)
			left = allowance{left.steps - used.steps, left.bytes - used.bytes}
		}
		return orders, err
	})
}

// upkeep estimates what searching the orders will take.
func (s *searcher) upkeep(o *joins.Orders) allowance {
	hosts := min(len(s.problem.Sites), mostHosts)
	perSplit, perSet := splitSteps+hostSteps*hosts, splitSteps+len(o.Sets[len(o.Sets)-1])*64/tablesPerStep+hostSteps*hosts*hosts/2
	if s.fetching {
		// About one split in four has a side that lies whole at one site.
		perSplit += (fetchSteps + 2*perSplit) / 4
	}
	return allowance{steps: int64(len(o.Splits))*int64(perSplit) + int64(len(o.Sets))*int64(perSet), bytes: ordersBytes(o, hosts)}
}

// affordableOrders returns all of a block's orders if they fit. Otherwise greedy
// ordering makes the first joins, and leaves as many parts as can be ordered exactly.
func (s *searcher) affordableOrders(block int, left allowance) (*joins.Orders, error) {
	graph := s.operators[block].Block.Graph
	if sets := graph.FewestSets(); sets*splitSteps <= left.steps && sets*(setBytes+slotBytes) <= left.bytes || graph.Tables() == 2 {
		if all, err := graph.All(s.within(&left, graph.Tables() == 2)); !tooLarge(err) {
			return all, err
		}
	}
	greedy, err := s.greedyOrders(block)
	if err != nil {
		return nil, err
	}
	// This leaves steps for any other large block.
	left.steps /= 2
	best := graph.Only(greedy)
	for parts := fewestParts; parts < graph.Tables(); parts += 1 + parts/8 {
		wider, err := graph.Above(greedy, parts, s.within(&left, false))
		if tooLarge(err) {
			break
		} else if err != nil {
			return nil, err
		}
		best = wider
	}
	return best, nil
}

// within returns the meter of one enumeration. What the enumeration spends comes out of the allowance.
func (s *searcher) within(left *allowance, free bool) joins.Meter {
	return func(steps int64, o *joins.Orders, scratch int64) error {
		if err := s.meter.spend(steps); err != nil {
			return err
		}
		left.steps -= steps
		if needs := s.upkeep(o); !free && (needs.steps > left.steps || needs.bytes+scratch > left.bytes) {
			return errTooLarge
		}
		return nil
	}
}
