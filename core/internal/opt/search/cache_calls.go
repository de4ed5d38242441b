package search

import (
	"context"

	"github.com/planfront/planfront/core/internal/opt/search/joins"
	"github.com/planfront/planfront/core/internal/warp"
)

// callLog lists a search's calls of its blocks' functions, with a digest of their
// results. Functions have no key, but a search that gets the same results takes the same course.
type callLog struct {
	// calls holds, for each, a word for its callee and block, a word for the lengths of its two sets, and those sets.
	calls   []uint64
	results warp.Digest
}

// callee names a function of a Block.
type callee uint32

const (
	callSize callee = iota
	callConfined
	callSemijoin
)

// recorder logs the calls that a search makes to its problem's functions.
type recorder struct {
	callLog
	blocks []*Block
	// room is the most bytes of calls, and overflowed is set once one is left out.
	room       int64
	overflowed bool
	copies     map[*Node]*Node
}

// record returns a copy of the problem whose functions report to a recorder.
func record(problem *Problem, room int64) (*Problem, *recorder) {
	r, recorded := &recorder{room: room, copies: map[*Node]*Node{nil: nil}}, *problem
	recorded.Root, recorded.Alternatives = r.node(problem.Root), r.nodes(problem.Alternatives)
	return &recorded, r
}

func (r *recorder) nodes(nodes []*Node) (copies []*Node) {
	for _, n := range nodes {
		copies = append(copies, r.node(n))
	}
	return copies
}

func (r *recorder) node(n *Node) *Node {
	if known, met := r.copies[n]; met {
		return known
	}
	c := *n
	r.copies[n], c.Inputs, c.Substitute = &c, r.nodes(n.Inputs), r.node(n.Substitute)
	if n.Block == nil {
		return &c
	}
	block := len(r.blocks)
	r.blocks, c.Block = append(r.blocks, n.Block), new(*n.Block)
	c.Block.Size = func(tables joins.Set) joins.Size { return r.size(block, tables) }
	if n.Block.Confined != nil {
		c.Block.Confined = func(tables joins.Set) Sites { return r.confined(block, tables) }
	}
	if n.Block.Semijoin != nil {
		c.Block.Semijoin = func(reduced, by joins.Set) (Semijoin, bool) { return r.semijoin(block, reduced, by) }
	}
	return &c
}

func (r *recorder) log(function callee, block int, first, second joins.Set) {
	r.overflowed = bytesOf[uint64](len(r.calls)) >= r.room
	if !r.overflowed {
		r.calls = append(r.calls, uint64(function)<<32|uint64(block), uint64(len(first))<<32|uint64(len(second)))
		r.calls = append(append(r.calls, first...), second...)
	}
}

func (r *recorder) size(block int, tables joins.Set) joins.Size {
	r.log(callSize, block, tables, nil)
	size := r.blocks[block].Size(tables)
	r.results = r.results.Floats(size.Rows, size.Width)
	return size
}

func (r *recorder) confined(block int, tables joins.Set) Sites {
	r.log(callConfined, block, tables, nil)
	sites := r.blocks[block].Confined(tables)
	r.results = withSites(r.results, sites)
	return sites
}

func (r *recorder) semijoin(block int, reduced, by joins.Set) (Semijoin, bool) {
	r.log(callSemijoin, block, reduced, by)
	s, possible := r.blocks[block].Semijoin(reduced, by)
	r.results = withSites(withFlow(r.results, &s.Keys), s.KeysConfined).Floats(s.Matches).Word(warp.Bit(possible))
	return s, possible
}

// replay repeats an earlier search's calls, and reports whether the results are the same.
// That search's problem must have had the same key as this one.
func (r *recorder) replay(ctx context.Context, earlier *callLog) bool {
	const callsPerCheck = 1024
	again := recorder{blocks: r.blocks}
	for i, rest := 0, earlier.calls; len(rest) > 0; i++ {
		if i%callsPerCheck == 0 && ctx.Err() != nil {
			return false
		}
		middle := 2 + rest[1]>>32
		end := middle + uint64(uint32(rest[1]))
		block, first, second := int(uint32(rest[0])), rest[2:middle:middle], rest[middle:end:end]
		switch callee(rest[0] >> 32) {
		case callSize:
			again.size(block, first)
		case callConfined:
			again.confined(block, first)
		case callSemijoin:
			again.semijoin(block, first, second)
		}
		rest = rest[end:]
	}
	return again.results == earlier.results
}
